"""Applies a book's style sheets to a chapter: hidden text is taken out, and raised text gets its tag."""

import re
from contextlib import suppress
from typing import NamedTuple

import turbohtml
from turbohtml import Element, Text

from ddg_worker.reading.formats.office.archive import Archive, beside
from ddg_worker.reading.formats.office.omissions import Omissions
from ddg_worker.reading.sniffing import close_empty_elements, decode

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|vertical-align|top|position)\s{0,9}:\s{0,9}([-\w.%]+)"
)
_OFFSET = re.compile(r"(-?)\d*\.?[1-9]")
_INLINE = frozenset({"span", "small", "i", "em", "b", "a"})
_MAX_RULES = 500


class _Effect(NamedTuple):
    # None where the rule does not say.
    is_hidden: bool | None
    # "sup", "sub" or nothing.
    tag: str


class Styler:
    def __init__(self, archive: Archive, left_out: Omissions) -> None:
        self._archive, self._left_out = archive, left_out
        self._sheets: dict[str, list[tuple[str, _Effect]]] = {}

    def styled(self, chapter: str) -> bytes:
        tree = turbohtml.parse(decode(close_empty_elements(self._archive.read(chapter)), ""))
        effects = [(each, _Effect(True, "")) for each in tree.select("[hidden]")]
        for selector, effect in self._rules_for(tree, chapter):
            with suppress(ValueError):  # A selector that the parser does not know.
                effects += [(each, effect) for each in tree.select(selector)]
        effects += [(each, _effect(each.attr("style") or "")) for each in tree.select("[style]")]
        # A note's number is often raised only by the reading device.
        for link in tree.select("a"):
            if "noteref" in f"{link.attr('epub:type')} {link.attr('role')}" and link.text.strip().isalnum():
                link.replace_with(Text(f"[{link.text.strip()}]"))
        for element, tag in {each: effect.tag for each, effect in effects if effect.tag}.items():
            if element.tag in _INLINE and element.parent and not element.closest("sup, sub"):
                element.wrap(Element(tag))
        hidden = {each: effect.is_hidden for each, effect in effects if effect.is_hidden is not None}
        for element, is_hidden in hidden.items():
            if is_hidden and element.tag not in ("html", "body") and element.text.strip():
                self._left_out.add("hidden text")
                element.extract()
        self._left_out.count("picture", len(tree.select("img, image")))
        return tree.serialize().replace("</sup><sup>", "").replace("</sub><sub>", "").encode()

    def _rules_for(self, tree: turbohtml.Document, chapter: str) -> list[tuple[str, _Effect]]:
        rules: list[tuple[str, _Effect]] = []
        for source in tree.select("link[rel~=stylesheet], style"):
            name = beside(chapter, source.attr("href") or "")
            if name not in self._sheets and name in self._archive:
                self._sheets[name] = _rules(decode(self._archive.read(name), ""))
            rules += self._sheets.get(name, [])[:_MAX_RULES] if source.tag == "link" else _rules(source.text)
            del rules[_MAX_RULES:]
        return rules


def _rules(sheet: str) -> list[tuple[str, _Effect]]:
    rules, depth, any_hides = [], 0, False
    for piece in _COMMENT.sub("", sheet).split("}"):
        *selectors, declarations = piece.split("{")
        effect = _effect(declarations)
        # A rule inside @media or @supports is for some devices only, so it may show but not hide.
        is_conditional = depth + len(selectors) > 1
        depth = max(0, depth + len(selectors) - 1)
        if selectors and not (effect.is_hidden and is_conditional):
            any_hides |= bool(effect.is_hidden)
            if effect.tag or (any_hides and effect.is_hidden is not None):
                rules.append((selectors[-1].rpartition(";")[2].strip(), effect))
    return rules


def _effect(declarations: str) -> _Effect:
    found = dict(_DECLARATION.findall(declarations.lower()))
    is_hidden = found.get("visibility") == "hidden" or (
        found["display"] == "none" if "display" in found else None
    )
    alignment = found.get("vertical-align", "")
    tag = {"super": "sup", "sub": "sub"}.get(alignment, "")
    if offset := _OFFSET.match(alignment):
        tag = "sub" if offset[1] else "sup"
    elif not tag and found.get("position") == "relative" and (offset := _OFFSET.match(found.get("top", ""))):
        tag = "sup" if offset[1] else "sub"
    return _Effect(is_hidden, tag)
