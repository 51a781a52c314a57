"""Limits and repairs for incoming JSON-RPC messages, on every transport."""

import re

MAX_MESSAGE_BYTES = 4 * 1024 * 1024

_ESCAPE = re.compile(rb"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2})|.)", re.IGNORECASE | re.DOTALL)


def without_lone_surrogates(message: bytes) -> bytes:
    """Java and JavaScript send half an emoji when they cut a string, and the SDK drops the message."""
    if b"\\ud" not in message and b"\\uD" not in message:
        return message
    return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], message)
