"""A page or file as text, with a map of its structure."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

SpanKind = Literal["heading", "paragraph", "item", "term", "code", "table", "page"]

_BYTES_PER_SPAN = 150
_BYTES_PER_ANCHOR = 130
_BYTES_PER_LINK = 300


class Span(NamedTuple):
    """One block of a document: `text[start:end]`, with its Markdown marks."""

    start: int
    end: int
    kind: SpanKind
    # A heading's rank, a page marker's number, or else how many definitions enclose the block.
    # A term therefore owns the spans after it that have a greater level.
    level: int = 0


class Metadata(NamedTuple):
    """Each is empty unless it is known. Dates are YYYY-MM-DD."""

    title: str = ""
    author: str = ""
    published: str = ""
    updated: str = ""
    description: str = ""


class Link(NamedTuple):
    url: str
    text: str


class Picture(NamedTuple):
    data: bytes
    media_type: str


@dataclass(frozen=True)
class Document:
    text: str
    metadata: Metadata = field(default_factory=Metadata)
    # In order and not overlapping. Empty for text whose blocks are found when they are needed.
    spans: Sequence[Span] = ()
    # The offset at which each fragment name starts.
    anchors: Mapping[str, int] = field(default_factory=dict)
    # What was left out or is in doubt. Every reply's footer says so.
    notes: tuple[str, ...] = ()
    # The fields of `Options` that would give another document if they changed.
    varies_with: frozenset[str] = frozenset()
    # With `Options.links`, main content first. None if the text itself has all that there are.
    links: Sequence[Link] | None = None
    # With `Options.image`.
    picture: Picture | None = None

    @property
    def size(self) -> int:
        """About how many bytes it takes to keep."""
        structure = len(self.spans) * _BYTES_PER_SPAN + len(self.anchors) * _BYTES_PER_ANCHOR
        extras = len(self.links or ()) * _BYTES_PER_LINK + (len(self.picture.data) if self.picture else 0)
        return sys.getsizeof(self.text) + structure + extras


class DocumentBuilder:
    """Joins blocks into a text, and keeps its spans and anchors true."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.spans: list[Span] = []
        self.anchors: dict[str, int] = {}

    def add(self, text: str, kind: SpanKind = "paragraph", level: int = 0, gap: str = "\n\n") -> int:
        """Append a block, and return its offset."""
        start = 0
        if self.spans:
            self._pieces.append(gap)
            start = self.spans[-1].end + len(gap)
        self._pieces.append(text)
        self.spans.append(Span(start, start + len(text), kind, level))
        return start

    def add_page(self, number: int, noun: str = "Page") -> None:
        self.anchors[f"{noun.lower()}={number}"] = self.add(f"[{noun} {number}]", "page", number)

    def build(self, metadata: Metadata, **fields: Any) -> Document:
        return Document("".join(self._pieces), metadata, self.spans, self.anchors, **fields)
