"""Excel 97-2003 workbooks. See [MS-XLS].

They are read here because anydoc fuses raised digits, and does not say what it hides.
"""

import struct
from collections.abc import Iterator
from itertools import pairwise

from ddg_worker.reading.formats.office import marks, refusals
from ddg_worker.reading.formats.office.compound import Compound, number_at
from ddg_worker.reading.formats.office.conversion import convert
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.grid import Merge, cell_text
from ddg_worker.reading.formats.office.sheets.sheet import Sheet
from ddg_worker.reading.formats.office.sheets.workbook import Formats
from ddg_worker.reading.formats.office.styles import PLAIN, Look

UNCHECKED = "In this kind of workbook, raised digits read as plain ones, and hidden cells are left out"

_BEGIN, _END, _PASSWORD = 0x809, 0xA, 0x2F
_CONTINUE = b"\x3c\0"
_FROM_1904, _FONT, _SHEET, _STYLE, _STRINGS, _FORMAT = 0x22, 0x31, 0x85, 0xE0, 0xFC, 0x41E
_FORMULA, _PACKED_NUMBERS, _SHARED_TEXT, _NUMBER, _TEXT = 0x6, 0xBD, 0xFD, 0x203, 0x204
_TRUTH_OR_ERROR, _FORMULA_TEXT, _PACKED_NUMBER = 0x205, 0x207, 0x27E
_COMMENT, _OBJECT, _COLUMNS, _MERGES, _ROW = 0x1C, 0x5D, 0x7D, 0xE5, 0x208
_CELLS = frozenset({_FORMULA, _SHARED_TEXT, _NUMBER, _TEXT, _TRUTH_OR_ERROR, _PACKED_NUMBER})
_EXCEL_97 = 0x600
_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}
_OBJECTS = {5: "charts", 6: "text boxes", 8: "pictures"}


def read(file: Compound, draft: Draft) -> None:
    stream = file.read("Workbook" if "Workbook" in file else "Book")
    if number_at(stream, 4, "H") == _EXCEL_97:
        _Workbook(stream, draft).write()
    else:
        draft.left_out.remark(UNCHECKED)
        convert(bytes(file.body), "xlsx", draft)


class _Continued:
    """A record's data, which may go on in further records."""

    def __init__(self, parts: list[bytes], at: int = 0) -> None:
        self._parts, self._index, self._at = parts, 0, at

    @property
    def is_spent(self) -> bool:
        return self._index == len(self._parts) - 1 and self._at >= len(self._parts[-1])

    def take(self, size: int) -> bytes:
        pieces = []
        while size:
            if self._at >= len(self._parts[self._index]):
                self._index, self._at = self._index + 1, 0
            pieces.append(self._parts[self._index][self._at : self._at + size])
            self._at += len(pieces[-1])
            size -= len(pieces[-1])
        return b"".join(pieces)

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def text(self, length_size: int = 2, fonts: list[Look] | None = None) -> str:
        left, flags = self.number(length_size), self.number(1)
        runs, extra = self.number(2 if flags & 8 else 0), self.number(4 if flags & 4 else 0)
        units = bytearray()
        while left:
            # Each further record says again how wide its characters are.
            if self._at >= len(self._parts[self._index]):
                flags = self.number(1)
            width = 1 + (flags & 1)
            count = min(left, (len(self._parts[self._index]) - self._at + width - 1) // width)
            data = self.take(count * width)
            units += data if width == 2 else data.decode("latin-1").encode("utf-16-le")
            left -= count
        changes = [(0, -1), *sorted(struct.iter_unpack("<HH", self.take(4 * runs))), (len(units), -1)]
        self.take(extra)
        pieces = []
        for (start, font), (end, _) in pairwise(changes):
            look = fonts[font] if fonts and 0 <= font < len(fonts) else PLAIN
            pieces.append(look.shown(units[2 * start : 2 * end].decode("utf-16-le", "replace")))
        return "".join(pieces)


class _Workbook:
    def __init__(self, stream: bytes, draft: Draft) -> None:
        self._stream, self._draft = stream, draft
        self._formats = Formats(draft)
        self._fonts: list[Look] = []
        self._strings: list[str] = []
        self._sheets: list[tuple[bytes, str]] = []
        self._unread = len(stream)
        for kind, parts in self._records(0):
            self._define(kind, parts)

    def write(self) -> None:
        for entry, name in self._sheets:
            start, state, kind = struct.unpack_from("<IBB", entry)
            if state & 3:
                self._draft.left_out.count("hidden sheet")
            elif kind == 2:
                self._draft.left_out.add("charts")
            elif kind == 0:
                self._sheet(start).write(name)

    def _records(self, at: int) -> Iterator[tuple[int, list[bytes]]]:
        """Those of the part that begins at `at`, without those of any chart inside it."""
        stream, depth, start = self._stream, 0, at
        while True:
            kind, parts = number_at(stream, at, "H"), list[bytes]()
            while not parts or stream.startswith(_CONTINUE, at):
                end = at + 4 + number_at(stream, at + 2, "H")
                parts.append(stream[at + 4 : end])
                at = end
            depth += (kind == _BEGIN) - (kind == _END)
            if depth <= 0:
                break
            if depth == 1:
                yield kind, parts
        # Otherwise a small file could list one large sheet many times.
        self._unread -= at - start
        if self._unread < 0 or kind != _END:
            raise refusals.damaged()

    def _define(self, kind: int, parts: list[bytes]) -> None:
        data = parts[0]
        if kind == _PASSWORD:
            raise refusals.encrypted()
        if kind == _FROM_1904:
            self._formats.calendar.from_1904 = bool(data[0])
        elif kind == _FONT:
            look = Look(marks.by_sign({1: 1, 2: -1}.get(data[8], 0)), font=_Continued(parts, 14).text(1))
            # There is no font number 4.
            self._fonts += [look] * (2 if len(self._fonts) == 4 else 1)
        elif kind == _FORMAT:
            self._formats.codes[number_at(data, 0, "H")] = _Continued(parts, 2).text()
        elif kind == _STYLE:
            self._formats.of_styles.append(number_at(data, 2, "H"))
        elif kind == _SHEET:
            self._sheets.append((data, _Continued(parts, 6).text(1)))
        elif kind == _STRINGS:
            strings = _Continued(parts, 8)
            while len(self._strings) < number_at(data, 4) and not strings.is_spent:
                self._strings.append(cell_text(strings.text(2, self._fonts)))

    def _sheet(self, start: int) -> Sheet:
        sheet, row, column = Sheet(self._draft), 0, 0
        for kind, parts in self._records(start):
            data, text = parts[0], ""
            if kind in _CELLS:
                row, column, style = struct.unpack_from("<HHH", data)
                text = self._cell(kind, parts, style)
            elif kind == _FORMULA_TEXT:
                text = cell_text(_Continued(parts).text())
            elif kind == _PACKED_NUMBERS:
                row, first = struct.unpack_from("<HH", data)
                cells = enumerate(struct.iter_unpack("<Hi", data[4:-2]), first)
                shown = {at: self._formats.shown(_unpacked(packed), style) for at, (style, packed) in cells}
                sheet.add(row, {at: each for at, each in shown.items() if each})
            else:
                self._lay_out(sheet, kind, data)
            if text:
                sheet.add(row, {column: text})
        return sheet

    def _cell(self, kind: int, parts: list[bytes], style: int) -> str:
        data = parts[0]
        if kind == _SHARED_TEXT:
            return self._strings[number_at(data, 6)]
        if kind == _TEXT:
            return cell_text(_Continued(parts, 6).text())
        if kind == _PACKED_NUMBER:
            return self._formats.shown(_unpacked(number_at(data, 6, "i")), style)
        if kind == _TRUTH_OR_ERROR:
            return _truth_or_error(data[6], is_error=bool(data[7]))
        if kind == _FORMULA and data[12:14] == b"\xff\xff":
            # A result that is text is in the next record.
            return _truth_or_error(data[8], is_error=data[6] == 2) if data[6] in (1, 2) else ""
        return self._formats.shown(struct.unpack_from("<d", data, 6)[0], style)

    def _lay_out(self, sheet: Sheet, kind: int, data: bytes) -> None:
        if kind == _ROW and data[12] & 0x20:
            sheet.hidden_rows.add(number_at(data, 0, "H"))
        elif kind == _COLUMNS and data[8] & 1:
            first, last = struct.unpack_from("<HH", data)
            sheet.hide_columns(first, last - first + 1)
        elif kind == _MERGES:
            ranges = struct.iter_unpack("<4H", data[2:])
            sheet.merges += [Merge(top, left, bottom, right) for top, bottom, left, right in ranges]
        elif kind == _COMMENT:
            self._draft.left_out.add("comments")
        elif kind == _OBJECT and len(data) > 4 and data[4] in _OBJECTS:
            self._draft.left_out.add(_OBJECTS[data[4]])


def _unpacked(packed: int) -> float:
    """Thirty bits of an integer or of a double's top, which may stand for hundredths."""
    value: float = packed >> 2 if packed & 2 else struct.unpack("<d", struct.pack("<4xi", packed & ~3))[0]
    return value / 100 if packed & 1 else value


def _truth_or_error(value: int, *, is_error: bool) -> str:
    return _ERRORS.get(value, "#ERROR!") if is_error else "TRUE" if value else "FALSE"
