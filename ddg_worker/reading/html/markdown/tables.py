"""Tells tables of data from tables used for layout, and lays the former out as pipe tables."""

import re
from collections.abc import Callable

from ddg_worker.reading.html.blocks import HEADINGS, Block, Box, Layout
from ddg_worker.reading.html.limits import Budget
from ddg_worker.reading.html.markdown.inline import Inline

Row = list[Box]

_MAX_CELL_BLOCKS = 12
_MAX_CELL_SIZE = 1500
_MAX_HEADERLESS_CELL_SIZE = 600
_MAX_SPAN = 60
# A cell that spans rows is repeated in each, so that a row can be read alone, unless it is this long.
_MAX_REPEATED = 80


def data_tables(layout: Layout, check: Callable[[], None]) -> dict[Box, list[Row]]:
    """The rows of each table that holds data."""
    tables = {}
    for box in layout.boxes:
        if box.tag == "table" and box.end - box.first > 1 and (rows := _data_rows(box, layout, check)):
            tables[box] = rows
    return tables


def _data_rows(table: Box, layout: Layout, check: Callable[[], None]) -> list[Row]:
    if table.element.attr("role") in ("presentation", "none"):
        return []
    rows: list[Row] = []
    headings = 0
    for index in range(table.index + 1, table.last + 1):
        box = layout.boxes[index]
        if box.tag == "tr":
            check()
            rows.append([])
        elif box.tag in ("td", "th") and rows:
            rows[-1].append(box)
        elif box.tag == "table" or (box.tag == "pre" and _is_multiline(box)):
            return []
        elif box.tag in HEADINGS:
            headings += 1
    rows = [row for row in rows if row]
    filled = [[cell for cell in row if cell.end > cell.first] for row in rows]
    check()
    has_header = bool(rows) and any(cell.tag == "th" for cell in rows[0])
    if not any(len(row) > 1 for row in filled) and not (has_header and len(rows) > 2):
        return []
    if not has_header and headings and len(rows) < 3:
        return []
    limit = _MAX_CELL_SIZE if has_header or len(rows) > 3 else _MAX_HEADERLESS_CELL_SIZE
    cells = [cell for row in filled for cell in row]
    large = sum([_is_large(layout.blocks[cell.first : cell.end], limit) for cell in cells])
    return [] if large > (len(cells) // 8 if has_header else 0) else rows


def _is_large(cell: list[Block], limit: int) -> bool:
    if len(cell) == 1:
        return cell[0].size > limit
    return len(cell) > _MAX_CELL_BLOCKS or sum([block.size for block in cell]) > limit


def _is_multiline(listing: Box) -> bool:
    return "\n" in listing.element.text.strip() or listing.element.find("br") is not None


def pipe_rows(rows: list[Row], layout: Layout, inline: Inline, budget: Budget) -> list[tuple[str, range]]:
    """Each line of the table, with the blocks that it shows. The second line is the rule."""
    content = layout.blocks[rows[0][0].first : rows[-1][-1].end]
    mostly_links = sum([block.linked for block in content]) * 2 > sum([block.size for block in content])

    def text(cell: Box) -> str:
        lines = []
        for block in layout.blocks[cell.first : cell.end]:
            lines += (
                inline.lines(block, in_table=True, may_link=mostly_links)
                if block.parts
                else [f"`{block.text}`"]
            )
        return "<br>".join(lines).replace("|", "\\|")

    grid = _grid(rows, text, budget)
    held = [range(row[0].first, row[-1].end) for row in rows]
    # A pipe table has one header row, so a second tier joins the labels above it.
    while len(grid) > 2 and _is_upper_tier(rows[0], rows[len(rows) - len(grid) + 1], grid[0], grid[1]):
        upper = grid.pop(0)
        grid[0] = [
            low if low == up else f"{up} {low}".strip() for up, low in zip(upper, grid[0], strict=True)
        ]
        held[:2] = [range(held[0].start, held[1].stop)]
        if len(rows) - len(grid) > 2:
            break
    shown = [(cells, blocks) for cells, blocks in zip(grid, held, strict=True) if any(cells)]
    if not shown:
        return []
    if len(shown) > 1 and not _is_header(rows[0], shown[0][0]):
        shown.insert(0, ([], range(0)))
    width = max(len(cells) for cells, _ in shown)
    budget.spend(3 * width * len(shown))
    lines = [(f"| {' | '.join(cells + [''] * (width - len(cells)))} |", blocks) for cells, blocks in shown]
    lines.insert(1, ("|" + " --- |" * width, range(0)))
    return lines


def _is_header(row: Row, cells: list[str]) -> bool:
    """Whether a first row names the columns, which many tables show only by setting it in bold."""
    if row[-1].tag == "th" or row[0].element.closest("thead") or row[-1].element.select_one("b, strong"):
        return True
    labels = all(cell[:1].isalpha() and len(cell) < 40 for cell in cells[1:])
    return row[0].tag != "th" and labels and len(cells) > 2


def _is_upper_tier(first: Row, following: Row, upper: list[str], lower: list[str]) -> bool:
    spans = any(_span(cell, "colspan") > 1 for cell in first)
    return (
        spans and len(first) > 1 and len(upper) == len(lower) and all(cell.tag == "th" for cell in following)
    )


def _grid(rows: list[Row], text: Callable[[Box], str], budget: Budget) -> list[list[str]]:
    grid = []
    # By column: the text that a cell above carries down, and the last row that it reaches.
    carried: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(rows):
        cells: list[str] = []
        for cell in row:
            while (above := carried.get(len(cells))) and above[1] >= number:
                cells.append(above[0])
            budget.spend()
            content = text(cell)
            if cell.element.attr("colspan") is None and cell.element.attr("rowspan") is None:
                cells.append(content)
                continue
            repeated = content if len(content) <= _MAX_REPEATED else ""
            across = max(1, min(_span(cell, "colspan"), _MAX_SPAN - len(cells)))
            # A header names every column under it; other cells would only say the same thing twice.
            filler = repeated if cell.tag == "th" and len(row) > 1 else ""
            down = _span(cell, "rowspan") or len(rows)
            if down > 1 and len(cells) < _MAX_SPAN:
                for offset in range(across):
                    carried[len(cells) + offset] = (filler if offset else repeated, number + down - 1)
            cells += [content, *[filler] * (across - 1)]
        while (above := carried.get(len(cells))) and above[1] >= number:
            cells.append(above[0])
        if len(cells) > len(row):
            budget.spend(sum(map(len, cells)) + 3 * len(cells))
        grid.append(cells)
    return grid


def _span(cell: Box, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.element.attr(name) or "")
    return int(digits[1]) if digits else 1
