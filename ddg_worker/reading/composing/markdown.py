"""Markdown's blocks as HTML. Its inline marks are left as they are, since replies are Markdown too."""

import re
from html import escape

from ddg_worker.reading.composing.page import listing, tagged, wrapped

_FENCE = re.compile(r"( *)(`{3,}(?=[^`]*$)|~{3,}) *([\w+#-]*)")
_HEADING = re.compile(r" {0,3}(#{1,6}) +(?=\S)")
_ITEM = re.compile(r" {0,3}(?:[-*+]|(\d{1,9})[.)]) {1,4}(?=\S)")
_QUOTE = re.compile(r" {0,3}> ?")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,}) *")
_INDENT = "    "
_MAX_DEPTH = 12


def from_markdown(text: str, below: int = 0) -> str:
    """Its headings are ranked `below` that many levels."""
    return _Blocks(text.replace("\r\n", "\n").split("\n"), below, 0).html()


class _Blocks:
    def __init__(self, lines: list[str], below: int, depth: int) -> None:
        self._lines, self._below, self._depth = lines, below, depth
        self._next = 0

    def html(self) -> str:
        parts = []
        while self._next < len(self._lines):
            parts.append(self._block(self._lines[self._next]))
        return "".join(parts)

    def _block(self, line: str) -> str:
        if not line.strip() or _UNDERLINE.fullmatch(line):
            self._next += 1
            return ""
        if line.startswith((_INDENT, "\t")):
            return listing("\n".join(self._indented(len(_INDENT))))
        if fence := _FENCE.match(line):
            return self._fenced(len(fence[1]), fence[2], fence[3])
        if heading := _HEADING.match(line):
            self._next += 1
            return self._heading(len(heading[1]), line[heading.end() :])
        if self._depth < _MAX_DEPTH and _QUOTE.match(line):
            return self._quotation()
        if self._depth < _MAX_DEPTH and (item := _ITEM.match(line)):
            self._next += 1
            inner = self._inner([line[item.end() :], *self._indented(item.end(), least=2)])
            return f'<ol start="{item[1]}"><li>{inner}</li></ol>' if item[1] else f"<ul><li>{inner}</li></ul>"
        return self._paragraph()

    def _peek(self) -> str | None:
        return self._lines[self._next] if self._next < len(self._lines) else None

    def _inner(self, lines: list[str]) -> str:
        return _Blocks(lines, self._below, self._depth + 1).html()

    def _heading(self, rank: int, text: str) -> str:
        return tagged(f"h{min(rank + self._below, 6)}", text)

    def _indented(self, width: int, least: int = len(_INDENT)) -> list[str]:
        lines = []
        while (line := self._peek()) is not None and (
            line.startswith((" " * least, "\t")) or not line.strip()
        ):
            lines.append(line[1:] if line.startswith("\t") else _dedented(line, width))
            self._next += 1
        return lines

    def _fenced(self, indent: int, fence: str, language: str) -> str:
        lines = []
        self._next += 1
        while (line := self._peek()) is not None:
            self._next += 1
            if (bare := line.strip()).startswith(fence) and not bare.strip(fence[0]):
                break
            lines.append(_dedented(line, indent))
        return listing("\n".join(lines), language)

    def _quotation(self) -> str:
        lines = []
        while mark := _QUOTE.match(line := self._peek() or ""):
            lines.append(line[mark.end() :])
            self._next += 1
        return wrapped("blockquote", self._inner(lines))

    def _paragraph(self) -> str:
        lines = [self._lines[self._next]]
        self._next += 1
        while (line := self._peek() or "").strip():
            if _UNDERLINE.fullmatch(line):
                return self._heading(1 if "=" in line else 2, " ".join(lines))
            if any(opening.match(line) for opening in (_FENCE, _HEADING, _QUOTE, _ITEM)):
                break
            lines.append(line)
            self._next += 1
        return wrapped("p", "<br>".join(map(escape, lines)))


def _dedented(line: str, width: int) -> str:
    return line[:width].lstrip(" ") + line[width:]
