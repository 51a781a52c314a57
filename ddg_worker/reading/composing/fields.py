"""Reads parsed JSON of any shape. What is missing, or of another type, is empty."""

from typing import Any

Record = dict[str, Any]


def at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *path: str) -> str:
    """A string, or a number as one."""
    found = at(value, *path)
    return str(found) if isinstance(found, str | int | float) and not isinstance(found, bool) else ""


def number_at(value: Any, *path: str) -> int:
    found = at(value, *path)
    return found if isinstance(found, int) else 0


def record_at(value: Any, *path: str) -> Record:
    found = at(value, *path)
    return found if isinstance(found, dict) else {}


def list_at(value: Any, *path: str) -> list[Any]:
    """One value counts as a list of one."""
    found = at(value, *path)
    return found if isinstance(found, list) else [] if found is None else [found]


def records_at(value: Any, *path: str) -> list[Record]:
    return [item for item in list_at(value, *path) if isinstance(item, dict)]


def texts_at(value: Any, *path: str) -> list[str]:
    return list(filter(None, map(text_at, list_at(value, *path))))


def joined(*parts: str, by: str = ", ") -> str:
    return by.join(filter(None, parts))
