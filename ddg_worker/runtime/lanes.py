"""Lanes, which share out threads and memory among the callers on one event loop."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio

from ddg_worker.errors import Overloaded
from ddg_worker.text import seconds

_RETRY_AFTER = 5.0


class Lane:
    """Lets a few callers through at a time, and refuses new ones once its queue is full.

    A named group, such as the callers of one host, enters only while more places are free than it holds.
    So it gets half of an empty lane, and the next group half of the rest.
    """

    def __init__(self, width: int, max_waiting: int) -> None:
        self._free, self._max_waiting = width, max_waiting
        self._held: Counter[str] = Counter()
        # In order of arrival.
        self._queue: dict[anyio.Event, tuple[str, int]] = {}

    @property
    def waiting(self) -> int:
        return len(self._queue)

    def check_room(self, group: str = "", reserve: int = 0) -> None:
        if self.waiting >= self._max_waiting and not self._admits(group, reserve):
            raise Overloaded(
                "The server is busy and its queue is full",
                f"Retry in {seconds(_RETRY_AFTER)}.",
                retry_after=_RETRY_AFTER,
            )

    async def enter(self, group: str = "", reserve: int = 0) -> None:
        """The last `reserve` places are left for others."""
        if self._admits(group, reserve):
            self._hold(group, 1)
            return
        self.check_room(group, reserve)
        turn = anyio.Event()
        self._queue[turn] = group, reserve
        try:
            await turn.wait()
        except BaseException:
            if self._queue.pop(turn, None) is None:
                self.leave(group)
            raise

    def leave(self, group: str = "") -> None:
        self._hold(group, -1)
        while able := [turn for turn, waiter in self._queue.items() if self._admits(*waiter)]:
            turn = min(able, key=lambda turn: self._held[self._queue[turn][0]])
            self._hold(self._queue.pop(turn)[0], 1)
            turn.set()

    @asynccontextmanager
    async def place(self, group: str = "", reserve: int = 0) -> AsyncIterator[None]:
        await self.enter(group, reserve)
        try:
            yield
        finally:
            self.leave(group)

    def _admits(self, group: str, reserve: int) -> bool:
        return self._free > max(self._held[group], reserve)

    def _hold(self, group: str, places: int) -> None:
        self._free -= places
        if group:
            self._held[group] += places
            if not self._held[group]:
                del self._held[group]
