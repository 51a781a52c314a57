"""A document's visible words in one spelling, so that case, spacing, quotes and Unicode form hide nothing."""

import re
import sys
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator

from ddg_worker.reading.document import Document

# Stands in for what is not to be matched, so that offsets stay true until a piece is folded.
_GAP = "\0"
_PIECE = re.compile(r".{1,1000}[\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f]{0,30}[\s\0]*", re.DOTALL)
_UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f"
_WRAP_IN_UNSPACED = re.compile(rf"(?<=[{_UNSPACED}])\s{{1,80}}(?=[{_UNSPACED}])")
# The Markdown that a reader adds to a page's words, and which a browser's search would not see.
_INLINE_MARK = re.compile(
    r"\]\((?:(?:https?|mailto|ftp|file|tel):[^\s()]{0,2000})?\)|!?\[(?=[^\[\n]{0,2000}?\]\((?:\w{3,6}:|\)))"
    r"|`|~~|\*\*|\\(?=[^\w\s]|_)"
)
_LINE_MARK = re.compile(r"^(?:[ >]{1,60}|#{1,6} |\|(?: --- \|){1,500}$)|<br>", re.MULTILINE)
_FENCE = re.compile(r"\A`{3,}.*|`{3,}\Z")
_SAME = {
    **dict.fromkeys("‘’‚‛′ʼ‹›", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff\u202a\u202b\u202c", ""),
    "İ": "i",
    "⁄": "/",
}
# Compatibility folding alone would make 10² into 102, and 1½ into 11⁄2.
_SPECIAL = re.compile(
    rf"(?P<raised>[⁰¹²³⁴-⁹⁺⁻]+)|(?P<lowered>[₀-₉]+)|(?<=\d)(?P<fraction>[¼-¾⅐-⅞])|[{''.join(_SAME)}]"
)
_SIGNS = {"raised": "^", "lowered": "_", "fraction": " "}
_SPACES = re.compile(r"[^\S ]\s*| \s+")


def _plain(match: re.Match[str]) -> str:
    return _SIGNS[match.lastgroup] + match[0] if match.lastgroup else _SAME[match[0]]


def _fold(text: str) -> str:
    text = text.replace(_GAP, "")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _SPECIAL.sub(_plain, text)).replace("⁄", "/").replace("−", "-")
    return _SPACES.sub(" ", text.casefold())


def _gap(match: re.Match[str]) -> str:
    return _GAP * len(match[0])


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _unwrapped(text: str) -> str:
    """Chinese and Japanese have no spaces, so one between their characters is only a line's end."""
    return text if text.isascii() else _WRAP_IN_UNSPACED.sub(_gap, text)


def folded(text: str) -> str:
    return _fold(_unwrapped(text)).strip()


def _without_markdown(document: Document, check: Callable[[], None]) -> Iterator[str]:
    """The text in pieces, at its own length."""
    position = 0
    for start, end, kind, _ in document.spans:
        check()
        block = document.text[start:end]
        yield " " * (start - position)
        if kind == "page":
            yield " " * len(block)
        elif kind == "code":
            yield _FENCE.sub(_spaces, block)
        else:
            yield _LINE_MARK.sub(_spaces, _INLINE_MARK.sub(_gap, block))
        position = end
    yield document.text[position:]


class FoldedText:
    def __init__(self, document: Document, check: Callable[[], None]) -> None:
        self._has_markdown = bool(document.spans)
        self._source = _unwrapped("".join(_without_markdown(document, check)))
        # Where each piece starts, before and after folding.
        self._starts, self._folded_starts = array("q"), array("q")
        pieces, length = [], 0
        for piece in _PIECE.finditer(self._source):
            check()
            self._starts.append(piece.start())
            self._folded_starts.append(length)
            pieces.append(_fold(piece[0]))
            length += len(pieces[-1])
        self._starts.append(len(self._source))
        self._text = "".join(pieces)
        own_source = 0 if self._source is document.text else sys.getsizeof(self._source)
        self.size = sys.getsizeof(self._text) + own_source + 16 * len(pieces)

    def spelling_of(self, wanted: str) -> str:
        """As `count` and `places` take it. Text that was copied from a reply may have its Markdown."""
        exact = folded(wanted)
        if self._has_markdown and exact not in self._text:
            return folded(_INLINE_MARK.sub("", wanted)) or exact
        return exact

    def count(self, spelling: str) -> int:
        return self._text.count(spelling) if spelling else 0

    def places(self, spelling: str, start: int) -> tuple[int, Iterator[range]]:
        """How many matches come before the offset `start`, and where each of the others is."""
        piece = max(0, bisect_right(self._starts, start, hi=len(self._folded_starts)) - 1)
        position = self._folded_starts[piece] + len(_fold(self._source[self._starts[piece] : start]))
        before = self._text.count(spelling, 0, position + len(spelling) - 1) if spelling else 0
        return before, self._places(spelling, position)

    def _places(self, spelling: str, position: int) -> Iterator[range]:
        while spelling and (position := self._text.find(spelling, position)) >= 0:
            yield range(self._offset_of(position), self._offset_of(position + len(spelling) - 1) + 1)
            position += len(spelling)

    def _offset_of(self, position: int) -> int:
        """The offset of the character that folded to the one at `position`."""
        piece = bisect_right(self._folded_starts, position) - 1
        start, within = self._starts[piece], position - self._folded_starts[piece]
        ends = range(start + 1, self._starts[piece + 1] + 1)
        return start + bisect_left(ends, within + 1, key=lambda end: len(_fold(self._source[start:end])))
