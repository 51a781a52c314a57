"""Gives what a call wants of a PDF: its text, or a page as a picture. Only a child imports this."""

import time
from functools import partial
from typing import Any

from ddg_worker.errors import Unreadable
from ddg_worker.reading.document import Document, Metadata
from ddg_worker.reading.formats.format import Content
from ddg_worker.reading.formats.image import check_page, page_caption
from ddg_worker.reading.formats.pdf.assembly import pdf_document
from ddg_worker.reading.formats.pdf.extraction import detail, extract
from ddg_worker.reading.formats.pdf.pdfium import opened
from ddg_worker.text import one_line

_SEE_IT = "Pass view=image to see a page, with #page=N on the URL for any but the first."


def read_pdf(content: Content) -> Document:
    with opened(content.body) as file:
        return _drawn(file, content.options.page) if content.options.image else _text(file, content)


def _drawn(file: Any, number: int) -> Document:
    from ddg_worker.reading.formats.pdf.drawing import picture_of

    check_page(number, len(file), "PDF")
    return Document(
        page_caption(number, len(file)),
        Metadata(one_line(detail(file, b"Title"))),
        varies_with=frozenset({"image", "page"}),
        picture=picture_of(file, number - 1),
    )


def _text(file: Any, content: Content) -> Document:
    end, options = time.monotonic() + content.seconds_left, content.options
    found = extract(file, content.url, content.seconds_left, links=options.links)
    pages, varies_with = found.pages, {"image", "links"} if found.links else {"image"}
    if content.ocr and any(page.is_scan for page in pages):
        from ddg_worker.reading.formats.pdf.drawing import drawn_for_ocr
        from ddg_worker.reading.formats.pdf.scans import ScanReader

        first_page = options.page if options.page <= len(pages) else 1
        scans = ScanReader(content.ocr, end - time.monotonic(), first_page)
        scans.read(pages, partial(drawn_for_ocr, file))
        if not any(page.lines for page in pages) and (scans.is_complete or len(pages) == 1):
            raise scans.nothing_read("PDF", _SEE_IT)
        found = found._replace(notes=found.notes + scans.notes)
        varies_with |= set() if scans.is_complete else {"page"}
    elif all(page.is_damaged for page in pages):
        raise Unreadable("The PDF's pages are damaged", "Look for another copy or an HTML version.")
    elif not any(page.lines for page in pages):
        count = f"{len(pages)} pages are" if len(pages) > 1 else "page is"
        raise Unreadable(
            f"The PDF has no text layer: its {count} image-only, such as a scan, or in fonts that do not "
            "map to text, and would need OCR",
            f"{_SEE_IT} Or look for a text or HTML version.",
        )
    return pdf_document(
        found, links=found.links if options.links else None, varies_with=frozenset(varies_with)
    )
