"""Files that no format can read, which are refused by name."""

import re
from typing import NoReturn

from ddg_worker.errors import Unreadable
from ddg_worker.reading import sniffing
from ddg_worker.reading.formats.format import Check, Content, Format

_SIGNATURES = {
    "a PNG image": rb"\x89PNG",
    "a JPEG image": rb"\xff\xd8\xff",
    "a GIF image": rb"GIF8[79]a",
    "a WebP image": rb"RIFF....WEBP",
    "a TIFF image": rb"II\*\x00|MM\x00\*",
    "an AVIF or HEIC image": rb"\x00...ftyp(?:avi|hei|mif)",
    "an MP4 video or audio file": rb"\x00...ftyp",
    "an audio or video file": rb"RIFF....(?:WAVE|AVI )|OggS\x00|fLaC\x00|ID3[\x02-\x04]|\x1aE\xdf\xa3",
    "an empty ZIP archive": rb"PK\x05\x06",
    "a tar archive": rb".{257}ustar[\x00 ][0 ]",
    "a compressed archive": rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\(\xb5/\xfd",
    "a program": rb"\x7fELF|\x00asm|MZ\x90\x00",
    "a font": rb"wOF[F2](?:\x00|OTTO)",
}
_SIGNATURE = re.compile(b"|".join(b"(%s)" % pattern for pattern in _SIGNATURES.values()), re.DOTALL)
# The WHATWG MIME sniffing standard's "binary data bytes".
_CONTROL = re.compile("[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")


def accepts(head: bytes, content_type: str, url: str) -> bool:
    if _SIGNATURE.match(head):
        return True
    media_type, opening = sniffing.media_type(content_type), sniffing.opening(head, content_type)
    if sniffing.HTML_ROOT.match(opening):
        return False
    # Servers call TypeScript source a video, after its ".ts".
    is_media = media_type.startswith(sniffing.MEDIA) and media_type != "video/mp2t"
    return is_media or len(_CONTROL.findall(opening)) > 2 + len(opening) // 50


def read(content: Content, check: Check) -> NoReturn:
    media_type = sniffing.media_type(content.content_type)
    if signature := _SIGNATURE.match(content.body):
        name = list(_SIGNATURES)[(signature.lastindex or 1) - 1]
    elif media_type in sniffing.UNTYPED or media_type.startswith("text/"):
        name = "binary data"
    else:
        name = f"a file of type {media_type[:80]}"
    raise Unreadable(
        f"This is {name}, which has no text to read",
        "Only web pages, documents, feeds and text files can be read; look for a page that describes it.",
    )


FORMAT = Format("file", accepts, read)
