"""Sends the requests of the built-in engines, whose own files only build requests and parse replies."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlencode

from ddg_worker.errors import Blocked, HTTPStatusError, Unrecognised
from ddg_worker.net import urls
from ddg_worker.net.client import Client, Visit, new_jar
from ddg_worker.net.exchange import Response, SizeLimit
from ddg_worker.net.policy import TRUSTED, Policy
from ddg_worker.results import SearchResult
from ddg_worker.runtime.deadline import Deadline
from ddg_worker.runtime.pool import Pool
from ddg_worker.searching.engine import Engine, Listing, Query, Traits

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

    from ddg_worker.net.cookies import Jar

_NOTHING: Mapping[str, str] = MappingProxyType({})
_REPLY_LIMIT = SizeLimit(2 * 1024 * 1024, "No page of results is that large.")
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


class Reply:
    """An engine's response, as its parser sees it."""

    def __init__(self, request: Request, response: Response, check: Callable[[], None]) -> None:
        self.request, self.status, self.body = request, response.status, response.body
        self.location = response.location
        self._response, self._check = response, check

    @cached_property
    def page(self) -> "BeautifulSoup":
        from ddg_worker.searching.soup import parse_page  # Kept out of the server's start.

        return parse_page(self.body, self._check)

    @cached_property
    def json(self) -> Any:
        return json.loads(self.body)

    def listing(
        self,
        results: Iterable[SearchResult | None],
        *,
        blocked: Callable[[], object] = bool,
        empty: Callable[[], object] = bool,
        next_page: Request | None = None,
    ) -> Listing:
        """Results come first, then a block, then the mark of an empty answer. Anything else is a failure."""
        if self.status < 400 and (found := [result for result in results if result]):
            return Listing(found, next_page)
        if blocked():
            raise self.block()
        if self.status == 200 and empty():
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

    def read(self, reply: Reply, query: Query) -> Listing | Request:
        try:
            return self.parse(reply, query)
        except _WRONG_SHAPE as error:
            raise reply.failure() from error


class SiteEngine(Engine):
    def __init__(
        self, name: str, site: Site, base_url: str, backend: str, client: Client, pool: Pool
    ) -> None:
        self.name, self.traits = name, site.traits
        self._site, self._base_url, self._client, self._pool = site, base_url, client, pool
        # An API is told who we are, so a refusal is not retried in disguise.
        self._backend = "requests" if backend == "auto" and not site.traits.scraped else backend

    @cached_property
    def _jar(self) -> "Jar":
        return new_jar()

    async def ask(self, query: Query, cursor: object, on_send: Callable[[], None]) -> Listing:
        request = cursor if isinstance(cursor, Request) else self._site.request(query)

        async def attempt(backend: str) -> Listing:
            return await self._pool.run(partial(self._read, query, request, self._jar, backend), on_send)

        return await self._client.on_either_backend(self.name, self._backend, "curl", attempt)

    async def check_address(self, policy: Policy) -> None:
        """Raise if `policy` refuses the engine's public name. The operator's own base may be private."""
        if not self._base_url:
            await self._pool.run(
                partial(self._client.router.route, urls.parse(f"https://{self._site.host}"), policy)
            )

    def _read(self, query: Query, request: Request, jar: "Jar", backend: str, deadline: Deadline) -> Listing:
        while True:
            response = self._client.send(self._visit(request, jar), backend, deadline)
            step = self._site.read(Reply(request, response, deadline.check), query)
            if isinstance(step, Listing):
                return step
            request = step

    def _visit(self, request: Request, jar: "Jar") -> Visit:
        base = self._base_url or f"https://{request.host or self._site.host}"
        url = urls.parse(base + request.path + (f"?{urlencode(request.params)}" if request.params else ""))

        def follows(target: urls.Url) -> bool:
            if not self._site.redirect_domain or (url.scheme, target.scheme) == ("https", "http"):
                return False
            return urls.within(target.host, url.host if self._base_url else self._site.redirect_domain)

        return Visit(
            url,
            TRUSTED,
            lambda *_: _REPLY_LIMIT,
            jar,
            form=None if request.form is None else urlencode(request.form).encode(),
            headers=request.headers,
            cookies=request.cookies,
            follows=follows,
        )
