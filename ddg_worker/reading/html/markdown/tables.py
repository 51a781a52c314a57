"""Tells tables of data from tables used for layout, and lays the former out as pipe tables."""

from collections.abc import Callable

from ddg_worker.reading import notation
from ddg_worker.reading.html.blocks import HEADINGS, Block, Box, Layout
from ddg_worker.reading.html.limits import Budget
from ddg_worker.reading.html.markdown.grids import Grid, grid_of, span
from ddg_worker.reading.html.markdown.grids import Row as Row
from ddg_worker.reading.html.markdown.inline import Inline, code_span

_MAX_CELL_BLOCKS = 12
_MAX_NESTING_CELL_BLOCKS = 120
_MAX_CELL_SIZE = 1500
_MAX_HEADERLESS_CELL_SIZE = 600
# A cell that spans rows is repeated in each, so that a row can be read alone, unless it is this long.
_MAX_REPEATED = 80
_MAX_TIERS = 4
AS_ABOVE = "(as above)"


def data_tables(layout: Layout, check: Callable[[], None]) -> dict[Box, list[Row]]:
    """The rows of each table that holds data."""
    tables: dict[Box, list[Row]] = {}
    # Inner tables first, since one that is for layout makes those around it so.
    for box in reversed([box for box in layout.boxes if box.tag == "table"]):
        if box.end - box.first > 1 and (rows := _data_rows(box, layout, tables, check)):
            tables[box] = rows
    return dict(reversed(tables.items()))


def _data_rows(
    table: Box, layout: Layout, inner: dict[Box, list[Row]], check: Callable[[], None]
) -> list[Row]:
    if table.element.attr("role") in ("presentation", "none"):
        return []
    rows: list[Row] = []
    headings = 0
    # The cells that hold a table or code of several lines.
    nesting = set()
    skip_to = 0
    for index in range(table.index + 1, table.last + 1):
        box = layout.boxes[index]
        if index <= skip_to:
            continue
        if box.tag == "tr":
            check()
            rows.append([])
        elif box.tag in ("td", "th") and rows:
            rows[-1].append(box)
            if box.last > index and layout.boxes[index + 1].tag in ("td", "th"):
                return []
        elif _needs_lines(box):
            is_layout = box.tag == "table" and box not in inner and box.end - box.first > _MAX_CELL_BLOCKS
            if is_layout or len(rows) < 2 or not rows[-1] or not _names_columns(rows[0]):
                return []
            nesting.add(rows[-1][-1])
            skip_to = box.last
        elif box.tag in HEADINGS:
            headings += 1
    rows = [row for row in rows if row]
    filled = [[cell for cell in row if cell.end > cell.first] for row in rows]
    check()
    has_header = bool(rows) and any(cell.tag == "th" for cell in rows[0])
    if not any(len(row) > 1 for row in filled) and not (has_header and len(rows) > 2):
        return []
    if (not has_header and headings and len(rows) < 3) or not _holds_all(rows):
        return []
    limit = _MAX_CELL_SIZE if has_header or len(rows) > 3 else _MAX_HEADERLESS_CELL_SIZE
    cells = [cell for row in filled for cell in row]
    large = sum(
        [
            cell.end - cell.first > _MAX_NESTING_CELL_BLOCKS
            if cell in nesting
            else _is_large(layout.blocks[cell.first : cell.end], limit)
            for cell in cells
        ]
    )
    return [] if large > (len(cells) // 8 if has_header else 0) else rows


def _holds_all(rows: list[Row]) -> bool:
    """In a table that is made of roles, text may stand between the cells, or one cell inside another."""
    held = sum([cell.end - cell.first for row in rows for cell in row])
    return held == rows[-1][-1].end - rows[0][0].first


def _names_columns(row: Row) -> bool:
    if len(row) < 2:
        return False
    is_bold = all(cell.element.select_one("b, strong") and cell.end - cell.first == 1 for cell in row)
    return row[-1].tag == "th" or row[0].element.closest("thead") is not None or (is_bold and len(row) > 2)


def _is_large(cell: list[Block], limit: int) -> bool:
    if len(cell) == 1:
        return cell[0].size > limit
    return len(cell) > _MAX_CELL_BLOCKS or sum([block.size for block in cell]) > limit


def _needs_lines(box: Box) -> bool:
    if box.tag != "pre":
        return box.tag == "table"
    return "\n" in box.element.text.strip() or box.element.find("br") is not None


def fits_pipes(rows: list[Row], layout: Layout) -> bool:
    """A pipe table's cell has one line, so it can hold no listing and no table."""
    return not any(map(_needs_lines, layout.boxes[rows[0][0].index : rows[-1][-1].last + 1]))


def cell_text(cell: Box, layout: Layout, inline: Inline, *, may_link: bool = False) -> str:
    lines = []
    for block in layout.blocks[cell.first : cell.end]:
        lines += (
            inline.lines(block, in_table=True, may_link=may_link) if block.parts else [code_span(block.text)]
        )
    return "<br>".join(lines)


def header(rows: list[Row], grid: Grid, text: Callable[[Box], str]) -> tuple[list[str], int]:
    """The label of each column, with those of upper tiers joined to it, and how many rows they take."""
    tiers = 1
    while tiers < min(_MAX_TIERS, len(rows) - 1) and _is_upper_tier(rows[tiers - 1], rows[tiers]):
        if len(grid[tiers]) != len(grid[0]):
            break
        tiers += 1
    columns = [dict.fromkeys(filter(None, column)) for column in zip(*grid[:tiers], strict=True)]
    return [" ".join(dict.fromkeys(filter(None, map(text, column)))) for column in columns], tiers


def pipe_rows(rows: list[Row], layout: Layout, inline: Inline, budget: Budget) -> list[tuple[str, range]]:
    """Each line of the table, with the blocks that it shows. The second line is the rule."""
    content = layout.blocks[rows[0][0].first : rows[-1][-1].end]
    may_link = sum([block.linked for block in content]) * 2 > sum([block.size for block in content])
    grid = grid_of(rows, layout, budget)
    texts = {
        cell: cell_text(cell, layout, inline, may_link=may_link).replace("|", "\\|")
        for row in rows
        for cell in row
    }
    labels, tiers = header(rows, grid, texts.__getitem__)
    if tiers == 1:
        labels = _shown(grid[0], rows[0], texts, [])
    has_header = _is_header(rows[0], labels)
    shown = [(labels, range(rows[0][0].first, rows[tiers - 1][-1].end))]
    for places, row in zip(grid[tiers:], rows[tiers:], strict=True):
        cells = _shown(places, row, texts, labels if has_header else [])
        if len(cells) > len(row):
            budget.spend(sum(map(len, cells)) + 3 * len(cells))
        shown.append((cells, range(row[0].first, row[-1].end)))
    if not (shown := [(cells, blocks) for cells, blocks in shown if any(cells)]):
        return []
    if len(shown) > 1 and not (has_header if any(labels) else _is_header(rows[0], shown[0][0])):
        shown.insert(0, ([], range(0)))
    width = max(len(cells) for cells, _ in shown)
    budget.spend(3 * width * len(shown))
    lines = [(f"| {' | '.join(cells + [''] * (width - len(cells)))} |", blocks) for cells, blocks in shown]
    lines.insert(1, (notation.table_rule(width), range(0)))
    return lines


def _shown(places: list[Box | None], row: Row, texts: dict[Box, str], labels: list[str]) -> list[str]:
    if len(places) == len(row):
        return [texts[cell] for cell in row]
    cells = []
    for column, cell in enumerate(places):
        text = texts[cell] if cell else ""
        if cell and column and cell is places[column - 1]:
            # A header names every column under it, and a value holds for each named column that it spans.
            is_named = cell is not places[0] and column < len(labels) and labels[column] != labels[column - 1]
            repeats = (is_named or (cell.tag == "th" and len(row) > 1)) and len(text) <= _MAX_REPEATED
            text = text if repeats else ""
        elif cell and cell.parent is not row[0].parent and len(text) > _MAX_REPEATED:
            text = AS_ABOVE
        cells.append(text)
    return cells


def _is_header(row: Row, cells: list[str]) -> bool:
    """Whether a first row names the columns, which many tables show only by setting it in bold."""
    if row[-1].tag == "th" or row[0].element.closest("thead") or row[-1].element.select_one("b, strong"):
        return True
    labels = all(cell[:1].isalpha() and len(cell) < 40 for cell in cells[1:])
    return row[0].tag != "th" and labels and len(cells) > 2


def _is_upper_tier(upper: Row, lower: Row) -> bool:
    is_labels = all(cell.tag == "th" for cell in lower)
    return is_labels and len(upper) > 1 and any(span(cell, "colspan") > 1 for cell in upper)
