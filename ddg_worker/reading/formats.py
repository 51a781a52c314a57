"""What a body is, judged by its declared type and its first bytes, and how its text is encoded."""

import codecs
import re
from typing import Literal

from turbohtml.detect import detect

from ddg_worker.errors import Unreadable

Format = Literal["html", "feed", "text"]

_SIGNATURES = {
    "a PNG image": rb"\x89PNG",
    "a JPEG image": rb"\xff\xd8\xff",
    "a GIF image": rb"GIF8[79]a",
    "a WebP image": rb"RIFF....WEBP",
    "a TIFF image": rb"II\*\x00|MM\x00\*",
    "an AVIF or HEIC image": rb"\x00...ftyp(?:avi|hei|mif)",
    "an MP4 video or audio file": rb"\x00...ftyp",
    "an audio or video file": rb"RIFF....(?:WAVE|AVI )|OggS\x00|fLaC\x00|ID3[\x02-\x04]|\x1aE\xdf\xa3",
    "a ZIP archive or an Office document": rb"PK\x03\x04",
    "an Office document": rb"\xd0\xcf\x11\xe0",
    "a gzip archive": rb"\x1f\x8b",
    "a compressed archive": rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\(\xb5/\xfd",
    "a program": rb"\x7fELF|\x00asm|MZ\x90\x00",
    "a font": rb"wOF[F2](?:\x00|OTTO)",
}
_SIGNATURE = re.compile(b"|".join(b"(%s)" % pattern for pattern in _SIGNATURES.values()), re.DOTALL)
# The WHATWG MIME sniffing standard's "binary data bytes".
_CONTROL = re.compile("[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_CHARSET = re.compile(r"""(?:charset|encoding)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE | re.ASCII)
_PROLOG = re.compile(r"(?:\s+|<\?[^>]*>|<!--.*?-->|<!doctype (?!html)[^>]*>)*", re.IGNORECASE | re.DOTALL)
_FEED_ROOT = re.compile(r"<(?:rss|feed)[\s>]|<rdf:RDF\s[^>]*purl\.org/rss/")
_HTML_ROOT = re.compile(r"<(?:!doctype\s+html|html)[\s>]", re.IGNORECASE)
_HTML_TAG = re.compile(
    r"<(?:head|body|title|meta|link|script|style|div|p|h[1-6]|table|main|article|section|ul|pre|a)[\s>]",
    re.IGNORECASE,
)
_EMPTY_ELEMENT = re.compile(rb"<(?!br|link)([\w:]+)((?:\s[^<>]*)?)/>")
_UNTYPED = {"", "application/octet-stream", "binary/octet-stream", "application/unknown", "unknown/unknown"}
_HEAD_BYTES = 4096


def classify(body: bytes, content_type: str) -> Format:
    """Say how to read the body, or raise `Unreadable` for a binary."""
    media_type = content_type.partition(";")[0].partition(",")[0].strip().lower()
    head = _head(body, content_type)
    if signature := _SIGNATURE.match(body):
        raise _binary(list(_SIGNATURES)[(signature.lastindex or 1) - 1])
    prolog = _PROLOG.match(head)
    start = prolog.end() if prolog else 0
    is_page = _HTML_ROOT.match(head, start)
    is_media = media_type.startswith(("image/", "audio/", "video/", "font/"))
    # Servers call TypeScript source a video, after its ".ts".
    if not is_page and (
        len(_CONTROL.findall(head)) > 2 + len(head) // 50 or (is_media and media_type != "video/mp2t")
    ):
        named = media_type not in _UNTYPED and not media_type.startswith("text/")
        raise _binary(f"a file of type {media_type[:80]}" if named else "binary data")
    if _FEED_ROOT.match(head, start) and media_type != "text/markdown":
        return "feed"
    if media_type in ("text/html", "application/xhtml+xml"):
        # Many APIs leave their framework's default type on JSON.
        return "text" if re.match(r'\s*(?:\[\s*)?\{\s*"', head) else "html"
    if media_type in _UNTYPED:
        return "html" if is_page or _HTML_TAG.match(head, start) else "text"
    return "html" if is_page and (is_media or media_type.endswith("xml")) else "text"


def declared_charset(declaration: str) -> str | None:
    """The label in a Content-Type or an XML declaration. One that browsers do not know counts as none."""
    match = _CHARSET.search(declaration)
    if not match:
        return None
    try:
        codecs.lookup(f"whatwg-{match[1]}")
    except LookupError:
        return None
    return match[1]


def xml_charset(body: bytes) -> str | None:
    if not body.startswith(b"<?xml"):
        return None
    label = declared_charset(body[:200].partition(b">")[0].decode("latin-1"))
    # A declaration that could be read as ASCII is wrong about UTF-16.
    return None if label and "16" in label else label


def decode(body: bytes, content_type: str) -> str:
    """The text of anything but HTML, whose parser does its own decoding."""
    marked = body.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    label = None if marked else declared_charset(content_type) or xml_charset(body)
    codec = f"whatwg-{label}" if label else detect(body).codec or "utf-8"
    return body.decode(codec, "replace").removeprefix("\ufeff")


def close_empty_elements(xml: bytes) -> bytes:
    """Spell out XML's <tag/>, which an HTML parser takes for a start tag."""
    return _EMPTY_ELEMENT.sub(rb"<\1\2></\1>", xml)


def _head(body: bytes, content_type: str) -> str:
    """The start of the body, decoded only as well as sniffing needs."""
    head = body[:_HEAD_BYTES]
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or "utf-16" in content_type.lower():
        return decode(head, content_type)
    return head.removeprefix(codecs.BOM_UTF8).decode("latin-1")


def _binary(name: str) -> Unreadable:
    return Unreadable(
        f"This is {name}, which has no text to read. Only web pages, PDFs, feeds and text files can be read; "
        "look for a page that describes it."
    )
