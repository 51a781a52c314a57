"""Plain text, source code and data, which pass through unchanged."""

import re

from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Check, Content, Format, empty_page
from ddg_worker.reading.sniffing import decode

_BARE_RETURN = re.compile(r"\r(?!\n)")


def read(content: Content, check: Check) -> Document:
    text = decode(content.body, content.content_type)
    if not text or text.isspace():
        raise empty_page()
    return Document(_BARE_RETURN.sub("\n", text) if "\r" in text else text)


FORMAT = Format("text", lambda head, content_type, url: True, read)
