"""Makes text from users and pages safe to show."""

import math
import re

from ddg_worker.redaction import redact

_SURROGATE = re.compile("[\ud800-\udfff]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    "\ud800-\uf8ff\ufeff\ufff9-\ufffb\ufffe\uffff\U000e0000-\U000e0fff]"
    # Joiners shape Persian, Indic scripts and emoji, where one follows a letter of that script.
    "|(?<![\u0600-\u1fff\u2190-\u2bff\ufe0f\U0001f000-\U0001faff])[\u200c\u200d]"
)
_JSON_ESCAPE = re.compile(rb"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2})|.)", re.IGNORECASE | re.DOTALL)


def encodable(text: str) -> str:
    """Replace lone surrogates, which UTF-8 cannot carry."""
    return _SURROGATE.sub("\ufffd", text)


def mend_json(message: bytes) -> bytes:
    """Replace escaped lone surrogates. Java and JavaScript send them, and the SDK drops the message."""
    if b"\\ud" not in message and b"\\uD" not in message:
        return message
    return _JSON_ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], message)


def without_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def one_line(text: str, limit: int | None = None) -> str:
    """Collapse white space, drop what cannot be seen, and cut to `limit` characters."""
    line = " ".join(filter(None, map(without_invisible, encodable(text).split())))
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def quoted(value: object) -> str:
    """A value as an error message shows it."""
    return f"'{one_line(redact(str(value)), 100)}'"


def seconds(duration: float) -> str:
    """A time to wait, rounded up so that obeying it is enough."""
    return f"{max(1, math.ceil(duration))} s"
