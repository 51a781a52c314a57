"""The stdio transport."""

import asyncio
import codecs
import json
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, cast

import anyio
from mcp.server.stdio import stdio_server

from ddg_worker.server.tools import MAX_MESSAGE_BYTES, ToolServer
from ddg_worker.text import mend_json

# A shell pipe closes its end at once, yet wants its answers. A host that has gone must not be kept waiting.
_GRACE_AFTER_EOF = 0.4
_LINES_AHEAD = 16
# The SDK answers this stand-in with an error, as it would any request that it cannot parse.
_OVERSIZED = json.dumps({"jsonrpc": "2.0", "id": None, "method": None}).encode()


class _Lines:
    """Standard input, read on a daemon thread: the SDK's own reader would keep the process from exiting."""

    def __init__(self, tools: ToolServer) -> None:
        self._tools, self._loop = tools, asyncio.get_running_loop()
        self._lines: asyncio.Queue[bytes] = asyncio.Queue()
        self._room = threading.Semaphore(_LINES_AHEAD)
        threading.Thread(target=self._read, name="ddg-stdin", daemon=True).start()

    def _read(self) -> None:
        # Not sys.stdin, whose lock a blocked daemon thread would hold at exit.
        with suppress(RuntimeError), open(sys.stdin.fileno(), "rb", closefd=False) as stdin:
            with suppress(OSError):
                while self._room.acquire() and (line := stdin.readline(MAX_MESSAGE_BYTES)):
                    while len(line) == MAX_MESSAGE_BYTES and not line.endswith(b"\n"):
                        rest = stdin.readline(MAX_MESSAGE_BYTES)
                        line = rest if len(rest) == MAX_MESSAGE_BYTES else _OVERSIZED
                    self._loop.call_soon_threadsafe(self._lines.put_nowait, line)
            self._loop.call_soon_threadsafe(self.end)

    def end(self) -> None:
        self._lines.put_nowait(b"")

    async def __aiter__(self) -> AsyncIterator[str]:
        while line := await self._lines.get():
            self._room.release()
            if line.strip():
                yield mend_json(line.removeprefix(codecs.BOM_UTF8)).decode(errors="replace")
        with anyio.move_on_after(_GRACE_AFTER_EOF):
            await self._tools.drain()


async def serve_stdio(tools: ToolServer, stopping: anyio.Event) -> None:
    lines = _Lines(tools)

    async def stop_when_asked() -> None:
        await stopping.wait()
        with anyio.move_on_after(tools.worker.settings.timeout):
            await tools.drain()
        lines.end()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(stop_when_asked)
        async with stdio_server(cast(Any, lines)) as streams:
            await tools.serve_streams(*streams)
        tasks.cancel_scope.cancel()
