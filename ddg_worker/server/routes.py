"""The ASGI application: the SDK's transports, made safe for clients that block and read only JSON."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

import anyio
from mcp.server.sse import SseServerTransport
from mcp.server.transport_security import TransportSecuritySettings
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ddg_worker.server.access import Access
from ddg_worker.server.backlog import Backlog
from ddg_worker.server.malformed import error_body, malformed_reply
from ddg_worker.server.metrics import Metrics
from ddg_worker.server.tools import MAX_MESSAGE_BYTES, ToolServer
from ddg_worker.text import mend_json

_log = logging.getLogger(__name__)

_READS = ("GET", "HEAD")
_BODY_PATIENCE = 30.0


def _error(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse(error_body(message), status, headers)


async def _until(stop: Callable[[], Awaitable[object]], work: Callable[[], Awaitable[None]]) -> None:
    async with anyio.create_task_group() as tasks:

        async def watch() -> None:
            await stop()
            tasks.cancel_scope.cancel()

        tasks.start_soon(watch)
        await work()
        tasks.cancel_scope.cancel()


async def _read_body(receive: Receive) -> bytes | Response:
    body = bytearray()
    with anyio.move_on_after(_BODY_PATIENCE):
        while (message := await receive())["type"] == "http.request":
            body += message.get("body", b"")
            if len(body) > MAX_MESSAGE_BYTES:
                return _error(413, f"The request is larger than {MAX_MESSAGE_BYTES} bytes.")
            if not message.get("more_body"):
                mended = mend_json(bytes(body))
                return JSONResponse(refusal, 400) if (refusal := malformed_reply(mended)) else mended
    return _error(408, "The request's body did not arrive.", {"Connection": "close"})


async def _post(transport: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """Hand one message to the SDK, and cancel its call if the client hangs up."""
    headers = MutableHeaders(scope=scope)
    # JSON stays required, because that makes a browser ask before it posts across origins.
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        return await _error(415, "Send the request with Content-Type: application/json.")(
            scope, receive, send
        )
    body = await _read_body(receive)
    if isinstance(body, Response):
        return await body(scope, receive, send)
    headers["accept"], headers["content-type"] = "application/json, text/event-stream", "application/json"
    unread: list[Message] = [{"type": "http.request", "body": body}]
    answered = False

    async def replay() -> Message:
        if not unread:
            await anyio.sleep_forever()
        return unread.pop()

    async def relay(message: Message) -> None:
        nonlocal answered
        answered = message["type"] == "http.response.body" and not message.get("more_body")
        await send(message)

    async def hung_up() -> None:
        await receive()
        # The end of a response is reported as a disconnect too, and the SDK may have more to do.
        if answered:
            await anyio.sleep_forever()

    return await _until(hung_up, partial(transport, scope, replay, relay))


class Routes:
    def __init__(self, tools: ToolServer, metrics: Metrics) -> None:
        settings = tools.service.settings
        self._tools, self._metrics, self._access = tools, metrics, Access(settings)
        self.streams_must_end = anyio.Event()
        # `Access` does this for every route and bind address.
        unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        tools.streamable_http_app(
            json_response=settings.json_response, stateless_http=True, transport_security=unchecked
        )
        self._sse = SseServerTransport("/messages/", unchecked)
        self._routes: dict[str, tuple[tuple[str, ...], ASGIApp]] = {
            "/healthz": (_READS, JSONResponse({"status": "ok"})),
            "/metrics": (_READS, self._scrape),
        }
        if "streamable-http" in settings.transport:
            self._routes["/mcp"] = (("POST",), partial(_post, tools.session_manager.handle_request))
        if "sse" in settings.transport:
            self._routes["/sse"] = (("GET",), self._stream)
            self._routes["/messages"] = (("POST",), partial(_post, self._sse.handle_post_message))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._route(scope)(scope, receive, send)

    def _route(self, scope: Scope) -> ASGIApp:
        # No redirect for a trailing slash: Java cannot follow one once it has streamed a body.
        path = scope["path"].rstrip("/")
        if path != "/healthz" and (
            refusal := self._access.refusal(Headers(scope=scope), any_address=path == "/metrics")
        ):
            return _error(*refusal, {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else None)
        if path not in self._routes:
            return _error(404, f"Not found. This server has {', '.join(self._routes)}.")
        methods, route = self._routes[path]
        if scope["method"] not in methods:
            return _error(405, f"Use {methods[0]}.", {"Allow": ", ".join(methods)})
        return route

    async def _scrape(self, scope: Scope, receive: Receive, send: Send) -> None:
        await Response(generate_latest(self._metrics.registry), media_type=CONTENT_TYPE_LATEST)(
            scope, receive, send
        )

    async def _stream(self, scope: Scope, receive: Receive, send: Send) -> None:
        backlog = Backlog(send)

        async def session() -> None:
            async with self._sse.connect_sse(scope, receive, backlog.write) as (incoming, backlog.outgoing):
                await self._tools.serve_streams(incoming, backlog)

        await _until(self.streams_must_end.wait, partial(_until, backlog.overflowed.wait, session))
        if backlog.overflowed.is_set():
            _log.warning("An SSE client stopped reading its replies, and was dropped")
        elif self.streams_must_end.is_set():
            await send({"type": "http.response.body"})
