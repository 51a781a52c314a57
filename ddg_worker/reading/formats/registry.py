"""Every format, in the order in which they are offered a body."""

from ddg_worker.reading.formats import binary, feed, gzipped, html, image, notebook, text
from ddg_worker.reading.formats.format import HEAD_BYTES, Format
from ddg_worker.reading.formats.office import file as office
from ddg_worker.reading.formats.office import web_export
from ddg_worker.reading.formats.pdf import file as pdf

FORMATS = (
    # These go by their first bytes alone, so they come before any that heed the declared type.
    office.FORMAT,
    gzipped.FORMAT,
    notebook.FORMAT,
    pdf.FORMAT,
    image.FORMAT,
    binary.FORMAT,
    web_export.FORMAT,
    feed.FORMAT,
    html.FORMAT,
    text.FORMAT,
)


def format_of(body: bytes, content_type: str, url: str) -> Format:
    head = body[:HEAD_BYTES]
    return next(each for each in FORMATS if each.accepts(head, content_type, url))
