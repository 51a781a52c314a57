"""Sends the requests of the built-in engines, whose own files only build requests and parse replies."""

import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from ddg_worker.errors import AddressRefused, Blocked, NetworkError, RedirectLoop
from ddg_worker.net import urls
from ddg_worker.net.client import Client, Visit, new_jar
from ddg_worker.net.exchange import Response, SizeLimit
from ddg_worker.net.identity import api_headers
from ddg_worker.net.policy import TRUSTED, Policy
from ddg_worker.runtime.deadline import Deadline
from ddg_worker.runtime.pool import Pool
from ddg_worker.searching.engine import Engine, Listing, Query
from ddg_worker.searching.regions import accept_language
from ddg_worker.searching.site import Reply, Request, Site
from ddg_worker.settings import Settings

if TYPE_CHECKING:
    from ddg_worker.net.cookies import Jar

_REPLY_LIMIT = SizeLimit(4 * 1024 * 1024, "No page of results is that large.")


class SiteEngine(Engine):
    def __init__(self, name: str, site: Site, settings: Settings, client: Client, pool: Pool) -> None:
        self.name, self.traits = name, site.traits
        self._site, self._client, self._pool = site, client, pool
        self._base_url, self._contact = settings.engine_urls.get(name, ""), settings.contact
        # An API is told who we are, so a refusal is not retried in disguise.
        is_honest = settings.search_backend == "auto" and not site.traits.scraped
        self._backend = "requests" if is_honest else settings.search_backend
        self._home_page_due = 0.0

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
        def send(request: Request) -> Response:
            try:
                return self._client.send(self._visit(query, request, jar), backend, deadline)
            except RedirectLoop:
                if self._site.blocks_by_loop:
                    raise Blocked("It turned the request away with a loop of redirects") from None
                raise
            except AddressRefused:
                # Its own words show the URL, and so the query.
                raise NetworkError("Its address, or one that it redirects to, is not valid") from None

        if self._site.home_page_every and time.monotonic() >= self._home_page_due:
            send(Request("/"))  # Only its cookies matter. The search itself will show any block.
            self._home_page_due = time.monotonic() + self._site.home_page_every
        while not isinstance(step := self._site.read(Reply(request, send(request)), query), Listing):
            request = step
        return step

    def _visit(self, query: Query, request: Request, jar: "Jar") -> Visit:
        base = self._base_url or f"https://{request.host or self._site.host}"
        url = urls.parse(base + request.path + (f"?{urlencode(request.params)}" if request.params else ""))

        def follows(target: urls.Url) -> bool:
            if not self._site.redirect_domain or (url.scheme, target.scheme) == ("https", "http"):
                return False
            return urls.within(target.host, url.host if self._base_url else self._site.redirect_domain)

        usual = accept_language(query.region) if self.traits.scraped else api_headers(self._contact)
        return Visit(
            url,
            TRUSTED,
            lambda *_: _REPLY_LIMIT,
            jar,
            form=None if request.form is None else urlencode(request.form).encode(),
            headers={**usual, **request.headers},
            cookies=request.cookies,
            follows=follows,
            from_script=request.from_script,
        )
