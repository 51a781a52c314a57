"""Decides whether a page's markup lacks its text, and makes a page that has it."""

import re
from collections.abc import Sequence
from contextlib import suppress

import turbohtml

from ddg_worker.errors import TooLarge
from ddg_worker.reading.composing.data import parse_json
from ddg_worker.reading.composing.fields import Record, records_at, text_at
from ddg_worker.reading.composing.github import embedded_issue
from ddg_worker.reading.composing.page import HTML, Composed, tagged
from ddg_worker.reading.formats.format import Check, Content, Unpacked
from ddg_worker.reading.html.declared import types_of
from ddg_worker.reading.html.extractors.embedded import flight, json_ld, scripts, state, video
from ddg_worker.reading.html.extractors.embedded.keys import withholds
from ddg_worker.reading.html.extractors.embedded.shown import Shown, letters
from ddg_worker.reading.html.limits import Budget
from ddg_worker.reading.html.obstacles import MAX_STUB_TEXT, own_size
from ddg_worker.reading.html.parsing import Page
from ddg_worker.reading.sniffing import close_empty_elements
from ddg_worker.text import encodable

_OPENING = b"<!--with embedded text-->"
_CLASS = "embedded-text"
_NOTE = "Text that the page's markup lacks was taken from data embedded in it; a browser may show more"
_WALLS = (
    "[class*=paywall i], [id*=paywall i], [class*=regwall i], [class*=upgrade-cta], [amp-access], .tp-modal"
)
_ASKS_TO_PAY = re.compile(
    r"(?:subscribe|sign (?:in|up)|log ?in|register|subscription|member)\b[^.]{0,40}\bto "
    r"(?:continue|keep|read|unlock)|(?:continue|keep) reading[^.]{0,30}(?:subscri|member)"
    r"|for pa(?:id|ying) (?:subscribers|members)|(?:subscriber|member)s?.only|already a (?:subscriber|member)"
    r"|réservée? aux abonnés|nur für abonnenten|weiterlesen mit|para suscriptores"
    r"|订阅后|付费阅读|有料会員|유료 ?회원",
    re.IGNORECASE,
)
_PARAGRAPH = 80
_MAX_ITEMS = 200
_MAX_COMPARED = 200


def has_recovered(body: bytes) -> bool:
    return body.startswith(_OPENING)


def recover(page: Page, content: Content, check: Check, *, is_thin: bool) -> Unpacked | None:
    if whole := _of_known_application(page, content, is_thin):
        return Unpacked(whole.body, HTML, ("The text comes from data embedded in the page", *whole.notes))
    with suppress(TooLarge):  # Then the markup's own text is still worth having.
        title, markup = _missing(page, content, check, is_thin)
        if markup and not page.tree.select_one("frameset"):
            return Unpacked(_with_text(page, content, title, markup), HTML, (_NOTE,))
    return None


def _missing(page: Page, content: Content, check: Check, is_thin: bool) -> tuple[str, str]:
    """A title, and HTML for what the markup lacks."""
    shown = Shown(page)
    title, markup = _declared(page, content, shown, check, is_thin)
    if not markup and not is_thin:
        return "", ""
    kept = _state(page, content, check)
    if not markup:
        found = kept.own_text() or (kept.only_text() if own_size(page.layout) < _PARAGRAPH else None)
        if not found or shown.has(found.text):
            return "", ""
        title, markup = found.title, found.markup
    return ("", "") if kept.withholds() or _is_paywalled(page, shown) else (title, markup)


def with_recovered(page: Page, kept: Sequence[int]) -> list[int]:
    """The chosen blocks and all the recovered ones, without those that these repeat."""
    blocks = page.layout.blocks
    added = next((range(box.first, box.end) for box in page.layout.boxes if box.names == _CLASS), range(0))
    text = letters(" ".join([blocks[place].text for place in added]))
    long = [place for place in kept if place not in added and blocks[place].size > _PARAGRAPH]
    repeated = {place for place in long[:_MAX_COMPARED] if letters(blocks[place].text) in text}
    return sorted({*kept, *added} - repeated)


def _of_known_application(page: Page, content: Content, is_thin: bool) -> Composed | None:
    if "/issues/" in content.url:
        for script in page.tree.select("script[data-target='react-app.embeddedData']")[:3]:
            if issue := embedded_issue(parse_json(script.text)):
                return issue
    if is_thin and video.MARK.encode() in content.body:
        return video.video_page("\n".join([script.text for script in page.tree.select("script")]))
    return None


def _identity(page: Page, url: str) -> state.Identity:
    headings = [block.text for block in page.layout.blocks if block.box.tag == "h1"][:3]
    return state.Identity([page.metadata.title, page.declared.meta.get("og:title", "")[:400], *headings], url)


def _declared(page: Page, content: Content, shown: Shown, check: Check, is_thin: bool) -> tuple[str, str]:
    items, parts = page.declared.json_ld[:_MAX_ITEMS], {}
    is_bare = is_thin and own_size(page.layout) <= MAX_STUB_TEXT
    for item in items:
        check()
        if (markup := json_ld.missing_from(item, shown, is_bare=is_bare)) and _is_own(
            item, items, page, content
        ):
            parts[markup] = _title(item)
    return next(iter(parts.values()), ""), "".join(parts)


def _title(item: Record) -> str:
    return text_at(item, "headline") or text_at(item, "name") or text_at(item, "title")


def _is_own(item: Record, items: list[Record], page: Page, content: Content) -> bool:
    """Pages also declare the articles and products that they only link to."""
    identity, address = _identity(page, content.url), text_at(item, "url").partition("#")[0].partition("?")[0]
    if identity.has_title(_title(item)) or identity.has_address(address) or "Question" in types_of(item):
        return True
    return not address and not any(other is not item and types_of(other) == types_of(item) for other in items)


def _state(page: Page, content: Content, check: Check) -> state.State:
    inline = [(script, script.text) for script in page.tree.select("script:not([src])")]
    rows = flight.rows([source for _, source in inline if flight.PUSH in source[:100]], check)
    states = scripts.states(page.tree, [each for each in inline if flight.PUSH not in each[1][:100]])
    return state.State(states, rows, _identity(page, content.url), Budget(check))


def _is_paywalled(page: Page, shown: Shown) -> bool:
    items = page.declared.items
    return (
        any(map(withholds, [*items, *(part for item in items for part in records_at(item, "hasPart"))]))
        or page.declared.meta.get("article:content_tier", "").lower() in ("locked", "metered")
        or page.tree.select_one(_WALLS) is not None
        or _ASKS_TO_PAY.search(shown.visible) is not None
    )


def _with_text(page: Page, content: Content, title: str, markup: str) -> bytes:
    """The page as it came, since `page.tree` has been changed, with the text at the end of its own."""
    body = close_empty_elements(content.body) if "xml" in content.content_type else content.body
    tree = turbohtml.parse(
        body, encoding=page.tree.encoding, positions=False, allow_declarative_shadow_roots=False
    )
    if not any(block.box.tag == "h1" for block in page.layout.blocks):
        markup = tagged("h1", title) + markup
    for holder in (tree.select("main, [role=main]") or tree.select("body"))[:1]:
        holder.insert_adjacent_html("beforeend", encodable(f'<div class="{_CLASS}">{markup}</div>'))
    return _OPENING + tree.html.encode()
