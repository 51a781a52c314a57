"""DocC's render JSON, which Apple's documentation and many Swift packages' pages are drawn from."""

from collections.abc import Iterator
from html import escape
from typing import Any

from ddg_worker.reading.composing.fields import (
    Record,
    at,
    joined,
    list_at,
    record_at,
    records_at,
    text_at,
    texts_at,
)
from ddg_worker.reading.composing.page import (
    Composed,
    bullets,
    compose,
    labelled,
    link,
    listing,
    section,
    tagged,
    wrapped,
)
from ddg_worker.reading.document import Metadata
from ddg_worker.reading.formats.format import Check
from ddg_worker.reading.html.limits import Budget

_INLINE_TAGS = {"superscript": "sup", "subscript": "sub", "strikethrough": "del"}
_LISTS = {"unorderedList": "ul", "orderedList": "ol"}
# The keys under which blocks, layouts and tutorials' sections hold further blocks.
_INNER = ("content", "contentSection", "columns", "tabs", "tasks", "stepsSection", "caption", "chapters")
_LINK_SECTIONS = {
    "topicSections": "Topics",
    "defaultImplementationsSections": "Default Implementations",
    "relationshipsSections": "Relationships",
    "seeAlsoSections": "See Also",
}
_MAX_DEPTH = 30


def article(node: Any, check: Check) -> Composed | None:
    if not (title := text_at(node, "metadata", "title")):
        return None
    other_languages = "Declarations in other languages are left out" * bool(at(node, "variantOverrides"))
    return compose(Metadata(title), _Article(node, Budget(check)).parts(), other_languages)


class _Article:
    def __init__(self, node: Record, budget: Budget) -> None:
        self._node, self._references, self._budget = node, record_at(node, "references"), budget

    def parts(self) -> Iterator[str]:
        node, about = self._node, record_at(self._node, "metadata")
        yield wrapped("p", self._inline(node.get("abstract")))
        yield labelled(
            ("Kind", text_at(about, "roleHeading")),
            ("Framework", joined(*(text_at(module, "name") for module in records_at(about, "modules")))),
            ("Availability", joined(*map(_availability, records_at(about, "platforms")))),
        )
        if deprecation := self._blocks(node.get("deprecationSummary")):
            yield wrapped("blockquote", tagged("p", "Deprecated") + deprecation)
        yield from map(self._primary, records_at(node, "primaryContentSections"))
        yield self._blocks(node.get("sections"))
        for key, heading in _LINK_SECTIONS.items():
            groups = (
                section(text_at(group, "title"), self._topics(texts_at(group, "identifiers")), 3)
                for group in records_at(node, key)
            )
            yield section(heading, "".join(groups))

    def _primary(self, part: Record) -> str:
        declarations = (
            listing(_tokens(at(each, "tokens")), "".join(texts_at(each, "languages")[:1]))
            for each in records_at(part, "declarations")
        )
        named = (each for key in ("parameters", "items", "values") for each in records_at(part, key))
        heading = text_at(part, "title") or {
            "parameters": "Parameters",
            "possibleValues": "Possible Values",
        }.get(text_at(part, "kind"), "")
        body = listing(_tokens(at(part, "tokens"))) + wrapped("dl", "".join(map(self._parameter, named)))
        return "".join(declarations) + section(heading, body + self._blocks(part.get("content")))

    def _parameter(self, item: Record) -> str:
        facts = joined(_tokens(item.get("type")), "required" * (item.get("required") is True))
        term = joined(text_at(item, "name") or text_at(item, "status"), facts and f"({facts})", by=" ")
        return tagged("dt", term) + wrapped(
            "dd", tagged("p", text_at(item, "reason")) + self._blocks(item.get("content"))
        )

    def _topics(self, identifiers: list[str]) -> str:
        return bullets(map(self._topic, identifiers))

    def _topic(self, identifier: str) -> str:
        topic = record_at(self._references, identifier)
        name = link(_tokens(topic.get("fragments")) or text_at(topic, "title"), text_at(topic, "url"))
        self._budget.spend(len(name))
        name += " (deprecated)" * (topic.get("deprecated") is True)
        return joined(name, self._inline(topic.get("abstract")), by=": ")

    def _blocks(self, blocks: Any, depth: int = 0) -> str:
        return (
            "" if depth > _MAX_DEPTH else "".join(self._block(each, depth + 1) for each in records_at(blocks))
        )

    def _block(self, block: Record, depth: int) -> str:
        self._budget.spend()
        kind = text_at(block, "type")
        if kind == "heading":
            rank = block["level"] if block.get("level") in range(2, 7) else 2
            return tagged(f"h{int(rank)}", text_at(block, "text"), text_at(block, "anchor"))
        if kind == "codeListing":
            return listing("\n".join(map(text_at, list_at(block, "code"))), text_at(block, "syntax"))
        if kind in _LISTS:
            return bullets((self._blocks(item, depth) for item in records_at(block, "items")), _LISTS[kind])
        if kind == "termList":
            pairs = (
                wrapped("dt", self._inline(at(item, "term", "inlineContent")))
                + wrapped("dd", self._blocks(item.get("definition"), depth))
                for item in records_at(block, "items")
            )
            return wrapped("dl", "".join(pairs))
        if kind == "table":
            return self._table(block, depth)
        if kind == "links":
            return self._topics(texts_at(block, "items"))
        inner = wrapped("p", self._inline(block.get("inlineContent")))
        inner += "".join(self._blocks(block[key], depth) for key in _INNER if key in block)
        if kind == "aside":
            label = text_at(block, "name") or text_at(block, "style").capitalize()
            return wrapped("blockquote", tagged("p", label) + inner)
        # A tutorial's step names its file.
        file = record_at(self._references, text_at(block, "code"))
        code = listing("\n".join(map(text_at, list_at(file, "content"))), text_at(file, "syntax"))
        self._budget.spend(len(code))
        return tagged("h3", text_at(block, "title") or text_at(block, "name")) + inner + code

    def _table(self, table: Record, depth: int) -> str:
        rows = []
        for number, row in enumerate(list_at(table, "rows")):
            tag = "th" if number == 0 and table.get("header") in ("row", "both") else "td"
            rows.append("<tr>" + "".join(f"<{tag}>{self._blocks(cell, depth)}" for cell in list_at(row)))
        return wrapped("table", "".join(rows))

    def _inline(self, pieces: Any, depth: int = 0) -> str:
        return (
            "" if depth > _MAX_DEPTH else "".join(self._piece(each, depth + 1) for each in records_at(pieces))
        )

    def _piece(self, piece: Record, depth: int) -> str:
        kind, target = text_at(piece, "type"), record_at(self._references, text_at(piece, "identifier"))
        if kind == "reference":
            title = text_at(piece, "overridingTitle") or text_at(target, "title")
            markup = link(title or text_at(piece, "identifier").rpartition("/")[2], text_at(target, "url"))
            markup = wrapped("code", markup) if target.get("kind") == "symbol" else markup
        elif kind == "image":
            markup = f'<img alt="{escape(text_at(target, "alt"))}">'
        elif kind == "link":
            markup = link(text_at(piece, "title"), text_at(piece, "destination"))
        else:
            markup = escape(text_at(piece, "text")) + tagged("code", text_at(piece, "code"))
        self._budget.spend(len(markup) + 1)
        inner = self._inline(piece.get("inlineContent"), depth)
        return markup + (wrapped(_INLINE_TAGS[kind], inner) if kind in _INLINE_TAGS else inner)


def _tokens(tokens: Any) -> str:
    return "".join(text_at(token, "text") for token in records_at(tokens))


def _availability(platform: Record) -> str:
    since, until = text_at(platform, "introducedAt"), text_at(platform, "deprecatedAt")
    states = (state for state in ("beta", "unavailable", "deprecated") if platform.get(state) is True)
    remark = f"deprecated in {until}" if until else joined(*states)
    return joined(text_at(platform, "name"), since and f"{since}+", remark and f"({remark})", by=" ")
