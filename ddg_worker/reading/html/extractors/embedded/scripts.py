"""The JSON that a page holds for its scripts. No script is run."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import turbohtml

from ddg_worker.reading.composing.data import parse_json

_DECODER = json.JSONDecoder(strict=False)
_ASSIGNED = re.compile(r"""= ?\s{0,20}(?:JSON\.parse\(\s{0,20}(?=["'])|(?=\{\s{0,200}"|\[\s{0,200}\{))""")
_SINGLE_QUOTED = re.compile(r"""\\x([0-9a-fA-F]{2})|\\.|["']""", re.DOTALL)
_UNDEFINED = re.compile(r"(?<=\":)undefined(?=[,}])")
_HOLDERS = "[data-page], [data-props], [data-react-props], [data-state], [data-initial-state]"
_LEAST_SIZE = 200
# Each failure costs time in proportion to the script's length.
_MAX_TRIES = 40
_MAX_NUXT_DEPTH = 40


def value_after(source: str, pattern: str) -> Any:
    """The JSON that follows the first match at which there is any."""
    for match in islice(re.finditer(pattern, source), _MAX_TRIES):
        if (value := _decoded(source, match.end())[0]) is not None:
            return value
    return None


def states(tree: turbohtml.Document, scripts: list[tuple[turbohtml.Element, str]]) -> Iterator[Any]:
    for script, source in scripts:
        kind = (script.attr("type") or "").lower()
        if len(source) < _LEAST_SIZE or "ld+json" in kind:
            continue
        if script.attr("id") == "__NUXT_DATA__":
            yield _unflattened(parse_json(source))
        elif "json" in kind:
            yield parse_json(source)
        elif kind in ("", "module") or kind.endswith("javascript"):
            yield from _assigned(source)
    for holder in tree.select(_HOLDERS)[:_MAX_TRIES]:
        values = (holder.attr(name) or "" for name in holder.attrs)
        yield from (parse_json(value) for value in values if len(value) > _LEAST_SIZE and value[0] == "{")


def _assigned(source: str) -> Iterator[Any]:
    source = _UNDEFINED.sub("null", source) if '":undefined' in source else source
    position = failures = 0
    while failures < _MAX_TRIES and (match := _ASSIGNED.search(source, position)):
        value, position = _decoded(source, match.end())
        failures += value is None
        yield parse_json(value) if isinstance(value, str) else value


def _decoded(source: str, start: int) -> tuple[Any, int]:
    with suppress(ValueError, RecursionError):
        return (
            _single_quoted(source, start)
            if source[start : start + 1] == "'"
            else _DECODER.raw_decode(source, start)
        )
    return None, start


def _single_quoted(source: str, start: int) -> tuple[Any, int]:
    pieces, position = [], start + 1
    for mark in _SINGLE_QUOTED.finditer(source, position):
        pieces.append(source[position : mark.start()])
        position = mark.end()
        if mark[0] == "'":
            break
        pieces.append(f"\\u00{mark[1]}" if mark[1] else {'"': '\\"', "\\'": "'"}.get(mark[0], mark[0]))
    return parse_json(f'"{"".join(pieces)}"'), position


def _unflattened(table: Any) -> Any:
    """Nuxt writes its state as one list, in which a collection holds the places of its members."""
    built: dict[int, Any] = {}

    def build(place: Any, depth: int) -> Any:
        if type(place) is not int or not 0 <= place < len(table) or depth > _MAX_NUXT_DEPTH:
            return None
        if place not in built:
            built[place], value = None, table[place]
            if isinstance(value, dict):
                value = {key: build(member, depth + 1) for key, member in value.items()}
            elif isinstance(value, list) and len(value) == 2 and isinstance(value[0], str):
                value = build(value[1], depth + 1)  # A wrapper, such as ["Reactive", 1].
            elif isinstance(value, list):
                value = [build(member, depth + 1) for member in value]
            built[place] = value
        return built[place]

    return build(0, 0) if isinstance(table, list) else None
