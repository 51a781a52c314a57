"""Word 97-2003 files. See [MS-DOC].

anydoc ignores raised, lowered, hidden and deleted text, and text cannot be inserted without moving every
offset in the file. So the file is edited in place. Hidden text is blanked. Bold and italic, which are never
shown, are taken out, and then stand for raised and lowered.
"""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ddg_worker.errors import Unreadable
from ddg_worker.reading.formats.office import marks, refusals
from ddg_worker.reading.formats.office.compound import Compound, number_at
from ddg_worker.reading.formats.office.conversion import convert
from ddg_worker.reading.formats.office.doc_styles import look_of, read_fonts, restyle, rewritten
from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.styles import PLAIN, Look

_WORD_97 = 0xC1
_IS_ENCRYPTED, _USES_SECOND_TABLE = 0x100, 0x200
# Where the header says that each structure is in the table stream.
_STYLES, _RUN_PAGES, _PARAGRAPH_PAGES, _FONTS, _PIECES = 0xA2, 0xFA, 0x102, 0x112, 0x1A2
_STORIES = ("body", "footnotes", "margins", "macros", "comments", "endnotes", "boxes")
_PAGE = 512
_IS_NARROW = 1 << 30
# All but the ends of paragraphs and cells, and the marks of fields. anydoc skips a zero.
_VISIBLE = re.compile("[^\x07\x0c\r\x13-\x15]")
_FIELD_CODE = re.compile("\x13[^\x13-\x15]*[\x14\x15]")


class _Piece(NamedTuple):
    """A stretch of the text, as it lies in the stream."""

    start: int
    end: int
    width: int
    # Counted in characters of the whole text.
    position: int

    @property
    def codec(self) -> str:
        return "cp1252" if self.width == 1 else "utf-16-le"


def read(file: Compound, draft: Draft) -> None:
    stream = bytearray(file.read("WordDocument"))
    version, flags = number_at(stream, 2, "H"), number_at(stream, 10, "H")
    if flags & _IS_ENCRYPTED:
        raise refusals.encrypted()
    if version < _WORD_97 - 1:
        raise Unreadable(
            "The document is from Word 95 or earlier, and cannot be read", "Look for a newer copy."
        )
    name = "1Table" if flags & _USES_SECOND_TABLE else "0Table"
    table = bytearray(file.read(name))
    editor = _Editor(stream, table, draft)
    refusals.limit_paragraphs(editor.story("body").count("\r"))
    editor.edit()
    file.overwrite("WordDocument", stream)
    file.overwrite(name, table)
    convert(bytes(file.body), "doc", draft)
    if boxes := editor.story("boxes").strip():
        draft.add_paragraph(f"Text boxes:\n{boxes}")
    draft.left_out.add_margin(editor.story("margins"))
    if editor.story("comments").strip():
        draft.left_out.add("comments")
    if file.count_inside("ObjectPool"):
        draft.left_out.add("embedded objects (such as formulas or charts)")


class _Editor:
    def __init__(self, stream: bytearray, table: bytearray, draft: Draft) -> None:
        self._stream, self._table, self._left_out = stream, table, draft.left_out
        self._fonts = read_fonts(self._structure(_FONTS))
        self._styles = restyle(self._structure(_STYLES), self._fonts)
        self._pieces = sorted(self._read_pieces())
        if any(
            one.end > other.start for one, other in pairwise([*self._pieces, _Piece(len(stream), 0, 0, 0)])
        ):
            raise refusals.damaged()
        self._scripts: list[tuple[int, int, marks.Script]] = []

    def edit(self) -> None:
        paragraphs = [(0, PLAIN)]
        for start, _, page, at in self._runs(_PARAGRAPH_PAGES, 13):
            look = self._styles[str(number_at(page, at + (1 if page[at] else 2), "H") if at else 0)]
            if look != paragraphs[-1][1]:
                paragraphs.append((start, look))
        starts = [start for start, _ in paragraphs]
        # Runs on one page share their properties, which must be rewritten only once.
        looks: dict[int, tuple[Look, str]] = {}
        current = None
        for start, end, page, at in self._runs(_RUN_PAGES, 1):
            if page is not current:
                current, looks = page, {0: (PLAIN, "")}
            if at not in looks:
                properties = page[at + 1 : at + 1 + page[at]]
                looks[at] = look_of(properties, self._fonts, self._styles)
                properties[:] = rewritten(properties)
            look, symbol = looks[at]
            index = bisect_right(starts, start) - 1
            while start < end and index < len(starts):
                stop = min(end, starts[index + 1]) if index + 1 < len(starts) else end
                self._apply(start, stop, look.over(paragraphs[index][1]), symbol)
                start, index = stop, index + 1

    def story(self, name: str) -> str:
        """The text of one of the document's parts. anydoc reads only the body and the notes."""
        lengths = struct.unpack_from(f"<{len(_STORIES)}I", self._stream, 0x4C)
        first = sum(lengths[: _STORIES.index(name)])
        last = first + lengths[_STORIES.index(name)]
        texts: list[str] = []
        for piece in sorted(self._pieces, key=lambda piece: piece.position):
            start = piece.start + max(0, first - piece.position) * piece.width
            end = min(piece.end, piece.start + (last - piece.position) * piece.width)
            index = max(0, bisect_right(self._scripts, start, key=lambda each: each[0]) - 1)
            while index < len(self._scripts) and self._scripts[index][0] < end:
                low, high, script = self._scripts[index]
                if start <= low and high <= end:
                    texts += (self._text(piece, start, low), script.around(self._text(piece, low, high)))
                    start = high
                index += 1
            texts.append(self._text(piece, start, max(start, end)))
        text = _FIELD_CODE.sub("", "".join(texts))
        return text.replace("\x07\x07", "\n").replace("\x07", " / ").replace("\x1e", "-")

    def _text(self, piece: _Piece, start: int, end: int) -> str:
        return self._stream[start:end].decode(piece.codec, "replace")

    def _apply(self, start: int, end: int, look: Look, symbol: str = "") -> None:
        if look.script and look.script != marks.Script.LEVEL:
            self._scripts.append((start, end, look.script))
        if not (look.is_hidden or symbol or marks.is_symbolic(look.font or "")):
            return
        index = max(0, bisect_right(self._pieces, start, key=lambda piece: piece.start) - 1)
        while index < len(self._pieces) and (piece := self._pieces[index]).start < end:
            index += 1
            if (low := max(start, piece.start)) < (high := min(end, piece.end)):
                text = self._text(piece, low, high)
                if look.is_hidden:
                    if any(map(str.isalnum, _FIELD_CODE.sub("", text))):
                        self._left_out.add("hidden or deleted text")
                    # A character outside the basic plane takes two units.
                    text = _VISIBLE.sub(lambda each: "\0" * (1 + (each[0] > "\uffff")), text)
                else:
                    text = text.replace("(", symbol) if symbol else marks.in_font(text, look.font or "")
                # Of the Greek letters, a narrow piece can only hold the micro sign.
                data = (text.replace("μ", "µ") if piece.width == 1 else text).encode(piece.codec, "replace")
                self._stream[low:high] = data[: high - low].ljust(high - low, b"\0")

    def _structure(self, field: int) -> memoryview:
        start, size = struct.unpack_from("<II", self._stream, field)
        return memoryview(self._table)[start : start + size]

    def _read_pieces(self) -> Iterator[_Piece]:
        data = self._structure(_PIECES)
        # A fast save appends changes of format here, rather than to the pages.
        while data[0] == 1:
            size = number_at(data, 1, "H")
            data[3 : 3 + size] = rewritten(data[3 : 3 + size])
            data = data[3 + size :]
            self._left_out.remark("The file was fast-saved, so some raised or hidden text may read as plain")
        count = (number_at(data, 1) - 4) // 12
        positions = struct.unpack_from(f"<{count + 1}I", data, 5)
        for index, (first, last) in enumerate(pairwise(positions)):
            at = 5 + 4 * (count + 1) + 8 * index
            # A single change of that kind to bold or italic.
            if data[at + 6] in (0x55 << 1, 0x56 << 1):
                data[at + 6] = 0
            place = number_at(data, at + 2)
            start, width = ((place - _IS_NARROW) // 2, 1) if place & _IS_NARROW else (place, 2)
            if last > first:
                yield _Piece(start, start + (last - first) * width, width, first)

    def _runs(self, field: int, entry_size: int) -> Iterator[tuple[int, int, memoryview, int]]:
        """Each stretch with one format: its start and end, its page, and where on that its properties are."""
        index, reached = self._structure(field), 0
        count = max(0, len(index) - 4) // 8
        for number in dict.fromkeys(struct.unpack_from(f"<{count}I", index, len(index) - 4 * count)):
            page = memoryview(self._stream)[(number & 0x3FFFFF) * _PAGE :][:_PAGE]
            bounds = struct.unpack_from(f"<{page[-1] + 1}I", page)
            for run, (start, end) in enumerate(pairwise(bounds)):
                yield max(start, reached), end, page, 2 * page[4 * len(bounds) + run * entry_size]
                reached = max(reached, end)
