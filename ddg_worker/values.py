"""Readers for values as people and models type them, shared by settings and tool arguments.

Each raises `ValueError` with a phrase that completes "expected ...".
"""

import json
import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

_TRUTH = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


def is_unset(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def text(value: object) -> str:
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    if isinstance(value, dict | list | tuple | set | bytes):
        raise ValueError("one piece of text")
    return str(value).strip()


def boolean(value: object) -> bool:
    try:
        return _TRUTH[str(value).strip().lower()]
    except KeyError:
        raise ValueError("one of true, false, 1, 0, yes, no, on, off") from None


def number(value: object) -> float:
    with suppress(ValueError):
        if math.isfinite(parsed := float(str(value))):
            return parsed
    raise ValueError("a number")


def choice(*choices: str, **aliases: str) -> Callable[[object], str]:
    known = {name.lower(): name for name in choices} | aliases

    def read(value: object) -> str:
        try:
            return known[str(value).strip().lower()]
        except KeyError:
            raise ValueError(f"one of {', '.join(choices)}") from None

    return read


def decoded_list(value: object) -> object:
    """The list, if `value` is one written as JSON, or else `value` itself."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def items(value: object) -> list[str]:
    """A list, a list written as JSON, or one item."""
    value = decoded_list(value)
    listed = value if isinstance(value, Iterable) and not isinstance(value, str | bytes | dict) else [value]
    return [text(item) for item in listed if not is_unset(item)]


def words(value: object) -> tuple[str, ...]:
    """Like `items`, for items that hold no commas or spaces and so may be separated by them."""
    parts = (part for item in items(value) for part in re.split(r"[,\s]+", item))
    return tuple(dict.fromkeys(filter(None, parts)))


backend = choice("auto", "requests", "curl", httpx="requests", curl_cffi="curl")
