"""The replies that wait for one SSE client to read them."""

from typing import Any

import anyio
from mcp.shared.message import SessionMessage
from starlette.types import Message, Send

MAX_BACKLOG_BYTES = 16 * 1024 * 1024
# About what the task of a waiting reply holds besides its text.
_OVERHEAD_BYTES = 16 * 1024


class Backlog:
    """Stands in for the SDK's outgoing stream, at which any number of calls would wait for good."""

    outgoing: Any

    def __init__(self, write: Send) -> None:
        self._write, self._bytes = write, 0
        # While the socket takes no more. A burst to a client that keeps up is no backlog.
        self._is_stalled = False
        self.overflowed = anyio.Event()

    async def write(self, message: Message) -> None:
        """The ASGI `send` of the client's stream."""
        self._is_stalled = True
        await self._write(message)
        self._is_stalled = False

    async def send(self, reply: SessionMessage) -> None:
        size = len(reply.message.model_dump_json()) + _OVERHEAD_BYTES if self._is_stalled else 0
        if size and self._bytes > MAX_BACKLOG_BYTES:
            self.overflowed.set()
        self._bytes += size
        try:
            await self.outgoing.send(reply)
        finally:
            self._bytes -= size

    async def aclose(self) -> None:
        await self.outgoing.aclose()

    async def __aenter__(self) -> "Backlog":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
