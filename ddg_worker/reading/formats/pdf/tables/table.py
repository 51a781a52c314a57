"""Makes a pipe table of cells whose columns are known."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from ddg_worker.reading import notation
from ddg_worker.reading.formats.pdf.words import BREAK_HYPHEN, UNSPACED, Run, Word, runs_on

MAX_COLUMNS = 60
_MAX_REPEATED = 80

_FIGURE = re.compile(r"[(<>≤≥~±+−–$€£¥₩ -]{0,4}\.?\d[\d.,:/' ]*(?:[%)*€kKMx]{0,3}|\^\S{1,8})")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Cell(NamedTuple):
    """One line of a cell."""

    run: Run
    columns: range


# The cells on one baseline.
Tier = list[Cell]


class Table(NamedTuple):
    text: str
    words: list[Word]
    left: float
    right: float
    top: float
    size: float


def is_figure(text: str) -> bool:
    return len(text) < 30 and _FIGURE.fullmatch(text) is not None


def is_amount(text: str) -> bool:
    """A year may head a column."""
    return is_figure(text) and not _YEAR.fullmatch(text)


def by_baseline(runs: Sequence[Run]) -> list[list[Run]]:
    """From the top down, and each from the left."""
    rows: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: -run.baseline):
        if rows and rows[-1][0].baseline - run.baseline < 0.35 * run.size:
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


def rows_of(tiers: list[Tier], rules: Sequence[float]) -> list[list[Tier]]:
    """The tiers of each row. `rules` has the heights of the lines across the table, in rising order."""
    bands = [list(band) for _, band in groupby(tiers, key=lambda tier: bisect_left(rules, _height(tier) + 2))]
    is_ruled = len(bands) > 3 and max(map(len, bands)) * 2 <= len(tiers)
    usual = _usual_step(tiers)
    rows: list[list[Tier]] = []
    for band in bands:
        parts = [[band[0]]]
        for above, tier in pairwise(band):
            if _wraps(parts[-1], tier, _height(above) - _height(tier), usual):
                parts[-1].append(tier)
            else:
                parts.append([tier])
        is_heading = band is bands[0] and len(bands) > 1 and len(band) <= 4 and not _figure_tiers(band)
        is_one_row = is_heading or (is_ruled and max(len(_figure_tiers(band)), sum(map(_is_terse, band))) < 2)
        for part in [band] if is_one_row else parts:
            rows += _unstacked(part)
    return rows


def _height(tier: Tier) -> float:
    return tier[0].run.baseline


def _usual_step(tiers: list[Tier]) -> float:
    """From a tier to the next that has about all the columns."""
    most = max(map(len, tiers))
    steps = [
        _height(above) - _height(tier) for above, tier in pairwise(tiers) if len(tier) >= max(2, most - 1)
    ]
    return median(steps) if steps else 0


def _wraps(row: list[Tier], tier: Tier, step: float, usual: float) -> bool:
    size = tier[0].run.size
    # A cell that is centred beside taller ones stands between their lines.
    if step < 0.8 * size:
        return True
    above = {cell.columns.start: cell.run for each in row[-3:] for cell in each}
    if step > 1.6 * size or any(cell.columns.start not in above for cell in tier):
        return False
    pairs = [(above[cell.columns.start], cell.run) for cell in tier]
    if any(is_figure(upper.text) and is_figure(lower.text) for upper, lower in pairs):
        return False
    if step < 0.85 * usual:
        return True
    is_partial = len(tier) < len(above)
    continues = [
        upper.text.endswith(BREAK_HYPHEN) or (len(upper.words) > 1 and runs_on(upper, lower))
        for upper, lower in pairs
    ]
    is_long = len(tier) == 1 and tier[0].columns.start > 0 and len(pairs[0][0].text) > 25
    return is_partial and (all(continues) or is_long)


def _figure_tiers(row: list[Tier]) -> list[Tier]:
    return [tier for tier in row if len(tier) > 1 and any(is_amount(cell.run.text) for cell in tier)]


def _is_terse(tier: Tier) -> bool:
    """So many short cells do not all wrap at once."""
    return len(tier) > 3 and all(len(cell.run.text) < 10 for cell in tier)


def _unstacked(row: list[Tier]) -> Iterator[list[Tier]]:
    """Lines of figures are rows of their own. A label that is centred beside them goes in each."""
    full = [tier for tier in _figure_tiers(row) if len(tier) >= max(map(len, row))]
    taken = {cell.columns.start for tier in full for cell in tier}
    labels = [tier for tier in row if tier not in full]
    if len(full) < 2 or len(row) > 20 or any(cell.columns.start in taken for tier in labels for cell in tier):
        yield row
    else:
        yield from ([*labels, tier] for tier in full)


def table_of(
    rows: list[list[Tier]], width: int, *, has_heading: bool, tall_cells: Iterable[tuple[int, range]] = ()
) -> Table:
    """Each of `tall_cells` is a column and the rows that one cell of it spans, in which it is repeated."""
    grid = [_texts(row, width, repeats=number == 0) for number, row in enumerate(rows)]
    for column, spanned in tall_cells:
        text = _texts([tier for number in spanned for tier in rows[number]], width, repeats=False)[column]
        for number in spanned:
            grid[number][column] = text if number == spanned.start or len(text) <= _MAX_REPEATED else ""
    used = sorted({cell.columns.start for row in rows for tier in row for cell in tier})
    grid = [[cells[column] for column in used] for cells in grid]
    if not _names_columns(grid, has_heading):
        grid.insert(0, [""] * len(used))
    lines = [f"| {' | '.join(cells)} |" for cells in grid]
    lines.insert(1, notation.table_rule(len(used)))
    runs = [cell.run for row in rows for tier in row for cell in tier]
    return Table(
        "\n".join(lines),
        [word for run in runs for word in run.words],
        min(run.left for run in runs),
        max(run.right for run in runs),
        max(run.baseline for run in runs),
        runs[-1].size,
    )


def _texts(row: list[Tier], width: int, *, repeats: bool) -> list[str]:
    """A heading names every column under it; other cells would only say the same thing twice."""
    texts, last = [""] * width, [""] * width
    for tier in row:
        for run, columns in tier:
            text = run.text.replace("|", "\\|")
            for column in (
                columns if repeats and len(text) <= _MAX_REPEATED and sum(map(len, row)) > 1 else columns[:1]
            ):
                texts[column] += _joint(last[column], text) + text
                last[column] = text
    return texts


def _joint(above: str, below: str) -> str:
    if not above or above.endswith(BREAK_HYPHEN) or (UNSPACED.match(above[-1]) and UNSPACED.match(below)):
        return ""
    return "<br>" if above[-1].isdigit() and below[:1].isdigit() else " "


def _names_columns(grid: list[list[str]], has_heading: bool) -> bool:
    first = grid[0]
    if len(grid) < 2 or any(map(is_amount, first[1:])):
        return False
    is_label = not first[0].endswith(":") and max(map(len, first)) < 60
    return is_label and (len(first) > 2 or has_heading or is_figure(grid[1][-1]))
