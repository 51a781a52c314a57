"""What a page declares about itself for machines: meta tags, JSON-LD and microdata.

turbohtml has readers for these, but they follow the standards where pages do not: they drop JSON-LD with a
raw line break or a comment around it, and ignore `content` on anything but <meta>.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import turbohtml
from turbohtml import Element

Item = dict[str, Any]

_JSON_START = re.compile(r"\{|(?<!CDATA)\[\s{0,200}\{")
_JSON = json.JSONDecoder(strict=False)
_VALUE_ATTRIBUTES = {"time": "datetime", "link": "href", "img": "src", "data": "value", "meter": "value"}
_MAX_PROPERTIES = 3000
# Properties nest, so that their texts together can be hundreds of times the page's.
_MAX_MICRODATA_TEXT = 2_000_000
_MAX_DEPTH = 8


class Declared:
    """Each part is read when it is first asked for."""

    def __init__(
        self, tree: turbohtml.Document, metas: Sequence[Element], scripts: Sequence[Element]
    ) -> None:
        self._tree, self._metas, self._scripts = tree, metas, scripts

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each <meta>, by its name in lower case."""
        return {name: contents[0] for name, contents in self.metas.items()}

    @cached_property
    def metas(self) -> dict[str, list[str]]:
        """Every content of each <meta>, by its name in lower case."""
        values: dict[str, list[str]] = {}
        for meta in self._metas:
            name = (
                meta.attr("property") or meta.attr("name") or meta.attr("itemprop") or meta.attr("http-equiv")
            )
            if name and (content := meta.attr("content")):
                values.setdefault(name.lower(), []).append(content)
        return values

    @cached_property
    def items(self) -> list[Item]:
        """The objects that are about the page itself, not those nested in them. JSON-LD comes first."""
        return [*self.json_ld, *self.microdata]

    @cached_property
    def json_ld(self) -> list[Item]:
        found: list[Item] = []
        for script in self._scripts:
            if "ld+json" in (script.attr("type") or "") and (
                start := _JSON_START.search(text := script.text)
            ):
                with suppress(ValueError, RecursionError):
                    found += _objects(_JSON.raw_decode(text, start.start())[0])
        return found

    @cached_property
    def microdata(self) -> list[Item]:
        """In the shape of JSON-LD. A value is a string, an item, or a list of those if it is repeated."""
        items: dict[Element | None, Item] = {}
        outermost = []
        room = _MAX_MICRODATA_TEXT
        for element in self._tree.select("[itemscope], [itemprop]")[:_MAX_PROPERTIES]:
            names = (element.attr("itemprop") or "").split()
            parent = element.parent
            owner = items.get(parent.closest("[itemscope]")) if names and parent else None
            value: Item | str
            if element.attr("itemscope") is not None:
                types = [_type_name(name) for name in (element.attr("itemtype") or "").split()]
                value = items[element] = {"@type": types[0] if len(types) == 1 else types}
                if owner is None:
                    outermost.append(value)
            elif owner is not None and room > 0:
                value = _property_value(element, names)
                room -= len(value)
            else:
                continue
            if owner is not None:
                for name in names[:_MAX_DEPTH]:
                    _add(owner, name, value)
        return list(_objects(outermost))

    def of_type(self, *types: str) -> list[Item]:
        return [item for item in self.items if any(name in types for name in types_of(item))]

    def resolved(self, value: Any) -> Any:
        """The object that a bare {"@id": ...} refers to. Any other value is itself."""
        name = value.get("@id") if isinstance(value, dict) and "name" not in value else None
        return self._by_id.get(name, value) if isinstance(name, str) else value

    @cached_property
    def _by_id(self) -> dict[str, Item]:
        return {item["@id"]: item for item in self.json_ld if isinstance(item.get("@id"), str)}


def listed(value: Any) -> list[Any]:
    """Any property may hold one value or several."""
    return value if isinstance(value, list) else [] if value is None else [value]


def types_of(item: Item) -> list[str]:
    return [_type_name(name) for name in listed(item.get("@type")) if isinstance(name, str)]


def _type_name(name: str) -> str:
    return name.rstrip("/").rpartition("/")[2].rpartition(":")[2]


def _objects(value: Any, depth: int = 0) -> Iterator[Item]:
    for item in listed(value):
        if isinstance(item, dict) and depth < _MAX_DEPTH:
            yield item
            yield from _objects(item.get("@graph"), depth + 1)
            yield from _objects(item.get("mainEntity"), depth + 1)


def _property_value(element: Element, names: list[str]) -> str:
    is_address = element.tag == "a" and ("url" in names or "availability" in names)
    attribute = "href" if is_address else _VALUE_ATTRIBUTES.get(element.tag, "content")
    return (element.attr("content") or element.attr(attribute) or element.text).strip()


def _add(item: Item, name: str, value: Item | str) -> None:
    if name not in item:
        item[name] = value
    elif isinstance(item[name], list):
        item[name].append(value)
    else:
        item[name] = [item[name], value]
