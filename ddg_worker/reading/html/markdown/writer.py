"""Writes the chosen blocks as Markdown, and maps its spans and anchors."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ddg_worker.reading.document import DocumentBuilder, SpanKind
from ddg_worker.reading.html.blocks import HEADINGS, Block, Box, Layout
from ddg_worker.reading.html.limits import Budget
from ddg_worker.reading.html.markdown import lists, pairs
from ddg_worker.reading.html.markdown.code import fenced
from ddg_worker.reading.html.markdown.grids import Row, grid_of
from ddg_worker.reading.html.markdown.inline import Inline, sole_code
from ddg_worker.reading.html.markdown.tables import AS_ABOVE, cell_text, fits_pipes, header, pipe_rows

# Only what would change the document's structure is escaped.
_STRUCTURAL = re.compile(r"#{1,6}(?: |$)|>|```[^`]*$|~~~|(?:=+|-+)$")
_MEANINGFUL = frozenset({*HEADINGS, "dt", "dd", "li", "blockquote", "table", "ol", "ul"})
_MAX_INDENT = 24
_MAX_LABEL = 200
_BLOCKS_PER_CHECK = 64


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
    def __init__(
        self,
        layout: Layout,
        tables: dict[Box, list[Row]],
        inline: Inline,
        budget: Budget,
        note_labels: Mapping[str, str],
    ) -> None:
        """`note_labels` has the mark by which the text points to each note, by the note's name."""
        self._layout = layout
        self._tables = tables
        self._inline = inline
        self._budget = budget
        self._note_labels = note_labels
        self._contexts: dict[Box | None, _Context] = {None: _Context()}
        self._labels: dict[Box, str] = {}
        self._builder = DocumentBuilder()
        self._chosen: set[int] = set()
        # Where each block that was written starts.
        self._offsets: dict[int, int] = {}

    def write(self, kept: Sequence[int]) -> DocumentBuilder:
        self._chosen = set(kept)
        self._blocks(kept)
        self._place_anchors()
        return self._builder

    def _blocks(self, indexes: Sequence[int], within: Box | None = None) -> None:
        """`within` is the table whose cell these are in."""
        blocks = self._layout.blocks
        written_to = 0
        for index in indexes:
            if index < written_to:
                continue
            if not index % _BLOCKS_PER_CHECK:
                self._budget.check()
            block = blocks[index]
            context = self._contexts.get(block.box) or self._context(block.box)
            if context.table and (table := self._table_at(index, context.table, within)):
                written_to = self._tables[table][-1][-1].end
                self._table(table)
                continue
            listing = (block.styles[0] and sole_code(block)) if block.parts else block.box.element
            if not listing or (block.parts and (context.heading or context.is_term)):
                written_to = self._text(index, block, context, is_last=index == indexes[-1])
            elif code := fenced(listing):
                # Never indented, even in a list, so that it can be copied exactly as it stands.
                self._offsets[index] = self._builder.add(code, "code", context.definitions)

    def _table_at(self, index: int, innermost: Box, within: Box | None) -> Box | None:
        """The outermost table that is not yet being written and has this block in a cell."""
        found = None
        table: Box | None = innermost
        while table and table is not within:
            rows = self._tables[table]
            if rows[0][0].first <= index < rows[-1][-1].end:
                found = table
            table = self._contexts[table.parent].table
        return found

    def _place_anchors(self) -> None:
        blocks, chosen = self._layout.blocks, self._chosen
        written = sorted(self._offsets)
        holders = {box.element for box in self._contexts if box and box.first not in chosen}
        for name, element, index, parts in self._layout.anchors:
            if parts and index < len(blocks) and not "".join(blocks[index].parts[parts : parts + 4]).strip():
                # An empty anchor at the very end of a block announces the next one.
                index += len(blocks[index].parts) < parts + 4 and index + 1 in chosen
            if (index in chosen or element in holders) and (place := bisect_left(written, index)) < len(
                written
            ):
                self._builder.anchors.setdefault(name, self._offsets[written[place]])

    def _table(self, table: Box) -> None:
        rows, level = self._tables[table], self._contexts[table].definitions
        if not fits_pipes(rows, self._layout):
            self._records(table, level)
        elif lines := pipe_rows(rows, self._layout, self._inline, self._budget):
            offset = self._builder.add("\n".join([line for line, _ in lines]), "table", level)
            start = offset
            for line, held in lines:
                # The first row starts the table, even below an empty header.
                self._offsets.update(dict.fromkeys(held, start if held.start == rows[0][0].first else offset))
                offset += len(line) + 1

    def _records(self, table: Box, level: int) -> None:
        """Write each row as a list of its values, each after its column's label."""
        rows = self._tables[table]
        grid = grid_of(rows, self._layout, self._budget)
        labels, tiers = header(rows, grid, lambda cell: cell_text(cell, self._layout, self._inline))
        self._offsets[rows[0][0].first] = self._builder.add(" | ".join(labels), "paragraph", level)
        for places, row in zip(grid[tiers:], rows[tiers:], strict=True):
            gap, marker = "\n\n", "- "
            for column, cell in enumerate(places):
                if cell is None or cell.end == cell.first or (column and cell is places[column - 1]):
                    continue
                label = labels[column][:_MAX_LABEL] if column < len(labels) else ""
                is_line, is_own = fits_pipes([[cell]], self._layout), cell.parent is row[0].parent
                value = cell_text(cell, self._layout, self._inline) if is_line else "" if is_own else AS_ABOVE
                line = f"{marker}{label}{': ' * bool(label)}{value}".rstrip()
                self._budget.spend(len(line))
                if line:
                    offset = self._builder.add(line, "item" if marker == "- " else "paragraph", level, gap)
                    self._offsets.setdefault(cell.first, offset)
                gap, marker = "\n", "  "
                if is_own and not is_line:
                    self._blocks(range(cell.first, cell.end), table)
                    gap = "\n\n"

    def _text(self, index: int, block: Block, context: _Context, *, is_last: bool) -> int:
        """Write a block, with the next if that is its value, and return the index after them."""
        is_title = bool(context.heading) or context.is_term
        lines = self._inline.lines(block, is_title=is_title)
        end = index + 1
        if (
            block.size <= pairs.MAX_LABEL
            and len(lines) == 1
            and end in self._chosen
            and not (is_title or is_last)
        ):
            value = self._layout.blocks[end]
            joint = pairs.joint(block, value, self._layout)
            if joint and self._context(value.box) is context and not sole_code(value):
                lines = f"{lines[0]}{joint}{chr(10).join(self._inline.lines(value))}".rstrip().split("\n")
                end += 1
        if lines:
            self._offsets[index] = self._offsets[end - 1] = self._lines(lines, context)
        return end

    def _lines(self, lines: list[str], context: _Context) -> int:
        nest = context.nest
        if context.heading:
            number = ""
            if nest and nest.is_item:
                # An item with a heading is a section, and needs no bullet or indent.
                number = nest.marker if nest.marker[:1].isalnum() else ""
                nest.marker = nest.indent = ""
            heading = f"{'#' * context.heading} {number}{' '.join(lines)}"
            return self._builder.add(heading, "heading", context.heading)
        if len(lines) > 1 or not lines[0][0].isalnum():
            lines = ["\\" + line if _STRUCTURAL.match(line) else line for line in lines]
        kind: SpanKind = "term" if context.is_term else "paragraph"
        gap = "\n\n"
        if nest:
            previous = self._builder.spans[-1].kind if self._builder.spans else None
            if nest.is_item and nest.marker and not context.is_term:
                kind = "item"
            first, rest, between = _prefixes(nest)
            tight = previous == kind == "item" or (previous == "term" and ": " in first)
            gap = "\n" if tight else f"\n{between}\n"
            self._budget.spend(len(rest) * len(lines))
            text = first + ("\n" + rest).join(lines)
        else:
            text = "\n".join(lines)
        return self._builder.add(text, kind, context.definitions, gap)

    def _context(self, box: Box) -> _Context:
        if box.tag not in _MEANINGFUL and (context := self._contexts.get(box.parent)):
            self._contexts[box] = context
            return context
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
        if tag in ("ol", "ul"):
            return self._under_last_item(box, outer)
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
            indent = marker if tag == "blockquote" else " " * (marker.index(" ") + 1)
            context.nest = _Nest(outer.nest, marker, indent, tag == "li")
            context.depth += 2
        return context

    def _under_last_item(self, inner: Box, outer: _Context) -> _Context:
        """A list that is put straight into another belongs to the item before it, as browsers show it."""
        parent = inner.parent
        if parent is None or parent.tag not in ("ol", "ul") or inner.first == parent.first:
            return outer
        item: Box | None = self._layout.blocks[inner.first - 1].box
        while item is not None and item.parent is not parent:
            item = item.parent
        return self._contexts.get(item, outer) if item and item.tag in ("li", "ol", "ul") else outer

    def _bullet(self, item: Box) -> str:
        parent = item.parent
        while parent is not None and parent.tag == "div":
            parent = parent.parent
        label = "-"
        if parent is not None and parent.tag == "ol":
            if item not in self._labels:
                self._labels |= lists.labels(parent, self._layout)
            label = self._labels[item]
        mark = self._note_labels.get(item.element.attr("id") or "") if item.names else None
        if (
            mark
            and label != f"{mark}."
            and not self._layout.blocks[item.first].text.lstrip("[(").startswith(mark)
        ):
            return f"- [{mark}] "
        return f"{label} "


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
