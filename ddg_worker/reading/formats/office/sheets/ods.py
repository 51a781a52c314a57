"""OpenDocument spreadsheets, read a row at a time. They store each value as it is shown."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ddg_worker.reading.formats.office.archive import Archive
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.grid import MAX_CELLS, Merge, Row, cell_text, too_many_cells
from ddg_worker.reading.formats.office.odf_text import DRAW, HREF, OFFICE, TABLE, TEXT, TextEditor
from ddg_worker.reading.formats.office.sheets.dates import order_note
from ddg_worker.reading.formats.office.sheets.sheet import MAX_COLUMNS, Sheet

_ROW, _COLUMN, _CELL, _SHEET = (TABLE + name for name in ("table-row", "table-column", "table-cell", "table"))
_COLUMNS_REPEATED, _ROWS_REPEATED, _COLUMNS_SPANNED, _ROWS_SPANNED = (
    f"{TABLE}number-{name}"
    for name in ("columns-repeated", "rows-repeated", "columns-spanned", "rows-spanned")
)
_PARAGRAPH, _FRAME, _STYLES = f"{TEXT}p", f"{DRAW}frame", f"{OFFICE}automatic-styles"
_HOLDERS = {f"{OFFICE}body", f"{OFFICE}spreadsheet", _SHEET, f"{TABLE}shapes"} | {
    f"{TABLE}table-{shape.format(axis)}"
    for axis in ("row", "column")
    for shape in ("{}s", "{}-group", "header-{}s")
}
_VALUES = tuple(f"{OFFICE}{kind}value" for kind in ("", "date-", "time-", "boolean-", "string-"))
_UNSIGNED = re.compile(r"[$€£¥₩]?[\d., ]+[%€]?")
_NUMERIC_DATE = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}")
_ORDERS = {(True, False): ("month", "day", "year"), (False, True): ("day", "month", "year")}
_BLANKS = {f"{TEXT}s": " ", f"{TEXT}tab": " ", f"{TEXT}line-break": "\n"}


def read(archive: Archive, draft: Draft) -> None:
    reader = _Reader(draft)
    reader.editor.define(archive.tree("styles.xml").find(f"{OFFICE}styles"))
    for element in archive.stream("content.xml", _HOLDERS):
        reader.take(element)


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.editor = TextEditor(draft.left_out)
        self._start_sheet()

    def _start_sheet(self) -> None:
        self._sheet = Sheet(self._draft)
        self._row_number = self._column_number = 0

    def take(self, element: Element) -> None:
        is_hidden = element.get(f"{TABLE}visibility", "visible") != "visible"
        if element.tag == _ROW:
            self._add_rows(element, is_hidden)
        elif element.tag == _COLUMN:
            count = int(element.get(_COLUMNS_REPEATED, 1))
            if is_hidden:
                self._sheet.hide_columns(self._column_number, count)
            self._column_number += count
        elif element.tag == _FRAME:
            self._draft.left_out.count("picture" if element.find(f"{DRAW}object") is None else "chart")
        elif element.tag == _STYLES:
            self.editor.define(element)
        elif element.tag == _SHEET:
            if element.get(f"{TABLE}style-name") in self.editor.hidden_styles:
                self._draft.left_out.count("hidden sheet")
            else:
                self._sheet.write(element.get(f"{TABLE}name", ""))
            self._start_sheet()

    def _add_rows(self, element: Element, is_hidden: bool) -> None:
        first, row = self._row_number, self._row(element)
        self._row_number += int(element.get(_ROWS_REPEATED, 1))
        if len(row) * (self._row_number - first) > MAX_CELLS:
            raise too_many_cells()
        for number in range(first, self._row_number) if row else ():
            self._sheet.add(number, dict(row))
            if is_hidden:
                self._sheet.hidden_rows.add(number)

    def _row(self, element: Element) -> Row:
        row, column, top = {}, 0, self._row_number
        for cell in element:
            end = column + int(cell.get(_COLUMNS_REPEATED, 1))
            if cell.tag == _CELL and (text := self._text(cell)):
                for each in range(column, min(end, MAX_COLUMNS)):
                    row[each] = text
                if cell.get(_COLUMNS_SPANNED) or cell.get(_ROWS_SPANNED):
                    down, across = int(cell.get(_ROWS_SPANNED, 1)), int(cell.get(_COLUMNS_SPANNED, 1))
                    self._sheet.merges.append(Merge(top, column, top + down - 1, column + across - 1))
            column = max(column, end)
        return row

    def _text(self, cell: Element) -> str:
        if not len(cell):
            return cell_text(next(filter(None, map(cell.get, _VALUES)), ""))
        if len(cell) == 1 and (only := cell[0]).tag == _PARAGRAPH and not len(only):
            return self._unambiguous(cell_text(only.text or ""), cell)
        for frame in cell.findall(_FRAME):
            self.take(frame)
        self.editor.edit(cell)
        return cell_text("\n".join(["".join(self._pieces(each)) for each in cell.findall(_PARAGRAPH)]))

    def _unambiguous(self, text: str, cell: Element) -> str:
        # A format may show a loss only by its colour, which text does not have.
        if cell.get(_VALUES[0], "").startswith("-") and _UNSIGNED.fullmatch(text) and text.strip("0.,%"):
            return f"-{text}"
        if (stored := cell.get(_VALUES[1])) and (shown := _NUMERIC_DATE.match(text)):
            month, day = stored[5:7], stored[8:10]
            if month != day and (
                order := _ORDERS.get((shown[1].zfill(2) == month, shown[2].zfill(2) == month))
            ):
                self._draft.left_out.remark(order_note(order))
        return text

    def _pieces(self, element: Element) -> Iterator[str]:
        yield _BLANKS.get(element.tag) or element.text or ""
        for child in element:
            text = "".join(self._pieces(child))
            yield self._draft.link(text, target) if (target := child.get(HREF)) else text
            yield child.tail or ""
