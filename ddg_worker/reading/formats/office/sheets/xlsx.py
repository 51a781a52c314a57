"""Excel workbooks, read a row at a time."""

import re
from datetime import datetime
from functools import lru_cache
from xml.etree.ElementTree import Element

from ddg_worker.reading.formats.office import marks
from ddg_worker.reading.formats.office.archive import Archive, is_true, namespace, relation_id
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.grid import Merge, Row, cell_text
from ddg_worker.reading.formats.office.sheets.sheet import MAX_COLUMNS, Sheet
from ddg_worker.reading.formats.office.sheets.workbook import Formats
from ddg_worker.reading.formats.office.styles import Look

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_HOLDERS = ("cols", "sheetData", "mergeCells", "hyperlinks")
_DIGITS = "0123456789"
_UNCOMPUTED = "Formulas that were saved with no result are shown as written"


def read(archive: Archive, main: str, draft: Draft) -> None:
    book, relations = archive.tree(main), archive.relations(main)
    reader = _Reader(archive, main, book, draft)
    for entry in book.iterfind("{*}sheets/{*}sheet"):
        kind, name = relations[relation_id(entry)]
        if entry.get("state", "visible") != "visible":
            draft.left_out.count("hidden sheet")
        elif kind == "chartsheet":
            draft.left_out.count("chart")
        elif kind == "worksheet":
            reader.sheet(name).write(entry.get("name", ""))
            _count_attachments(archive, name, draft)


def _count_attachments(archive: Archive, name: str, draft: Draft) -> None:
    if archive.related(name, "comments"):
        draft.left_out.add("comments")
    for drawing in archive.related(name, "drawing"):
        draft.left_out.count("chart", len(archive.related(drawing, "chart")))
        draft.left_out.count("picture", len(archive.related(drawing, "image")))
        for box in archive.tree(drawing).iterfind(".//{*}txBody"):
            if "".join(box.itertext()).strip():
                draft.left_out.add("text boxes")


class _Reader:
    def __init__(self, archive: Archive, main: str, book: Element, draft: Draft) -> None:
        self._archive, self._draft, self._x = archive, draft, namespace(book)
        self._formats = formats = Formats(draft)
        formats.calendar.from_1904 = any(
            is_true(each.get("date1904")) for each in book.iterfind("{*}workbookPr")
        )
        for name in archive.related(main, "styles"):
            styles = archive.tree(name)
            for each in styles.iterfind("{*}numFmts/{*}numFmt"):
                formats.codes[int(each.get("numFmtId", 0))] = each.get("formatCode", "")
            formats.of_styles = [int(each.get("numFmtId", 0)) for each in styles.iterfind("{*}cellXfs/{*}xf")]
        self._strings = []
        for name in archive.related(main, "sharedStrings"):
            for element in archive.stream(name):
                if element.tag == f"{self._x}si":
                    self._strings.append(self._rich_text(element))

    def sheet(self, name: str) -> Sheet:
        x, number, sheet = self._x, 0, Sheet(self._draft)
        row_tag, column_tag, merge_tag, link_tag = (
            x + tag for tag in ("row", "col", "mergeCell", "hyperlink")
        )
        relations = self._archive.relations(name)
        for element in self._archive.stream(name, {x + tag for tag in _HOLDERS}):
            if (tag := element.tag) == row_tag:
                number = int(element.get("r") or number + 1)
                sheet.add(number, self._row(element))
                if is_true(element.get("hidden")):
                    sheet.hidden_rows.add(number)
            elif tag == column_tag and is_true(element.get("hidden")):
                first = int(element.get("min", 1))
                sheet.hide_columns(first - 1, int(element.get("max", first)) - first + 1)
            elif tag == merge_tag:
                corners = element.get("ref", "").split(":")
                sheet.merges.append(Merge(*_place(corners[0]), *_place(corners[-1])))
            elif tag == link_tag and (relation := relations.get(relation_id(element))):
                top, left = _place(element.get("ref", "").partition(":")[0])
                if left in (row := sheet.rows.get(top, {})):
                    row[left] = self._draft.link(row[left], relation.target)
        return sheet

    def _row(self, element: Element) -> Row:
        row, column, value_tag = {}, -1, f"{self._x}v"
        for cell in element:
            reference, kind = cell.get("r"), cell.get("t", "n")
            column = _column(reference.rstrip(_DIGITS)) if reference else column + 1
            if not (value := cell.findtext(value_tag)):
                text = self._without_value(cell, kind) if len(cell) else ""
            elif kind == "s":
                text = self._strings[int(value)]
            elif kind == "b":
                text = "TRUE" if is_true(value) else "FALSE"
            else:
                text = self._value(value, kind, int(cell.get("s") or 0))
            if text:
                row[column] = text
        return row

    def _value(self, value: str, kind: str, style: int) -> str:
        try:
            if kind == "n":
                return self._formats.shown(float(value), style)
            if kind == "d" and style:
                moment = datetime.fromisoformat(value.rstrip("Z"))
                return self._formats.shown(self._formats.calendar.serial(moment), style)
        except ValueError:
            pass  # Some writers leave out the type of a text.
        return _plain_text(value)

    def _without_value(self, cell: Element, kind: str) -> str:
        if (inline := cell.find(f"{self._x}is")) is not None:
            return self._rich_text(inline)
        # A formula whose result is the empty text has the type "str".
        if kind != "str" and (formula := cell.findtext(f"{self._x}f")):
            self._draft.left_out.remark(_UNCOMPUTED)
            return cell_text(f"={formula}")
        return ""

    def _rich_text(self, holder: Element) -> str:
        x = self._x
        pieces = [holder.findtext(f"{x}t") or ""]
        for run in holder.findall(f"{x}r"):
            properties = {each.tag: each.get("val") for each in run.iterfind(f"{x}rPr/*")}
            look = Look(marks.by_name(properties.get(f"{x}vertAlign")), font=properties.get(f"{x}rFont"))
            pieces.append(look.shown(run.findtext(f"{x}t") or ""))
        return _plain_text("".join(pieces))


def _plain_text(text: str) -> str:
    return cell_text(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text)


@lru_cache(MAX_COLUMNS)
def _column(letters: str) -> int:
    number = 0
    for letter in letters.strip("$").upper()[:3]:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _place(reference: str) -> tuple[int, int]:
    letters = reference.rstrip(_DIGITS)
    return int(reference[len(letters) :] or 0), _column(letters)
