"""Keeps text from a page from passing for the server's own lines, or breaking out of its fence."""

import re

_BREAKS = r"\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
_BLANK = r"[ \t\xa0\u2000-\u200f\u2060\u3000\ufeff]*"
# The shapes of a reply's footers, passage labels and header, at the start of a line.
_LOOKALIKE = re.compile(
    rf"(?<![^{_BREAKS}])({_BLANK})(?=\[\s*(?:content info\s*:|engines?\s*:|note\s*:|@\s*\d)"
    rf"|url:{_BLANK}https?:|title:[^{_BREAKS}]*[{_BREAKS}]\n?{_BLANK}url:|found \d+ search results?:)",
    re.IGNORECASE,
)


def defuse(text: str) -> str:
    """Put a backslash before each line that is shaped like one that the server writes."""
    return _LOOKALIKE.sub(r"\1\\", text)


def fenced_code(code: str, language: str = "") -> str:
    """Inside a fence that is longer than any run of backticks in the code."""
    fence = "`" * (max(map(len, re.findall("```+", code)), default=2) + 1)
    return f"{fence}{language}\n{code}\n{fence}"
