"""Decides whether a page's markup lacks its text, and makes a page that has it."""

import re
from contextlib import suppress

from ddg_worker.errors import TooLarge
from ddg_worker.reading.composing.data import parse_json
from ddg_worker.reading.composing.fields import Record, records_at, text_at
from ddg_worker.reading.composing.github import embedded_issue
from ddg_worker.reading.composing.page import HTML, Composed
from ddg_worker.reading.formats.format import Check, Content, Unpacked
from ddg_worker.reading.html.content import omissions
from ddg_worker.reading.html.content.draft import Draft
from ddg_worker.reading.html.declared import types_of
from ddg_worker.reading.html.extractors.embedded import flight, json_ld, scripts, state, video
from ddg_worker.reading.html.extractors.embedded.insertion import with_text
from ddg_worker.reading.html.extractors.embedded.keys import withholds
from ddg_worker.reading.html.extractors.embedded.shown import Shown
from ddg_worker.reading.html.limits import Budget
from ddg_worker.reading.html.obstacles import MAX_STUB_TEXT, own_size
from ddg_worker.reading.html.parsing import Page

_NOTE = "Text that the page's markup lacks was taken from data embedded in it; a browser may show more"
_WALLS = (
    "[class*=paywall i], [id*=paywall i], [class*=regwall i], [class*=upgrade-cta], [amp-access], .tp-modal"
)
# Broader than the wording that earns a page its note, since here a false alarm costs less than a miss.
_ASKS_TO_PAY = re.compile(
    r"(?:subscribe|sign (?:in|up)|log ?in|register)\b[^.]{0,40}\bto (?:continue|keep|read|unlock)"
    r"|(?:subscriber|member)s?.only|already a (?:subscriber|member)",
    re.IGNORECASE,
)
_PARAGRAPH = 80
_MAX_ITEMS = 200
_LITTLE, _LITTLE_WITH_LINKS = 1000, 2500


def recover(page: Page, content: Content, check: Check, *, is_thin: bool) -> Unpacked | None:
    if whole := _of_known_application(page, content, is_thin):
        return Unpacked(whole.body, HTML, ("The text comes from data embedded in the page", *whole.notes))
    with suppress(TooLarge):  # Then the markup's own text is still worth having.
        title, markup = _missing(page, content, check, is_thin)
        if markup and not page.tree.select_one("frameset"):
            return Unpacked(with_text(page, content, title, markup), HTML, (_NOTE,))
    return None


def _missing(page: Page, content: Content, check: Check, is_thin: bool) -> tuple[str, str]:
    """A title, and HTML for what the markup lacks."""
    shown = Shown(page)
    title, markup = _declared(page, content, shown, check, is_thin)
    if not markup and not (is_thin and _says_little(page)):
        return "", ""
    kept = _state(page, content, check)
    if not markup:
        found = kept.own_text() or (kept.only_text() if own_size(page.layout) < _PARAGRAPH else None)
        if not found or shown.has(found.text):
            return "", ""
        title, markup = found.title, found.markup
    return ("", "") if kept.withholds() or _is_paywalled(page, shown, check) else (title, markup)


def _says_little(page: Page) -> bool:
    """A shop's page or a list has no paragraphs either, but its state is costly and full of other texts."""
    return (
        own_size(page.layout, enough=_LITTLE) <= _LITTLE
        and own_size(page.layout, enough=_LITTLE_WITH_LINKS, links=True) <= _LITTLE_WITH_LINKS
    )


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


def _is_paywalled(page: Page, shown: Shown, check: Check) -> bool:
    items = page.declared.items
    return (
        any(map(withholds, [*items, *(part for item in items for part in records_at(item, "hasPart"))]))
        or page.declared.meta.get("article:content_tier", "").lower() in ("locked", "metered")
        or page.tree.select_one(_WALLS) is not None
        or _ASKS_TO_PAY.search(shown.visible) is not None
        or omissions.is_cut_short(Draft(page, check))
    )
