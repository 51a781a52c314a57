"""Pages whose markup is not their text: they send their reader on, embed it, or point to it."""

import re
from collections.abc import Iterator

from ada_url import join_url

from ddg_worker.reading.composing.page import is_composed
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Check, Content, Outcome, Refresh
from ddg_worker.reading.html.extractors.embedded import insertion, recovery
from ddg_worker.reading.html.markdown.page import write
from ddg_worker.reading.html.obstacles import MAX_STUB_TEXT, own_size, text_size
from ddg_worker.reading.html.parsing import Page, parse
from ddg_worker.reading.html.pointers import elsewhere

# With no more than this in blocks of a paragraph's size, a page may be waiting for its scripts.
_THIN = 600
_PARAGRAPH = 80
_MAX_DELAY = 5
_MAX_SCRIPT = 3000
_REFRESH = re.compile(r"""\s*(\d{1,9}(?:\.\d*)?)\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"'\s][^"']*)""", re.I)
_COMMENT = re.compile(r"^[ \t]*(?://|<!--|-->).*|/\*.*?\*/|(?<=;)[ \t]*//.*", re.MULTILINE)
# Matched against the whole script, without its spaces, so that nothing makes the move conditional.
_MOVE = re.compile(
    r"""(?:(?:window\.)?onload=(?:function\(\)|\(\)=>)\{?)?"""
    r"""(?P<timer>(?:window\.)?setTimeout\((?:function\(\)|\(\)=>)\{?)?"""
    r"""(?:(?:window|document|self|top|parent)\.)*location(?:(?:\.href)?=|\.replace\(|\.assign\()"""
    r"""(?P<quote>["'`])(?P<target>(?:(?!(?P=quote)|\$\{).)+)(?P=quote)"""
    r"""(?:\+(?:window\.)?location\.(?:search|hash))*\)?;?"""
    r"""(?(timer)\}?,(?P<delay>\d{1,9})\);?)\}?;?"""
)
_SPACE_OUTSIDE_STRINGS = re.compile(r"""("[^"]*"|'[^']*'|`[^`]*`)|\s+""")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))")


def refresh_target(value: str) -> str:
    """Where the value of a Refresh header or tag leads, if it does so at once."""
    match = _REFRESH.match(" ".join(value.split()))
    if not match or float(match[1]) > _MAX_DELAY or match[2].strip().lower() == "url=":
        return ""
    return match[2].strip()


def leads_away(target: str, url: str, base_url: str) -> Refresh | None:
    try:
        absolute = join_url(base_url, target)
        if absolute.partition("#")[0] == join_url(url, url.partition("#")[0]):
            return None
    except ValueError:
        return None
    return Refresh(target if base_url == url else absolute)


def onward(page: Page, content: Content, check: Check) -> Outcome | None:
    """What the page comes to, unless that is simply its chosen blocks."""
    if is_composed(content.body) or insertion.has_text(content.body):
        return _written(page, content, check)
    if content.settled:
        return None
    is_thin = own_size(page.layout, _PARAGRAPH, _THIN) <= _THIN
    return (
        _refresh(page, content, check)
        or recovery.recover(page, content, check, is_thin=is_thin)
        or (elsewhere(page, content.url, check) if is_thin else None)
    )


def _written(page: Page, content: Content, check: Check) -> Document:
    """Text that was put there from data is content, whatever the model makes of it."""
    if is_composed(content.body):
        return write(page, range(len(page.layout.blocks)), content.options.links, check)
    kept, notes = insertion.choose_with_text(page, check, full=content.options.full)
    return write(page, kept, content.options.links, check, notes)


def _refresh(page: Page, content: Content, check: Check) -> Refresh | None:
    is_full = content.options.full
    if text_size(page.layout) > MAX_STUB_TEXT and not is_full:
        return None
    target = next(_targets(page), "")
    if target and is_full:
        # The full view shows more text, but whether a page is a stub cannot depend on the view.
        page = parse(content.body, content.content_type, content.url, check)
    if not target or text_size(page.layout) > MAX_STUB_TEXT:
        return None
    return leads_away(target, content.url, page.base_url)


def _targets(page: Page) -> Iterator[str]:
    for meta in page.metas:
        if (meta.attr("http-equiv") or "").lower() == "refresh" and not meta.closest("noscript"):
            yield from filter(None, [refresh_target(meta.attr("content") or "")])
    for script in page.tree.select("script:not([src], [type*=json])")[:5]:
        if len(source := script.text) <= _MAX_SCRIPT:
            move = _MOVE.fullmatch(_SPACE_OUTSIDE_STRINGS.sub(r"\1", _COMMENT.sub("", source)))
            if move and int(move["delay"] or 0) <= _MAX_DELAY * 1000:
                yield _ESCAPE.sub(lambda code: code[3] or chr(int(code[1] or code[2], 16)), move["target"])
