"""The text of a shape in a PowerPoint 97-2003 file. See [MS-PPT] 2.9."""

import struct
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ddg_worker.reading.formats.office import marks
from ddg_worker.reading.formats.office.compound import number_at
from ddg_worker.reading.formats.office.ppt_records import Record
from ddg_worker.reading.formats.office.styles import Look

_HEADER, _WIDE_TEXT, _FORMATS, _NARROW_TEXT = 3999, 4000, 4001, 4008
_TITLES, _BODIES = (0, 6), (1, 7, 8)
_BULLET_FLAGS, _TAB_STOPS = 0xF, 0x100000
_FONT, _SYMBOL_FONT, _POSITION = 0x10000, 0x800000, 0x80000
# The bits of a mask that announce each optional field, in the fields' order, with their types.
_PARAGRAPH_FIELDS = {_BULLET_FLAGS: "H", 0x80: "H", 0x10: "H", 0x40: "H", 0x20: "I"}
_PARAGRAPH_FIELDS |= dict.fromkeys((0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000), "H")
_PARAGRAPH_FIELDS |= dict.fromkeys((_TAB_STOPS, 0x10000, 0xE0000, 0x200000), "H")
_CHARACTER_FIELDS = dict.fromkeys((0xFFFF, _FONT, 0x200000, 0x400000, _SYMBOL_FONT, 0x20000), "H")
_CHARACTER_FIELDS |= {0x40000: "I", _POSITION: "h"}
_MAX_DEPTH = 8


class Paragraph(NamedTuple):
    text: str
    depth: int
    has_bullet: bool


class Text(NamedTuple):
    is_title: bool
    paragraphs: list[Paragraph]

    @property
    def plain(self) -> str:
        return "\n".join([paragraph.text for paragraph in self.paragraphs])


def texts_in(records: Iterable[Record], fonts: Sequence[str]) -> list[Text]:
    found: list[dict[int, memoryview]] = []
    for record in records:
        if record.kind == _HEADER:
            found.append({})
        if found:
            found[-1][record.kind] = record.data
    return [_text(atoms, fonts) for atoms in found]


def _text(atoms: dict[int, memoryview], fonts: Sequence[str]) -> Text:
    kind = number_at(atoms[_HEADER], 0)
    # Runs are counted in UTF-16 units.
    units = bytes(atoms.get(_WIDE_TEXT, b"")) or bytes(atoms.get(_NARROW_TEXT, b"")).decode("latin-1").encode(
        "utf-16-le"
    )
    # A field, such as the slide's number, is stored as an asterisk.
    if units == b"*\0":
        return Text(False, [])
    formats = atoms.get(_FORMATS, memoryview(b""))
    layouts, at = _layouts(formats, len(units) // 2, kind in _BODIES)
    originals = units.decode("utf-16-le", "replace").split("\r")
    paragraphs, position = [], 0
    for original, shown in zip(originals, _shown(units, formats[at:], fonts).split("\r"), strict=False):
        while layouts and layouts[0][0] <= position:
            layouts.popleft()
        paragraphs.append(Paragraph(shown, *(layouts[0][1:] if layouts else (0, kind in _BODIES))))
        position += len(original.encode("utf-16-le")) // 2 + 1
    return Text(kind in _TITLES, paragraphs)


def _layouts(formats: memoryview, length: int, is_body: bool) -> tuple[deque[tuple[int, int, bool]], int]:
    """The end, depth and bullet of each run of paragraphs, and where the runs of characters start."""
    layouts: deque[tuple[int, int, bool]] = deque()
    done = at = 0
    with suppress(struct.error):  # Text in the master's format has no runs.
        while done <= length:
            count, depth, mask = struct.unpack_from("<IHI", formats, at)
            fields, at = _fields(formats, at + 10, mask, _PARAGRAPH_FIELDS)
            done += count
            layouts.append(
                (done, min(depth, _MAX_DEPTH), bool(fields[_BULLET_FLAGS] & 1) if mask & 1 else is_body)
            )
    return layouts, at


def _shown(units: bytes, formats: memoryview, fonts: Sequence[str]) -> str:
    pieces = []
    done = at = 0
    with suppress(struct.error):
        while done < len(units):
            count, mask = struct.unpack_from("<II", formats, at)
            fields, at = _fields(formats, at + 8, mask, _CHARACTER_FIELDS)
            run = units[done : done + 2 * count].decode("utf-16-le", "replace")
            pieces.append("\r".join(map(_look(fields, fonts, run).shown, run.split("\r"))))
            done += 2 * count
    return "".join(pieces) + units[done:].decode("utf-16-le", "replace")


def _fields(data: memoryview, at: int, mask: int, layout: dict[int, str]) -> tuple[dict[int, int], int]:
    """The fields that the mask announces, and where they end."""
    fields = {}
    for bits, code in layout.items():
        if mask & bits:
            fields[bits] = number_at(data, at, code)
            at += struct.calcsize(code) + (4 * fields[bits] if bits == _TAB_STOPS else 0)
    return fields, at


def _look(fields: dict[int, int], fonts: Sequence[str], run: str) -> Look:
    # The symbol font only draws private code points.
    index = fields.get(_SYMBOL_FONT if run >= "\uf000" and _SYMBOL_FONT in fields else _FONT, len(fonts))
    return Look(marks.by_sign(fields.get(_POSITION, 0)), font=fonts[index] if index < len(fonts) else None)
