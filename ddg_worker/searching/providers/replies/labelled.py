"""Results in text where a `Title:` line or a numbered line is followed by a `URL:` line.

Snippets are pages' own words and run over several lines, so they may hold lines of either kind.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ddg_worker.searching.providers.replies.hit import Hit
from ddg_worker.searching.providers.replies.markdown import bare_title

_SNIPPET = ("content", "summary", "snippet", "description", "highlights", "text")
_DATE = ("published", "published date", "date")
# What follows one of these is no longer the snippet.
_AFTERWORD = ("raw content", "favicon", "images", "no passages")
_LABELS = ("title", "url", "link", "id", "author", "score", "source", *_SNIPPET, *_DATE, *_AFTERWORD)
_LABELLED = re.compile(rf"[ \t]{{0,8}}(?:[-*] )?\*{{0,2}}({'|'.join(_LABELS)})\*{{0,2}}:(?:\*\*)?(.*)", re.I)
_NUMBERED = re.compile(r"\[?(\d{1,3})[.)\]] (.*)")
# The notes under a reply of this very server.
_FOOTER = "\n\n---\n["
_MOST_LINES_BEFORE_URL = 5


class _Line(NamedTuple):
    text: str
    label: str = ""
    value: str = ""


class _Head(NamedTuple):
    at: int
    title: str
    url: str
    number: int | None


def _line(text: str) -> _Line:
    match = _LABELLED.fullmatch(text)
    return _Line(text, match[1].lower(), match[2].strip()) if match else _Line(text)


def _is_url(line: _Line) -> bool:
    return line.label in ("url", "link")


def _is_gap(line: _Line) -> bool:
    return line.text.strip() in ("", "---")


def _heads(lines: Sequence[_Line]) -> Iterator[_Head]:
    for at, line in enumerate(lines):
        if not _is_url(line):
            continue
        url = line.value.strip("<>")
        for above in reversed(range(max(0, at - _MOST_LINES_BEFORE_URL), at)):
            if numbered := _NUMBERED.fullmatch(lines[above].text):
                title = _line(numbered[2])
                title_text = title.value if title.label == "title" else title.text
                yield _Head(above, bare_title(title_text), url, int(numbered[1]))
            elif lines[above].label == "title":
                yield _Head(above, lines[above].value, url, None)
            elif not (_is_url(lines[above]) or _is_gap(lines[above])):
                continue
            break


def _titles_first(lines: list[_Line]) -> list[_Line]:
    """Where each `URL:` line comes just before its `Title:` line, swap the two."""
    first = next((line for line in lines if line.label == "title" or _is_url(line)), None)
    if first and _is_url(first):
        for at in [at for at, line in enumerate(lines) if line.label == "title" and at]:
            if _is_url(lines[at - 1]) and (at == 1 or not _NUMBERED.fullmatch(lines[at - 2].text)):
                lines[at - 1], lines[at] = lines[at], lines[at - 1]
    return lines


def _true_heads(lines: Sequence[_Line]) -> list[_Head]:
    """Those of the same style as the first, which no snippet can precede."""
    heads = list(_heads(lines))
    if heads and heads[0].number is None:
        first, *rest = [head for head in heads if head.number is None]
        return [first, *([head for head in rest if _is_gap(lines[head.at - 1])] or rest)]
    last_at = {head.number: head.at for head in heads}
    kept, number = [], 0
    for head in heads:
        is_next = head.number == number + 1
        if head.number and (is_next or (head.number > number and last_at.get(number + 1, -1) < head.at)):
            kept.append(head)
            number = head.number
    return kept


def _hit(head: _Head, body: Sequence[_Line]) -> Hit:
    body = [line for line in body if not _is_gap(line)]
    snippet: list[str] = []
    published, has_url = "", False
    for at, line in enumerate(body, 1):
        if line.label in _AFTERWORD:
            break
        # Once the snippet has begun, a label is taken for one only where a provider would put it.
        is_field = not snippet or not has_url or at == len(body)
        has_url = has_url or _is_url(line)
        if line.label in _DATE and is_field and not published and len(line.value) < 40:
            published = line.value
        elif line.label in _SNIPPET and not snippet:
            snippet.append(line.value)
        elif not (line.label and is_field and (not snippet or line.label in ("url", "link", "score"))):
            snippet.append(line.text)
    title, published = ("" if value == "N/A" else value for value in (head.title, published))
    return Hit(title, head.url, " ".join(snippet), published)


def labelled_hits(text: str) -> list[Hit]:
    body, footer, notes = text.rpartition(_FOOTER)
    if footer and all(line.endswith("]") for line in notes.splitlines()):
        text = body
    lines = _titles_first([_line(line) for line in text.split("\n")])
    heads = _true_heads(lines)
    ends = [*(head.at for head in heads[1:]), len(lines)]
    return [_hit(head, lines[head.at + 1 : end]) for head, end in zip(heads, ends, strict=False)]
