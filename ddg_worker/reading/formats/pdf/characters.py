"""A page's characters from PDFium: which they are, and where."""

import ctypes
import math
import re
import struct
import unicodedata
from bisect import bisect
from collections import Counter
from functools import lru_cache
from itertools import groupby
from typing import Any

from ddg_worker.reading.formats.pdf.pdfium import address, quick, raw
from ddg_worker.reading.formats.pdf.words import BREAK_HYPHEN, UNSPACED, Box, Style

# Stands where an accent was, so that indexes hold. It is dropped with the other invisible characters.
JOINED = "\u2060"

_ACCENTS = {
    **dict(zip("`´ˆ^˜~¯ˉ", "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304", strict=True)),
    **dict(zip("˘˙¨˚˝ˇ¸˛", "\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)),
}
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
# An accent that is raised over a capital may come out after the rest of its line.
_NEIGHBOURS = (1, -1, 2, -2, 3, -3, *range(-4, -100, -1))
_RIGHT_TO_LEFT_WORD = re.compile(r"[\u05b0-\u05ea\u0621-\u065f\u0670-\u06d3]{2,}")
_LAM_ALEF = re.compile("\u0644[\u0622\u0623\u0625\u0627]")
# Few fonts set their fixed-pitch flag, and CJK fonts set it for prose.
_MONOSPACED = re.compile(rb"mono(?!type)|courier|consol|menlo|code|typewriter|monl|tt\d|txtt|t1xtt", re.I)
_SAMPLES = 15
_HANDLE, _INT = ctypes.c_void_p, ctypes.c_int
_get_box = quick(raw.FPDFText_GetLooseCharBox, _INT, _HANDLE, _INT, _HANDLE)
_count_objects = quick(raw.FPDFText_CountRects, _INT, _HANDLE, _INT, _INT)
_unpack = struct.Struct("4f").unpack


@lru_cache(256)
def _is_monospaced(font: bytes) -> bool:
    return _MONOSPACED.search(font) is not None


class Characters:
    def __init__(self, textpage: Any) -> None:
        # The wrapper closes the handle when it is dropped.
        self._owner, self._page = textpage, textpage.raw
        self._rectangle, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._addresses = address(self._page), ctypes.addressof(self._rectangle)
        self._font = ctypes.create_string_buffer(256)
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._styles: dict[tuple[object, ...], Style] = {}
        # One character for each of PDFium's indexes.
        self.text: str = textpage.get_text_range(errors="replace")
        if len(self.text) != (count := textpage.count_chars()):
            self.text = "".join(map(self._character, range(count)))
        stride = len(self.text) // _SAMPLES + 1
        samples = [index for index in range(0, len(self.text), stride) if not self.text[index].isspace()]
        turns = Counter(round(self._angle(index) / 90) % 4 for index in samples)
        # How far anticlockwise most of the text is turned.
        self.turns = max(turns, key=turns.__getitem__, default=0)
        self._frame = 0
        self.is_vertical = not self.turns and self._runs_downward(samples)
        # The turns by which every measure is given.
        self.frame = self._frame = 3 if self.is_vertical else self.turns

    def _character(self, index: int) -> str:
        code = raw.FPDFText_GetUnicode(self._page, index)
        if code == 2 and raw.FPDFText_IsHyphen(self._page, index):
            return BREAK_HYPHEN
        return chr(code) if code <= 0x10FFFF else "\ufffd"

    def _runs_downward(self, samples: list[int]) -> bool:
        votes = 0
        for index in samples:
            pair = self.text[index : index + 4].rstrip()
            if UNSPACED.match(pair) and len(pair) > 1:
                first, second = self.box(index), self.box(index + len(pair) - len(pair[1:].lstrip()))
                votes += 1 if first[3] - second[3] > abs(second[0] - first[0]) else -1
        return votes > 0

    def box(self, index: int) -> tuple[float, float, float, float]:
        """Left, bottom, right and top of the room that a character takes. Called for every word."""
        page, rectangle = self._addresses
        _get_box(page, index, rectangle)
        left, top, right, bottom = _unpack(self._rectangle)
        if not -1e7 < left + top + right + bottom < 1e7:
            return 0, 0, 0, 0
        return (
            Box(left, bottom, right, top).turned(self._frame) if self._frame else (left, bottom, right, top)
        )

    def style(self, index: int, bottom: float, top: float) -> Style:
        """Characters whose boxes have the same bottom and top share a style, which saves asking."""
        if style := self._styles.get((bottom, top)):
            return style
        page, matrix = self._page, self._matrix
        raw.FPDFText_GetCharOrigin(page, index, self._x, self._y)
        raw.FPDFText_GetMatrix(page, index, matrix)
        has_font = raw.FPDFText_GetFontInfo(page, index, self._font, len(self._font), None)
        x, y = self._x.value, self._y.value
        font = self._font.value if has_font else b""
        key = ((y, -x, -y, x)[self._frame], raw.FPDFText_GetFontSize(page, index), font, matrix.b, matrix.d)
        if not (style := self._styles.get(key)):
            style = self._styles[key] = self._new_style(index, *key[:3], top - bottom)
        self._styles[bottom, top] = style
        return style

    def _new_style(self, index: int, baseline: float, size: float, font: bytes, height: float) -> Style:
        angle = (round(self._angle(index)) - 90 * self.turns + 180) % 360 - 180
        size = abs(size) * math.hypot(self._matrix.c, self._matrix.d)
        if not abs(baseline) + size < 1e7:
            baseline, size = 0, 1
        # A Type 3 font may state any size, and scale its glyphs to make up for it.
        if size < 0.25 * height and size < 2:
            size = 10
        return Style(
            round(baseline, 1), max(round(size, 1), 1), _is_monospaced(font), angle * (abs(angle) > 8)
        )

    def _angle(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._page, index, self._matrix)
        angle = math.degrees(math.atan2(self._matrix.b, self._matrix.a))
        return 0 if math.isnan(angle) else angle + 180 * bool(raw.FPDFText_GetFontSize(self._page, index) < 0)

    def is_one_object(self, start: int, end: int) -> bool:
        """If so, they have one size and one baseline."""
        return bool(_count_objects(self._addresses[0], start, end - start) <= 1)

    def end_of_object(self, start: int, end: int) -> int:
        """Where the stretch that is drawn in one go with the character at `start` stops."""
        reach = 1
        while start + reach < end and self.is_one_object(start, min(end, start + 2 * reach)):
            reach *= 2
        stops = range(start + reach + 1, min(end + 1, start + 2 * reach))
        return min(
            end, start + reach + bisect(stops, False, key=lambda stop: not self.is_one_object(start, stop))
        )

    def is_pale(self, index: int) -> bool:
        *colour, alpha = channels = [ctypes.c_uint() for _ in range(4)]
        if not raw.FPDFText_GetFillColor(self._page, index, *channels):
            return False
        return (255 - sum(each.value for each in colour) / 3) * alpha.value / 255 < 110

    def mend(self) -> None:
        """Join accents to their letters, and put the letters of ligatures in order."""
        if self.text.isascii() and not _ACCENT.search(self.text):
            return
        letters = list(self.text)
        for accent in _ACCENT.finditer(self.text):
            if (base := self._letter_under(accent.start())) is not None:
                joined = unicodedata.normalize("NFC", letters[base].replace("ı", "i") + _ACCENTS[accent[0]])
                if len(joined) == 1:
                    letters[base], letters[accent.start()] = joined, JOINED
        self._order_right_to_left(letters)
        self.text = "".join(letters)

    def _letter_under(self, index: int) -> int | None:
        left, bottom, right, top = self.box(index)
        middle, slack = (left + right) / 2, (right - left) / 8
        is_stray = not self.text[index].isascii() and not self.text[index + 1 : index + 2].strip()
        for offset in _NEIGHBOURS if is_stray else _NEIGHBOURS[:4]:
            if 0 <= index + offset < len(self.text) and self.text[index + offset].isalpha():
                other = Box(*self.box(index + offset))
                if (
                    other.left + slack < middle < other.right - slack
                    and abs(other.bottom - bottom) < (top - bottom) / 2
                ):
                    return index + offset
        return None

    def _order_right_to_left(self, letters: list[str]) -> None:
        ligatures = []
        for word in _RIGHT_TO_LEFT_WORD.finditer(self.text):
            # The letters of one glyph share its box.
            glyphs = [(box, list(group)) for box, group in groupby(range(*word.span()), key=self.box)]
            if glyphs[0][0][0] < glyphs[-1][0][0] and not _LAM_ALEF.fullmatch(word[0]):
                # PDFium leaves some of Chrome's words as they are drawn, from the left.
                letters[slice(*word.span())] = word[0][::-1]
            else:
                ligatures += [slice(each[0], each[-1] + 1) for _, each in glyphs if len(each) > 1]
        # It reverses a glyph's letters along with its line, unless it took a presentation form apart.
        if not any(_LAM_ALEF.fullmatch(self.text[ligature]) for ligature in ligatures):
            for ligature in ligatures:
                letters[ligature] = letters[ligature][::-1]
