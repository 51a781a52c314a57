"""A byte-bounded cache in which identical calls in flight share one job."""

import copy
import time
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, Generic, Protocol, TypeVar

import anyio
from anyio.abc import TaskGroup
from cachetools import TTLCache

from ddg_worker.errors import WorkerError

_BYTES_PER_ENTRY = 1000


class Sized(Protocol):
    @property
    def size(self) -> int: ...


T = TypeVar("T", bound=Sized)


class _Flight(Generic[T]):
    outcome: T | Exception

    def __init__(self) -> None:
        self.scope = anyio.CancelScope()
        self.done = anyio.Event()
        self.callers = 0


class Cache:
    """Used from one event loop. Failures are shared with the callers in flight but never kept."""

    def __init__(
        self, tasks: TaskGroup, *, ttl: float, max_bytes: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._tasks = tasks
        self._kept: TTLCache[Hashable, Any] = TTLCache(
            max_bytes if ttl else 0, ttl, clock, getsizeof=lambda value: value.size + _BYTES_PER_ENTRY
        )
        self._flights: dict[Hashable, _Flight[Any]] = {}

    @property
    def size(self) -> int:
        return int(self._kept.currsize)

    def __contains__(self, key: Hashable) -> bool:
        """Whether `get` would start no new job."""
        return key in self._kept or key in self._flights

    def has_room_for(self, *sizes: int) -> bool:
        """Whether entries of these sizes could all be kept at once."""
        return sum(sizes) + len(sizes) * _BYTES_PER_ENTRY <= self._kept.maxsize

    def peek(self, key: Hashable) -> Any:
        """What is kept under `key`, or None."""
        return self._kept.get(key)

    def put(self, key: Hashable, value: Sized) -> None:
        """Keep `value` for the whole TTL from now."""
        if self.has_room_for(value.size):
            self._kept[key] = value

    async def get(
        self, key: Hashable, job: Callable[[], Awaitable[T]], keep: Callable[[T], bool] = lambda _: True
    ) -> T:
        kept: T | None = self._kept.get(key)
        if kept is not None:
            return kept
        flight: _Flight[T] | None = self._flights.get(key)
        if flight is None:
            flight = self._flights[key] = _Flight()
            self._tasks.start_soon(self._fly, key, flight, job, keep)
        flight.callers += 1
        try:
            await flight.done.wait()
        finally:
            flight.callers -= 1
            if not flight.callers and not flight.done.is_set():
                del self._flights[key]
                flight.scope.cancel()
        if isinstance(flight.outcome, WorkerError):
            # A copy each, or every caller would add its frames to one traceback.
            raise copy.copy(flight.outcome) from flight.outcome.__cause__
        if isinstance(flight.outcome, Exception):
            raise flight.outcome
        return flight.outcome

    async def _fly(
        self, key: Hashable, flight: _Flight[T], job: Callable[[], Awaitable[T]], keep: Callable[[T], bool]
    ) -> None:
        with flight.scope:
            try:
                flight.outcome = value = await job()
                if keep(value):
                    self.put(key, value)
            except WorkerError as error:
                flight.outcome = error.with_traceback(None)
            except Exception as error:
                flight.outcome = error
            if self._flights.get(key) is flight:
                del self._flights[key]
            flight.done.set()
