"""A parsed page's chosen blocks as a document."""

from collections.abc import Sequence

from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Check, empty_page
from ddg_worker.reading.html.limits import Budget
from ddg_worker.reading.html.markdown.inline import Inline
from ddg_worker.reading.html.markdown.writer import Writer
from ddg_worker.reading.html.parsing import Page


def write(
    page: Page, kept: Sequence[int], links: bool, check: Check, notes: tuple[str, ...] = ()
) -> Document:
    budget = Budget(check)
    writer = Writer(page.layout, page.tables, Inline(page.base_url, budget, links=links), budget)
    text = writer.write(kept)
    if not text:
        raise empty_page()
    return Document(
        text, page.metadata, writer.spans, writer.anchors(kept), notes, frozenset({"full", "links"})
    )
