"""The rows that React's server components stream into a Next.js page."""

import re
from collections.abc import Iterable
from typing import Any

from ddg_worker.reading.composing.data import parse_json
from ddg_worker.reading.formats.format import Check
from ddg_worker.reading.html.extractors.embedded.scripts import value_after

PUSH = "self.__next_f.push("
_ROW = re.compile(rb"([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),)?")
_REFERENCE = re.compile(r"\$[L@]?([0-9a-f]{1,8})")


def rows(sources: Iterable[str], check: Check) -> dict[str, Any]:
    """A row may be split between scripts, and a text row's length counts bytes."""
    pushed = (value_after(source, re.escape(PUSH)) for source in sources)
    chunks = (each[1] for each in pushed if isinstance(each, list) and len(each) == 2 and each[0] == 1)
    stream = "".join(chunk for chunk in chunks if isinstance(chunk, str)).encode("utf-8", "replace")
    found: dict[str, Any] = {}
    position = 0
    while row := _ROW.match(stream, position):
        check()
        name, start = row[1].decode(), row.end()
        if row[2]:
            position = start + int(row[2], 16)
            found[name] = stream[start:position].decode("utf-8", "replace")
        else:
            position = stream.find(b"\n", start) + 1 or len(stream)
            # Rows that start with a letter load scripts and styles.
            if stream[start : start + 1] in (b"[", b"{", b'"'):
                found[name] = parse_json(stream[start:position])
    return found


def resolved(value: Any, table: dict[str, Any]) -> Any:
    """The row that a string such as "$24" stands for."""
    if not (table and isinstance(value, str) and value.startswith("$")):
        return value
    if value.startswith("$$"):
        return value[1:]
    return table.get(reference[1]) if (reference := _REFERENCE.fullmatch(value)) else None


def is_element(value: Any) -> bool:
    return isinstance(value, list) and len(value) >= 4 and value[0] == "$" and isinstance(value[3], dict)
