"""The Markdown that every format writes alike."""

import re

# Anything longer that is raised or lowered is small print.
MAX_SCRIPT = 30
# Raised, these mean the same without a mark.
_PLAIN_WHEN_RAISED = frozenset(
    {"st", "nd", "rd", "th", "er", "re", "ème", "TM", "®", "™", "©", "*", "†", "‡"}
)
_SIMPLE_SCRIPT = re.compile(r"[-+−]?\w+|[^\w\s]+")
_UNSAFE_IN_TARGET = re.compile(r"[() |]")


def script(sign: str, text: str, following: str = "") -> str:
    """Raised text after `^`, or lowered after `_`, bracketed where its end would be in doubt."""
    if text.startswith("[") or (sign == "^" and text in _PLAIN_WHEN_RAISED):
        return text
    is_simple = _SIMPLE_SCRIPT.fullmatch(text) and not following[:1].isdigit()
    return sign + text if is_simple else f"{sign}({text})"


def link_target(url: str) -> str:
    """The address as a link or a table's cell can hold it."""
    return _UNSAFE_IN_TARGET.sub(lambda unsafe: f"%{ord(unsafe[0]):02X}", url)


def table_rule(columns: int) -> str:
    return "|" + " --- |" * columns
