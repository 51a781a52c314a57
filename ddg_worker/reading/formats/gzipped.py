"""A gzip file, which is read as what it holds."""

import gzip
import io
import zlib
from urllib.parse import urlsplit

from ddg_worker.errors import TooLarge, Unreadable
from ddg_worker.reading import sniffing
from ddg_worker.reading.formats.format import MEGABYTE, Check, Content, Format, Unpacked, in_child

# Only where the ending says more than the bytes can.
_TYPES = {
    **dict.fromkeys(("html", "htm"), "text/html"),
    **dict.fromkeys(("txt", "log"), "text/plain"),
    "md": "text/markdown",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "json": "application/json",
    "xml": "application/xml",
    "xhtml": "application/xhtml+xml",
}


def accepts(head: bytes, content_type: str, url: str) -> bool:
    return head.startswith(b"\x1f\x8b")


def child_memory(body: bytes) -> int:
    """One read can pass any number of empty members, with no chance to look at the deadline."""
    return in_child(body) if len(body) > MEGABYTE else 0


def read(content: Content, check: Check) -> Unpacked:
    # Measuring first means that a bomb takes no memory.
    size = 0
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content.body)) as file:
            while piece := file.read(MEGABYTE):
                check()
                if (size := size + len(piece)) > content.max_bytes:
                    most = content.max_bytes / MEGABYTE
                    raise TooLarge(
                        f"The gzip archive is too large: it unpacks to more than {most:g} MB",
                        "Use a smaller source.",
                    )
            file.rewind()
            body = file.read(size)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise Unreadable("The gzip archive is damaged or cut short", "Look for another copy.") from None
    return Unpacked(body, _inner_type(content))


def _inner_type(content: Content) -> str:
    declared = sniffing.media_type(content.content_type)
    if declared.startswith("text/") or declared.endswith(("json", "xml")):
        return content.content_type
    return _TYPES.get(urlsplit(content.url).path.lower().removesuffix(".gz").rpartition(".")[2], "")


FORMAT = Format("gzip archive", accepts, read, is_bulky=True, child_memory=child_memory)
