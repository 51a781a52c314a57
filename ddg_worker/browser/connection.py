"""The DevTools protocol over the browser's pipe: JSON messages, each ended by a NUL."""

import asyncio
import itertools
import json
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

Message = dict[str, Any]

_CHUNK_BYTES = 1 << 20
_MAX_MESSAGE_BYTES = 128 << 20


class Disconnected(Exception):
    """The browser has died."""


class CommandFailed(Exception):
    """The browser refused a command, as it does for a frame or a request that has gone."""


class Connection:
    """Used from one event loop. Pipes block, so a thread serves each direction."""

    def __init__(self, commands: IO[bytes], messages: IO[bytes], on_event: Callable[[Message], None]) -> None:
        self._loop, self._on_event = asyncio.get_running_loop(), on_event
        self._ids = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[Message | None]] = {}
        self._outbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self.is_open = True
        for serve, pipe in ((self._write, commands), (self._read, messages)):
            threading.Thread(target=serve, args=(pipe,), name="ddg-browser", daemon=True).start()

    def tell(self, method: str, session: str = "", **parameters: object) -> int:
        """Send a command whose result is of no interest."""
        number = next(self._ids)
        message = {"id": number, "method": method, "params": parameters}
        self._outbox.put(message | {"sessionId": session} if session else message)
        return number

    async def ask(self, method: str, session: str = "", **parameters: object) -> Message:
        if not self.is_open:
            raise Disconnected
        number = self.tell(method, session, **parameters)
        self._waiting[number] = self._loop.create_future()
        try:
            reply = await self._waiting[number]
        finally:
            del self._waiting[number]
        if reply is None:
            raise Disconnected
        if "error" in reply:
            raise CommandFailed(reply["error"])
        result: Message = reply["result"]
        return result

    def close(self) -> None:
        self.is_open = False
        self._outbox.put(None)
        for waiter in self._waiting.values():
            if not waiter.done():
                waiter.set_result(None)

    def _deliver(self, message: Message) -> None:
        if "id" not in message:
            self._on_event(message)
        elif (waiter := self._waiting.get(message["id"])) and not waiter.done():
            waiter.set_result(message)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while message := self._outbox.get():
                pipe.write(json.dumps(message).encode() + b"\0")
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        pending = bytearray()
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(OSError, ValueError), pipe:
                while len(pending) < _MAX_MESSAGE_BYTES and (chunk := pipe.read(_CHUNK_BYTES)):
                    *ends, rest = chunk.split(b"\0")
                    for end in ends:
                        self._loop.call_soon_threadsafe(self._deliver, json.loads(pending + end))
                        pending.clear()
                    pending += rest
            self._loop.call_soon_threadsafe(self.close)
