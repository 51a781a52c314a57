"""The Python signatures of the two tools, which the blocking and the awaitable API share."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TypeVar

from ddg_worker.results import Page, SearchResults
from ddg_worker.service import Service

T = TypeVar("T")
Call = Callable[[Service], Awaitable[T]]


def search(
    query: str,
    *,
    max_results: int | None = None,
    region: str = "",
    time_range: str = "any",
    allowed_domains: Sequence[str] = (),
    blocked_domains: Sequence[str] = (),
    more_queries: Sequence[str] = (),
    news: bool = False,
    read_top: int = 0,
    max_length: int = 8000,
) -> Call[SearchResults]:
    """Search the web. The parameters are the `search` tool's; a failure raises a `WorkerError`."""
    return partial(Service.search, given=dict(locals()))


def fetch(
    url: str,
    *,
    start_index: int = 0,
    max_length: int = 8000,
    backend: str | None = None,
    query: str = "",
    view: str = "main",
    links: bool = False,
    find: str = "",
    more_urls: Sequence[str] = (),
) -> Call[Page]:
    """Read a page. The parameters are the `fetch_content` tool's; a failure raises a `WorkerError`."""
    return partial(Service.fetch, given=dict(locals()))
