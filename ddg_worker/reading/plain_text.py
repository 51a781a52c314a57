"""Finds the blocks of text that came with no markup: Markdown, manuals, source code and data."""

import re
from collections.abc import Callable, Iterable, Iterator

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.document import Document, Span, SpanKind
from ddg_worker.reading.nesting import Nesting
from ddg_worker.reading.table_headers import delimited_header

_LINE = re.compile(r"^([^\S\n]*)(\S[^\n]*)", re.MULTILINE)
_FENCE = re.compile(r"(`{3,})[^`]*$|(~{3,}) ?\w*\s*$")
_CLOSING_FENCES = {mark: re.compile(rf"\n[^\S\n]*({mark}{{3,}})[^\S\n]*$", re.MULTILINE) for mark in "`~"}
_FENCED = re.compile(r"^ *```.*?(?:^ *```|\Z)", re.MULTILINE | re.DOTALL)
_MARKED_HEADING = re.compile(r"(#{1,6}|={2,6})[ \t]+\S|=head([1-6]) ")
_UNDERLINE_MARKS = '=-~^*+"#'
_NUMBERED_HEADING = re.compile(r"((?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,2})*)\.?\s+[^\Wa-z\d].{0,80}[^.,:;]$")
_BULLET = re.compile(r"(?:[-*+•o]|\d{1,3}[.)])\s")
_TABLE_RULE = re.compile(r"\|? ?:?-{3,}:? ?\|")
_COLUMN_GAP = re.compile(r"[^\s.](?: {2,}|\t)\w")
_SOURCE_LINE = re.compile(
    r"^[ \t]*(?:#!|#include|import [\w.]+\r?$|def |\"[^\"\n]*\": |[\w.]+ ?= ?\S)|[;{}]\r?$", re.MULTILINE
)
_SMALL_WORD = re.compile(r" (?:the|of|is|to|be|and|that|this) ")
_DECLARATION = re.compile(r"(?:(?:export|pub|async|default) )*(?:def|class|function|func|fn|struct|impl) ")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*\)")
_MARKS = re.compile(
    r"^\s*(?:#+|=+|=head\d|=item|[-:>]|\.\. [\w:]+::)\s|\s#+$|`|\*\*(?=\w[^,)*]*\*\*)|\*\*$|¶"
)
_MARKER_NOUN = re.compile(r"\[([A-Za-z]{1,12}) ")
_OFFSET = re.compile(r"@(?=\d)")
_SAMPLE = 50_000
# Text with more blocks than this is read in longer runs, which bounds the memory and time that it takes.
_FREE_BLOCKS = 30_000
_CHARACTERS_PER_BLOCK = 100
_LINES_PER_BLOCK = 8
_MAX_RUN_LINES = 200
# A longer line was not wrapped, so it is a whole paragraph.
_MAX_WRAPPED = 300
# A line's shape shows at its ends, so no pattern sees more of it than this at each.
_LINE_END = 500


def spans_of(document: Document, check: Callable[[], None] = lambda: None) -> Iterable[Span]:
    if document.spans:
        return document.spans
    text = document.text
    if header := delimited_header(text):
        preamble = _Scanner(text[: header.start], check).spans()
        return [*preamble, Span(header.start, _visible_end(text, header.start, len(text)), "table")]
    return _Scanner(text, check).spans()


def marker_name(text: str, start: int, number: int) -> str:
    """What the page marker at `start` stands for: "page 3", or "slide 3"."""
    noun = _MARKER_NOUN.match(text, start)
    return f"{noun[1].lower() if noun else 'page'} {number}"


def is_prose(text: str) -> bool:
    sample = text[:_SAMPLE]
    return len(_SMALL_WORD.findall(sample)) > 0.07 * len(sample.split()) and not _is_source(sample)


def _is_source(text: str) -> bool:
    sample = _FENCED.sub("", text[:_SAMPLE])
    return len(_SOURCE_LINE.findall(sample)) > 0.12 * len(_LINE.findall(sample))


def _allowance(position: int) -> int:
    return _FREE_BLOCKS + position // _CHARACTERS_PER_BLOCK


def _visible_end(text: str, start: int, end: int) -> int:
    """Where `text[start:end].rstrip()` would end, without a copy of it all."""
    while end > start and text[end - 1].isspace():
        first = max(start, end - _LINE_END)
        end = first + len(text[first:end].rstrip())
    return end


def _is_underline(line: str) -> bool:
    line = line.rstrip()
    return len(line) > 2 and line[0] in _UNDERLINE_MARKS and not line.strip(line[0])


class _Line:
    __slots__ = ("end", "indent", "start", "text")

    def __init__(self, match: re.Match[str]) -> None:
        text, first = match.string, match.start(2)
        self.start = start = match.start()
        self.end = end = _visible_end(text, first, match.end())
        if end - first > 2 * _LINE_END:
            self.text = text[first : first + _LINE_END] + text[end - _LINE_END : end]
        else:
            self.text = text[first:end]
        margin = text[start : min(first, start + _LINE_END)]
        # In Markdown, a colon marks a term's description.
        self.indent = len(margin.expandtabs()) + 2 * self.text.startswith(": ")


class _Scanner:
    def __init__(self, text: str, check: Callable[[], None]) -> None:
        self._text = text
        self._check = check
        self._nesting = Nesting(tolerance=1)
        self._underlines: list[str] = []
        self._is_source = _is_source(text)

    def spans(self) -> Iterator[Span]:
        position = count = 0
        while run := self._run(
            position, 1 if (is_hurried := count > _allowance(position)) else _MAX_RUN_LINES
        ):
            self._check()
            if is_hurried:
                last = self._line(run[0].end + 20 * _CHARACTERS_PER_BLOCK) or run[0]
                found = [Span(run[0].start, last.end, "paragraph")]
            elif fence := _FENCE.match(run[0].text):
                found = [self._fenced(run[0], fence[1] or fence[2])]
            elif self._is_source:
                found = list(self._source(run))
            else:
                found = list(self._prose(run, self._line(run[-1].end)))
            yield from found
            count += len(found) + len(run) // _LINES_PER_BLOCK
            position = found[-1].end

    def _line(self, position: int) -> _Line | None:
        match = _LINE.search(self._text, position)
        return _Line(match) if match else None

    def _run(self, position: int, most: int) -> list[_Line]:
        """The next lines, up to a blank one or a fence."""
        run: list[_Line] = []
        for match in _LINE.finditer(self._text, position):
            is_fence = self._text.startswith("```", match.start(2))
            if run and (match.start() > position + 1 or len(run) == most or is_fence):
                break
            run.append(_Line(match))
            position = match.end()
            if _FENCE.match(run[0].text):
                break
        return run

    def _span(self, lines: list[_Line], kind: SpanKind) -> Span:
        return Span(lines[0].start, lines[-1].end, kind, self._nesting.level(lines[0].indent, kind))

    def _fenced(self, opening: _Line, fence: str) -> Span:
        text = self._text
        closings = _CLOSING_FENCES[fence[0]].finditer(text, opening.end)
        end = next((each.end(1) for each in closings if each.end(1) - each.start(1) >= len(fence)), 0)
        end = end or _visible_end(text, opening.end, len(text))
        return self._span([opening], "code")._replace(end=end)

    def _source(self, run: list[_Line]) -> Iterator[Span]:
        first = 0
        for number, line in enumerate(run):
            if _DECLARATION.match(line.text):
                if first < number:
                    yield self._span(run[first:number], "code")
                yield self._span([line], "term")
                first = number + 1
        if first < len(run):
            yield self._span(run[first:], "code")

    def _prose(self, run: list[_Line], following: _Line | None) -> Iterator[Span]:
        is_alone = len(run) == 1
        while run:
            rank, count = self._heading(run, is_alone)
            if rank:
                self._nesting.reset()
                yield Span(run[0].start, run[count - 1].end, "heading", rank)
            else:
                kind, count = _block(run, following)
                yield self._span(run[:count], kind)
            run = run[count:]

    def _heading(self, run: list[_Line], is_alone: bool) -> tuple[int, int]:
        """The rank of the heading that opens the run, or 0, and how many lines it takes."""
        line = run[0]
        if line.indent > 3 or len(line.text) > 300:
            return 0, 0
        marked = _MARKED_HEADING.match(line.text)
        # An indented `#` is a comment in an example.
        if marked and not line.indent:
            return len(marked[1]) if marked[1] else int(marked[2]), 1
        if len(run) > 1 and _is_underline(run[1].text) and not _is_underline(line.text):
            if run[1].text[0] not in self._underlines:
                self._underlines.append(run[1].text[0])
            return min(self._underlines.index(run[1].text[0]) + 1, 6), 2
        if line.indent:
            return 0, 0
        numbered = _NUMBERED_HEADING.match(line.text)
        if numbered and is_alone and " . ." not in line.text and "..." not in line.text:
            return min(numbered[1].count(".") + 1, 6), 1
        # The section of a man page.
        if len(run) > 1 and run[1].indent and line.text.isupper() and line.text.replace(" ", "").isalpha():
            return 1, 1
        return 0, 0


def _block(run: list[_Line], following: _Line | None) -> tuple[SpanKind, int]:
    """The kind of the block that opens the run, and how many lines it takes."""
    first = run[0]
    if len(run) > 1 and _TABLE_RULE.match(run[1].text):
        return "table", _count_while(run, lambda line: "|" in line.text)
    if _BULLET.match(first.text):
        return "item", _count_while(run, lambda line: _continues(line) and line.indent >= first.indent)
    if len(first.text) > _MAX_WRAPPED:
        return "paragraph", 1
    count = _count_while(run, lambda line: _continues(line) and line.indent == first.indent)
    below = run[count] if count < len(run) else following
    if below and below.indent > first.indent and count <= 4:
        last = run[count - 1].text
        is_sentence = last.endswith((".", ":", "。")) and not last.endswith(("::", "..."))
        hangs = (
            count < len(run)
            and below.text[0] != ":"
            and (_COLUMN_GAP.search(last) or (len(last) > 60 and below.text[0].islower()))
        )
        if hangs:
            margin = below.indent
            return "item", _count_while(run, lambda line: _continues(line) and line.indent >= margin, count)
        if (
            not is_sentence
            and (count == 1 or len(last) < 60 or last[0] in "-.[")
            and not last.endswith(" ::")
        ):
            return "term", count
    if count == 1 < len(run) and run[1].indent < first.indent and len(first.text) > 50:
        margin = run[1].indent  # only the first line is indented
        count = _count_while(run, lambda line: _continues(line) and line.indent == margin)
    return "paragraph", count


def _continues(line: _Line) -> bool:
    is_heading = not line.indent and _MARKED_HEADING.match(line.text)
    return not (is_heading or _BULLET.match(line.text) or len(line.text) > _MAX_WRAPPED)


def _count_while(run: list[_Line], belongs: Callable[[_Line], bool], count: int = 1) -> int:
    while count < len(run) and belongs(run[count]):
        count += 1
    return count


def heading_title(markup: str, limit: int) -> str:
    """A heading's or a term's words without their marks, on one line of at most `limit` characters."""
    lines = [line for line in markup[: 20 * limit].splitlines() if not _is_underline(line)]
    title = one_line(_MARKS.sub("", _LINK.sub(r"\1", " ".join(lines))))
    # An offset is only ever the server's.
    title = _OFFSET.sub("@ ", title)
    return title if len(title) <= limit else title[: limit - 1].rstrip() + "…"
