"""Makes a document of the lines that PDFium found."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ddg_worker.errors import Unreadable
from ddg_worker.reading.document import Document, DocumentBuilder, Metadata
from ddg_worker.reading.formats.pdf.layout import BREAK_HYPHEN, Block, Layout, Line
from ddg_worker.text import without_invisible

_MAX_PAGE_HEADINGS = 100
# Ligatures, odd spaces, and the radicals that some fonts give in place of ideographs.
_PRESENTATION_FORM = re.compile(r"[\ufb00-\ufb06\u2f00-\u2fd5\xa0\u2000-\u200a]")
# groff sets the hyphens of an option as minus signs.
_HYPHENS = re.compile(r"[\u2010\u2011]|\u2212(?=\u2212?[A-Za-z])")
_LAST_HYPHEN = re.compile(r"[^\W\d][-\xad\u2010\u2011]")
# Word sets its bullets in symbol fonts, whose characters are in the private use area.
_BULLET_GLYPH = re.compile(r"^[\uf0a7\uf0b7\uf0d8\uf0fc]")
_DATE = re.compile(r"(?:D:)?((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_NUMBERING = re.compile(
    r"^(?:(?:chapter|appendix|part|section) )?(?:[a-z]|[ivx]+|\d+)(?:\.\d+)*[.:]?\s", re.I
)

RawLine = tuple[str, float, float, float, float, bool]
Bookmark = tuple[int, str, int, float]


class _Heading(NamedTuple):
    rank: int
    title: str
    # Its height on the page, or 0 if that is not known.
    top: float


def pdf_document(
    pages: Sequence[Sequence[RawLine]],
    title: str = "",
    created: str = "",
    bookmarks: Sequence[Bookmark] = (),
    page_count: int = 0,
    *,
    check: Callable[[], None] = lambda: None,
) -> Document:
    """The arguments are the fields of `extraction.PdfContent`."""
    lines = []
    for page in pages:
        check()
        lines.append(list(_clean_lines(page)))
    if not any(lines):
        raise Unreadable(
            "The PDF's fonts do not map to text, so it would need OCR", "Look for an HTML version."
        )
    layout = Layout(lines)
    builder = DocumentBuilder()
    headings = _bookmarked(bookmarks) or _large_lines(lines, layout.body_size)
    for number, page_lines in enumerate(lines, 1):
        check()
        builder.add_page(number)
        for block in _page_blocks(page_lines, headings.get(number, []), layout):
            marks = "#" * block.level + " " if block.kind == "heading" else ""
            builder.add(marks + layout.text(block), block.kind, block.level)
    if page_count > len(pages):
        builder.add(f"[Pages {len(pages) + 1} to {page_count} are past the size limit]", "paragraph", 0)
    date = _DATE.match(created)
    return builder.build(Metadata(_one_line(title), published="-".join(date.groups()) if date else ""))


def _clean(text: str) -> str:
    text = _HYPHENS.sub("-", without_invisible(_BULLET_GLYPH.sub("•", text)))
    # groff and TeX print these two as accents.
    text = text.replace("\u02dc", "~").replace("\u02c6", "^")
    return _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text).strip()


def _one_line(text: str) -> str:
    return _clean(" ".join(text.split()))


def _clean_lines(page: Sequence[RawLine]) -> Iterator[Line]:
    for text, left, right, baseline, size, monospaced in page:
        is_broken = text.endswith(BREAK_HYPHEN) or (not monospaced and _LAST_HYPHEN.search(text[-2:]))
        text = text[:-1] if is_broken else text
        text = text.strip() if text.isascii() and text.isprintable() else _clean(text)
        if text:
            yield Line(
                text + BREAK_HYPHEN * bool(is_broken), left, right, baseline, max(size, 1.0), monospaced
            )


def _bookmarked(bookmarks: Sequence[Bookmark]) -> dict[int, list[_Heading]]:
    """Each page's headings."""
    headings: defaultdict[int, list[_Heading]] = defaultdict(list)
    for depth, title, page, top in bookmarks:
        if len(headings[page]) < _MAX_PAGE_HEADINGS and (title := _one_line(title)):
            headings[page].append(_Heading(min(depth, 6), title, top))
    return headings


def _large_lines(pages: Sequence[Sequence[Line]], body_size: float) -> dict[int, list[_Heading]]:
    """The headings of a file without bookmarks: short runs of larger type, if there are several."""
    found = []
    for number, lines in enumerate(pages, 1):
        for size, group in groupby(lines, key=lambda line: line.size):
            run = list(group)
            title = " ".join(line.text for line in run)
            wordy = len(_key(title)) > 0.6 * len(title) > 1 and not title.endswith((".", ","))
            if size > 1.08 * body_size and len(run) <= 2 and len(title) < 120 and wordy:
                found.append((round(size), title, number, run[0].baseline))
    ranks = {size: rank for rank, size in enumerate(sorted({size for size, *_ in found}, reverse=True), 1)}
    return (
        _bookmarked([(ranks[size], title, page, top) for size, title, page, top in found])
        if len(found) > 2
        else {}
    )


def _key(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).lower()


def _page_blocks(lines: list[Line], headings: list[_Heading], layout: Layout) -> Iterator[Block]:
    position = 0
    places = _places(lines) if headings else {}
    for heading in headings:
        start, end = _place(heading, lines, position, places.get(_key(heading.title), []))
        yield from layout.blocks(lines[position:start])
        yield Block(lines[start:end] or [Line(heading.title, 0, 0, 0, 1, False)], "heading", heading.rank)
        layout.end_definitions()
        position = end
    yield from layout.blocks(lines[position:])


def _place(
    heading: _Heading, lines: list[Line], position: int, places: list[tuple[int, int]]
) -> tuple[int, int]:
    """The lines that print a heading, or else the empty range at which its title goes in."""

    def is_below(number: int) -> bool:
        return not heading.top or lines[number].baseline < heading.top + 2 * lines[number].size

    # The running head and the prose may repeat a title, in smaller type.
    if ahead := [(start, end) for start, end in places if start >= position and is_below(start)]:
        return max(ahead, key=lambda place: min(line.size for line in lines[slice(*place)]))
    start = next(filter(is_below, range(position, len(lines))), len(lines))
    return start, start


def _places(lines: list[Line]) -> dict[str, list[tuple[int, int]]]:
    """Where each possible title stands: on up to three lines, with or without a number before it."""
    places = defaultdict(list)
    keys = [_key(line.text) for line in lines]
    for start, line in enumerate(lines):
        unnumbered = _key(_NUMBERING.sub("", line.text))
        first_cell = _key(line.text.partition("\t")[0])
        for key in {keys[start], unnumbered, first_cell} - {""}:
            for end in range(start + 1, min(start + 3, len(lines)) + 1):
                places[key + "".join(keys[start + 1 : end])].append((start, end))
    return places
