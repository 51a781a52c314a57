"""Plain text, source code and data, which pass through unchanged but for JSON's escaped letters."""

import json
import re

from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Check, Content, Format, empty_page
from ddg_worker.reading.sniffing import decode, media_type
from ddg_worker.text import without_invisible

_BARE_RETURN = re.compile(r"\r(?!\n)")
_JSON_START = re.compile(r'\s{0,99}(?:\[\s{0,99}){0,9}(?:\{\s{0,99}"[^"\n]{0,200}"\s{0,9}:|(?<=\[)")')
# An escaped backslash, or a run of \u escapes that parts no surrogate pair.
_ESCAPES = re.compile(r"\\\\|(?:\\u(?:[dD][89abAB][0-9a-fA-F]{2}\\u)?[0-9a-fA-F]{4}){1,200}")


def read(content: Content, check: Check) -> Document:
    text = decode(content.body, content.content_type)
    if not text or text.isspace():
        raise empty_page()
    if "\\u" in text and ("json" in media_type(content.content_type) or _JSON_START.match(text)):
        text = _unescaped(text, check)
    return Document(_BARE_RETURN.sub("\n", text) if "\r" in text else text)


def _unescaped(text: str, check: Check) -> str:
    """The same JSON, with the characters that need no escape written out, so that words can be found."""

    def written(escapes: re.Match[str]) -> str:
        check()
        characters = json.loads(f'"{escapes[0]}"')
        if _is_plain(characters):
            return str(characters)
        if len(characters) == 1:
            return escapes[0]
        return "".join([each if _is_plain(each) else json.dumps(each)[1:-1] for each in characters])

    return _ESCAPES.sub(written, text)


def _is_plain(text: str) -> bool:
    return text.isprintable() and '"' not in text and "\\" not in text and without_invisible(text) == text


FORMAT = Format("text", lambda head, content_type, url: True, read)
