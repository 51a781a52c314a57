"""What a body is, judged by its declared type and its first bytes, and how its text is encoded."""

import codecs
import re

from turbohtml.detect import detect

_CHARSET = re.compile(r"""(?:charset|encoding)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE | re.ASCII)
_PROLOG = re.compile(r"(?:\s+|<\?[^>]*>|<!--.*?-->|<!doctype (?!html)[^>]*>)*", re.IGNORECASE | re.DOTALL)
HTML_ROOT = re.compile(r"<(?:!doctype\s+html|html)[\s>]", re.IGNORECASE)
_EMPTY_ELEMENT = re.compile(rb"<(?!br|link)([\w:]+)((?:\s[^<>]*)?)/>")
# Their standards allow nothing else, so their types have no charset to declare.
_ALWAYS_UTF_8 = ("json", "jsonl", "yaml", "toml")
UNTYPED = {"", "application/octet-stream", "binary/octet-stream", "application/unknown", "unknown/unknown"}
MEDIA = ("image/", "audio/", "video/", "font/")


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].partition(",")[0].strip().lower()


def opening(head: bytes, content_type: str) -> str:
    """The head after any prolog, decoded only as well as sniffing needs."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or "utf-16" in content_type.lower():
        text = decode(head, content_type)
    else:
        text = head.removeprefix(codecs.BOM_UTF8).decode("latin-1")
    prolog = _PROLOG.match(text)
    return text[prolog.end() :] if prolog else text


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
    if not (label or marked) and media_type(content_type).endswith(_ALWAYS_UTF_8):
        label = "utf-8"
    codec = f"whatwg-{label}" if label else detect(body).codec or "utf-8"
    return body.decode(codec, "replace").removeprefix("\ufeff")


def close_empty_elements(xml: bytes) -> bytes:
    """Spell out XML's <tag/>, which an HTML parser takes for a start tag."""
    return _EMPTY_ELEMENT.sub(rb"<\1\2></\1>", xml)
