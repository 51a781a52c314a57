"""What a search or a fetch returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True)
class SearchResult:
    title: str
    url: str
    snippet: str = ""
    engine: str = ""
    published: str = ""
    passages: tuple[str, ...] = ()
    # Why a page that `read_top` covers has no passages.
    unread: str = ""
    # How far its passages can be trusted.
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class SearchResults:
    """The results in order, which can be iterated, counted and indexed, and notes on how they were found."""

    results: tuple[SearchResult, ...]
    # The first names the engines that answered and those passed over.
    notes: tuple[str, ...]

    def __iter__(self) -> Iterator[SearchResult]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> SearchResult:
        return self.results[index]


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    published: str
    content: str
    total_length: int
    start_index: int = 0
    # None at the end, and for passages, outlines and images.
    next_index: int | None = None
    notes: tuple[str, ...] = ()
    # What `content` holds: a "window" of the text, "passages", "matches", an "outline", "links", or
    # the caption of an "image".
    form: str = "window"
    # The arguments, such as "view=full", without which this reply's offsets point elsewhere.
    offsets_need: str = ""
    author: str = ""
    updated: str = ""
    description: str = ""
    # With view=image: the picture's bytes, and their media type.
    image: bytes = field(default=b"", repr=False)
    image_type: str = ""
    # The pages of `more_urls`, in order.
    more: tuple["Page", ...] = ()
    # With `more_urls`, why this one could not be read. It then has only its `url`.
    error: str = ""
