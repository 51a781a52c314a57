"""What the whole visible page has that its main content lacks."""

import re
from collections.abc import Callable

from ddg_worker.reading.document import Document, Span
from ddg_worker.reading.plain_text import spans_of

_MARKS = re.compile(r"\W+")
_NAMES = ("heading", "term")


def outside_of(main: Document, full: Document, check: Callable[[], None]) -> Document:
    """The full page, with spans for only those blocks. Offsets in it are therefore the full page's."""
    known = _Lines(main.text, main.metadata.title)
    spans: list[Span] = []
    # The main content's last block, if it is a name that the next block may stand under.
    name = None
    for span in spans_of(full, check):
        check()
        if span.kind == "page":
            spans.append(span)
        elif not known.hold(full.text[span.start : span.end]):
            spans += [name, span] if name else [span]
            name = None
        else:
            name = span if span.kind in _NAMES else None
            # A table of contents repeats headings as items. Anything else ends the sidebar's section.
            if span.kind != "item" and spans and spans[-1].start < spans[-1].end:
                spans.append(_section_end(span.start))
    return Document(full.text, full.metadata, spans or [_section_end(0)])


def _section_end(offset: int) -> Span:
    return Span(offset, offset, "heading", 1)


class _Lines:
    """The two views may mark up the same line differently."""

    def __init__(self, text: str, title: str) -> None:
        self._title = _bare(title)
        self._exact = set(text.split("\n"))
        self._bare = set(map(_bare, self._exact))

    def hold(self, block: str) -> bool:
        return all(line in self._exact or self._hold_bare(_bare(line)) for line in block.split("\n"))

    def _hold_bare(self, line: str) -> bool:
        # The reply's header has the headline, which is most of the title.
        return line in self._bare or (2 * len(line) > len(self._title) and line in self._title)


def _bare(line: str) -> str:
    # Marks only differ in short lines, such as headings, terms and items.
    return _MARKS.sub("", line) if len(line) < 200 else line.strip(" -:>")
