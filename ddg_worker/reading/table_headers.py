"""Finds the header row of the table, or the CSV or TSV file, that a position lies in."""

import csv
import io
import re
from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from itertools import islice

from ddg_worker.reading.document import Document

_PIPE_HEADER = re.compile(r"([^\n]*)\n[ |:]*-{3}[-|: ]*(?=\r?\n)")
_BLANK_LINES = ("\n\n", "\n\r\n")
_DELIMITERS = ("\t", ",", ";", "|")
_SAMPLE = 32_000
_SAMPLE_ROWS = 40
# Exports often open with a title or comments.
_MAX_PREAMBLE_ROWS = 20
_MAX_COLUMN_NAME = 200
# A year may name a column. Any other number means that the first row is data.
_NUMBER = re.compile(r"(?!(?:19|20)\d\d$)[-+$]?\d[\d.,]*%?")
_CODE_OR_PROSE = re.compile(r"^(?:[{\[<\d]|[-*] )|(?:[{(:.]|\);)$")


def header_of(document: Document, offset: int) -> str:
    """The row that names the columns, or "" unless `offset` is in a row below one."""
    text, spans = document.text, document.spans
    if spans:
        span = spans[max(bisect_right(spans, offset, key=lambda span: span.start) - 1, 0)]
        header = pipe_header(text, span.start, span.end) if span.kind == "table" else None
        if offset >= span.end:
            return ""
    elif names := delimited_header(text):
        return text[names.start : names.stop] if offset > names.stop else ""
    else:
        header = _pipe_header_above(text, offset)
    return header[1].strip() if header and offset > header.end() and header[1].strip("| \r") else ""


def pipe_header(text: str, start: int, end: int) -> re.Match[str] | None:
    """The first row of a Markdown table, which is group 1, and the rule under it."""
    return _PIPE_HEADER.match(text, start, end)


def _pipe_header_above(text: str, offset: int) -> re.Match[str] | None:
    line = text.rfind("\n", 0, offset) + 1
    if "|" not in text[line : line + _SAMPLE].partition("\n")[0]:
        return None
    start = max(text.rfind(blank, 0, line) for blank in _BLANK_LINES) + 1
    # A heading or a sentence may stand right above the table.
    bar = text.find("|", start)
    return pipe_header(text, text.rfind("\n", 0, bar) + 1, offset)


def delimited_header(text: str) -> range | None:
    """Where the column names are, if the text is a CSV or TSV file that has them."""
    return _delimited_header(text[:_SAMPLE])


@lru_cache(maxsize=2)
def _delimited_header(sample: str) -> range | None:
    found = (_header_with(sample, delimiter) for delimiter in _DELIMITERS if delimiter in sample)
    return next(filter(None, found), None)


def _header_with(sample: str, delimiter: str) -> range | None:
    stream = io.StringIO(sample, newline="")
    rows, start = [], 0
    try:
        for cells in islice(csv.reader(stream, delimiter=delimiter), _SAMPLE_ROWS):
            if cells:
                rows.append((cells, start, sample[start : stream.tell()].rstrip("\r\n")))
            start = stream.tell()
    except csv.Error:
        return None
    if len(sample) == _SAMPLE:
        del rows[-1:]  # it may be cut short
    widths = [len(cells) for cells, _, _ in rows]
    if len(rows) < 3 or (width := Counter(widths).most_common(1)[0][0]) < 2:
        return None
    named = (n for n, (cells, _, _) in enumerate(rows) if width <= len(cells) <= 2 * sum(map(bool, cells)))
    first = next(named, len(rows))
    # Some files leave off a row's last cells when they are empty.
    fitting = [each for each in widths[first + 1 :] if widths[first] / 2 < each <= widths[first]]
    is_regular = len(fitting) >= max(0.8 * (len(rows) - first - 1), 2, first) and 3 * widths.count(
        width
    ) > len(rows)
    if first > _MAX_PREAMBLE_ROWS or not is_regular:
        return None
    cells, start, line = rows[first]
    is_markdown = delimiter == "|" and pipe_header(sample, start, len(sample))
    return range(start, start + len(line)) if _names_columns(cells, line) and not is_markdown else None


def _names_columns(cells: list[str], line: str) -> bool:
    return (
        sum(map(bool, cells)) > 1
        and not _CODE_OR_PROSE.search(line)
        and not any(len(cell) > _MAX_COLUMN_NAME or _NUMBER.fullmatch(cell.strip()) for cell in cells)
    )
