"""Listens for both HTTP transports, on one port."""

import logging
import socket
from contextlib import nullcontext, suppress
from typing import Any

import anyio
import uvicorn

from ddg_worker.errors import BadSetting
from ddg_worker.server.metrics import Metrics
from ddg_worker.server.routes import Routes
from ddg_worker.server.tools import ToolServer
from ddg_worker.settings import Settings
from ddg_worker.text import quoted

_log = logging.getLogger(__name__)

# Longer than Java and the usual proxies keep an idle connection, so that we never close one as they reuse it.
_KEEP_ALIVE = 75
# Declining a client's offer of HTTP/2 is normal, and uvicorn's advice is to install httptools.
_UPGRADE_NOISE = ("Unsupported upgrade", "No supported WebSocket")
# Returning in mid-response is how a client is dropped, which is logged in our own words.
_NOISE = (*_UPGRADE_NOISE, "ASGI callable returned without completing")
# How long a client may take none of a reply, or acknowledge none, before its connection is closed.
_UNREAD_MS = 120_000
_PATHS = {"streamable-http": "/mcp", "sse": "/sse"}


class _Server(uvicorn.Server):
    def capture_signals(self) -> Any:
        """None: uvicorn's handler would end SSE streams before their calls, and exit with a failure."""
        return nullcontext()


def listen(settings: Settings) -> socket.socket:
    host = settings.host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, settings.port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        where = f"HOST {quoted(settings.host)}, PORT {settings.port}"
        raise BadSetting(f"Cannot listen on {where}: {error}", "Choose another HOST or PORT.") from error
    # Inherited by each connection. Without it, a reply's body waits for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with suppress(AttributeError, OSError):  # Only Linux has it, and not every imitation of Linux.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNREAD_MS)
    return listener


async def serve_http(metrics: Metrics, listener: socket.socket, tools: ToolServer) -> None:
    settings, routes = tools.service.settings, Routes(tools, metrics)
    config = uvicorn.Config(
        routes,
        lifespan="off",
        # Where httptools is installed, it loses the body of a request that offers HTTP/2, as Java's do.
        http="h11",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=_KEEP_ALIVE,
        timeout_graceful_shutdown=int(settings.timeout) + 2,
    )
    logging.getLogger("uvicorn.error").addFilter(lambda record: not str(record.msg).startswith(_NOISE))
    server = _Server(config)

    async def stop_when_asked() -> None:
        await tools.stopping.wait()
        server.should_exit = True
        await tools.drain()
        routes.streams_must_end.set()

    with listener:
        host, port = listener.getsockname()[:2]
        base = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        _log.info("Listening on %s", " and ".join(base + _PATHS[name] for name in settings.transport))
        async with tools.session_manager.run(), anyio.create_task_group() as tasks:
            tasks.start_soon(stop_when_asked)
            await server.serve([listener])
            tasks.cancel_scope.cancel()
