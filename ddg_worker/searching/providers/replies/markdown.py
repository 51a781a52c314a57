"""Results in Markdown: a link that opens an entry, or a title with a link below it."""

import re
from collections.abc import Iterator, Sequence

from ddg_worker.searching.providers.replies.hit import Hit

# A title may hold one level of brackets, and a URL one of parentheses.
_LINK = re.compile(
    r"(?<![!\\])\[((?:[^\[\]\\\n]|\\.|\[[^\[\]\n]{0,300}\]){1,400})\]"
    r'\(<?(https?://(?:[^\s()<>]|\([^\s()]{0,300}\)){1,4000})>?(?: "[^"\n]{0,300}")?\)'
)
_HEADING = re.compile(r"#{1,6} +")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) +")
_OPENING = re.compile(rf" ?(?:{_HEADING.pattern})?(?:{_ITEM.pattern})?\**")
_POINTER_WORDS = r"(?:read more|more|link|url|source|open|visit|阅读更多)"
_POINTER = re.compile(
    rf"[^\w\[]{{0,12}}(?:\[{_POINTER_WORDS}\]\((https?://.*)\)|(?:{_POINTER_WORDS}\W{{1,6}})?(https?://[^\s>]+)>?)",
    re.IGNORECASE,
)


def _unlinked(text: str) -> str:
    return _LINK.sub(r"\1", text)


def bare_title(title: str) -> str:
    """Without the bold type, or the link, that wraps all of it."""
    title = title.strip()
    if len(title) > 4 and title[:2] == title[-2:] == "**":
        title = title[2:-2]
    link = _LINK.fullmatch(title)
    return link[1] if link else title


def _snippet(lines: Sequence[str]) -> str:
    return _unlinked(" ".join(line for line in lines if line.strip() != "---")).lstrip(" \t*:–—-")


def _link_hit(link: re.Match[str], snippet: str = "") -> Hit:
    return Hit(re.sub(r"\\([\[\]*_])", r"\1", bare_title(link[1])), link[2], snippet)


def _spans(starts: Sequence[int], end: int) -> Iterator[tuple[int, int]]:
    return zip(starts, [*starts[1:], end], strict=False)


def _opened_by_links(lines: Sequence[str]) -> Iterator[Hit]:
    links = {}
    for at, line in enumerate(lines):
        opening = _OPENING.match(line)
        if opening and (link := _LINK.match(line, opening.end())) and not _POINTER.fullmatch(line.rstrip()):
            links[at] = link
    for start, end in _spans(list(links), len(lines)):
        end = next((at for at in range(start + 1, end) if _HEADING.match(lines[at])), end)
        link = links[start]
        yield _link_hit(link, _snippet([lines[start][link.end() :], *lines[start + 1 : end]]))


def _opened_by_titles(lines: Sequence[str], marker: re.Pattern[str]) -> Iterator[Hit]:
    titles = {at: line[match.end() :] for at, line in enumerate(lines) if (match := marker.match(line))}
    for start, end in _spans(list(titles), len(lines)):
        body = lines[start + 1 : end]
        pointers = [
            (at, match) for at, line in enumerate(body) if (match := _POINTER.fullmatch(line.strip()))
        ]
        if pointers:
            # The last, since a description may itself be a URL.
            at, pointer = pointers[-1]
            snippet = _snippet([*body[:at], *body[at + 1 :]])
            yield Hit(bare_title(titles[start]), pointer[1] or pointer[2], snippet)


def listed_hits(text: str) -> list[Hit]:
    """By whichever layout accounts for the most entries."""
    lines = text.split("\n")
    layouts = (_opened_by_links(lines), _opened_by_titles(lines, _HEADING), _opened_by_titles(lines, _ITEM))
    return max((list(layout) for layout in layouts), key=len)


def cited_hits(text: str) -> list[Hit]:
    """The links inside prose, each with its line as the snippet."""
    hits = []
    for line in text.split("\n"):
        if links := list(_LINK.finditer(line)):
            snippet = _snippet([line])
            hits += [_link_hit(link, snippet) for link in links]
    return hits


def lead_in(text: str) -> str:
    """The prose before the first heading, item or link."""
    lines = text.strip().split("\n")
    entries = (at for at, line in enumerate(lines) if _HEADING.match(line) or _ITEM.match(line))
    return "\n".join(lines[: next(entries, len(lines))]).partition("[")[0]
