"""The stdio transport.

Input and output each have a daemon thread. The SDK's own would keep the process from exiting, and would pile
up replies without limit for a client that has stopped reading.
"""

import asyncio
import codecs
import json
import os
import queue
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Any, cast

import anyio
from mcp.server.stdio import stdio_server

from ddg_worker.server.malformed import malformed_reply
from ddg_worker.server.tools import MAX_MESSAGE_BYTES, ToolServer
from ddg_worker.text import mend_json

# An app that quits closes our input, and turns to signals after two seconds.
_GRACE_FOR_AN_APP = 1.0
# A shell pipe has written all and closed its end before our first reply, yet wants its answers.
_GRACE_FOR_A_PIPE = 4.0
_POLL_SECONDS = 0.02
_LINES_AHEAD = 16
_REPLIES_BEHIND = 64
# This stand-in is answered with an error, like any malformed request.
_OVERSIZED = json.dumps({"jsonrpc": "2.0", "id": None, "method": None}).encode()


class _Output:
    def __init__(self, on_closed: Callable[[], None]) -> None:
        self._replies: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._on_closed = on_closed
        self.count = 0
        # From here on, a stray print goes to the log and not to the client.
        self._wire = os.dup(sys.stdout.fileno())
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        self._thread = threading.Thread(target=self._send, name="ddg-stdout", daemon=True)
        self._thread.start()

    def _send(self) -> None:
        with suppress(OSError), open(self._wire, "wb") as wire:
            while reply := self._replies.get():
                wire.write(reply.encode())
                wire.flush()
        self._on_closed()

    @property
    def is_backed_up(self) -> bool:
        return self._replies.qsize() > _REPLIES_BEHIND and self._thread.is_alive()

    async def write(self, reply: str) -> None:
        self.count += 1
        self._replies.put(reply)

    async def flush(self) -> None:
        """Each reply is flushed as it is sent."""

    def finish(self, patience: float) -> None:
        self._replies.put("")
        self._thread.join(patience)


class _Session:
    """Iterates over the lines of standard input."""

    def __init__(self, tools: ToolServer) -> None:
        self._tools, self._loop = tools, asyncio.get_running_loop()
        self._lines: asyncio.Queue[bytes] = asyncio.Queue()
        self._room = threading.Semaphore(_LINES_AHEAD)
        self._requests, self._is_piped = 0, False
        self._grace = anyio.CancelScope()
        self.output = _Output(self.end)
        threading.Thread(target=self._read, name="ddg-stdin", daemon=True).start()

    def _read(self) -> None:
        # Not sys.stdin, whose lock a blocked daemon thread would hold at exit.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", closefd=False) as stdin:
            while self._room.acquire() and (line := stdin.readline(MAX_MESSAGE_BYTES)):
                while len(line) == MAX_MESSAGE_BYTES and not line.endswith(b"\n"):
                    rest = stdin.readline(MAX_MESSAGE_BYTES)
                    line = rest if len(rest) == MAX_MESSAGE_BYTES else _OVERSIZED
                self._deliver(line)
        self._deliver(b"")

    def _deliver(self, line: bytes) -> None:
        # An app waits for the answer to its first line before it writes another, or closes.
        self._is_piped |= bool(self._requests and not self.output.count)
        self._requests += b'"id"' in line
        self._on_loop(partial(self._lines.put_nowait, line))

    def _on_loop(self, step: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(step)

    def end(self) -> None:
        """With no grace, from any thread."""
        self._on_loop(self._grace.cancel)
        self._on_loop(partial(self._lines.put_nowait, b""))

    @property
    def patience(self) -> float:
        return _GRACE_FOR_A_PIPE if self._is_piped else _GRACE_FOR_AN_APP

    async def __aiter__(self) -> AsyncIterator[str]:
        while line := await self._lines.get():
            text = mend_json(line.removeprefix(codecs.BOM_UTF8)).decode(errors="replace")
            if refusal := malformed_reply(text.encode()):
                await self.output.write(json.dumps(refusal) + "\n")
            elif text.strip():
                yield text
            while self.output.is_backed_up and not self._tools.stopping.is_set():
                await anyio.sleep(_POLL_SECONDS)
            self._room.release()
        self._grace.deadline = anyio.current_time() + self.patience
        with self._grace:
            while self._is_piped and self.output.count < self._requests:
                await anyio.sleep(_POLL_SECONDS)
            await self._tools.drain()


async def serve_stdio(tools: ToolServer) -> None:
    session = _Session(tools)

    async def stop_when_asked() -> None:
        await tools.stopping.wait()
        with anyio.move_on_after(tools.service.settings.timeout):
            await tools.drain()
        session.end()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(stop_when_asked)
        async with stdio_server(cast(Any, session), cast(Any, session.output)) as streams:
            await tools.serve_streams(*streams)
        tasks.cancel_scope.cancel()
    session.output.finish(session.patience)
