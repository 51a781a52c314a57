"""What a built-in engine's file declares, and the request and the reply that it deals in."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from ddg_worker.errors import Blocked, HTTPStatusError, Unrecognised
from ddg_worker.net.exchange import Response
from ddg_worker.results import SearchResult
from ddg_worker.searching.engine import Listing, Query, Traits

if TYPE_CHECKING:
    from bs4 import Tag
    from turbohtml import Document

_NOTHING: Mapping[str, str] = MappingProxyType({})
# What a parser raises on a reply of another shape than the one it knows.
_WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, OSError, RecursionError)
_BLOCK_STATUSES = (202, 403, 418, 429, 999)


class Request(NamedTuple):
    path: str
    params: Mapping[str, str] = _NOTHING
    form: Mapping[str, str] | None = None
    headers: Mapping[str, str] = _NOTHING
    # Sent with this request alone. An empty one is not sent, and the engine cannot set it either.
    cookies: Mapping[str, str] = _NOTHING
    # Replaces the engine's own host, for a regional one.
    host: str = ""
    # Sent as a page's script would send it.
    from_script: bool = False

    def with_params(self, **params: str) -> "Request":
        return self._replace(params={**self.params, **params})


class Reply:
    """An engine's response, as its parser sees it."""

    def __init__(self, request: Request, response: Response) -> None:
        self.request, self.status, self.body = request, response.status, response.body
        self.location = response.location
        self._response = response

    @cached_property
    def page(self) -> "Document":
        """For the marks of a block, an empty answer or a next page. Results are read through `rows`."""
        from ddg_worker.searching.cutting import parse_page  # `loading` has imported it by now.

        return parse_page(self.body)

    def rows(self, rows: str, parts: str = "", *, without: str = "") -> "list[Tag]":
        """The results, trimmed to the parts that the parser reads. Each argument is a CSS selector."""
        from ddg_worker.searching.cutting import cut_rows

        return cut_rows(self.page, rows, parts, without)

    def has(self, selector: str) -> bool:
        return self.page.select_one(selector) is not None

    def attribute(self, selector: str, name: str) -> str:
        element = self.page.select_one(selector)
        return "" if element is None else element.attr(name) or ""

    @property
    def title(self) -> str:
        element = self.page.select_one("title")
        return "" if element is None else element.text.strip()

    @cached_property
    def json(self) -> Any:
        return json.loads(self.body)

    def listing(
        self,
        results: Iterable[SearchResult | None],
        *,
        blocked: Callable[[], object] = bool,
        empty: Callable[[], object] = bool,
        empty_statuses: tuple[int, ...] = (200,),
        next_page: Request | None = None,
    ) -> Listing:
        """Results come first, then a block, then the mark of an empty answer. Anything else is a failure."""
        if self.status < 400 and (found := [result for result in results if result]):
            return Listing(found, next_page)
        if blocked():
            raise self.block()
        if self.status in empty_statuses and empty():
            return Listing(())
        raise self.failure()

    def block(self) -> Blocked:
        return Blocked(
            f"It turned the request away (HTTP {self.status})", retry_after=self._response.retry_after
        )

    def failure(self) -> Exception:
        """What a reply that the parser could not use amounts to."""
        if self.status in _BLOCK_STATUSES or (self.status >= 400 and self._response.retry_after is not None):
            return self.block()
        if self.status != 200:
            return HTTPStatusError(f"It answered HTTP {self.status}", status=self.status)
        return Unrecognised(
            "Its reply has no results, and no sign of a block or an empty answer", page=self.body
        )


class Site(NamedTuple):
    """What an engine's file declares."""

    # Empty if the operator must name one.
    host: str
    traits: Traits
    request: Callable[[Query], Request]
    # May return the request that the reply was needed for, as when a token must be read first.
    parse: Callable[[Reply, Query], Listing | Request]
    # Redirects are followed only within this domain, and not at all if it is empty.
    redirect_domain: str = ""
    blocks_by_loop: bool = False
    # Seconds for which the cookies of its home page serve, if it wants that page visited first.
    home_page_every: float = 0

    def read(self, reply: Reply, query: Query) -> Listing | Request:
        try:
            return self.parse(reply, query)
        except _WRONG_SHAPE as error:
            raise reply.failure() from error
