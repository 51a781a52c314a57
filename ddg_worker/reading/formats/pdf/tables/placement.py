"""The columns of a table with no lines between them, and which of them each cell is in."""

from dataclasses import dataclass
from itertools import pairwise

from ddg_worker.reading.formats.pdf.tables.table import MAX_COLUMNS, Cell, Tier, is_amount, is_figure
from ddg_worker.reading.formats.pdf.words import Rules, Run

Row = list[Run]

# In ems: wider than a space.
TIGHT_GAP = 0.42


@dataclass
class Column:
    left: float
    right: float


def overlaps(first: Run | Column, second: Run | Column) -> bool:
    return first.left < second.right and second.left < first.right


def columns_of(block: list[Row]) -> list[Column]:
    """The fullest rows set the columns, so that a cell that spans several cannot fuse them."""
    columns: list[Column] = []
    # Of equally full rows the last goes first, since a heading is the likeliest to span.
    for _, row in sorted(enumerate(block), key=lambda each: (-len(each[1]), -each[0])):
        for run in row:
            under = [column for column in columns if overlaps(run, column)]
            if not under:
                columns.append(Column(run.left, run.right))
            elif len(under) == 1 and not any(other is not run and overlaps(other, under[0]) for other in row):
                under[0].left, under[0].right = min(under[0].left, run.left), max(under[0].right, run.right)
        if len(columns) > 2 * MAX_COLUMNS:
            break
    columns.sort(key=lambda column: column.left)
    return _with_headings_joined(columns, block)


def _with_headings_joined(columns: list[Column], block: list[Row]) -> list[Column]:
    """A heading set to the left may not reach over its figures, which are set to the right."""
    heading = next(row for row in block if len(row) > 1)
    body = [run for row in block[block.index(heading) + 1 :] for run in row]

    def kind(column: Column) -> tuple[bool, bool]:
        return any(overlaps(run, column) for run in heading), any(overlaps(run, column) for run in body)

    kinds = list(map(kind, columns))
    halves = [
        (after.left - before.right, number)
        for number, (before, after) in enumerate(pairwise(columns))
        if {kinds[number], kinds[number + 1]} == {(True, False), (False, True)}
    ]
    joined: set[int] = set()
    # From the left, since each pair that is settled leaves the next no choice.
    for _, number in halves:
        is_stub = number == 0 and kinds[0] == (False, True) and any(each == 1 for _, each in halves)
        if number not in joined and not is_stub:
            columns[number].right = columns[number + 1].right
            joined.add(number + 1)
    return [column for number, column in enumerate(columns) if number not in joined]


def spread_heading(heading: Tier, below: Tier, columns: list[Column], rules: Rules) -> Tier:
    """A heading over several others reaches as far as the line under it, or as it is centred over."""
    if len(heading) >= len(below) or sum(is_amount(cell.run.text) for cell in below) > 1:
        return heading
    spread: Tier = []
    for (run, own), following in zip(heading, [*heading[1:], None], strict=True):
        lowest = spread[-1].columns.stop if spread else 0
        highest = following.columns.start if following else len(columns)
        middle = (run.left + run.right) / 2
        reach = [
            (rule.start, rule.end)
            for rule in rules.level
            if below[0].run.baseline < rule.at < run.baseline and rule.start < middle < rule.end
        ]
        spans = [
            range(first, last + 1)
            for first in range(lowest, own.start + 1)
            for last in range(own.stop - 1, highest)
            if any(
                abs(columns[first].left - start) + abs(columns[last].right - end) < 3 * run.size
                for start, end in reach
            )
            or (first and abs((columns[first].left + columns[last].right) / 2 - middle) < 0.6 * run.size)
        ]
        spread.append(Cell(run, max(spans, key=len, default=own)))
    return spread


def cells_of(run: Run, columns: list[Column]) -> list[Cell]:
    """Neighbours that nearly touch were taken for one cell, and are parted here."""

    def under(piece: Run) -> range:
        numbers = [number for number, column in enumerate(columns) if overlaps(piece, column)]
        nearest = numbers or [min(range(len(columns)), key=lambda each: abs(columns[each].left - piece.left))]
        return range(nearest[0], nearest[-1] + 1)

    if len(whole := under(run)) > 1:
        places = [under(Run([word])) for word in run.words]
        starts = [
            number
            for number, gap in enumerate(run.gaps, 1)
            if places[number - 1].stop <= places[number].start
            and (
                gap > TIGHT_GAP * run.size or (is_figure(run.words[number].text) and run.words[number].spaced)
            )
        ]
        return [Cell(piece, under(piece)) for piece in run.split(starts)]
    return [Cell(run, whole)]
