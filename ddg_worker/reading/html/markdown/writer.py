"""Writes the chosen blocks as Markdown, and maps its spans and anchors."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from ddg_worker.reading.document import Span, SpanKind
from ddg_worker.reading.html.blocks import HEADINGS, Block, Box, Layout
from ddg_worker.reading.html.limits import Budget
from ddg_worker.reading.html.markdown.code import fenced
from ddg_worker.reading.html.markdown.inline import Inline, sole_code
from ddg_worker.reading.html.markdown.tables import Row, pipe_rows

# Only what would change the document's structure is escaped.
_STRUCTURAL = re.compile(r"#{1,6}(?: |$)|>|```[^`]*$|~~~|(?:=+|-+)$")
_MEANINGFUL = frozenset({*HEADINGS, "dt", "dd", "li", "blockquote", "table"})
_MAX_INDENT = 24


@dataclass(slots=True)
class _Nest:
    """A list item, quotation or description, which puts a mark before the lines inside it."""

    outer: "_Nest | None"
    # For its first line, and for the lines after that.
    marker: str
    indent: str
    is_item: bool = False


@dataclass(slots=True)
class _Context:
    nest: _Nest | None = None
    heading: int = 0
    is_term: bool = False
    definitions: int = 0
    depth: int = 0
    table: Box | None = None


class Writer:
    def __init__(self, layout: Layout, tables: dict[Box, list[Row]], inline: Inline, budget: Budget) -> None:
        self._layout = layout
        self._tables = tables
        self._inline = inline
        self._budget = budget
        self._contexts: dict[Box | None, _Context] = {None: _Context()}
        self._numbers: dict[Box, int] = {}
        self._pieces: list[str] = []
        self._length = 0
        # Where each block that was written starts.
        self._offsets: dict[int, int] = {}
        self.spans: list[Span] = []

    def write(self, kept: Sequence[int]) -> str:
        blocks = self._layout.blocks
        written_to = 0
        for index in kept:
            self._budget.spend()
            if index < written_to:
                continue
            block = blocks[index]
            context = self._context(block.box)
            if context.table and index >= (rows := self._tables[context.table])[0][0].first:
                written_to = rows[-1][-1].end
                if index < written_to:
                    self._table(rows, context)
                    continue
            listing = sole_code(block) if block.parts else block.box.element
            if listing is None or (block.parts and (context.heading or context.is_term)):
                self._text(index, block, context)
            elif code := fenced(listing):
                # Never indented, even in a list, so that it can be copied exactly as it stands.
                self._offsets[index] = self._add(code, "code", context.definitions)
        return "".join(self._pieces)

    def anchors(self, kept: Sequence[int]) -> dict[str, int]:
        blocks = self._layout.blocks
        written = list(self._offsets)
        chosen = set(kept)
        ends = {box.element: box.end for box in self._layout.boxes if box.names}
        found: dict[str, int] = {}
        for name, element, index, parts in self._layout.anchors:
            self._budget.spend()
            if parts and index < len(blocks) and not "".join(blocks[index].parts[parts : parts + 4]).strip():
                # An empty anchor at the very end of a block announces the next one.
                index += len(blocks[index].parts) < parts + 4 and index + 1 in chosen
            place = bisect_left(written, index)
            if place < len(written) and (index in chosen or written[place] < ends.get(element, 0)):
                found.setdefault(name, self._offsets[written[place]])
        return found

    def _add(self, text: str, kind: SpanKind, level: int, gap: str = "\n\n") -> int:
        if self._pieces:
            self._pieces.append(gap)
            self._length += len(gap)
        start = self._length
        self._pieces.append(text)
        self._length += len(text)
        self.spans.append(Span(start, self._length, kind, level))
        return start

    def _table(self, rows: list[Row], context: _Context) -> None:
        if lines := pipe_rows(rows, self._layout, self._inline, self._budget):
            offset = self._add("\n".join([line for line, _ in lines]), "table", context.definitions)
            start = offset
            for line, held in lines:
                # The first row starts the table, even below an empty header.
                self._offsets.update(dict.fromkeys(held, start if held.start == rows[0][0].first else offset))
                offset += len(line) + 1

    def _text(self, index: int, block: Block, context: _Context) -> None:
        lines = self._inline.lines(block, is_title=bool(context.heading) or context.is_term)
        if not lines:
            return
        nest = context.nest
        if context.heading:
            number = ""
            if nest and nest.is_item:
                # An item with a heading is a section, and needs no bullet or indent.
                number = nest.marker if nest.marker[:1].isdigit() else ""
                nest.marker = nest.indent = ""
            heading = f"{'#' * context.heading} {number}{' '.join(lines)}"
            self._offsets[index] = self._add(heading, "heading", context.heading)
            return
        if len(lines) > 1 or not lines[0][0].isalnum():
            lines = ["\\" + line if _STRUCTURAL.match(line) else line for line in lines]
        kind: SpanKind = "term" if context.is_term else "paragraph"
        previous = self.spans[-1].kind if self.spans else None
        gap = "\n\n"
        if nest:
            if nest.is_item and nest.marker and not context.is_term:
                kind = "item"
            tight = previous == kind == "item" or (previous == "term" and nest.marker == ": ")
            first, rest, between = _prefixes(nest)
            gap = "\n" if tight else f"\n{between}\n"
            self._budget.spend(len(rest) * len(lines))
            text = first + ("\n" + rest).join(lines)
        else:
            text = "\n".join(lines)
        self._offsets[index] = self._add(text, kind, context.definitions, gap)

    def _context(self, box: Box) -> _Context:
        unknown = []
        ancestor: Box | None = box
        while ancestor is not None and ancestor not in self._contexts:
            unknown.append(ancestor)
            ancestor = ancestor.parent
        context = self._contexts[ancestor]
        for ancestor in reversed(unknown):
            if ancestor.tag in _MEANINGFUL:
                context = self._enter(ancestor, context)
            self._contexts[ancestor] = context
        return context

    def _enter(self, box: Box, outer: _Context) -> _Context:
        tag = box.tag
        context = _Context(
            outer.nest, outer.heading, outer.is_term, outer.definitions, outer.depth, outer.table
        )
        marker = ""
        if tag in HEADINGS:
            # A heading left unclosed would otherwise turn the rest of the page into headings.
            context.heading = HEADINGS[tag] if box.end - box.first <= 3 else 0
        elif tag == "dt":
            context.is_term = True
        elif tag == "dd":
            context.definitions += 1
            context.is_term = False
            marker = ": "
        elif tag == "li":
            marker = self._bullet(box)
        elif tag == "blockquote":
            marker = "> "
        elif box in self._tables:
            context.table = box
        if marker and outer.depth < _MAX_INDENT:
            indent = marker if tag == "blockquote" else " " * len(marker)
            context.nest = _Nest(outer.nest, marker, indent, tag == "li")
            context.depth += 2
        return context

    def _bullet(self, item: Box) -> str:
        parent = item.parent
        if parent is None or parent.tag != "ol":
            return "- "
        if item not in self._numbers:
            self._number(parent)
        return f"{self._numbers[item]}. "

    def _number(self, ordered: Box) -> None:
        items = []
        index = ordered.index + 1
        while index <= ordered.last:
            child = self._layout.boxes[index]
            if child.tag == "li":
                items.append(child)
            index = child.last + 1
        step = 1 if ordered.element.attr("reversed") is None else -1
        number = _integer(ordered.element.attr("start"), 1 if step > 0 else len(items))
        for item in items:
            number = self._numbers[item] = _integer(item.element.attr("value"), number)
            number += step


def _prefixes(innermost: _Nest) -> tuple[str, str, str]:
    """What goes before a block's first line, before its others, and on the blank line above it.

    Each marker is used once.
    """
    first = rest = between = ""
    nest: _Nest | None = innermost
    while nest:
        first = (nest.marker or nest.indent) + first
        rest = nest.indent + rest
        between = "" if nest.marker else nest.indent + between
        nest.marker = ""
        nest = nest.outer
    return first, rest, between.rstrip()


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,9}", text) else default
