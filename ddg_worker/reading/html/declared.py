"""What a page declares about itself for machines: meta tags, JSON-LD and microdata."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import turbohtml
from turbohtml import Element

Item = dict[str, Any]


class Declared:
    """Each part is read when it is first asked for."""

    def __init__(
        self, tree: turbohtml.Document, metas: Sequence[Element], scripts: Sequence[Element]
    ) -> None:
        self._tree, self._metas, self._scripts = tree, metas, scripts

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each <meta>, by its name in lower case."""
        values: dict[str, str] = {}
        for meta in self._metas:
            name = (
                meta.attr("property") or meta.attr("name") or meta.attr("itemprop") or meta.attr("http-equiv")
            )
            if name and (content := meta.attr("content")):
                values.setdefault(name.lower(), content)
        return values

    @cached_property
    def items(self) -> list[Item]:
        """The JSON-LD objects that are about the page itself, not those nested in them."""
        found: list[Item] = []
        for script in self._scripts:
            if "ld+json" in (script.attr("type") or ""):
                with suppress(ValueError, RecursionError):
                    found += _objects(json.loads(script.text, strict=False))
        return found

    def of_type(self, *types: str) -> list[Item]:
        return [item for item in self.items if any(name in types for name in listed(item.get("@type")))]


def listed(value: Any) -> list[Any]:
    """Any property may hold one value or several."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _objects(value: Any) -> Iterator[Item]:
    for item in listed(value):
        if isinstance(item, dict):
            yield item
            yield from _objects(item.get("@graph"))
            yield from _objects(item.get("mainEntity"))
