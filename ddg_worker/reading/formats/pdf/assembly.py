"""Makes a document of the lines that PDFium found."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ddg_worker.reading.document import Document, DocumentBuilder, Link, Metadata
from ddg_worker.reading.formats.pdf.layout import Block, Layout, Line, Page, letters_of
from ddg_worker.reading.formats.pdf.words import BREAK_HYPHEN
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
_NUMBERING = re.compile(
    r"^(?:(?:chapter|appendix|part|section) )?(?:[a-z]|[ivx]+|\d+)(?:\.\d+)*[.:]?\s", re.I
)

_SCAN_MARKS = {
    "off": "[Scan or picture: any text in it needs OCR. To see it, pass view=image{}]",
    "read": "[OCR text, which may have errors; [?] marks a doubtful word. To check, pass view=image{}]",
    "illegible": "[Scan or picture: OCR could not read it with confidence. To see it, pass view=image{}]",
    "skipped": "[Scan, not yet read by OCR: call again{}, or pass view=image]",
}

# Its depth, title, page from 1, and height on the page or 0.
Bookmark = tuple[int, str, int, float]


class PdfContent(NamedTuple):
    pages: Sequence[Page]
    title: str = ""
    # As the file states it: `D:20240131...`.
    created: str = ""
    bookmarks: Sequence[Bookmark] = ()
    # More than `len(pages)` when a limit was reached.
    page_count: int = 0
    links: Sequence[Link] = ()
    notes: tuple[str, ...] = ()


class _Heading(NamedTuple):
    rank: int
    title: str
    # Its height on the page, or 0 if that is not known.
    top: float


def pdf_document(content: PdfContent, **fields: Any) -> Document:
    builder, pages, notes = DocumentBuilder(), content.pages, content.notes
    add_pages(builder, pages, content.bookmarks, (link.url for link in content.links))
    if content.page_count > len(pages):
        left_out = f"Past the size or time limit: {_listed(range(len(pages) + 1, content.page_count + 1))}"
        builder.add(f"[{left_out}]")
        notes += (f"{left_out}. Pass view=image with #page=N on the URL to see one",)
    # Passages and later windows do not show the marks.
    if unread := [number for number, page in enumerate(pages, 1) if page.is_scan and page.ocr == "off"]:
        notes += (f"Scans or pictures, whose text needs OCR or view=image, are on {_listed(unread)}",)
    if recognised := [number for number, page in enumerate(pages, 1) if page.ocr == "read"]:
        notes += (f"The text of {_listed(recognised)} is from OCR, and may have errors",)
    date = _DATE.match(content.created)
    metadata = Metadata(_one_line(content.title), published="-".join(date.groups()) if date else "")
    return builder.build(metadata, notes=notes, **fields)


def add_pages(
    builder: DocumentBuilder,
    pages: Sequence[Page],
    bookmarks: Sequence[Bookmark] = (),
    addresses: Iterable[str] = (),
    *,
    numbered: bool = True,
) -> None:
    lines = [list(_clean_lines(page.lines)) for page in pages]
    layout = Layout(lines, addresses)
    headings = _bookmarked(bookmarks) or _large_lines(lines, layout.body_size)
    for number, (page, page_lines) in enumerate(zip(pages, lines, strict=True), 1):
        if numbered:
            builder.add_page(number)
        if page.is_scan:
            builder.add(_SCAN_MARKS[page.ocr].format(f" with #page={number} on the URL" * numbered))
        elif page.is_damaged:
            builder.add("[This page is damaged, and is left out]")
        for block in _page_blocks(page_lines, headings.get(number, []), layout):
            marks = "#" * block.level + " " if block.kind == "heading" else ""
            builder.add(marks + layout.text(block), block.kind, block.level)


def _listed(numbers: Sequence[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    named = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:6])
    return f"page{'s' * (len(numbers) > 1)} {named}{' and others' * (len(runs) > 6)}"


def _clean(text: str) -> str:
    # PDFium gives a character beyond the basic plane in two halves.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    text = _HYPHENS.sub("-", without_invisible(_BULLET_GLYPH.sub("•", text)))
    # groff and TeX print these two as accents.
    text = text.replace("\u02dc", "~").replace("\u02c6", "^")
    return _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text).strip()


def _one_line(text: str) -> str:
    return _clean(" ".join(text.split()))


def _clean_lines(page: Sequence[Line]) -> Iterator[Line]:
    for line in page:
        text, left, right, baseline, size, monospaced, is_table = line
        if is_table:
            yield line._replace(
                text=BREAK_HYPHEN.join(_clean(f"|{part}|")[1:-1] for part in text.split(BREAK_HYPHEN))
            )
            continue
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
            wordy = len(letters_of(title)) > 0.6 * len(title) > 1 and not title.endswith((".", ","))
            if (
                size > 1.08 * body_size
                and len(run) <= 2
                and len(title) < 120
                and wordy
                and not any(line.is_table for line in run)
            ):
                found.append((round(size), title, number, run[0].baseline))
    # What stands on most pages is a running head or a stamp.
    repeats = Counter(title for _, title, _, _ in found)
    found = [each for each in found if repeats[each[1]] < max(2, 0.6 * len(pages))]
    ranks = {size: rank for rank, size in enumerate(sorted({size for size, *_ in found}, reverse=True), 1)}
    return (
        _bookmarked([(ranks[size], title, page, top) for size, title, page, top in found])
        if len(found) > 2
        else {}
    )


def _page_blocks(lines: list[Line], headings: list[_Heading], layout: Layout) -> Iterator[Block]:
    position = 0
    places = _places(lines) if headings else {}
    for heading in headings:
        start, end = _place(heading, lines, position, places.get(letters_of(heading.title), []))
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
    keys = ["|" if line.is_table else letters_of(line.text) for line in lines]
    for start, line in enumerate(lines):
        if line.is_table:
            continue
        unnumbered = letters_of(_NUMBERING.sub("", line.text))
        first_cell = letters_of(line.text.partition("\t")[0])
        for key in {keys[start], unnumbered, first_cell} - {""}:
            for end in range(start + 1, min(start + 3, len(lines)) + 1):
                places[key + "".join(keys[start + 1 : end])].append((start, end))
    return places
