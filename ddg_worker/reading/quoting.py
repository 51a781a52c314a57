"""Keeps text from a page from passing for the server's own lines."""

import re

# The shapes of a reply's footers, passage labels and header.
_LOOKALIKE = re.compile(
    r"^([^\S\n]*)(?=\[\s*(?:content info\s*:|engines?\s*:|note\s*:|@\s*\d)"
    r"|url:[^\S\n]*https?:|title:.*\n[^\S\n]*url:|found \d+ search results?:)",
    re.IGNORECASE | re.MULTILINE,
)


def defuse(text: str) -> str:
    """Put a backslash before each line that is shaped like one that the server writes."""
    return _LOOKALIKE.sub(r"\1\\", text)
