"""The positioned lines of a PDF, from PDFium."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import Any, NamedTuple

import pypdfium2  # type: ignore[import-untyped]

from ddg_worker.errors import Unreadable

# About 5,000 full pages. The rest are left out.
MAX_CHARACTERS = 16 << 20
MAX_PAGES = 20_000
MAX_BOOKMARKS = 20_000
MAX_TITLE = 300

# PDFium puts U+FFFE in place of a hyphen and the line break after it.
_LINE = re.compile(r"\S(?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_WORD = re.compile(r"\S+")
_LETTER = re.compile(r"\S")
# Few fonts set their fixed-pitch flag, and CJK fonts set it for prose.
_MONOSPACED = re.compile(rb"mono(?!type)|courier|consol|menlo|code|typewriter|monl|tt\d|txtt|t1xtt", re.I)


class PdfContent(NamedTuple):
    # Each line's text, left edge, right edge, baseline and font size, and whether it is monospaced.
    pages: list[list[Any]]
    title: str
    # As the file states it: `D:20240131...`.
    created: str
    # Each one's depth and page, counted from 1, around its title; then its height on the page, or 0.
    bookmarks: list[tuple[int, str, int, float]]
    # More than `len(pages)` when a limit was reached.
    page_count: int


def extract(data: bytes) -> PdfContent:
    content = _Extractor().extract(data)
    if not content.pages:
        raise Unreadable("The PDF's first page alone has too much text to read", "Look for an HTML version.")
    if not any(content.pages):
        raise Unreadable(
            "The PDF has no text layer: it is image-only, such as a scan, and would need OCR",
            "Look for a text or HTML version.",
        )
    return content


class _Extractor:
    def __init__(self) -> None:
        self._raw = pypdfium2.raw
        self._hides_spaces = False
        self._box = self._raw.FS_RECTF()
        self._matrix = self._raw.FS_MATRIX()
        self._font = ctypes.create_string_buffer(256)
        self._x, self._y = ctypes.c_double(), ctypes.c_double()

    def extract(self, data: bytes) -> PdfContent:
        try:
            with closing(pypdfium2.PdfDocument(data)) as document:
                producer, title, created = (
                    self._string(self._raw.FPDF_GetMetaText, document, name)
                    for name in (b"Producer", b"Title", b"CreationDate")
                )
                self._hides_spaces = "Ghostscript" in producer
                pages = list(self._pages(document))
                return PdfContent(pages, title, created, list(self._bookmarks(document)), len(document))
        except pypdfium2.PdfiumError as error:
            if error.err_code in (self._raw.FPDF_ERR_PASSWORD, self._raw.FPDF_ERR_SECURITY):
                raise Unreadable(
                    "The PDF is encrypted and needs a password", "Look for an unprotected copy."
                ) from None
            raise Unreadable(
                "The PDF is damaged or incomplete", "Look for another copy or an HTML version."
            ) from None

    def _pages(self, document: Any) -> Iterator[list[Any]]:
        room = MAX_CHARACTERS
        for number in range(min(len(document), MAX_PAGES)):
            lines = self._page(document, number)
            room -= sum(len(str(line[0])) + 20 for line in lines)
            if room < 0:
                return
            yield lines

    def _bookmarks(self, document: Any) -> Iterator[tuple[int, str, int, float]]:
        for bookmark in islice(document.get_toc(), MAX_BOOKMARKS):
            destination = bookmark.get_dest()
            page = destination.get_index() if destination else None
            if page is not None:
                title = self._string(self._raw.FPDFBookmark_GetTitle, bookmark)
                mode, view = destination.get_view()
                heights = {self._raw.PDFDEST_VIEW_XYZ: view[1:2], self._raw.PDFDEST_VIEW_FITH: view}
                yield bookmark.level + 1, title, page + 1, next(iter(heights.get(mode, ())), 0.0)

    def _string(self, getter: Any, *arguments: object) -> str:
        """pypdfium2's own getters raise on the broken UTF-16 that real files hold."""
        buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
        getter(*arguments, buffer, len(buffer))
        return buffer.raw[:-2].decode("utf-16-le", "ignore")[:MAX_TITLE]

    def _page(self, document: Any, number: int) -> list[tuple[object, ...]]:
        # One broken page does not spoil the rest.
        with (
            suppress(pypdfium2.PdfiumError),
            closing(document[number]) as page,
            closing(page.get_textpage()) as characters,
        ):
            return list(self._lines(characters.raw, characters.get_text_range(errors="replace")))
        return []

    def _lines(self, characters: Any, text: str) -> Iterator[tuple[object, ...]]:
        raw = self._raw
        position = units = 0
        for line in _LINE.finditer(text):
            start = units + _utf16_length(text[position : line.start()])
            position, units = line.end(), start + _utf16_length(line[0])
            first = raw.FPDFText_GetCharIndexFromTextIndex(characters, start)
            last = raw.FPDFText_GetCharIndexFromTextIndex(characters, units - 1)
            raw.FPDFText_GetCharOrigin(characters, first, self._x, self._y)
            raw.FPDFText_GetLooseCharBox(characters, last, self._box)
            size = max(self._size(characters, first), self._size(characters, last))
            spread = (first + (last - first) * step // 4 for step in range(5))
            monospaced = all(self._may_be_monospaced(characters, index) for index in spread)
            measures = (self._x.value, self._box.right, self._y.value, size)
            words = line[0]
            is_wide = self._box.right - self._x.value > 0.5 * size * len(words)
            if (is_wide or self._hides_spaces) and last - first + 1 == len(words):
                words = "".join(self._respaced(characters, words, first, size, monospaced))
            yield words, *(round(each, 1) if math.isfinite(each) else 0.0 for each in measures), monospaced

    def _respaced(
        self, characters: Any, line: str, first: int, size: float, monospaced: bool
    ) -> Iterator[str]:
        """PDFium gives one space for a gap of any width, and none for one made by letter spacing.

        A gap between cells becomes a tab, and one in code as many spaces as would fill it.
        """
        box, measure = self._box, self._raw.FPDFText_GetLooseCharBox
        edge, position = math.inf, 0
        # Measuring every letter is slow, and only Ghostscript's files need it.
        for piece in (_LETTER if self._hides_spaces else _WORD).finditer(line):
            measure(characters, first + piece.start(), box)
            gap, pitch = box.left - edge, box.right - box.left
            if piece.start() == position:
                yield " " if gap > 0.17 * size else ""
            elif monospaced and 0 < pitch < gap < 100 * pitch:
                yield " " * round(gap / pitch)
            else:
                yield "\t" if gap > 1.1 * size else " "
            yield piece[0]
            position = piece.end()
            if len(piece[0]) > 1:
                measure(characters, first + position - 1, box)
            edge = box.right

    def _size(self, characters: Any, index: int) -> float:
        self._raw.FPDFText_GetMatrix(characters, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return abs(float(self._raw.FPDFText_GetFontSize(characters, index))) * scale

    def _may_be_monospaced(self, characters: Any, index: int) -> bool:
        if self._raw.FPDFText_GetFontInfo(characters, index, self._font, len(self._font), None):
            return _MONOSPACED.search(self._font.value) is not None
        # The spaces that PDFium infers have no font.
        return bool(self._raw.FPDFText_IsGenerated(characters, index) == 1)


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
