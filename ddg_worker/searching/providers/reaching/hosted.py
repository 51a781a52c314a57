"""Streamable HTTP, under the same address rules, pins, proxies and authorities as a page."""

import json
import re
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import cast
from urllib.parse import urlencode

import anyio
import httpcore2  # noqa: F401 - httpx2 imports it late, and its loggers must exist to be muted
import httpx2
from anyio.abc import TaskGroup
from mcp.client.streamable_http import streamable_http_client

from ddg_worker.errors import AddressRefused, NetworkError, WorkerError
from ddg_worker.net.client import Client
from ddg_worker.net.exchange import Response, SizeLimit, bad_certificate, broken, root_cause
from ddg_worker.net.policy import Policy
from ddg_worker.net.proxies import Proxy
from ddg_worker.net.routes import CONNECT_PATIENCE, Route
from ddg_worker.net.urls import Address, Url
from ddg_worker.runtime.pool import Pool
from ddg_worker.searching.providers.declaring.declaration import Declaration
from ddg_worker.searching.providers.declaring.keys import Key
from ddg_worker.searching.providers.reaching.leftovers import close_if_out_of_step
from ddg_worker.searching.providers.reaching.transport import (
    MAX_REPLY_BYTES,
    ConnectionLost,
    Streams,
    mended,
    noted_failures,
    oversized,
)
from ddg_worker.searching.providers.replies import refusals
from ddg_worker.version import version

# Ending a session is a courtesy, which must not hold up the exit.
_SESSION_END_PATIENCE = 0.2
# An event stream is closed at its answer. Reading on to its end keeps the connection.
_DRAIN_PATIENCE = 0.05
_ROUTE_LIFETIME = 30.0
_LIMITS = httpx2.Limits(max_connections=100, max_keepalive_connections=20, keepalive_expiry=60)
_SESSION_GONE = re.compile(r"session|initiali[sz]", re.IGNORECASE)


class Hosted:
    """Loads the certificate authorities, so make it off the event loop."""

    def __init__(
        self, declaration: Declaration, key: Key, url: Url, policy: Policy, client: Client, pool: Pool
    ) -> None:
        self.declaration, self.key, self.url = declaration, key, url
        self._policy, self._router, self._pool = policy, client.router, pool
        self.tls = client.trust.new_context()
        # Past the engine's own timeout, so it only ends requests that nobody waits for.
        self.lifetime = declaration.timeout + 1
        self._route: Route | None = None
        self._route_expiry = 0.0

    @asynccontextmanager
    async def open(self, on_end: Callable[[WorkerError], None]) -> AsyncIterator[Streams]:
        # A compressed body would slip past the count of bytes.
        headers = {"User-Agent": f"ddg-worker/{version()}", "Accept-Encoding": "identity"}
        async with AsyncExitStack() as stack:
            transport = _HttpTransport(self)
            http = httpx2.AsyncClient(transport=transport, headers=headers, trust_env=False)
            await stack.enter_async_context(http)
            transport.background = await stack.enter_async_context(anyio.create_task_group())
            stack.callback(transport.background.cancel_scope.cancel)
            async with streamable_http_client(
                self.url.href, http_client=http, max_sse_event_size=None
            ) as pair:
                yield pair

    async def route(self) -> Route:
        """Checked anew for every request. Only where there is nothing to check is a look-up reused."""
        if self._route and self._policy.allow_private and anyio.current_time() < self._route_expiry:
            return self._route
        try:
            self._route = await self._pool.run(partial(self._router.route, self.url, self._policy))
        except AddressRefused as refusal:
            # Its own advice is about pages.
            raise AddressRefused(f"{refusal.cause}, and its entry lacks allow_private = true") from None
        self._route_expiry = anyio.current_time() + _ROUTE_LIFETIME
        return self._route

    def forget_route(self) -> None:
        self._route = None


def _note(error: WorkerError) -> None:
    noted_failures.get([]).append(error)


def _network_failure(error: BaseException, route: Route, head: Response, key: Key) -> NetworkError:
    if isinstance(cause := root_cause(error), ssl.SSLCertVerificationError):
        return bad_certificate(route, refusals.quote(cause.verify_message, key))
    return broken(route, head, refusals.quote(str(error), key) or type(error).__name__)


class _Body(httpx2.AsyncByteStream):
    """Ends at the size limit, or when the request's time is long past."""

    def __init__(self, response: httpx2.Response, end: float, explain: Callable[[Exception], WorkerError]):
        self._stream = cast(httpx2.AsyncByteStream, response.stream)
        self._chunks, self._end, self._explain = aiter(self._stream), end, explain
        self._response, self._size = response, 0

    async def __aiter__(self) -> AsyncIterator[bytes]:
        unfinished = bytearray()
        try:
            async for chunk in self._chunks:
                self._size += len(chunk)
                if self._size > MAX_REPLY_BYTES:
                    raise oversized()
                if anyio.current_time() > self._end:
                    raise NetworkError("Its reply did not end in time")
                # In whole lines, so that no escape is split.
                lines, newline, rest = chunk.rpartition(b"\n")
                if newline:
                    yield mended(bytes(unfinished + lines + newline))
                    unfinished.clear()
                unfinished += rest
            yield mended(bytes(unfinished))
        except Exception as error:
            _note(error if isinstance(error, WorkerError) else self._explain(error))
            # The one kind of error with which the SDK fails a request, and not the whole session.
            raise httpx2.StreamError("The reply was cut short.") from None

    async def aclose(self) -> None:
        try:
            with anyio.move_on_after(_DRAIN_PATIENCE), suppress(Exception):
                async for _ in self._chunks:
                    pass
                await close_if_out_of_step(self._response, self._stream)
        finally:
            await self._stream.aclose()


class _HttpTransport(httpx2.AsyncBaseTransport):
    """Never raises, since the SDK would end the session: a failure is noted, and answered with a status."""

    background: TaskGroup

    def __init__(self, hosted: Hosted) -> None:
        self._hosted = hosted
        self._pools: dict[Proxy | None, httpx2.AsyncHTTPTransport] = {}
        self._last_address: Address | None = None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if request.method == "GET" and "last-event-id" not in request.headers:
            return httpx2.Response(405)  # A search needs no standing stream of the server's own messages.
        if request.method == "DELETE":
            await self._tell(request, _SESSION_END_PATIENCE)
            return httpx2.Response(204)
        if (
            request.method == "POST"
            and json.loads(request.content).get("method") == "notifications/cancelled"
        ):
            # The SDK sends nothing else until a notification is answered, and this server is being slow.
            self.background.start_soon(self._tell, request, self._hosted.lifetime)
            return httpx2.Response(202)
        try:
            return await self._exchange(request)
        except WorkerError as error:
            _note(error)
            return httpx2.Response(502)

    async def aclose(self) -> None:
        with anyio.CancelScope(shield=True):
            for pool in self._pools.values():
                await pool.aclose()

    async def _tell(self, request: httpx2.Request, patience: float) -> None:
        with anyio.move_on_after(patience), suppress(WorkerError):
            await (await self._exchange(request)).aclose()

    async def _exchange(self, request: httpx2.Request) -> httpx2.Response:
        hosted, end = self._hosted, anyio.current_time() + self._hosted.lifetime
        route = await hosted.route()
        head = Response(route.url, lambda *_: SizeLimit(MAX_REPLY_BYTES, ""))
        explain = partial(_network_failure, route=route, head=head, key=hosted.key)
        try:
            response = await self._send(request, route)
            headers = [
                (name.decode("latin-1"), value.decode("latin-1")) for name, value in response.headers.raw
            ]
            head.begin(response.status_code, headers)
            if head.status < 300 and head.header("content-encoding").lower() in ("", "identity"):
                response.stream = _Body(response, end, explain)
                return response
            try:
                if head.status >= 400:
                    async for chunk in cast(httpx2.AsyncByteStream, response.stream):
                        if not head.write(chunk):
                            break
                # Whatever else it sends must not pass for the next reply.
                await response.extensions["network_stream"].aclose()
            finally:
                await response.aclose()
        except Exception as error:  # The SOCKS library's and the TLS layer's are not all wrapped.
            hosted.forget_route()
            raise explain(error) from None
        return self._refusal(request, head)

    def _refusal(self, request: httpx2.Request, head: Response) -> httpx2.Response:
        status, body = head.status, head.body.decode(errors="replace")
        if status < 300:
            raise NetworkError("It compressed its reply, though it was asked not to")
        if status < 400:
            raise NetworkError(
                f"It answered with a redirect (HTTP {status}), which is refused", "Check its URL."
            )
        if "mcp-session-id" in request.headers and (
            status in (404, 410) or (status == 400 and _SESSION_GONE.search(body))
        ):
            raise ConnectionLost("It no longer knows the session")
        if status in (400, 404) and '"jsonrpc"' in body:
            # The protocol's own error, which the SDK reads.
            return httpx2.Response(400, headers={"content-type": "application/json"}, content=head.body)
        raise refusals.of_status(status, body, head.retry_after, self._hosted.key)

    async def _send(self, request: httpx2.Request, route: Route) -> httpx2.Response:
        pool = self._pool_for(route.proxy)
        if route.proxy and not route.proxy.takes_addresses:
            return await pool.handle_async_request(self._aimed(request, route.url.host))
        # The address that worked last has the open connection. IPv4 is next, as broken IPv6 fails slowly.
        *earlier, last = sorted(route.addresses, key=lambda a: (a != self._last_address, a.version))
        for address in earlier:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                response = await pool.handle_async_request(
                    self._aimed(request, str(address), CONNECT_PATIENCE)
                )
                self._last_address = address
                return response
        self._last_address = last
        return await pool.handle_async_request(self._aimed(request, str(last)))

    def _pool_for(self, proxy: Proxy | None) -> httpx2.AsyncHTTPTransport:
        if proxy not in self._pools:
            tls = self._hosted.tls
            via = proxy and httpx2.Proxy(proxy.url, ssl_context=tls if proxy.scheme == "https" else None)
            self._pools[proxy] = httpx2.AsyncHTTPTransport(tls, trust_env=False, limits=_LIMITS, proxy=via)
        return self._pools[proxy]

    def _aimed(self, request: httpx2.Request, host: str, patience: float | None = None) -> httpx2.Request:
        """A copy that dials `host`. The key is added here, below everything that logs or keeps a request."""
        hosted, url, headers = self._hosted, request.url.copy_with(host=host), request.headers.copy()
        place, name, key = hosted.declaration.key_in, hosted.declaration.key_name, hosted.key.value
        if key and place == "query":
            url = url.copy_with(query=b"&".join(filter(None, (url.query, urlencode({name: key}).encode()))))
        elif key:
            headers.update({"Authorization": f"Bearer {key}"} if place == "bearer" else {name: key})
        timeout = httpx2.Timeout(hosted.lifetime, connect=patience or hosted.lifetime)
        extensions = {"timeout": timeout.as_dict(), "sni_hostname": hosted.url.host.rstrip(".")}
        return httpx2.Request(
            request.method, url, headers=headers, stream=request.stream, extensions=extensions
        )
