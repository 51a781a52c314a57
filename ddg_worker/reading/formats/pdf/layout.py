"""Groups the positioned lines of a PDF into paragraphs, definitions, list items and code."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from ddg_worker.reading.document import SpanKind
from ddg_worker.reading.formats.pdf.words import BREAK_HYPHEN, SENTENCE_END, UNSPACED
from ddg_worker.reading.nesting import Nesting
from ddg_worker.reading.quoting import fenced_code

_BULLET = re.compile(r"[•◦▪■●○‣∙·]|(?:[-–*]|\(?\d{1,2}[.)]|\([a-z]\)|\[\d+\])\s")
_BULLET_GAP = re.compile(r"^(\W|[\d.)]+)\t")
_RUN_IN = re.compile(r"[^\t]*[.:,]\t[^\t]{30,}$")
_OPTION = re.compile(r"--?[A-Za-z]")
_DOT_LEADER = re.compile(r"\. ?\. ?\. ?\. ?\.[ .]*")
_HYPHENATED = re.compile(r"(?<!\w)(?=(\w+-\w+))")
_KOREAN_WORD = re.compile("[가-힣]+")
_BROKEN_WORD = re.compile(rf"\b(\w+){BREAK_HYPHEN}(?=(\w*))")
_ADDRESS = re.compile(r"://|\bwww\.|\w@\w|\.[a-z]{2,6}/|\b10\.\d{4,9}/")
_BROKEN_TOKEN = re.compile(rf"(?<!\S)[^\s{BREAK_HYPHEN}]*{BREAK_HYPHEN}\S*")
_REST_OF_ADDRESS = re.compile(r"[^\s/_=.-]{0,80}[/_=.-]\w")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_MAX_TERM = 160


class Line(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    monospaced: bool
    # If so, its text is a whole pipe table.
    is_table: bool = False


@dataclass
class Page:
    lines: list[Line]
    # Whether what it shows is mostly not to be had as text.
    is_scan: bool = False
    is_damaged: bool = False
    ocr: Literal["off", "read", "illegible", "skipped"] = "off"


def letters_of(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).lower()


@dataclass
class Block:
    lines: list[Line]
    kind: SpanKind = "paragraph"
    level: int = 0

    @property
    def left(self) -> float:
        """Its margin, whether its first line is indented or hangs."""
        return min(line.left for line in self.lines)


class Layout:
    """Knows a file's usual type, and takes its pages in order: a definition runs on across them."""

    def __init__(self, pages: Sequence[Sequence[Line]], addresses: Iterable[str] = ()) -> None:
        self._addresses = {address.partition("://")[2].rstrip("/") for address in addresses}
        sizes: Counter[float] = Counter()
        steps: Counter[float] = Counter()
        monospaced = 0
        self._compounds: set[str] = set()
        self._korean_words: set[str] = set()
        # Running heads and page numbers, which do not end the definition that they interrupt.
        self._margin_lines = {line for lines in pages for line in _running_lines(lines)}
        for lines in pages:
            for line in lines:
                sizes[line.size] += len(line.text)
                monospaced += line.monospaced * len(line.text)
                if not line.text.isascii():
                    self._korean_words.update(_KOREAN_WORD.findall(line.text))
                if "-" in line.text:
                    self._compounds.update(_HYPHENATED.findall(line.text.lower()))
            for above, below in pairwise(lines):
                step = (above.baseline - below.baseline) / above.size
                if 0.8 < step < 3 and not SENTENCE_END.search(above.text):
                    steps[round(step, 1)] += len(above.text)
        self.body_size = max(sizes, key=sizes.__getitem__, default=10.0)
        self._leading = self._usual_leading = max(steps, key=steps.__getitem__, default=1.2)
        # In a typewritten file the font does not tell code from prose.
        self._font_marks_code = monospaced < 0.8 * sizes.total()
        self._nesting = Nesting(tolerance=0.5 * self.body_size)

    def blocks(self, lines: Sequence[Line]) -> list[Block]:
        """One run of lines that holds no heading."""
        blocks: list[Block] = []
        self._leading = max(self._usual_leading, _wide_leading(lines))
        for number, line in enumerate(lines):
            if line.is_table:
                blocks.append(Block([line], "table"))
            elif blocks and self._continues(blocks[-1], line, lines[max(0, number - 5) : number + 4]):
                blocks[-1].lines.append(line)
            else:
                blocks.append(Block([line], "code" if self._is_code(line) else "paragraph"))
        for block, following in zip(reversed(blocks), [None, *reversed(blocks)], strict=False):
            block.kind = _kind(block, following)
        for block in blocks:
            if block.lines[0] in self._margin_lines and len(block.lines) == 1:
                block.kind, block.level = "paragraph", self._nesting.depth
            else:
                block.level = self._nesting.level(block.left, block.kind)
        return blocks

    def end_definitions(self) -> None:
        self._nesting.reset()

    def text(self, block: Block) -> str:
        if block.kind == "code":
            return _fenced(block)
        pieces = [block.lines[0].text]
        for above, below in pairwise(block.lines):
            pieces += (
                "\n" if block.kind == "term" and self._is_code(above) else self._joint(above, below),
                below.text,
            )
        text = "".join(pieces).replace("\t", " " if block.kind == "heading" else "\t")
        if "~~" in text:
            text = text.replace("~~ ~~", " ").replace(f"~~{BREAK_HYPHEN}~~", BREAK_HYPHEN).replace("~~~~", "")
        if BREAK_HYPHEN in text:
            text = _BROKEN_TOKEN.sub(self._mend_token, text)
        text = _DOT_LEADER.sub("... ", text).rstrip() if ".." in text or ". ." in text else text
        return _BULLET_GAP.sub(r"\1 ", text)

    def _mend_token(self, broken: re.Match[str]) -> str:
        token = broken[0]
        if not _ADDRESS.search(token):
            return _BROKEN_WORD.sub(self._mend, token).replace(BREAK_HYPHEN, "-")
        # A hyphen in an address is part of it, unless a link shows that the typesetter added it.
        whole = token.replace(BREAK_HYPHEN, "")
        is_added = whole.rpartition("://")[2].strip("()<>.,;/") in self._addresses
        return whole if is_added else token.replace(BREAK_HYPHEN, "-")

    def _joint(self, above: Line, below: Line) -> str:
        if _breaks_address(above.text, below.text):
            return ""
        if above.text.endswith(BREAK_HYPHEN) or (above.text[-1] == "-" and above.text[-2:-1].isalnum()):
            return ""
        if UNSPACED.match(above.text[-1]) and UNSPACED.match(below.text):
            return ""
        # Korean has spaces but also breaks inside words, so the rest of the file has to tell which it was.
        head, tail = _KOREAN_WORD.match(above.text[::-1]), _KOREAN_WORD.match(below.text)
        return "" if head and tail and head[0][::-1] + tail[0] in self._korean_words else " "

    def _mend(self, broken: re.Match[str]) -> str:
        head, tail = broken.groups()
        syllables = head[-1].isalpha() and (tail[:1].islower() or (head.isupper() and tail.isalpha()))
        return head if syllables and f"{head}-{tail}".lower() not in self._compounds else head + "-"

    def _is_code(self, line: Line) -> bool:
        return line.monospaced and self._font_marks_code

    def _continues(self, block: Block, line: Line, nearby: Sequence[Line]) -> bool:
        last = block.lines[-1]
        step = (last.baseline - line.baseline) / max(last.size, line.size)
        if block.kind == "table":
            return False
        if block.kind == "code":
            return self._is_code(line) and 0 < step < 2.6 * self._leading
        if last.text.endswith(BREAK_HYPHEN) and line.text[0].islower():
            return True
        if 0 < step < self._leading + 0.17 and _breaks_address(last.text, line.text):
            return True
        runs_on = line.text.lstrip("~[")[:1].islower() and not SENTENCE_END.search(last.text)
        if step < -3 and line.left > last.right:  # the top of the next column
            is_open = last.text[-1].islower() and len(block.lines) > 1 and last.size == line.size
            return runs_on or is_open
        widest_step = self._leading + (0.6 if runs_on and not self._is_code(line) else 0.17)
        if not 0 < step < widest_step or abs(last.size - line.size) > 0.15 * last.size:
            return False
        if _BULLET.match(line.text) or _DOT_LEADER.search(last.text):
            return False
        # Tabs part the cells of a row. Its last cell may wrap, to the right of where the row began.
        is_indented = line.left > last.left + 0.7 * last.size
        if "\t" in line.text or (
            "\t" in last.text and not is_indented and not (runs_on and _RUN_IN.match(last.text))
        ):
            return False
        # Only after a paragraph's first line may the margin move.
        is_outdented = line.left < last.left - last.size
        if SENTENCE_END.search(last.text):
            opens_block = _OPTION.match(line.text) or self._is_code(line)
            if opens_block or is_outdented or (is_indented and len(block.lines) > 1):
                return False
        elif is_outdented and not runs_on and (len(block.lines) > 1 or line.text[0] in "-/~$"):
            return False
        least_ems = 8 if UNSPACED.match(last.text[-1]) and " " not in last.text else 16
        return _is_full(last, line, nearby) and (runs_on or last.right - last.left > least_ems * last.size)


def _breaks_address(above: str, below: str) -> bool:
    if above[-1] not in "/._=?&#" or not _ADDRESS.search(token := above.rpartition(" ")[2]):
        return False
    if below.startswith(("http", "www.")) and not token.endswith("//"):
        return False
    # A full stop may end the sentence instead, and a slash the address.
    if above[-1] == ".":
        return below[0].islower()
    return above[-1] in "_=&#" or _REST_OF_ADDRESS.match(below) is not None


def _wraps_plainly(above: str, below: str) -> bool:
    if "\t" in below or not above[-1].isalpha():
        return False
    return len(above) > 50 if below[0].islower() else len(above) > 12 and bool(UNSPACED.match(above[-1]))


def _wide_leading(lines: Sequence[Line]) -> float:
    """That of double-spaced prose, which a file may have on only some pages."""
    steps = Counter(
        round((above.baseline - below.baseline) / above.size, 1)
        for above, below in pairwise(lines)
        if _wraps_plainly(above.text, below.text)
    )
    return next(
        (step for step, count in steps.most_common(1) if count >= 2 + (len(lines) > 6) and step < 3), 0
    )


def _is_full(line: Line, following: Line, nearby: Sequence[Line]) -> bool:
    """Whether the line ended because the next word would not have fitted in its column."""
    rights = sorted(other.right for other in nearby if other.left < line.right) or [line.right]
    # One line across the page, such as a heading, does not make a column that wide.
    is_lone = len(rights) > 4 and rights[-1] - line.left > 1.6 * (rights[-2] - line.left) > 16 * line.size
    edge = rights[-1 - is_lone]
    word = 2 if UNSPACED.match(following.text) else len(following.text.partition(" ")[0])
    # Text that was wrapped by counting letters is more ragged.
    slack = 0.2 * (edge - line.left) if following.text[0].islower() and line.text[-1].isalpha() else 0
    return edge - line.right < max((word + 2) * 0.55 * line.size, slack)


def _kind(block: Block, following: Block | None) -> SpanKind:
    first, last = block.lines[0], block.lines[-1]
    if block.kind == "table":
        return "table"
    if block.kind != "code" and _BULLET.match(first.text):
        return "item"
    if following and sum(len(line.text) for line in block.lines) <= _MAX_TERM and "\t" not in first.text:
        below = following.lines[0]
        close = 0 < last.baseline - below.baseline < 2 * last.size
        indented = following.left > block.left + 0.8 * first.size and following.kind not in ("code", "table")
        # Several spellings of an option stand one above the other.
        stacked = following.kind == "term" and abs(following.left - block.left) < 1 and len(first.text) < 40
        if close and (indented or stacked) and (block.kind == "code" or not SENTENCE_END.search(last.text)):
            return "term"
    hangs = block.kind != "code" and last.left > first.left + first.size
    return "item" if hangs else block.kind


def _running_lines(lines: Sequence[Line]) -> Iterator[Line]:
    if len(lines) > 5:
        for line, neighbour in (lines[:2], lines[:-3:-1]):
            is_apart = abs(line.baseline - neighbour.baseline) > 2 * line.size
            if is_apart and not line.is_table and any(map(str.isdigit, line.text)):
                yield line


def _fenced(block: Block) -> str:
    widest = max(block.lines, key=lambda line: len(line.text))
    pitch = min(max((widest.right - widest.left) / len(widest.text), 0.45 * widest.size), 0.62 * widest.size)
    margin = block.left
    rows = []
    for above, line in pairwise([block.lines[0], *block.lines]):
        if above.baseline - line.baseline > 1.9 * line.size:
            rows.append("")
        rows.append(" " * min(round((line.left - margin) / pitch), 80) + line.text)
    code = "\n".join(rows).replace(BREAK_HYPHEN, "-")
    return fenced_code(code)
