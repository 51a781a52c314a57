"""A parsed page's chosen blocks as a document."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Check, empty_page
from ddg_worker.reading.html import header
from ddg_worker.reading.html.blocks import Block
from ddg_worker.reading.html.limits import Budget
from ddg_worker.reading.html.markdown.inline import Inline
from ddg_worker.reading.html.markdown.links import links_of
from ddg_worker.reading.html.markdown.notes import marks, with_notes
from ddg_worker.reading.html.markdown.writer import Writer
from ddg_worker.reading.html.parsing import Page

_WORDS_PER_PIECE = 4
_PIECES_PER_MISS = 4


def write(
    page: Page, kept: Sequence[int], links: bool, check: Check, notes: tuple[str, ...] = ()
) -> Document:
    budget = Budget(check)
    kept = _with_figures(page.layout.blocks, kept)
    note_marks = marks(page.layout, set(kept))
    labels = {name: mark for mark, name in note_marks.values()}
    if labels:
        kept = with_notes(page.layout, kept, set(labels))
    inline = Inline(page.base_url, budget, note_marks, links=links)
    builder = Writer(page.layout, page.tables, inline, budget, labels).write(kept)
    document = builder.build(
        page.metadata,
        notes=notes,
        varies_with=frozenset({"full", "links"}),
        links=links_of(page, kept, budget) if links else None,
    )
    if not document.text:
        raise empty_page()
    about = header.with_shown(page)
    if _repeats(document.text, about.description) or _repeats(about.title, about.description):
        about = about._replace(description="")
    return replace(document, metadata=about)


def _with_figures(blocks: list[Block], kept: Sequence[int]) -> Sequence[int]:
    """Add the image of each figure amid the kept text, even where its caption is left out."""
    images = [
        index + 1
        for index in kept[:-1]
        if not blocks[index + 1].size and blocks[index + 1].box.element.closest("figure")
    ]
    return sorted({*kept, *images}) if images else kept


def _repeats(text: str, description: str) -> bool:
    """By pieces, since a description is often cut short, and the text has Markdown in it."""
    words = description.rstrip(".… []").split(" ")
    if len(words) < 2 * _WORDS_PER_PIECE:
        return " ".join(words) in text
    starts = range(0, len(words) - _WORDS_PER_PIECE, _WORDS_PER_PIECE)
    missing = (start for start in starts if " ".join(words[start : start + _WORDS_PER_PIECE]) not in text)
    return next(islice(missing, (len(starts) - 1) // _PIECES_PER_MISS, None), None) is None
