"""Documents in a ZIP archive, in an OLE compound file or in RTF."""

import re

from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import MEGABYTE, Check, Content, Format

_SIGNATURE = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|(?:\xef\xbb\xbf)?\s{0,100}\{\\rtf")
# Enough for the most XML that an archive may hold.
_CHILD_MEMORY = 1536 * MEGABYTE


def accepts(head: bytes, content_type: str, url: str) -> bool:
    return bool(_SIGNATURE.match(head))


def child_memory(body: bytes) -> int:
    return _CHILD_MEMORY


def read(content: Content, check: Check) -> Document:
    from ddg_worker.reading.formats.office.kinds import read_document

    return read_document(content)


FORMAT = Format("document", accepts, read, is_bulky=True, child_memory=child_memory)
