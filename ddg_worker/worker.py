"""`Worker`: the two jobs, for any thread or event loop."""

import os
import threading
import weakref
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack
from typing import Any, TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal

from ddg_worker.errors import WorkerError
from ddg_worker.results import Page, SearchResults
from ddg_worker.service import Service
from ddg_worker.settings import Settings

T = TypeVar("T")


class _Loop:
    """A service on an event loop of its own, which starts with the first call."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self._portal: BlockingPortal | None = None
        self._stack = ExitStack()
        self._calls: set[Future[Any]] = set()

    def start(self, job: Callable[..., Awaitable[T]], *args: Any) -> Future[T]:
        if self._portal is None:
            self._portal = self._stack.enter_context(start_blocking_portal())
            self._stack.enter_context(self._portal.wrap_async_context_manager(self.service.running()))
        future = self._portal.start_task_soon(job, self.service, *args)
        self._calls.add(future)
        future.add_done_callback(self._calls.discard)
        return future

    def close(self) -> None:
        for future in list(self._calls):
            future.cancel()
        self._stack.close()


class Worker:
    """Has its own threads, rate limits, cache and engine health. After a fork, the child gets new ones."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self._loop: _Loop | None = _Loop(Service(self.settings))
        self._lock = threading.Lock()
        self._closed = False
        _workers.add(self)

    def search(
        self,
        query: str,
        *,
        max_results: int | None = None,
        region: str = "",
        time_range: str = "any",
        allowed_domains: Sequence[str] = (),
        blocked_domains: Sequence[str] = (),
        more_queries: Sequence[str] = (),
        news: bool = False,
        read_top: int = 0,
        max_length: int = 8000,
    ) -> SearchResults:
        """Search the web. The parameters are the `search` tool's; a failure raises a `WorkerError`."""
        return self.call(Service.search, dict(locals()))

    def fetch(
        self,
        url: str,
        *,
        start_index: int = 0,
        max_length: int = 8000,
        backend: str | None = None,
        query: str = "",
        view: str = "main",
        links: bool = False,
    ) -> Page:
        """Read a page. The parameters are the `fetch_content` tool's; a failure raises a `WorkerError`."""
        return self.call(Service.fetch, dict(locals()))

    def call(self, job: Callable[..., Awaitable[T]], *args: Any) -> T:
        """Block on a coroutine that takes this worker's `Service`."""
        future = self._start(job, *args)
        try:
            return future.result()
        except CancelledError:
            raise _closed() from None
        finally:
            future.cancel()  # after Ctrl-C

    def close(self) -> None:
        """End the calls in flight with an error, and free the threads, connections and children."""
        with self._lock:
            self._closed = True
        if self._loop:
            self._loop.close()

    @property
    def service(self) -> Service:
        return self._own_loop().service

    def _own_loop(self) -> _Loop:
        self._loop = self._loop or _Loop(Service(self.settings))
        return self._loop

    def _start(self, job: Callable[..., Awaitable[T]], *args: Any) -> Future[T]:
        with self._lock:
            if self._closed:
                raise _closed()
            return self._own_loop().start(job, *args)

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _closed() -> WorkerError:
    return WorkerError("This Worker is closed", "Make a new one.")


_workers: weakref.WeakSet[Worker] = weakref.WeakSet()
# Never used and never freed, since closing their connections and children would close the parent's.
_inherited: list[_Loop | None] = []


def _start_afresh() -> None:
    """A forked child has none of its parent's threads, and its locks may be held for ever."""
    for worker in _workers:
        _inherited.append(worker._loop)
        worker._loop, worker._lock = None, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
