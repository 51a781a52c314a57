"""Tables that have only white space between their columns."""

from collections.abc import Iterator

from ddg_worker.reading.formats.pdf.tables.lookalikes import is_table, lines_up
from ddg_worker.reading.formats.pdf.tables.placement import (
    TIGHT_GAP,
    Row,
    cells_of,
    columns_of,
    overlaps,
    spread_heading,
)
from ddg_worker.reading.formats.pdf.tables.table import (
    MAX_COLUMNS,
    Table,
    by_baseline,
    is_amount,
    is_figure,
    rows_of,
    table_of,
)
from ddg_worker.reading.formats.pdf.words import Rules, Run, runs_on

_CURRENCY = frozenset("$€£¥₩")


def aligned_tables(runs: list[Run], rules: Rules, *, is_typewritten: bool) -> list[Table]:
    tables = []
    for flow in _flows(runs):
        rows = by_baseline([piece for run in flow for piece in run.pieces])
        for block in _blocks(_with_tight_cells_parted(rows)):
            lengths = [(len(run.text), run.monospaced) for row in block for run in row]
            is_code = (
                not is_typewritten and sum(length * (1 if fixed else -4) for length, fixed in lengths) > 0
            )
            if not is_code and (table := _table(list(map(_in_cells, block)), rules)):
                tables.append(table)
    return tables


def _flows(runs: list[Run]) -> Iterator[list[Run]]:
    """Cut where the file goes far back up, as to the page's next column, unless to a table's next."""
    stacks: list[list[Run]] = []
    for run in runs:
        if stacks and run.baseline - stacks[-1][-1].baseline < 9 * run.size:
            stacks[-1].append(run)
        else:
            stacks.append([run])
    flow: list[Run] = []
    for stack in stacks:
        is_narrow = all(len(run.pieces) == 1 and run.right - run.left < 14 * run.size for run in stack[:6])
        if not (is_narrow and len(stack) > 1):
            yield flow
            flow = []
        flow += stack
    yield flow


def _with_tight_cells_parted(rows: list[Row]) -> list[Row]:
    """A narrow gap parts two cells if the rows around it have cells in the same places."""
    parted = list(rows)
    for number, row in enumerate(rows):
        near = [
            run
            for other in rows[max(0, number - 2) : number + 3]
            if other is not row and 1 < len(other) <= MAX_COLUMNS
            for run in other
        ]
        if near and len(row) <= MAX_COLUMNS and not row[0].monospaced:
            parts = [
                part
                for run in row
                for part in run.split(
                    [at for at, gap in enumerate(run.gaps, 1) if gap > TIGHT_GAP * run.size]
                )
            ]
            new = [part for part in parts[1:] if all(part.left != run.left for run in row)]
            if new and sum(any(lines_up(part, run) for run in near) for part in new) >= 0.6 * len(new):
                parted[number] = parts
    return parted


def _in_cells(row: Row) -> Row:
    """Figures that nearly touch are two cells, and a currency sign that stands apart is not one."""
    cells: Row = []
    for piece in row:
        words, least = piece.words, (0.9 if piece.monospaced else TIGHT_GAP) * piece.size
        starts = [
            number
            for number, gap in enumerate(piece.gaps, 1)
            if gap > least and is_figure(words[number].text) and is_figure(words[number - 1].text)
        ]
        for run in piece.split(starts):
            if cells and cells[-1].text in _CURRENCY and is_figure(run.text):
                run = Run(cells.pop().words + run.words)
            cells.append(run)
    return cells


def _blocks(rows: list[Row]) -> Iterator[list[Row]]:
    """Each stretch of rows with several cells, and the lone cells among and around them."""
    start = floor = 0
    while start < len(rows):
        if not 1 < len(rows[start]) <= MAX_COLUMNS:
            start += 1
            continue
        end, fullest, last, widest_step = start + 1, rows[start], rows[start], 0.0
        for number in range(start + 1, len(rows)):
            row, step = rows[number], _step(rows[number - 1], rows[number])
            widest_step = max(widest_step, step)
            is_apart = widest_step > (2.6 if rows[number - 1] is last else 1.9)
            if not _belongs(row, step, fullest, last if is_apart else None):
                break
            if len(row) > 1:
                end, last, widest_step = number + 1, row, 0
            elif end == number and _hangs(rows[number - 1], row[0], step, fullest):
                end = number + 1
            fullest = row if len(row) >= len(fullest) else fullest
        while start > floor and _tops(rows[start - 1], _step(rows[start - 1], rows[start]), fullest):
            start -= 1
        yield rows[start:end]
        start = floor = end


def _step(above: Row, below: Row) -> float:
    return (above[0].baseline - below[0].baseline) / below[0].size


def _spans(run: Run, row: Row) -> bool:
    return sum(overlaps(run, other) for other in row) > 1


def _belongs(row: Row, step: float, fullest: Row, before_gap: Row | None) -> bool:
    # Larger type is a heading.
    if len(row) > MAX_COLUMNS or row[0].size > 1.15 * max(run.size for run in fullest):
        return False
    if len(row) == 1:
        return step < 3 and not _spans(row[0], fullest)
    if any(len(run.words) > 7 and _spans(run, fullest) for run in row):
        return False
    if before_gap is None:
        return True
    # After a gap, a row that does not line up opens another table.
    known = (*fullest, *before_gap)
    fits = (
        any(lines_up(run, other) or (is_amount(run.text) and overlaps(run, other)) for other in known)
        for run in row[1:]
    )
    return step < 4.5 and all(fits)


def _hangs(above: Row, run: Run, step: float, fullest: Row) -> bool:
    """Whether a lone cell under the last row is part of the table."""
    if not any(lines_up(run, other) for other in (*fullest, *above)):
        return False
    if run.left > fullest[0].right:
        return step < 1.6 or (is_figure(run.text) and step < 2.6 and len(fullest) > 2)
    return step < 0.8 or (step < 1.4 and runs_on(above[0], run) and len(above[0].words) > 1)


def _tops(row: Row, step: float, fullest: Row) -> bool:
    """Whether a lone cell over the first row is the start of a heading."""
    is_inside = fullest[0].right < row[0].left < fullest[-1].right and len(row[0].words) < 5
    return len(row) == 1 and (step < 0.8 or (step < 1.5 and is_inside)) and not _spans(row[0], fullest)


def _table(block: list[Row], rules: Rules) -> Table | None:
    # Justified prose has a wide gap now and then.
    fullest = max(block, key=len)
    while block and any(len(run.words) > 7 and _spans(run, fullest) for run in block[0]):
        block = block[1:]
    if sum(len(row) > 1 for row in block) < 2:
        return None
    columns = columns_of(block)
    if not 2 <= len(columns) <= MAX_COLUMNS:
        return None
    tiers = [[cell for run in row for cell in cells_of(run, columns)] for row in block]
    left, right = columns[0].left, columns[-1].right
    across = [
        rule.at
        for rule in rules.level
        if min(rule.end, right) - max(rule.start, left) > 0.8 * (right - left)
        and block[-1][0].baseline < rule.at < block[0][0].baseline
    ]
    if not is_table(tiers, is_ruled=bool(across)):
        return None
    heading, tiers[0] = tiers[0], spread_heading(tiers[0], tiers[1], columns, rules)
    rows = rows_of(tiers, across)
    # A pipe table has one header row, so a second tier joins the labels above it.
    if heading != tiers[0] and len(rows[0]) == 1 and len(rows) > 2:
        rows[:2] = [rows[0] + rows[1]]
    # A term beside its wrapped description reads better as the definition that it is.
    if len(rows) < 2 or (len(columns) == 2 and not across and not 3 <= len(rows) == len(tiers)):
        return None
    return table_of(rows, len(columns), has_heading=bool(across))
