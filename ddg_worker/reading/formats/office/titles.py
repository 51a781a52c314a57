"""A title for a document that states none."""

from dataclasses import replace

from ddg_worker.reading.document import Document
from ddg_worker.reading.plain_text import heading_title

_MAX_TITLE = 300


def titled(document: Document) -> Document:
    """With the top-level heading that opens it, or the heading of its first slide."""
    first, *rest = document.spans[:2]
    is_slide = first.kind == "page" and bool(rest)
    span = rest[0] if is_slide else first
    if document.metadata.title or span.kind != "heading" or not (is_slide or span.level == 1):
        return document
    title = heading_title(document.text[span.start : span.end], _MAX_TITLE)
    return replace(document, metadata=document.metadata._replace(title=title))
