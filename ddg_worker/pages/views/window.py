"""A stretch of the text, from an offset or an anchor."""

import re
from bisect import bisect_right
from urllib.parse import unquote

from ddg_worker.arguments import FetchArguments
from ddg_worker.errors import BadArgument
from ddg_worker.pages.open_page import FROM_FULL_NOTE, OpenPage
from ddg_worker.pages.views.view import Shown, View
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Options
from ddg_worker.reading.table_headers import header_of
from ddg_worker.text import one_line, quoted

_LONG_PAGE_NOTE = 'Pass query="..." for just the passages that answer it, or view=outline for the headings'
_LINES = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")
_NEAR = 1000
_MAX_HEADER = 600
# The last of each kind of boundary, best kind first.
_BOUNDARIES = [
    re.compile(f"(?s:.*){boundary}") for boundary in (r"\n\n", r"\n", r"(?:[.!?][\"')”’]* |[。！？])", " ")
]


def window_end(document: Document, start: int, max_length: int) -> int:
    """At a block, line or sentence if one is near. The next window starts exactly there."""
    text, end = document.text, start + max_length
    if end >= len(text):
        return len(text)
    earliest = end - min(max_length // 5, _NEAR)
    spans = document.spans
    index = bisect_right(spans, end, key=lambda span: span.start) - 1
    if index > 0 and spans[index - 1].kind == "heading" and spans[index - 1].start >= earliest:
        index -= 1  # A heading stays with its text.
    if index >= 0 and spans[index].start >= earliest:
        return spans[index].start
    matches = (boundary.match(text, earliest, end) for boundary in _BOUNDARIES)
    return next((match.end() for match in matches if match), end)


def check_start(start: int, total: int) -> None:
    if not 0 <= start < total:
        raise BadArgument(
            f"start_index {start} is out of range: this view of the page has {total} characters",
            f"Pass one from 0 to {total - 1}.",
        )


async def show(page: OpenPage, arguments: FetchArguments) -> Shown:
    document, length = await page.document(), arguments.max_length
    if arguments.start_index or not page.fragments:
        return _window(page, document, page.options, arguments.start_index, length)
    for fragment in page.fragments:
        named = f"Started at the anchor {quoted('#' + unquote(fragment))}"
        if lines := _lines(document, fragment):
            return _window(page, document, page.options, lines.start, length, named, stop=lines.stop)
        # What the asked view lacks is looked for in the full page.
        for options in dict.fromkeys((page.options, page.full)):
            holder = await page.document(options)
            if (start := _anchor(holder, fragment)) is not None:
                notes = (named,) if options == page.options else (FROM_FULL_NOTE, named)
                return _window(page, holder, options, start, length, *notes)
    missing = f"The anchor {quoted('#' + unquote(page.fragments[-1]))} was not found; reading from the top"
    return _window(page, document, page.options, 0, length, missing)


def _window(
    page: OpenPage, document: Document, options: Options, start: int, length: int, *notes: str, stop: int = 0
) -> Shown:
    total = len(document.text)
    check_start(start, total)
    end = stop if 0 < stop <= start + length else window_end(document, start, length)
    if start == 0 and end < total:
        notes += (_LONG_PAGE_NOTE,)
    if start and (header := header_of(document, start)):
        notes += (
            f"This starts inside a table, whose header row in the page is “{one_line(header, _MAX_HEADER)}”",
        )
    following = end if end < total else None
    reply = page.reply(
        document, options, document.text[start:end], *notes, start_index=start, next_index=following
    )
    return Shown(reply, [end] if following else [], options)


def _anchor(document: Document, fragment: str) -> int | None:
    name = unquote(fragment)
    # A PDF's is one of several parts, as in #page=3&zoom=100. A pasted one may end in a sentence's mark.
    for spelling in (fragment, name, *name.lower().split("&"), name.rstrip(".!?:")):
        if (start := document.anchors.get(spelling)) is not None and start < len(document.text):
            return start
    return None


def _lines(document: Document, fragment: str) -> range | None:
    """The offsets of the lines that #L10 or #L10-L20 names in a text file."""
    if document.spans or not (match := _LINES.fullmatch(fragment)):
        return None
    text, first, last = document.text, int(match[1]), int(match[2] or 0)
    start = _after_lines(text, 0, first - 1)
    return range(start, _after_lines(text, start, last - first + 1) if last >= first else len(text))


def _after_lines(text: str, position: int, count: int) -> int:
    for _ in range(count):
        if not (position := text.find("\n", position) + 1):
            return len(text)
    return position


VIEW = View(lambda arguments: True, show, is_paged=True)
