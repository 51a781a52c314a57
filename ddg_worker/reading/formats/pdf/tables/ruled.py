"""Tables whose cells are boxed in by lines."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise

from ddg_worker.reading.formats.pdf.tables.table import (
    MAX_COLUMNS,
    Cell,
    Table,
    Tier,
    by_baseline,
    rows_of,
    table_of,
)
from ddg_worker.reading.formats.pdf.words import Rule, Rules, Run, Word, is_prose, without

_MAX_RULES = 600
# In points: by how much lines may miss each other and still meet.
_SLACK = 3


def ruled_tables(runs: list[Run], rules: Rules) -> list[Table]:
    if len(rules.level) < 2 or not rules.upright or len(rules.level) + len(rules.upright) > _MAX_RULES:
        return []
    tables = []
    # The smallest first, so that a frame around the page does not take in the tables on it.
    for grid in sorted(_grids(rules), key=lambda grid: grid.level[-1].at - grid.level[0].at):
        if table := _table(runs, grid):
            tables.append(table)
            runs = without(runs, set(table.words))
    return tables


def _grids(rules: Rules) -> Iterator[Rules]:
    """Each set of lines that meet."""
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for upright in rules.upright:
        low = bisect_left(rules.level, (upright.start - _SLACK,))
        high = bisect_right(rules.level, (upright.end + _SLACK,))
        level = {
            rule for rule in rules.level[low:high] if rule.start - _SLACK < upright.at < rule.end + _SLACK
        }
        uprights = [upright]
        for group in [group for group in groups if not level.isdisjoint(group[0])]:
            groups.remove(group)
            level |= group[0]
            uprights += group[1]
        if level:
            groups.append((level, uprights))
    return (Rules(sorted(level), sorted(uprights)) for level, uprights in groups if len(level) > 1)


def _table(runs: list[Run], grid: Rules) -> Table | None:
    left, right = min(rule.start for rule in grid.level), max(rule.end for rule in grid.level)
    bottom, top = min(rule.start for rule in grid.upright), max(rule.end for rule in grid.upright)
    edges = [left]
    for rule in grid.upright:
        if edges[-1] + 2 * _SLACK < rule.at < right - 2 * _SLACK:
            edges.append(rule.at)
    if not 2 <= len(edges) <= MAX_COLUMNS:
        return None
    cells: dict[Run, range] = {}
    for run in runs:
        if bottom < run.baseline + 0.3 * run.size < top and run.left < right and run.right > left:
            cells.update(_cells(run, grid, edges, right))
    tiers = [[Cell(run, cells[run]) for run in row] for row in by_baseline(list(cells))]
    if not _is_table(tiers, grid):
        return None
    across = [rule.at for rule in grid.level if rule.end - rule.start > 0.5 * (right - left)]
    rows = rows_of(tiers, across)
    if len(rows) < 2:
        return None
    return table_of(rows, len(edges), has_heading=True, tall_cells=_tall_cells(rows, grid, [*edges, right]))


def _tall_cells(rows: list[list[Tier]], grid: Rules, edges: list[float]) -> Iterator[tuple[int, range]]:
    """A cell spans two rows if the line between them stops short of its column."""
    heights = [[tier[0].run.baseline for tier in row] for row in rows]
    between = [
        [rule for rule in grid.level if min(below) < rule.at < max(above)]
        for above, below in pairwise(heights)
    ]
    for column, (left, right) in enumerate(pairwise(edges)):
        start = 0
        for number, rules in enumerate([*between, []], 1):
            if not rules or any(rule.start < (left + right) / 2 < rule.end for rule in rules):
                if number - start > 1:
                    yield column, range(start, number)
                start = number


def _cells(run: Run, grid: Rules, edges: list[float], right: float) -> Iterator[tuple[Run, range]]:
    """A cell spans the columns whose lines stop short of it."""
    height = run.baseline + 0.3 * run.size
    walls = [rule.at for rule in grid.upright if rule.start < height < rule.end]

    def room(word: Word) -> int:
        middle = (word.left + word.right) / 2
        return bisect_left(walls, middle) if edges[0] < middle < right else -1

    for place, words in groupby(run.words, key=room):
        if place >= 0:
            start = bisect_right(edges, walls[place - 1] + _SLACK) - 1 if place else 0
            end = bisect_left(edges, walls[place] - _SLACK) if place < len(walls) else len(edges)
            start = max(start, 0)
            yield Run(list(words)), range(start, max(end, start + 1))


def _is_table(tiers: list[Tier], grid: Rules) -> bool:
    """A chart's grid, a framed page and a table with lines between only some columns are not."""
    cells = [cell for tier in tiers for cell in tier]
    shared = [tier for tier in tiers if len({cell.columns.start for cell in tier}) > 1]
    if not shared or len(cells) < 4 or len(tiers) * 3 < len({rule.at for rule in grid.level}):
        return False
    ordered = sorted(cells, key=lambda cell: cell.columns.start)
    for _, group in groupby(ordered, key=lambda cell: cell.columns.start):
        column = [cell.run for cell in group]
        parted = sum(_has_cells(run) for run in column)
        if parted > max(1, 0.4 * len(column)) or (
            len(column) > 20 and len(grid.level) < 5 and is_prose(column)
        ):
            return False
    return True


def _has_cells(run: Run) -> bool:
    # Accounts set the currency sign apart, and justified text has gaps that are wide but even.
    pieces = [piece for piece in run.pieces if len(piece.text) > 1 or piece.text.isalnum()]
    is_justified = len(run.gaps) > 1 and max(run.gaps) - min(run.gaps) < 0.5 and run.words[0].text.isalpha()
    return len(pieces) > 1 and not is_justified
