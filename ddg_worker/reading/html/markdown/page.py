"""A parsed page's chosen blocks as a document."""

from collections.abc import Sequence
from dataclasses import replace

from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Check, empty_page
from ddg_worker.reading.html.limits import Budget
from ddg_worker.reading.html.markdown.inline import Inline
from ddg_worker.reading.html.markdown.links import links_of
from ddg_worker.reading.html.markdown.notes import marks, with_notes
from ddg_worker.reading.html.markdown.writer import Writer
from ddg_worker.reading.html.parsing import Page


def write(
    page: Page, kept: Sequence[int], links: bool, check: Check, notes: tuple[str, ...] = ()
) -> Document:
    budget = Budget(check)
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
    return replace(document, metadata=page.metadata)
