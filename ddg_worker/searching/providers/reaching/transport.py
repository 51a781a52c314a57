"""What the two ways of reaching a provider have in common."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from contextvars import ContextVar
from typing import Any, Protocol

from ddg_worker.errors import NetworkError, TooLarge, WorkerError
from ddg_worker.text import mend_json

MAX_REPLY_BYTES = 4 * 1024 * 1024

Streams = tuple[Any, Any]

# Why the present request failed. The SDK flattens every cause to an error code, but it does send each
# request in its caller's context.
noted_failures: ContextVar[list[WorkerError]] = ContextVar("noted_failures")


class ConnectionLost(NetworkError):
    """The child or the server's session is gone, and a new one may well work."""


class Transport(Protocol):
    def open(self, on_end: Callable[[WorkerError], None]) -> AbstractAsyncContextManager[Streams]:
        """The SDK's pair of message streams. `on_end` is told if they end by themselves, and why."""


def mended(lines: bytes) -> bytes:
    """JavaScript cuts snippets in the middle of an emoji, and the SDK's parser refuses the half left."""
    return mend_json(lines).decode(errors="replace").encode()


def oversized() -> TooLarge:
    return TooLarge(f"Its reply is too large, over {MAX_REPLY_BYTES // 2**20} MB")
