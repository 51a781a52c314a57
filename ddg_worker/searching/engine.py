"""What every source of results is asked, and what it answers."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Literal, NamedTuple
from urllib.parse import quote

from ddg_worker.errors import AddressRefused
from ddg_worker.net import urls
from ddg_worker.results import SearchResult
from ddg_worker.searching.domains import Domains
from ddg_worker.searching.operators import Operators, read_operators
from ddg_worker.searching.regions import Region
from ddg_worker.text import encodable, one_line

Category = Literal["web", "news", "encyclopedia"]

ALL_TIME_RANGES = ("day", "week", "month", "year")

_TITLE_LENGTH = 300
_SNIPPET_LENGTH = 800


class Query(NamedTuple):
    text: str
    max_results: int = 10
    region: Region = Region()
    safe_search: str = "MODERATE"
    time_range: str = ""
    news: bool = False
    domains: Domains = Domains()

    @property
    def operators(self) -> Operators:
        return read_operators(self.text)

    def admits(self, url: str) -> bool:
        """Whether a result passes both the domain parameters and the text's own `site:` operators."""
        return self.domains.admit(url) and self.operators.domains.admit(url)


class Listing(NamedTuple):
    """One page of results. It is empty only if the engine itself said that it found nothing."""

    results: Sequence[SearchResult]
    # Whatever the engine needs to read its next page, if it offers one.
    cursor: object = None


class Traits(NamedTuple):
    # Engines that share an index count as one vote.
    web_index: str
    time_ranges: tuple[str, ...] = ()
    strict_safe_search: bool = False
    categories: tuple[Category, ...] = ("web",)
    # Reached through pages meant for people: searches are spaced, and start on curl.
    scraped: bool = False
    # Costs money or quota, so it is never raced.
    paid: bool = False
    # Seconds for one attempt. Without one, an attempt runs while its call has time and nothing better.
    timeout: float = math.inf

    @property
    def is_encyclopedia(self) -> bool:
        return "encyclopedia" in self.categories

    @property
    def is_news_only(self) -> bool:
        return self.categories == ("news",)

    def lacks(self, query: Query) -> str:
        """The filter of this query that the engine cannot honour, if any."""
        if query.news and "news" not in self.categories:
            return "has no news search"
        if query.time_range and query.time_range not in self.time_ranges:
            return f"has no time_range={query.time_range} filter"
        if query.safe_search == "STRICT" and not self.strict_safe_search:
            return "has no strict safe search"
        return ""


class Engine(ABC):
    name: str
    traits: Traits

    def running(self) -> AbstractAsyncContextManager[object]:
        """Entered for as long as the worker runs, for an engine that keeps a connection or a child."""
        return nullcontext()

    @abstractmethod
    async def ask(self, query: Query, cursor: object, on_send: Callable[[], None]) -> Listing:
        """Read the first page, or the one at `cursor`, raising a `WorkerError` for any failure.

        `on_send` is called once local waiting is over; it starts the engine's clock, and may raise.
        """


def result(title: str, url: str, snippet: str = "", published: str = "") -> SearchResult | None:
    """A result whose every field is one clean line, or None if `url` is not a web address."""
    url = re.sub(r"[\s\x00-\x1f\x7f-\x9f]", lambda match: quote(match[0]), encodable(url).strip())
    try:
        urls.parse(url)
    except AddressRefused:
        return None
    title = one_line(title, _TITLE_LENGTH) or url
    return SearchResult(title, url, one_line(snippet, _SNIPPET_LENGTH), published=one_line(published, 40))
