"""A web page that is served as a Word or Excel file, as many sites' export buttons do."""

from ddg_worker.reading import sniffing
from ddg_worker.reading.formats.format import Check, Content, Format, Unpacked

_OFFICE_TYPES = (
    *("application/msword", "application/rtf", "application/epub", "application/x-hwp"),
    *("application/vnd.ms-", "application/vnd.openxmlformats-", "application/vnd.oasis.opendocument."),
)


def accepts(head: bytes, content_type: str, url: str) -> bool:
    if not sniffing.media_type(content_type).startswith(_OFFICE_TYPES):
        return False
    opening = sniffing.opening(head, content_type)
    return bool(sniffing.HTML_ROOT.match(opening)) or opening.lower().startswith(
        ("<table", "<meta", "<style")
    )


def read(content: Content, check: Check) -> Unpacked:
    _, separator, parameters = content.content_type.partition(";")
    return Unpacked(content.body, f"text/html{separator}{parameters}")


FORMAT = Format("export", accepts, read)
