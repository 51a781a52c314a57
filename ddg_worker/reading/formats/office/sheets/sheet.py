"""One sheet's cells, written as a heading and tables."""

from collections.abc import Iterator
from itertools import pairwise

from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.grid import Grid, Merge, Row, is_figure

MAX_COLUMNS = 16_384
_MAX_PREAMBLE = 20


class Sheet(Grid):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft.allowance)
        self._draft = draft
        self.merges: list[Merge] = []
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()

    def hide_columns(self, first: int, count: int) -> None:
        columns = range(first, min(first + count, MAX_COLUMNS))
        self.allowance.spend(0, len(columns) // 10)
        self.hidden_columns.update(columns)

    def write(self, name: str) -> None:
        self.merge(self.merges)
        self._drop_hidden()
        if not self.rows:
            return
        self._draft.add_heading(name.strip() or "Sheet", 2)
        for titles, numbers in self._tables():
            for number in titles:
                (text,) = self.rows[number].values()
                self._draft.add(text.replace("<br>", "\n").replace("\\|", "|"))
            if numbers:
                self._draft.add(self.table(numbers), "table")

    def _drop_hidden(self) -> None:
        hidden = self.hidden_rows.intersection(self.rows)
        dropped: set[int] = set()
        for row in self.rows.values() if self.hidden_columns else ():
            for column in self.hidden_columns.intersection(row):
                del row[column]
                dropped.add(column)
        self.rows = {number: row for number, row in self.rows.items() if row and number not in hidden}
        self._draft.left_out.count("hidden row", len(hidden))
        self._draft.left_out.count("hidden column", len(dropped))

    def _tables(self) -> Iterator[tuple[list[int], list[int]]]:
        """The rows of each table, after those of the lines of text above it."""
        titles: list[int] = []
        table: list[int] = []
        for block in self._blocks():
            rows = [self.rows[number] for number in block]
            lone = next((index for index, row in enumerate(rows) if len(row) > 1), len(rows))
            if table and _opens_table(rows[lone : lone + 2]):
                # The new table's title may stand apart from it.
                kept = len(table)
                while len(self.rows[table[kept - 1]]) == 1 and kept > 1 and self._is_apart(table, kept - 1):
                    kept -= 1
                yield titles, table[:kept]
                titles, table = table[kept:], []
            # Text alone in a later column may be the name of that column.
            is_header = 0 < lone < len(rows) and min(rows[lone - 1]) > min(rows[lone])
            if is_header and any(map(is_figure, rows[lone].values())):
                lone -= 1
            if table or (
                lone == len(rows) and any(is_figure(cell) for row in rows[1:] for cell in row.values())
            ):
                lone = 0
            titles += block[:lone]
            table += block[lone:]
        yield titles, table

    def _is_apart(self, table: list[int], index: int) -> bool:
        return table[index - 1] != table[index] - 1

    def _blocks(self) -> Iterator[list[int]]:
        """The runs of rows between empty ones, with any preamble apart from its table."""
        block: list[int] = []
        for above, number in pairwise([-1, *sorted(self.rows)]):
            is_after_gap = number != above + 1 and number - 1 not in self.hidden_rows
            if block and (is_after_gap or self._is_preamble(block, self.rows[number])):
                yield block
                block = []
            block.append(number)
        yield block

    def _is_preamble(self, block: list[int], below: Row) -> bool:
        """Whether these are lines such as "Source: | Census", right above a wider table's header."""
        if len(block) > _MAX_PREAMBLE or len(below) < 4 or any(map(is_figure, below.values())):
            return False
        rows, left = [self.rows[number] for number in block], min(below)
        if any(row.keys() - {left + 1} != {left} for row in rows):
            return False
        # One pair without a colon may be the upper row of the header.
        labels = [row[left] for row in rows if len(row) == 2]
        return len(labels) > 1 or any(label.endswith(":") for label in labels)


def _opens_table(rows: list[Row]) -> bool:
    """Whether a row of names stands over figures. Otherwise an empty row is only a gap within a table."""
    if len(rows) < 2 or any(map(is_figure, rows[0].values())):
        return False
    years = [cell for cell in rows[0].values() if cell.isdigit()]
    return len(years) != 1 and any(is_figure(cell) and column in rows[0] for column, cell in rows[1].items())
