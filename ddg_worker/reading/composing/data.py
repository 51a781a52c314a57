"""Parses JSON, YAML and XML that a stranger wrote. What does not parse is None."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import turbohtml

from ddg_worker.reading.composing.fields import records_at
from ddg_worker.reading.formats.format import Check
from ddg_worker.reading.html.limits import Budget, refuse_dense

_YAML_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_MAX_YAML_DEPTH = 100
_NODE_SIZE = 5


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
    # Each anchor's value, and its size with its own aliases written out.
    anchors: dict[str | None, tuple[Any, int]] = {}
    stack = [top := _Open([], None, 0)]
    size = 0
    with suppress(yaml.YAMLError, UnicodeError):
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            budget.spend()
            start, size, anchor = size, size + _NODE_SIZE, getattr(event, "anchor", None)
            if isinstance(event, yaml.CollectionStartEvent):
                if len(stack) > _MAX_YAML_DEPTH:
                    return None
                stack.append(_Open({} if isinstance(event, yaml.MappingStartEvent) else [], anchor, start))
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                closed = stack.pop()
                value, anchor, start = closed.members, closed.anchor, closed.start
            elif isinstance(event, yaml.ScalarEvent):
                value = event.value if event.style else _YAML_WORDS.get(event.value, event.value)
                size += len(event.value)
            elif isinstance(event, yaml.AliasEvent):
                (value, repeated), anchor = anchors.get(anchor, (None, 0)), None
                budget.spend(repeated)
                size += repeated
            else:
                continue
            if anchor:
                anchors[anchor] = value, size - start
            stack[-1].add(value)
        return next(iter(top.members), None)
    return None


@dataclass(slots=True)
class _Open:
    """A list or mapping whose end has not come yet."""

    members: Any
    anchor: str | None
    start: int
    # The key that awaits its value.
    key: str | None = None

    def add(self, value: Any) -> None:
        key, self.key = self.key, None
        if isinstance(self.members, list):
            self.members.append(value)
        elif key is None:
            self.key = value if isinstance(value, str) else ""
        elif key != "<<":
            self.members[key] = value
        else:
            for merged in records_at(value):
                for name, inherited in merged.items():
                    self.members.setdefault(name, inherited)
