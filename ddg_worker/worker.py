"""`Worker`: the two jobs, for any thread or event loop."""

import asyncio
import inspect
import os
import threading
import weakref
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Concatenate, ParamSpec, TypeVar, get_args

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal

from ddg_worker import calls
from ddg_worker.errors import WorkerError
from ddg_worker.service import Service
from ddg_worker.settings import Settings

M = TypeVar("M", bound=Callable[..., Any])
P = ParamSpec("P")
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


def _as_method(method: M, call: Callable[..., object], name: str) -> M:
    """With the call's own parameters and description, for `help` and for frameworks that make tools of it."""
    signature = inspect.signature(call)
    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    (result,) = get_args(get_args(signature.return_annotation)[1])
    vars(method)["__signature__"] = signature.replace(
        parameters=[receiver, *signature.parameters.values()], return_annotation=result
    )
    method.__name__, method.__qualname__, method.__doc__ = name, f"Worker.{name}", call.__doc__
    method.__annotations__ = call.__annotations__ | {"return": result}
    return method


def _blocking(call: Callable[P, calls.Call[T]]) -> Callable[Concatenate["Worker", P], T]:
    def method(self: "Worker", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.call(call(*args, **kwargs))

    return _as_method(method, call, call.__name__)


def _awaitable(
    call: Callable[P, calls.Call[T]],
) -> Callable[Concatenate["Worker", P], Coroutine[Any, Any, T]]:
    async def method(self: "Worker", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with _ending(self._start(call(*args, **kwargs))) as future:
            await _settled(future)
            return future.result()

    return _as_method(method, call, f"a{call.__name__}")


@contextmanager
def _ending(future: Future[T]) -> Iterator[Future[T]]:
    """Ends the job if its caller leaves, by Ctrl-C or by being cancelled."""
    try:
        yield future
    except CancelledError:
        raise _closed() from None
    finally:
        future.cancel()


async def _settled(future: Future[Any]) -> None:
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:  # Trio, for one.
        await anyio.to_thread.run_sync(
            future.exception, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1)
        )
        return
    done = asyncio.Event()

    def wake(_: object) -> None:
        with suppress(RuntimeError):  # The caller's loop has closed.
            loop.call_soon_threadsafe(done.set)

    future.add_done_callback(wake)
    await done.wait()


class Worker:
    """Has its own threads, rate limits, cache and engine health. After a fork, the child gets new ones."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self._loop: _Loop | None = _Loop(Service(self.settings))
        self._lock = threading.Lock()
        self._closed = False
        _workers.add(self)

    search = _blocking(calls.search)
    fetch = _blocking(calls.fetch)
    asearch = _awaitable(calls.search)
    afetch = _awaitable(calls.fetch)

    def call(self, job: Callable[..., Awaitable[T]], *args: Any) -> T:
        """Block on a coroutine that takes this worker's `Service`."""
        with _ending(self._start(job, *args)) as future:
            return future.result()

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
