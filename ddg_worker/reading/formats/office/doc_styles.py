"""The character properties of a Word 97-2003 file, each a list of modifiers. See [MS-DOC] 2.6.1."""

from collections.abc import Iterator, Sequence

from ddg_worker.reading.formats.office import marks
from ddg_worker.reading.formats.office.compound import number_at
from ddg_worker.reading.formats.office.marks import Script
from ddg_worker.reading.formats.office.styles import PLAIN, Look, Styles

_DELETED, _BOLD, _ITALIC, _VANISH = 0x0800, 0x0835, 0x0836, 0x083C
_SCRIPT, _SHIFT, _STYLE, _FONT, _SYMBOL = 0x2A48, 0x4845, 0x4A30, 0x4A4F, 0x6A09
# By the top three bits of a modifier. None means that the operand starts with its size.
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_STAND_INS = {
    Script.RAISED: b"\x35\x08\x01",
    Script.LOWERED: b"\x36\x08\x01",
    Script.LEVEL: b"\x35\x08\x00\x36\x08\x00",
    None: b"",
}
_PARAGRAPH_STYLE, _CHARACTER_STYLE, _TABLE_STYLE = 1, 2, 3
_FONT_NAME = 40


def _modifiers(properties: memoryview) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 2 < len(properties):
        code = number_at(properties, at, "H")
        size = _OPERAND_SIZES[code >> 13] or properties[at + 2] + 1
        if at + 2 + size <= len(properties):
            yield code, bytes(properties[at + 2 : at + 2 + size])
        at += 2 + size


def _script(found: dict[int, bytes]) -> Script | None:
    script = marks.by_sign({1: 1, 2: -1}.get(found[_SCRIPT][0], 0)) if _SCRIPT in found else None
    if _SHIFT in found and script in (None, Script.LEVEL):
        return marks.by_shift(number_at(found[_SHIFT], 0, "h"))
    return script


def look_of(properties: memoryview, fonts: Sequence[str], styles: Styles | None = None) -> tuple[Look, str]:
    """With the look comes the symbol, if any, that stands in for each "(" of the run."""
    found = dict(_modifiers(properties))
    base = styles[str(number_at(found[_STYLE], 0, "H"))] if styles and _STYLE in found else PLAIN

    def font(code: int) -> str:
        index = number_at(found[code], 0, "H")
        return fonts[index] if index < len(fonts) else ""

    # 0x80 is the style's value, and 0x81 its opposite.
    is_hidden = {b"\0": False, b"\1": True, b"\x81": not base.is_hidden}.get(found.get(_VANISH, b""))
    if found.get(_DELETED) in (b"\1", b"\x81"):
        is_hidden = True
    symbol = marks.in_font(chr(number_at(found[_SYMBOL], 2, "H")), font(_SYMBOL)) if _SYMBOL in found else ""
    return Look(_script(found), is_hidden, font(_FONT) if _FONT in found else None).over(base), symbol


def rewritten(properties: memoryview) -> bytes:
    """Of the same length, with bold only for raised text and italic only for lowered."""
    modifiers = list(_modifiers(properties))
    kept = b"".join(
        code.to_bytes(2, "little") + operand
        for code, operand in modifiers
        if code not in (_BOLD, _ITALIC, _SCRIPT, _SHIFT)
    )
    return (kept + _STAND_INS[_script(dict(modifiers))])[: len(properties)].ljust(len(properties), b"\0")


def read_fonts(table: memoryview) -> list[str]:
    names, at = [], 4
    while at < len(table):
        end = at + 1 + table[at]
        names.append(bytes(table[at + _FONT_NAME : end]).decode("utf-16-le", "replace").partition("\0")[0])
        at = end
    return names


def restyle(sheet: memoryview, fonts: Sequence[str]) -> Styles:
    """Rewrite each style in place, and return what they were. A style's name is its number."""
    styles = Styles()
    if not sheet:
        return styles
    at, fixed_size = 2 + number_at(sheet, 0, "H"), number_at(sheet, 4, "H")
    for number in range(number_at(sheet, 2, "H")):
        size = number_at(sheet, at, "H")
        style, at = sheet[at + 2 : at + 2 + size], at + 2 + size + size % 2
        if not size:
            continue
        parent, kind = divmod(number_at(style, 2, "H"), 16)
        rest = style[fixed_size + 4 + 2 * number_at(style, fixed_size, "H") :]
        if (others := {_CHARACTER_STYLE: 0, _PARAGRAPH_STYLE: 1, _TABLE_STYLE: 2}.get(kind)) is None:
            continue
        for _ in range(others):
            rest = rest[2 + (number_at(rest, 0, "H") + 1) // 2 * 2 :] if len(rest) > 1 else rest
        properties = rest[2 : 2 + number_at(rest, 0, "H")] if len(rest) > 1 else rest[:0]
        styles.define(str(number), str(parent), look_of(properties, fonts)[0])
        properties[:] = rewritten(properties)
    return styles
