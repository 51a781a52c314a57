"""Parses JSON, YAML and XML that a stranger wrote. What does not parse is None."""

import json
from contextlib import suppress
from typing import Any

import turbohtml

from ddg_worker.reading.formats.format import Check
from ddg_worker.reading.html.limits import Budget, refuse_dense

_YAML_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_MAX_YAML_DEPTH = 100
_NO_KEY = object()


def parse_json(text: str | bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    return None


def parse_xml(body: bytes) -> turbohtml.Element | None:
    """This parser knows only XML's five entities, so none can be expanded or fetched."""
    refuse_dense(body)
    with suppress(turbohtml.HTMLParseError):
        return turbohtml.parse_xml(body.decode("utf-8-sig", "replace").lstrip()).root
    return None


def parse_yaml(text: str, check: Check) -> Any:
    """Built from events: `yaml.load` cannot be stopped, recurses in C, and reads version 1.10 as 1.1."""
    import yaml  # type: ignore[import-untyped, unused-ignore]

    budget = Budget(check)
    anchors: dict[str, Any] = {}
    top: list[Any] = []
    # Each open collection, with the key that awaits its value and the anchor that names it.
    stack: list[list[Any]] = [[top, _NO_KEY, None]]
    with suppress(yaml.YAMLError, UnicodeError):
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            budget.spend()
            value: Any
            if isinstance(event, yaml.CollectionStartEvent):
                if len(stack) > _MAX_YAML_DEPTH:
                    return None
                stack.append([{} if isinstance(event, yaml.MappingStartEvent) else [], _NO_KEY, event.anchor])
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                value, _, anchor = stack.pop()
            elif isinstance(event, yaml.ScalarEvent):
                value = event.value if event.style else _YAML_WORDS.get(event.value, event.value)
                anchor = event.anchor
            elif isinstance(event, yaml.AliasEvent):
                value, anchor = anchors.get(event.anchor or ""), None
            else:
                continue
            if anchor:
                anchors[anchor] = value
            _add(stack[-1], value, budget)
        return top[0] if top else None
    return None


def _add(entry: list[Any], value: Any, budget: Budget) -> None:
    collection, key, _ = entry
    if isinstance(collection, list):
        collection.append(value)
    elif key is _NO_KEY:
        entry[1] = value if isinstance(value, str) else ""
    else:
        entry[1] = _NO_KEY
        if key != "<<":
            collection[key] = value
            return
        for merged in value if isinstance(value, list) else [value]:
            for name, inherited in merged.items() if isinstance(merged, dict) else ():
                budget.spend(len(name) + 16)
                collection.setdefault(name, inherited)
