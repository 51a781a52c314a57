"""Every format, in the order in which they are offered a body."""

from ddg_worker.reading.formats import binary, feed, html, image, text
from ddg_worker.reading.formats.format import HEAD_BYTES, Format
from ddg_worker.reading.formats.pdf import file as pdf

FORMATS = (
    pdf.FORMAT,
    image.FORMAT,
    binary.FORMAT,
    feed.FORMAT,
    html.FORMAT,
    text.FORMAT,
)


def format_of(body: bytes, content_type: str, url: str) -> Format:
    head = body[:HEAD_BYTES]
    return next(each for each in FORMATS if each.accepts(head, content_type, url))
