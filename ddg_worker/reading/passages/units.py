"""A document as quotable units, and the blocks and entries that they belong to.

A unit is a sentence, a table row, a signature or a few lines of code. An entry is a heading or a defined
term, with all that stands under it.
"""

import re
import sys
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from itertools import chain, pairwise

from ddg_worker.reading.document import Document, Span
from ddg_worker.reading.passages.cutting import LONGEST, line_runs, rows, sentences
from ddg_worker.reading.plain_text import is_prose, marker_name, spans_of
from ddg_worker.reading.table_headers import delimited_header, pipe_header

_OPENING_FENCE = re.compile(r" *(?:```|~~~)[^\n]{0,80}(?=\n)")
_CLOSING_FENCE = re.compile(r"(?<=\n) *(?:`{3,}|~{3,})$")
# Manuals often set a signature as a plain paragraph above its description.
_SURE_SIGNATURE = re.compile(r"=item |--?[A-Za-z][-\w]*(?:$|[,=]| [-<\[A-Z])|[A-Z]{2,} [\w.]+[^\n]*;(?:\n|$)")
_SIGNATURE = re.compile(r"`|\*\*|\[?[\w.:]+ ?\(.*\)|\[?[a-z]+[-_.]\w+|[a-z][-\w ]* \[?<\w+>")
_DESCRIPTION = re.compile(r"(?:```\n)? *[A-Z][a-z]*,? .{12}", re.DOTALL)
# The title of a box does not end the section that the box stands in.
_ADMONITION = re.compile(r"#{3,} (?:Note|Tip|Warning|Caution|Important)")
# Terms nest below every heading, and a signature below any term.
_TERM_RANK = 10
_MAX_NESTING = 12
_MAX_SIGNATURE = 240
# Rows are joined into longer units in a table that has more of them than this.
_MAX_ROWS = 10_000
_JOINED_ROWS = 250


class Role(IntEnum):
    PROSE = 0
    ITEM = 1
    HEADING = 2
    TERM = 3
    CODE = 4
    FENCE = 5
    ROW = 6
    HEADER = 7


class Units:
    """Columns of numbers, which take a tenth of the memory of an object for each unit."""

    def __init__(self, document: Document, check: Callable[[], None]) -> None:
        self.text = document.text
        self._check = check
        self._column_names = None if document.spans else delimited_header(document.text)
        # For each unit.
        self.starts, self.ends = array("I"), array("I")
        self.roles = array("B")
        self.blocks, self.entries = array("I"), array("I")
        # For each block, and one past the last: its first unit, and its table's header or else itself.
        self.block_firsts, self.block_headers = array("I"), array("I")
        # For each entry: its name is the units from first to body. Entry 0 is the nameless document.
        self.entry_firsts, self.entry_bodies = array("I", [0]), array("I", [0])
        self.entry_parents = array("I", [0])
        # The length of the text that is its own and not that of an entry inside it.
        self.entry_lengths = array("I", [0])
        self.page_starts, self.page_numbers = array("I"), array("I")
        self._open = [(0, 0)]
        for span, following in pairwise(
            chain(_with_preformatted_prose(document, check), [Span(0, 0, "page")])
        ):
            self._add_span(span, following)
        self.block_firsts.append(len(self))
        self.has_title = self._has_title()
        del self._check, self._column_names, self._open

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def size(self) -> int:
        return sum(sys.getsizeof(column) for column in vars(self).values() if isinstance(column, array))

    def text_of(self, unit: int) -> str:
        return self.text[self.starts[unit] : self.ends[unit]]

    def block_of(self, unit: int) -> range:
        block = self.blocks[unit]
        return range(self.block_firsts[block], self.block_firsts[block + 1])

    def is_definition(self, entry: int) -> bool:
        return entry > 0 and self.roles[self.entry_firsts[entry]] == Role.TERM

    def is_part(self, entry: int) -> bool:
        """An article with nothing but a title is one entry, which then tells its units nothing."""
        return entry > 0 and self.entry_lengths[entry] < max(0.8 * len(self.text), 2000)

    def page_of(self, unit: int) -> int:
        """The number of its page or slide, or 0."""
        place = bisect_right(self.page_starts, self.starts[unit])
        return self.page_numbers[place - 1] if place else 0

    def page_name(self, unit: int) -> str:
        """Such as "page 3" or "slide 3", or "" in a document that has neither."""
        place = bisect_right(self.page_starts, self.starts[unit]) - 1
        return marker_name(self.text, self.page_starts[place], self.page_numbers[place]) if place >= 0 else ""

    def header_of(self, unit: int) -> range:
        """The units of its table's header, or else of its own block."""
        return self.block_of(self.block_firsts[self.block_headers[self.blocks[unit]]])

    def _has_title(self) -> bool:
        """Whether one heading stands over nearly all the others."""
        tops = [entry for entry, parent in enumerate(self.entry_parents) if not parent]
        extents = (after - entry for entry, after in pairwise([*tops, len(self.entry_parents)]))
        return max(extents) >= 0.8 * (len(self.entry_parents) - 1)

    def _add_span(self, span: Span, following: Span) -> None:
        start, end, kind, level = span
        rank = _TERM_RANK + 2 * min(level, _MAX_NESTING)
        if kind == "page":
            self.page_starts.append(start)
            self.page_numbers.append(level)
        elif kind == "heading" and _ADMONITION.fullmatch(self.text, start, end):
            self._add_block([(start, end)], Role.PROSE)
        elif kind == "heading":
            self._add_name(span, level, Role.HEADING)
        elif kind == "term":
            self._add_name(span, rank, Role.TERM)
        elif self._is_signature(span, following):
            self._add_name(span, rank - 1, Role.TERM)
        else:
            self._close(rank)
            if kind == "code":
                self._add_code(start, end)
            elif kind == "table":
                self._add_table(start, end)
            else:
                self._add_block(sentences(self.text, start, end), Role.ITEM if kind == "item" else Role.PROSE)

    def _is_signature(self, span: Span, following: Span) -> bool:
        text, start, end = self.text, span.start, span.end
        if span.kind != "paragraph" or end - start > _MAX_SIGNATURE or text[end - 1 : end] in ".:。":
            return False
        if _SURE_SIGNATURE.match(text, start, end):
            return True
        is_described = following.kind != "heading" and _DESCRIPTION.match(
            text, following.start, following.end
        )
        return bool(is_described and _SIGNATURE.match(text, start, end))

    def _close(self, rank: int) -> None:
        while len(self._open) > 1 and self._open[-1][0] >= rank:
            self._open.pop()

    def _add_name(self, span: Span, rank: int, role: Role) -> None:
        pieces = list(line_runs(self.text, span.start, span.end))
        if not pieces:
            self._close(rank)
            return
        open_rank, entry = self._open[-1]
        # Terms that stand one above the other share their description.
        if role == Role.TERM and open_rank == rank and self.entry_bodies[entry] == len(self):
            if (
                span.end - self.starts[-1] <= LONGEST
                and self.page_of(len(self) - 1) == (self.page_numbers or [0])[-1]
            ):
                self.ends[-1] = pieces[-1][1]
                return
        else:
            self._close(rank)
            entry = len(self.entry_firsts)
            self.entry_firsts.append(len(self))
            self.entry_bodies.append(len(self))
            self.entry_parents.append(self._open[-1][1])
            self.entry_lengths.append(0)
            self._open.append((rank, entry))
        self._add_block(pieces, role)
        self.entry_bodies[entry] = len(self)

    def _add_code(self, start: int, end: int) -> None:
        if inside := _inside_fences(self.text, start, end):
            self._add_block([(start, inside[0])], Role.FENCE)
            self._add_units(line_runs(self.text, *inside), Role.CODE)
            self._add_units([(inside[1], end)], Role.FENCE)
        else:
            self._add_block(line_runs(self.text, start, end), Role.CODE)

    def _add_table(self, start: int, end: int) -> None:
        header = None
        names = self._column_names
        found = pipe_header(self.text, start, end)
        if body := (names.stop if names else found.end() if found else 0):
            header = len(self.block_headers)
            self._add_block(line_runs(self.text, start, body), Role.HEADER)
            start = body
        has_quoting = names is not None and "\t" not in self.text[names.start : names.stop]
        shortest = _JOINED_ROWS if self.text.count("\n", start, end) > _MAX_ROWS else 0
        for first, last in rows(self.text, start, end, shortest, has_quoting=has_quoting):
            cut = line_runs if last - first <= LONGEST else sentences
            self._add_block(cut(self.text, first, last), Role.ROW, header)

    def _add_block(self, pieces: Iterable[tuple[int, int]], role: Role, header: int | None = None) -> None:
        self.block_headers.append(len(self.block_firsts) if header is None else header)
        self.block_firsts.append(len(self))
        self._add_units(pieces, role)

    def _add_units(self, pieces: Iterable[tuple[int, int]], role: Role) -> None:
        block, entry = len(self.block_firsts) - 1, self._open[-1][1]
        for start, end in pieces:
            if not len(self.starts) % 1000:
                self._check()
            self.starts.append(start)
            self.ends.append(end)
            self.roles.append(role)
            self.blocks.append(block)
            self.entries.append(entry)
            self.entry_lengths[entry] += end - start


def _with_preformatted_prose(document: Document, check: Callable[[], None]) -> Iterator[Span]:
    """RFCs and man pages come as one `<pre>`, which is read as the plain text that it is."""
    text = document.text
    for span in spans_of(document, check):
        inside = _inside_fences(text, span.start, span.end) if span.kind == "code" else None
        if (
            inside
            and not text[span.start : inside[0]].strip("`")
            and is_prose(listing := text[slice(*inside)])
        ):
            for start, end, kind, level in spans_of(Document(listing), check):
                level += 0 if kind == "heading" else span.level
                yield Span(inside[0] + start, inside[0] + end, kind, level)
        else:
            yield span


def _inside_fences(text: str, start: int, end: int) -> tuple[int, int] | None:
    """Where the code of a listing lies, if it is fenced and too long to be one unit."""
    opening = _OPENING_FENCE.match(text, start, end) if end - start > LONGEST else None
    closing = opening and _CLOSING_FENCE.search(text, max(opening.end(), end - 80), end)
    return (opening.end(), closing.start()) if opening and closing else None
