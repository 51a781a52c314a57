"""Which cell of a table covers each row and column."""

import re

from ddg_worker.reading.html.blocks import Box, Layout
from ddg_worker.reading.html.limits import Budget

Row = list[Box]
# A cell stands in every place that it spans.
Grid = list[list[Box | None]]

_MAX_SPAN = 60
_DIGITS = re.compile(r"\s{0,9}([0-9]{1,6})")


def grid_of(rows: list[Row], layout: Layout, budget: Budget) -> Grid:
    grid: Grid = []
    # By column: the cell above that reaches down, and the last row that it reaches.
    carried: dict[int, tuple[Box, int]] = {}
    number = 0
    previous: Box | None = None
    for row in rows:
        line = row[0].parent or row[0]
        if previous is None or previous.parent is not line.parent:
            # No cell reaches out of its <thead> or <tbody>.
            carried = {}
        elif carried:
            # A row with no cells is not written, but uses up a row of each span.
            number += sum(box.tag == "tr" for box in layout.boxes[previous.last + 1 : line.index])
            carried = {column: above for column, above in carried.items() if above[1] >= number}
        grid.append(_places(row, number, carried, budget))
        previous = line
        number += 1
    return grid


def _places(row: Row, number: int, carried: dict[int, tuple[Box, int]], budget: Budget) -> list[Box | None]:
    places: list[Box | None] = []
    for cell in row:
        while len(places) in carried:
            places.append(carried[len(places)][0])
        budget.spend()
        across = max(1, min(span(cell, "colspan"), _MAX_SPAN - len(places)))
        if (down := span(cell, "rowspan")) != 1 and len(places) < _MAX_SPAN:
            last = number + down - 1 if down else 1 << 30
            carried.update(dict.fromkeys(range(len(places), len(places) + across), (cell, last)))
        places += [cell] * across
    if carried:
        places += [carried[at][0] if at in carried else None for at in range(len(places), max(carried) + 1)]
    return places


def span(cell: Box, name: str) -> int:
    value = cell.element.attr(name) or cell.element.attr(f"aria-{name}")
    return int(digits[1]) if value and (digits := _DIGITS.match(value)) else 1
