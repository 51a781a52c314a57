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
from ddg_worker.runtime.pool import Pool
from ddg_worker.searching.engine import ALL_TIME_RANGES, Engine, Listing, Query, Traits
from ddg_worker.searching.providers.declaring.declaration import Declaration
from ddg_worker.searching.providers.declaring.keys import Key, read_key
from ddg_worker.searching.providers.reaching.launch import prepare_launch
from ddg_worker.searching.providers.reaching.library_logs import watch_loggers
from ddg_worker.searching.providers.reaching.transport import ConnectionLost, Transport
from ddg_worker.searching.providers.replies.reply import Reply, read_reply
from ddg_worker.settings import TABLE, Settings

if TYPE_CHECKING:
    from ddg_worker.searching.providers.reaching.connection import Connection

# Enough for npx to download a package. A child that takes longer is taken to hang.
_START_LIMIT = 180.0
# The most of a call's time that is spent waiting for a child to start, if another engine could use the rest.
_START_SHARE = 0.6


def _address(
    declaration: Declaration, key: Key, settings: Settings, client: Client
) -> tuple[urls.Url, Policy]:
    base = settings.engine_urls.get(declaration.name)
    own = declaration.url if key.value else declaration.url + declaration.keyless_query
    try:
        url = urls.parse(base + re.sub(r"^\w+://[^/]*", "", own) if base else own)
    except AddressRefused:
        raise TABLE["engine_urls"].refuse(f"{declaration.name}={base}", "a valid URL") from None
    proxy = client.router.proxies.for_url(url)
    if proxy and proxy.scheme.startswith("socks4"):
        raise BadSetting(
            f"{declaration.name} cannot be reached through SOCKS 4", "Use an HTTP or SOCKS 5 proxy."
        )
    return url, Policy(declaration.allow_private or bool(base), settings.allow_networks)


class Provider(Engine):
    """Raises `BadSetting` if its key or its program is missing.

    `connections` holds the open ones of all the worker's providers, so that they can close side by side.
    """

    def __init__(
        self,
        declaration: Declaration,
        settings: Settings,
        client: Client,
        pool: Pool,
        connections: "set[Connection]",
    ) -> None:
        self.name = declaration.name
        self.traits = Traits(
            declaration.web_index or declaration.name,
            time_ranges=ALL_TIME_RANGES if declaration.time_range else (),
            strict_safe_search=declaration.safe_search is not None,
            paid=True,
            timeout=declaration.timeout,
        )
        self._declaration, self._client, self._pool, self._connections = (
            declaration,
            client,
            pool,
            connections,
        )
        self._key = read_key(declaration, settings.environ)
        if declaration.command:
            self._launch = prepare_launch(declaration, self._key, settings, client)
        else:
            self._url, self._policy = _address(declaration, self._key, settings, client)
        is_last = settings.engines[-1] == declaration.name
        self._start_patience = min(declaration.timeout, settings.timeout * (1 if is_last else _START_SHARE))
        self._transport: Transport | None = None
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
        transport = self._transport = self._transport or await self._pool.run(self._new_transport)
        connection = self._connect(transport)
        was_kept = connection.settled.is_set()
        if self._declaration.command and not (was_kept or self._start_failed):
            with anyio.move_on_after(self._start_patience):
                await connection.settled.wait()
            if not connection.settled.is_set():
                raise WorkerError("It is still starting", "A later search will use it.")
        on_send()
        try:
            reply = await connection.search(query)
        except ConnectionLost:
            if not was_kept:
                raise
            reply = await self._connect(transport).search(query)
        return await self._pool.run(lambda _: self._read(reply))

    def _read(self, reply: Reply) -> Listing:
        results = read_reply(reply, self._key, is_html=self._declaration.writes_html)
        return Listing(results[: self._declaration.max_results])

    def _new_transport(self, _: Deadline) -> Transport:
        """`loading` has imported these by now. Off the event loop, since it reads certificates."""
        from ddg_worker.searching.providers.reaching import child, hosted

        watch_loggers()
        if self._declaration.command:
            return child.Child(self._declaration, self._key, self._launch)
        return hosted.Hosted(self._declaration, self._key, self._url, self._policy, self._client, self._pool)

    def _connect(self, transport: Transport) -> "Connection":
        from ddg_worker.searching.providers.reaching.connection import Connection

        last = self._connection
        if last and not last.error:
            return last
        # The start after one that failed is on the engine's clock, so that such a child is rested.
        self._start_failed = last is not None and not last.has_started
        limit = _START_LIMIT if self._declaration.command else self._declaration.timeout
        self._connection = Connection(transport, self._declaration, self._key, limit)
        self._connections.add(self._connection)
        self._owners.start_soon(self._own, self._connection)
        return self._connection

    async def _own(self, connection: "Connection") -> None:
        await connection.run()
        self._connections.discard(connection)
