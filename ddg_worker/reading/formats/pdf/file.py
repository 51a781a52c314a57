"""The PDF format."""

import re

from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Check, Content, Format, in_child
from ddg_worker.reading.sniffing import media_type as media_type_of

# PDFium, like other viewers, accepts a header anywhere in the first kilobyte.
_HEADER_REACH = 1024
_HEADER = re.compile(rb"%PDF-\d\.\d")
_FIRST_OBJECT = re.compile(rb"%PDF-\d\.\d[ \t]*[\r\n]\s*(?:%[^\r\n]*[\r\n]\s*)*\d+\s+\d+\s+obj")


def accepts(body: bytes, content_type: str, url: str) -> bool:
    """Go by the bytes, of which the first two kilobytes are enough; the label only settles doubts."""
    start = body[: 2 * _HEADER_REACH].removeprefix(b"\xef\xbb\xbf").lstrip()
    header = _HEADER.search(start, 0, _HEADER_REACH + 8)
    media_type = media_type_of(content_type)
    labelled = media_type in ("application/pdf", "application/x-pdf")
    if not header:
        return labelled and b"\0" in start
    well_formed = _FIRST_OBJECT.match(start, header.start()) is not None
    if header.start() == 0:
        return well_formed or not media_type.startswith("text/") or not start.isascii()
    if labelled:
        return well_formed or not start.startswith(b"<")
    # A page about the format may quote a whole file.
    return well_formed and not media_type.startswith("text/") and not start.startswith((b"<", b"#", b"{"))


def read(content: Content, check: Check) -> Document:
    from ddg_worker.reading.formats.pdf.reader import read_pdf

    return read_pdf(content)


FORMAT = Format("PDF", accepts, read, is_bulky=True, child_memory=in_child)
