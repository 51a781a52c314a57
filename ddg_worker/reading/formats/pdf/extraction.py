"""The pages, bookmarks and details of a PDF."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ddg_worker.errors import Unreadable
from ddg_worker.reading.formats.pdf.assembly import Bookmark, PdfContent
from ddg_worker.reading.formats.pdf.layout import Page
from ddg_worker.reading.formats.pdf.page import PageReader
from ddg_worker.reading.formats.pdf.pdfium import PdfiumError, raw, string
from ddg_worker.text import quoted

# About 5,000 full pages. The rest are left out.
MAX_CHARACTERS = 16 << 20
MAX_PAGES = 20_000
MAX_BOOKMARKS = 20_000
MAX_TITLE = 300
# The rest of the time is for laying out the pages that were read, choosing passages and replying.
_SHARE_OF_TIME = 0.7


def detail(document: Any, name: bytes) -> str:
    return string(raw.FPDF_GetMetaText, document, name)[:MAX_TITLE]


def extract(document: Any, base_url: str, seconds_left: float, *, links: bool) -> PdfContent:
    # Measuring every letter is slow, and only Ghostscript makes spaces of letter spacing.
    hides_spaces = "Ghostscript" in detail(document, b"Producer")
    reader = PageReader(document, hides_spaces=hides_spaces, base_url=base_url, shows_links=links)
    end = time.monotonic() + _SHARE_OF_TIME * seconds_left
    if not (pages := list(_pages(reader, len(document), end))):
        raise Unreadable("The PDF's first page alone has too much text to read", "Look for an HTML version.")
    notes = []
    if reader.watermarks:
        notes.append(f"A watermark is left out: {', '.join(map(quoted, islice(reader.watermarks, 3)))}")
    if reader.line_numbers.margins:
        notes.append("The line numbers in the margin are left out")
    if reader.has_crowded_page:
        notes.append("A page is too crowded for all its tables, fields and links to be read")
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        notes.append("This is an XFA form, whose own pages and values only Adobe's reader shows")
    title, created = detail(document, b"Title"), detail(document, b"CreationDate")
    return PdfContent(
        pages, title, created, list(_bookmarks(document)), len(document), reader.links, tuple(notes)
    )


def _pages(reader: PageReader, count: int, end: float) -> Iterator[Page]:
    room = MAX_CHARACTERS
    for index in range(min(count, MAX_PAGES)):
        try:
            page = reader.read(index)
        except PdfiumError:  # One broken page does not spoil the rest.
            page = Page([], is_damaged=True)
        room -= sum([len(line.text) + 20 for line in page.lines])
        if room < 0:
            return
        yield page
        if time.monotonic() > end:
            return


def _bookmarks(document: Any) -> Iterator[Bookmark]:
    for bookmark in islice(document.get_toc(), MAX_BOOKMARKS):
        destination = bookmark.get_dest()
        page = destination.get_index() if destination else None
        if page is not None:
            title = string(raw.FPDFBookmark_GetTitle, bookmark)[:MAX_TITLE]
            mode, view = destination.get_view()
            heights = {raw.PDFDEST_VIEW_XYZ: view[1:2], raw.PDFDEST_VIEW_FITH: view}
            yield bookmark.level + 1, title, page + 1, next(iter(heights.get(mode, ())), 0.0)
