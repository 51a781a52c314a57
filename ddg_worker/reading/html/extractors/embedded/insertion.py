"""Puts recovered text into its page, and sees that the reply keeps it."""

import re
from itertools import filterfalse

import turbohtml

from ddg_worker.reading.composing.page import tagged
from ddg_worker.reading.formats.format import Check, Content
from ddg_worker.reading.html.content import omissions
from ddg_worker.reading.html.content.draft import Draft
from ddg_worker.reading.html.content.selection import choose
from ddg_worker.reading.html.extractors.embedded.shown import letters
from ddg_worker.reading.html.parsing import Page
from ddg_worker.reading.sniffing import close_empty_elements
from ddg_worker.text import encodable

_OPENING = b"<!--with embedded text-->"
_CLASS = "embedded-text"
_MOUNT = re.compile(r"(?:story|article|post|recipe|content)[-_]?(?:root|body|app|mount|text|content)", re.I)
_PARAGRAPH = 80
_MAX_COMPARED = 200
_MAX_LEAD_IN = 1500
_ARTICLE = 3000


def has_text(body: bytes) -> bool:
    return body.startswith(_OPENING)


def with_text(page: Page, content: Content, title: str, markup: str) -> bytes:
    """The page with `markup` where a script would put it, or else at the end of its content."""
    # Parsed again, since `page.tree` has been changed.
    body = close_empty_elements(content.body) if "xml" in content.content_type else content.body
    tree = turbohtml.parse(
        body, encoding=page.tree.encoding, positions=False, allow_declarative_shadow_roots=False
    )
    if not any(block.box.tag == "h1" for block in page.layout.blocks):
        markup = tagged("h1", title) + markup
    mount = _mount(page)
    holders = [each for each in tree.select("[id]") if each.attr("id") == mount] if mount else []
    for holder in (holders or tree.select("main, [role=main]") or tree.select("body"))[:1]:
        holder.insert_adjacent_html("beforeend", encodable(f'<div class="{_CLASS}">{markup}</div>'))
    return _OPENING + tree.html.encode()


def _mount(page: Page) -> str:
    """The id of an empty box that is named as the place for the text."""
    names = (box.element.attr("id") or "" for box in page.layout.boxes if box.first == box.end and box.names)
    return next(filter(_MOUNT.search, names), "")


def choose_with_text(page: Page, check: Check, *, full: bool) -> tuple[list[int], tuple[str, ...]]:
    """As `choose`, with the share that is left out counted again."""
    kept, notes = choose(page, check, full=full)
    if full:
        return kept, notes
    draft = Draft(page, check, bytearray(len(page.layout.blocks)))
    for place in kept:
        draft.keep(place, place + 1)
    _keep_text(draft)
    notes = (*filterfalse(omissions.is_share_note, notes), *omissions.share_notes(draft))
    return draft.finish(), notes


def _keep_text(draft: Draft) -> None:
    """Recovered text is content, whatever the model makes of it."""
    box = next((box for box in draft.boxes if box.names == _CLASS), None)
    if box is None:
        return
    # Beside a long text, the short lines that were the whole page look like clutter.
    is_loose_article = (
        box.element.parent == draft.page.tree.select_one("body") and draft.size(box.first, box.end) > _ARTICLE
    )
    headline = None if is_loose_article else draft.headline
    if headline is not None and 0 < draft.size(headline, box.first) < _MAX_LEAD_IN:
        for place, block in enumerate(draft.blocks[headline : box.first], headline):
            if block.size > 2 * block.linked and not block.box.element.closest("nav, aside, footer, form"):
                draft.keep(place, place + 1)
    text = letters(" ".join([block.text for block in draft.blocks[box.first : box.end]]))
    long = [
        place for place, block in enumerate(draft.blocks) if draft.kept[place] and block.size > _PARAGRAPH
    ]
    for place in long[:_MAX_COMPARED]:
        if letters(draft.blocks[place].text) in text:
            draft.drop(place, place + 1)
    draft.keep(box.first, box.end)
