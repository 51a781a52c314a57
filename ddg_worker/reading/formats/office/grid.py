"""Cells by row and column, written as a pipe table."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ddg_worker.errors import TooLarge
from ddg_worker.reading import notation
from ddg_worker.reading.formats.office import refusals
from ddg_worker.reading.formats.office.marks import lines_of

MAX_CELLS = 5_000_000
MAX_CHARACTERS = 40_000_000
# A cell that spans rows is repeated in each, so that a row can be read alone, unless it is this long.
_MAX_REPEATED = 80
_MAX_TIERS = 3

Row = dict[int, str]


class Merge(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


def too_many_cells() -> TooLarge:
    return refusals.too_large(f"its tables have more than {MAX_CELLS:,} cells")


class Allowance:
    """What one document may still write. A small file can repeat a cell any number of times."""

    def __init__(self) -> None:
        self._cells = self._characters = 0

    def spend(self, cells: int, characters: int = 0) -> None:
        self._cells += cells
        self._characters += characters
        if self._cells > MAX_CELLS:
            raise too_many_cells()
        if self._characters > MAX_CHARACTERS:
            raise refusals.too_large(f"it has more than {MAX_CHARACTERS:,} characters")


class Grid:
    """Holds only the cells that have text."""

    def __init__(self, allowance: Allowance) -> None:
        self.rows: dict[int, Row] = {}
        self.allowance = allowance
        self._wide: dict[int, list[Merge]] = {}

    def add(self, number: int, row: Row) -> None:
        if row:
            self.allowance.spend(len(row), sum(map(len, row.values())))
            self.rows.setdefault(number, row).update(row)

    def merge(self, merges: Sequence[Merge]) -> None:
        """Call this once all the rows are there."""
        numbers = sorted(self.rows)
        for merge in merges:
            if not (text := self.rows.get(merge.top, {}).get(merge.left)):
                continue
            if merge.right > merge.left:
                self._wide.setdefault(merge.top, []).append(merge)
            if len(text) <= _MAX_REPEATED:
                for number in numbers[bisect_right(numbers, merge.top) : bisect_right(numbers, merge.bottom)]:
                    self.add(number, {merge.left: text})

    def table(self, numbers: Sequence[int], *, has_header: bool = True) -> str:
        """Those rows, without the columns that are empty in all of them."""
        rows = [self.rows[number] for number in numbers]
        columns = sorted(set().union(*rows))
        empty = len(rows) * len(columns) - sum(map(len, rows))
        self.allowance.spend(0, 3 * empty)
        tiers = self._tiers(numbers)
        header = self._header(numbers[:tiers], columns) if has_header or tiers > 1 else {}
        lines = [
            f"| {' | '.join([row.get(column, '') for column in columns])} |"
            for row in (header, *rows[tiers if header else 0 :])
        ]
        lines.insert(1, notation.table_rule(len(columns)))
        return "\n".join(lines)

    def _tiers(self, numbers: Sequence[int]) -> int:
        """How many rows the header has: labels that span columns stand over the names of those columns."""
        tiers = 1
        while tiers < min(_MAX_TIERS, len(numbers) - 1):
            upper, lower = self.rows[numbers[tiers - 1]], self.rows[numbers[tiers]]
            spans = self._wide.get(numbers[tiers - 1], ())
            if not spans or len(upper) < 2 or any(map(is_figure, lower.values())):
                break
            if max(map(len, (*upper.values(), *lower.values()))) > _MAX_REPEATED:
                break
            # A row that opens with a name of its own is data, unless it can only be the first column's name.
            first = min(lower)
            is_named = upper.get(first) != lower[first] and not any(m.left <= first <= m.right for m in spans)
            if is_named and (first in upper or tiers > 1):
                break
            tiers += 1
        return tiers

    def _header(self, numbers: Sequence[int], columns: list[int]) -> Row:
        labels: dict[int, dict[str, None]] = {column: {} for column in columns}
        for number in numbers:
            row = dict(self.rows[number])
            for merge in self._wide.get(number, ()) if len(row) > 1 else ():
                covered = columns[bisect_left(columns, merge.left) : bisect_right(columns, merge.right)]
                self.allowance.spend(len(covered), len(covered) * len(row[merge.left]))
                row |= dict.fromkeys(covered, row[merge.left])
            for column, text in row.items():
                labels[column][text] = None
        return {column: " ".join(texts) for column, texts in labels.items()}


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, an amount or a date. A year is as often a column's name."""
    if len(cell) == 4 and cell.isdigit() and cell.startswith(("19", "20")):
        return False
    return cell.lstrip("-−+($€£¥₩ ")[:1].isdigit() and sum(map(str.isalpha, cell[:40])) < 2


def cell_text(text: str) -> str:
    if text.isascii() and text.isprintable() and "|" not in text and "  " not in text:
        return text.strip()
    return "<br>".join(lines_of(text)).replace("|", "\\|")
