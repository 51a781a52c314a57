"""Cuts a block into pieces that are small enough to quote: sentences, or rows or runs of lines."""

import re
from collections.abc import Iterator

_SENTENCE_END = re.compile(
    r"[.!?](?<!\b[A-Za-z]\.)(?<!\b(?:vs|cf|al|Dr|Mr|Ms|St|No|Mt|ca|pp)\.)(?<!\b(?:Fig|Mrs|Inc|Rev|etc)\.)"
    r"(?<!\.\.)[\"'”’)\]]{0,2}(?=\s)|[。！？][”」』）]?"
)
_VISIBLE = re.compile(r"\S")
# Where to cut what is still too long, from the best place to the worst.
_PROSE_PAUSES = (";\n", "; ", "；", " | ", ",\n", "\n", ", ", "，", ",", " ")
_CODE_PAUSES = ("\n\n", "\n\r\n", "\n", "},", ", ", ",", " ")
_SHORTEST = 16
LONGEST = 420
# In a huge text short sentences are joined, so that there are about this many at most.
_MAX_SENTENCES = 100_000
_ROW = re.compile(r"[^\n]+")
_MAX_QUOTED_CELL = 5000


def sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    shortest = max(_SHORTEST, len(text) // _MAX_SENTENCES)
    while stop := _SENTENCE_END.search(text, start + shortest - 1, end):
        yield from _pieces(text, start, stop.end(), _PROSE_PAUSES)
        start = stop.end()
    yield from _pieces(text, start, end, _PROSE_PAUSES)


def rows(text: str, start: int, end: int, shortest: int, *, has_quoting: bool) -> Iterator[tuple[int, int]]:
    """Whole rows, joined up to `shortest`. With quoting, as in CSV, a cell may hold line breaks."""
    while row := _ROW.search(text, start, end):
        first, start = row.span()
        if start - first < shortest:
            start = max(start, text.rfind("\n", start, min(first + shortest, end)))
        while has_quoting and text.count('"', first, start) % 2:
            closing = text.find('"', start, min(first + _MAX_QUOTED_CELL, end))
            if closing < 0 or not (rest := _ROW.match(text, closing, end)):
                break
            start = rest.end()
        yield first, start


def line_runs(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    return _pieces(text, start, end, _CODE_PAUSES)


def _pieces(text: str, start: int, end: int, pauses: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    while visible := _VISIBLE.search(text, start, end):
        first = visible.start()
        stop = end if end - first <= LONGEST else _pause(text, first, end, pauses)
        # A piece that opens a line keeps its indentation.
        line_start = text.rfind("\n", max(start - 1, first - 80, 0), first) + 1
        if line_start or (not start and first < 80):
            first = line_start
        yield first, first + len(text[first:stop].rstrip())
        start = stop


def _pause(text: str, start: int, end: int, pauses: tuple[str, ...]) -> int:
    limit = min(start + LONGEST, end - LONGEST // 5)
    for pause in pauses:
        place = text.rfind(pause, start + LONGEST // 4, limit)
        if place >= 0:
            return place + len(pause)
    return limit
