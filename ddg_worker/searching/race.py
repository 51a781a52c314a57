"""Who is asked when, for one query."""

import math
import time
from collections.abc import Sequence
from functools import partial

import anyio
from anyio.abc import TaskGroup

from ddg_worker.searching.engine import Query
from ddg_worker.searching.station import Attempt, Station

# Seconds of silence after which the next engine is started beside a running one.
_PATIENCE = 1.5
# The head start of an engine that last went silent. Its probe runs on after the search has its answer.
_PROBE_PATIENCE = 0.3
# In a merge, how long the others get after the first good answer.
_MERGE_GRACE = 1.5


class Race:
    """Attempts run in `tasks`, which outlives the call. Leave through `finish`, however the search ends."""

    def __init__(self, query: Query, tasks: TaskGroup, start_by: float, *, extra: bool) -> None:
        self._query, self._tasks, self._start_by, self._extra = query, tasks, start_by, extra
        self._changed = anyio.Event()
        self.attempts: list[Attempt] = []

    @property
    def answers(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if self._is_good(attempt)]

    async def fall_back(self, stations: Sequence[Station]) -> None:
        """Ask in order until one answers. Encyclopedias start only when all the others have failed."""
        for encyclopedias in (False, True):
            queue = [station for station in stations if station.traits.encyclopedia == encyclopedias]
            while not self.answers and (queue or self._running):
                # A paid engine is never started merely because another is slow.
                eligible = [station for station in queue if not (self._running and station.traits.paid)]
                start_at = max(map(_patience_ends, self._running), default=0.0) if eligible else math.inf
                if start_at <= time.monotonic():
                    queue.remove(eligible[0])
                    self._start(eligible[0])
                else:
                    await self._wait(start_at)

    async def merge(self, stations: Sequence[Station]) -> None:
        for station in stations:
            self._start(station)
        give_up_at = math.inf
        while running := self._running:
            if any(
                a.listing and a.listing.results and not a.station.traits.encyclopedia for a in self.answers
            ):
                give_up_at = min(give_up_at, time.monotonic() + _MERGE_GRACE)
            until = math.inf if any(attempt.station.traits.paid for attempt in running) else give_up_at
            if give_up_at < math.inf and all(attempt.doubts for attempt in running):
                until = min(until, max(map(_patience_ends, running)))
            if until <= time.monotonic():
                return
            await self._wait(until)

    def finish(self, *, cut_short: bool) -> None:
        """End what still runs. An outwaited engine is marked silent, unless the call was cut short."""
        for attempt in self._running:
            if cut_short or not attempt.doubts:
                attempt.drop(silent=not cut_short and _patience_ends(attempt) <= time.monotonic() + 0.1)

    @property
    def _running(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.done]

    def _is_good(self, attempt: Attempt) -> bool:
        if attempt.listing is None:
            return False
        # That an encyclopedia has nothing does not show that the web has nothing.
        admitted = (self._query.domains.admit(result.url) for result in attempt.listing.results)
        return not attempt.station.traits.encyclopedia or any(admitted)

    def _start(self, station: Station) -> None:
        attempt = Attempt(station, self._query)
        self.attempts.append(attempt)
        self._tasks.start_soon(partial(attempt.run, self._start_by, extra=self._extra, on_change=self._wake))

    def _wake(self) -> None:
        self._changed.set()

    async def _wait(self, until: float) -> None:
        with anyio.move_on_after(until - time.monotonic()):
            await self._changed.wait()
        self._changed = anyio.Event()


def _patience_ends(attempt: Attempt) -> float:
    """Never, for a paid engine or an attempt that is still waiting for its turn."""
    if attempt.station.traits.paid:
        return math.inf
    return attempt.sent_at + (_PROBE_PATIENCE if attempt.doubts else _PATIENCE)
