"""A provider that runs as a child process, and speaks MCP on its standard streams.

The SDK's own transport gives a child 4 s to exit, leaves the descendants of one that exits cleanly, and
reads lines of any length. It is used only on Windows, where it puts the whole tree in a job object.
"""

import asyncio
import logging
import math
import os
import signal
import subprocess
import sys
from asyncio.subprocess import SubprocessStreamProtocol
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import anyio
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp import StdioServerParameters, stdio_client, types
from mcp.shared.message import SessionMessage

from ddg_worker.errors import NetworkError, WorkerError
from ddg_worker.searching.providers.declaring.declaration import Declaration
from ddg_worker.searching.providers.declaring.keys import Key
from ddg_worker.searching.providers.reaching.launch import Launch
from ddg_worker.searching.providers.reaching.transport import (
    MAX_REPLY_BYTES,
    ConnectionLost,
    Streams,
    mended,
    oversized,
)
from ddg_worker.searching.providers.replies import refusals
from ddg_worker.text import one_line

_log = logging.getLogger(__name__)

# Seconds that a child gets after the end of its input, and again after SIGTERM.
_GRACE = 0.1
_REAPING_PATIENCE = 1.0
# Kills a process group once its own input ends, which it does even if this process gets SIGKILL.
_WATCHDOG = ("/bin/sh", "-c", 'read -r _; kill -s KILL -- "-$0"')


class _Pipes(SubprocessStreamProtocol):
    """Tells of the exit at once, whereas `Process.wait` also waits for descendants to close the pipes."""

    def __init__(self) -> None:
        super().__init__(MAX_REPLY_BYTES, asyncio.get_running_loop())
        self.exited = anyio.Event()

    def process_exited(self) -> None:
        super().process_exited()
        self.exited.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        # A broken pipe is just an end here. Python 3.10 would log it as an error that nobody retrieved.
        super().pipe_connection_lost(fd, None)


class Child:
    def __init__(self, declaration: Declaration, key: Key, launch: Launch) -> None:
        self._declaration, self._key, self._launch = declaration, key, launch

    @asynccontextmanager
    async def open(self, on_end: Callable[[WorkerError], None]) -> AsyncIterator[Streams]:
        async with AsyncExitStack() as stack:
            try:
                streams = await self._start(stack, on_end)
            except OSError as error:
                on_end(NetworkError(f"Its command could not be started ({error.strerror})"))
                raise
            yield streams

    async def _start(self, stack: AsyncExitStack, on_end: Callable[[WorkerError], None]) -> Streams:
        declaration, (program, env) = self._declaration, self._launch
        if sys.platform == "win32":
            server = StdioServerParameters(
                command=program, args=[*declaration.args], env={**env}, cwd=declaration.cwd
            )
            discarded = stack.enter_context(open(os.devnull, "w"))  # noqa: SIM115
            return await stack.enter_async_context(stdio_client(server, discarded))
        with anyio.CancelScope(shield=True):
            transport, pipes = await asyncio.get_running_loop().subprocess_exec(
                _Pipes, program, *declaration.args, env=env, cwd=declaration.cwd, start_new_session=True
            )
        process = _Process(declaration.name, self._key, transport, pipes)
        stack.push_async_callback(process.stop)
        process.start_watchdog()
        to_session, incoming = anyio.create_memory_object_stream[SessionMessage]()
        # Unbounded, so that a child that has stopped reading holds up no caller.
        outgoing, from_session = anyio.create_memory_object_stream[SessionMessage](math.inf)
        for stream in (to_session, incoming, outgoing, from_session):
            stack.enter_context(stream)
        tasks = await stack.enter_async_context(anyio.create_task_group())
        stack.callback(tasks.cancel_scope.cancel)
        tasks.start_soon(process.write, from_session)
        tasks.start_soon(process.read, to_session, on_end)
        tasks.start_soon(process.read_log)
        tasks.start_soon(process.watch, on_end)
        return incoming, outgoing


class _Process:
    """A child that leads a process group of its own."""

    def __init__(self, name: str, key: Key, transport: asyncio.SubprocessTransport, pipes: _Pipes) -> None:
        self._name, self._key, self._transport, self._pipes = name, key, transport, pipes
        assert pipes.stdin and pipes.stdout and pipes.stderr
        self._stdin, self._stdout, self._stderr = pipes.stdin, pipes.stdout, pipes.stderr
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._is_serving = False
        self._last_logged = ""

    def start_watchdog(self) -> None:
        self._watchdog = subprocess.Popen(
            [*_WATCHDOG, str(self._transport.get_pid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={},
            start_new_session=True,
        )

    async def write(self, messages: ObjectReceiveStream[SessionMessage]) -> None:
        async for message in messages:
            if not self._stdin.is_closing():
                line = message.message.model_dump_json(by_alias=True, exclude_unset=True)
                self._stdin.write(f"{line}\n".encode())

    async def read(
        self, session: ObjectSendStream[SessionMessage], on_end: Callable[[WorkerError], None]
    ) -> None:
        try:
            while line := await self._stdout.readline():
                try:
                    message = types.jsonrpc_message_adapter.validate_json(mended(line), by_name=False)
                except ValueError:  # Servers print banners here too.
                    await self._log_line(line)
                    continue
                self._is_serving = True
                await session.send(SessionMessage(message))
        except ValueError:
            on_end(oversized())
        except anyio.BrokenResourceError:
            pass  # The session has ended.
        else:
            await anyio.sleep(_GRACE)  # Its exit, which tells more, is likely to follow.
            on_end(self._exit_error())

    async def read_log(self) -> None:
        while not self._stderr.at_eof():
            with suppress(ValueError):  # A line past the limit is dropped.
                await self._log_line(await self._stderr.readline())

    async def watch(self, on_end: Callable[[WorkerError], None]) -> None:
        await self._pipes.exited.wait()
        await anyio.sleep(_GRACE / 5)  # What it wrote last is still in the pipes.
        on_end(self._exit_error())

    async def stop(self) -> None:
        with anyio.CancelScope(shield=True):
            self._stdin.close()
            for number in (signal.SIGTERM, signal.SIGKILL):
                await self._exit(_GRACE)
                # Also after its exit, for the descendants that it left.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._transport.get_pid(), number)
            if self._watchdog:
                with self._watchdog:
                    self._watchdog.kill()
            await self._exit(_REAPING_PATIENCE)
            if self._stdin.transport.get_write_buffer_size():
                self._stdin.transport.abort()
            self._transport.close()
            await anyio.sleep(0)  # The pipes close on the loop's next turn.

    async def _exit(self, patience: float) -> None:
        with anyio.move_on_after(patience):
            await self._pipes.exited.wait()

    async def _log_line(self, line: bytes) -> None:
        if words := one_line(self._key.redact(line.decode(errors="replace"))[:1000]):
            _log.debug("%s wrote: %s", self._name, self._key.redact(words))
            # A crash's cause is followed by a stack and a version, so its line is kept over theirs.
            if "error" in words.lower() or "error" not in self._last_logged.lower():
                self._last_logged = words
        await anyio.sleep(0)  # Buffered lines are read without a pause, and a flood must not stall the loop.

    def _exit_error(self) -> ConnectionLost:
        status = self._transport.get_returncode()
        how = "closed its output" if status is None else f"exited with status {status}"
        # Once it is serving, its log may hold queries.
        words = "" if self._is_serving else refusals.quote(self._last_logged, self._key)
        return ConnectionLost(f"Its process {how}: {words}" if words else f"Its process {how}")
