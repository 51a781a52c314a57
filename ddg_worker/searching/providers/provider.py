"""A provider as an engine: it connects on first use, keeps the connection, and replaces it when it dies."""

import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import anyio

from ddg_worker.errors import AddressRefused, BadSetting, WorkerError
from ddg_worker.net import urls
from ddg_worker.net.client import Client
from ddg_worker.net.policy import Policy
from ddg_worker.runtime.deadline import Deadline
from ddg_worker.runtime.imports import import_late
from ddg_worker.runtime.pool import Pool
from ddg_worker.searching.engine import ALL_TIME_RANGES, Engine, Listing, Query, Traits
from ddg_worker.searching.providers.hush import watch_loggers
from ddg_worker.searching.providers.keys import read_key
from ddg_worker.searching.providers.launch import prepare_launch
from ddg_worker.searching.providers.link import Link, Lost
from ddg_worker.searching.providers.recipe import Recipe
from ddg_worker.searching.providers.reply import Reply, read_reply
from ddg_worker.settings import TABLE, Settings

if TYPE_CHECKING:
    from ddg_worker.searching.providers.connection import Connection

# Enough for npx to download a package. A child that takes longer is taken to hang.
_START_LIMIT = 180.0
# The most of a call's time that is spent waiting for a child to start, if another engine could use the rest.
_START_SHARE = 0.6


def _address(recipe: Recipe, settings: Settings, client: Client) -> tuple[urls.Url, Policy]:
    base = settings.engine_urls.get(recipe.name)
    try:
        url = urls.parse(base + re.sub(r"^\w+://[^/]*", "", recipe.url) if base else recipe.url)
    except AddressRefused:
        raise TABLE["engine_urls"].refuse(f"{recipe.name}={base}", "a valid URL") from None
    proxy = client.router.proxies.for_url(url)
    if proxy and proxy.scheme.startswith("socks4"):
        raise BadSetting(f"{recipe.name} cannot be reached through SOCKS 4", "Use an HTTP or SOCKS 5 proxy.")
    return url, Policy(recipe.allow_private or bool(base), settings.allow_networks)


class Provider(Engine):
    """Raises `BadSetting` if its key or its program is missing.

    `connections` holds the open ones of all the worker's providers, so that they can close side by side.
    """

    def __init__(
        self, recipe: Recipe, settings: Settings, client: Client, pool: Pool, connections: "set[Connection]"
    ) -> None:
        self.name = recipe.name
        self.traits = Traits(
            recipe.web_index or recipe.name,
            time_ranges=ALL_TIME_RANGES if recipe.time_range else (),
            strict_safe_search=recipe.safe_search is not None,
            paid=True,
            timeout=recipe.timeout,
        )
        self._recipe, self._client, self._pool, self._connections = recipe, client, pool, connections
        self._key = read_key(recipe, settings.environ)
        if recipe.command:
            self._launch = prepare_launch(recipe, self._key, settings)
        else:
            self._url, self._policy = _address(recipe, settings, client)
        is_last = settings.engines[-1] == recipe.name
        self._start_patience = min(recipe.timeout, settings.timeout * (1 if is_last else _START_SHARE))
        self._link: Link | None = None
        self._connection: Connection | None = None
        self._start_failed = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with anyio.create_task_group() as self._owners:
            try:
                yield
            finally:
                for connection in self._connections:
                    connection.close()

    async def ask(self, query: Query, cursor: object, on_send: Callable[[], None]) -> Listing:
        link = self._link = self._link or await self._pool.run(self._load)
        connection = self._connect(link)
        was_kept = connection.settled.is_set()
        if self._recipe.command and not (was_kept or self._start_failed):
            with anyio.move_on_after(self._start_patience):
                await connection.settled.wait()
            if not connection.settled.is_set():
                raise WorkerError("It is still starting", "A later search will use it.")
        on_send()
        try:
            reply = await connection.search(query)
        except Lost:
            if not was_kept:
                raise
            reply = await self._connect(link).search(query)
        return await self._pool.run(lambda _: self._read(reply))

    def _read(self, reply: Reply) -> Listing:
        results = read_reply(reply, self._key, is_html=self._recipe.writes_html)
        return Listing(results[: self._recipe.max_results])

    def _load(self, _: Deadline) -> Link:
        """The SDK takes long to import, and a provider far down the list may never be asked."""
        import_late(*(f"{__package__}.{name}" for name in ("child", "connection", "hosted")))
        from ddg_worker.searching.providers import child, hosted

        watch_loggers()
        if self._recipe.command:
            return child.Child(self._recipe, self._key, self._launch)
        return hosted.Hosted(self._recipe, self._key, self._url, self._policy, self._client, self._pool)

    def _connect(self, link: Link) -> "Connection":
        from ddg_worker.searching.providers.connection import Connection

        last = self._connection
        if last and not last.error:
            return last
        # The start after one that failed is on the engine's clock, so that such a child is rested.
        self._start_failed = last is not None and not last.has_started
        limit = _START_LIMIT if self._recipe.command else self._recipe.timeout
        self._connection = Connection(link, self._recipe, self._key, limit)
        self._connections.add(self._connection)
        self._owners.start_soon(self._own, self._connection)
        return self._connection

    async def _own(self, connection: "Connection") -> None:
        await connection.run()
        self._connections.discard(connection)
