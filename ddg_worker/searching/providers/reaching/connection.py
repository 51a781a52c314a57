"""One MCP session with a provider, which any number of calls share."""

import json
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import anyio
from mcp import ClientSession, MCPError, types
from pydantic import ValidationError

from ddg_worker.errors import NetworkError, TimedOut, Unrecognised, WorkerError
from ddg_worker.searching.engine import Query
from ddg_worker.searching.providers.declaring.declaration import Declaration
from ddg_worker.searching.providers.declaring.keys import Key
from ddg_worker.searching.providers.reaching.library_logs import muted
from ddg_worker.searching.providers.reaching.tool import Schema, Tool
from ddg_worker.searching.providers.reaching.transport import ConnectionLost, Transport, noted_failures
from ddg_worker.searching.providers.replies import refusals
from ddg_worker.searching.providers.replies.reply import Reply
from ddg_worker.version import version

T = TypeVar("T")

_MOST_TOOL_PAGES = 20
_NO_HANDSHAKE = (types.UNSUPPORTED_PROTOCOL_VERSION, types.METHOD_NOT_FOUND)


class Connection:
    """`run` owns the session, since the SDK's must be entered and left by one task."""

    def __init__(self, transport: Transport, declaration: Declaration, key: Key, start_limit: float) -> None:
        self._transport, self._declaration, self._key, self._start_limit = (
            transport,
            declaration,
            key,
            start_limit,
        )
        # Set once it is ready, or never will be.
        self.settled = anyio.Event()
        # Why it takes no new calls.
        self.error: WorkerError | None = None
        self.has_started = False
        self._closing = anyio.Event()
        self._callers = 0
        self._is_probing = False

    async def run(self) -> None:
        identity = types.Implementation(name="ddg-worker", version=version())
        try:
            with muted():
                # These outlive the session: a request stuck in it ends only when the transport closes.
                async with anyio.create_task_group() as self._background:
                    async with (
                        self._transport.open(self.close) as streams,
                        ClientSession(*streams, client_info=identity) as self._session,
                    ):
                        self._background.start_soon(self._start)
                        with anyio.move_on_after(self._start_limit):
                            await self.settled.wait()
                        if not self.settled.is_set():
                            self.close(TimedOut("It did not start in time"))
                        await self._closing.wait()
                    self._background.cancel_scope.cancel()
        except Exception as error:
            self.close(ConnectionLost(f"The connection to it broke ({type(error).__name__})"))
        finally:
            self.close()

    def close(self, why: WorkerError | None = None) -> None:
        self.error = self.error or why or NetworkError("The connection to it was closed")
        self.settled.set()
        self._closing.set()

    async def search(self, query: Query) -> Reply:
        await self.settled.wait()
        if self.error:
            raise self.error
        params = types.CallToolRequestParams.model_validate(self._tool.call(query))
        with self._in_use(), muted():
            # Not `call_tool`, which rejects a readable reply that strays from the tool's output schema.
            request = self._session.send_request(types.CallToolRequest(params=params), types.CallToolResult)
            result = await self._answer(request)
        texts = [text for block in result.content if (text := _text_of(block))]
        return Reply(texts, result.structured_content, result.is_error)

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        self._callers += 1
        try:
            yield
        except ConnectionLost as lost:
            self.error = self.error or lost
            raise
        except anyio.get_cancelled_exc_class():
            if not (self.error or self._is_probing):
                self._is_probing = True
                self._background.start_soon(self._probe)
            raise
        finally:
            self._callers -= 1
            self._close_if_spent()

    def _close_if_spent(self) -> None:
        if self.error and not self._callers:
            self.close()

    async def _probe(self) -> None:
        """After a call that got no answer, tell a slow search from a server that hangs."""
        with anyio.move_on_after(self._declaration.timeout) as patience, suppress(WorkerError):
            await self._answer(self._session.list_tools())
        self._is_probing = False
        if patience.cancelled_caught:
            self.error = self.error or ConnectionLost("It stopped answering")
            self._close_if_spent()

    async def _start(self) -> None:
        try:
            await self._answer(self._greet())
            schemas = await self._answer(self._schemas())
        except WorkerError as error:
            self.close(error)
            return
        try:
            self._tool = Tool(self._declaration, schemas)
            self.has_started = True
        except WorkerError as misfit:
            self.close(WorkerError(refusals.quote(misfit.cause, self._key), misfit.advice))
        self.settled.set()

    async def _greet(self) -> None:
        # The handshake goes first, because some older servers meet `server/discover` with silence.
        try:
            await self._session.initialize()
        except MCPError as refusal:
            if refusal.code not in _NO_HANDSHAKE:
                raise
            await self._session.discover()

    async def _schemas(self) -> dict[str, Schema]:
        schemas: dict[str, Schema] = {}
        params = None
        for _ in range(_MOST_TOOL_PAGES):
            page = await self._session.list_tools(params=params)
            schemas |= {tool.name: tool.input_schema for tool in page.tools}
            if self._declaration.tool in schemas or not page.next_cursor:
                break
            params = types.PaginatedRequestParams(cursor=page.next_cursor)
        return schemas

    async def _answer(self, request: Awaitable[T]) -> T:
        """Translates the SDK's errors. They are not chained, since they may hold the key."""
        noted: list[WorkerError] = []
        token = noted_failures.set(noted)
        try:
            return await request
        except Exception as error:
            failure = noted[-1] if noted else self._meaning(error)
        finally:
            noted_failures.reset(token)
        raise failure

    def _meaning(self, error: Exception) -> WorkerError:
        if self.error and self._closing.is_set():
            return self.error
        if isinstance(error, MCPError) and error.code != types.PARSE_ERROR:
            if error.code == types.CONNECTION_CLOSED and error.message == "Connection closed":
                return ConnectionLost("The connection to it was closed")
            return refusals.of_words(error.message, self._key)
        if isinstance(error, MCPError | ValidationError):
            return Unrecognised("Its reply is not valid MCP")
        return refusals.of_words(str(error), self._key)


def _text_of(block: types.ContentBlock) -> str:
    if isinstance(block, types.ResourceLink):
        link = {"title": block.title or block.name, "url": block.uri, "description": block.description}
        return json.dumps(link)
    text: str = getattr(getattr(block, "resource", block), "text", "")
    return text
