"""One view of a page or file, as text with a map of its structure."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

SpanKind = Literal["heading", "paragraph", "item", "term", "code", "table", "page"]

_BYTES_PER_SPAN = 150
_BYTES_PER_ANCHOR = 130


class Span(NamedTuple):
    """One block of a document: `text[start:end]`, with its Markdown marks."""

    start: int
    end: int
    kind: SpanKind
    # A heading's rank, a PDF page marker's number, or else how many definitions enclose the block.
    # A term therefore owns the spans after it that have a greater level.
    level: int = 0


@dataclass(frozen=True)
class Document:
    text: str
    kind: Literal["html", "pdf", "feed", "text"]
    title: str = ""
    published: str = ""
    # In order and not overlapping. Empty for text that is passed through unchanged.
    spans: Sequence[Span] = ()
    # The offset at which each fragment name starts.
    anchors: Mapping[str, int] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """About how many bytes it takes to keep."""
        structure = len(self.spans) * _BYTES_PER_SPAN + len(self.anchors) * _BYTES_PER_ANCHOR
        return sys.getsizeof(self.text) + structure


class Refresh(NamedTuple):
    """A stub page that only sends its reader on to `target`, which may be relative."""

    target: str
