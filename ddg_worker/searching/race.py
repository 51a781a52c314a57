"""Who is asked when, for one query. The race has no deadline: its callers end it."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import anyio
from anyio.abc import TaskGroup

from ddg_worker.searching.attempt import SILENCE, Attempt
from ddg_worker.searching.engine import Query
from ddg_worker.searching.monitored import MonitoredEngine

# Seconds until the next engine starts beside an attempt, by whether the attempt itself started beside another
# and whether it probes an engine that was silent. Two silent engines point to the network, so the pace rises.
_HEAD_STARTS = {(False, False): SILENCE, (True, False): 0.8, (False, True): 0.3, (True, True): 0.0}
# Seconds after which an attempt no longer holds back providers and encyclopedias.
OVERDUE = 6.0
# How long an attempt gets if an encyclopedia has answered, another needs its thread, or none awaits it.
_LAST_CHANCE = 10.0
# A wait for a thread that shows the pool to be full.
_THREAD_WAIT = 1.0
# In a merge, how long the others get after the first web results.
_MERGE_GRACE = 1.5


class Race:
    """Attempts run in `tasks`, which outlives the call. Leave through `finish`, however the search ends."""

    def __init__(
        self,
        query: Query,
        engines: Sequence[MonitoredEngine],
        tasks: TaskGroup,
        start_by: Callable[[], float],
        *,
        extra: bool,
    ) -> None:
        self._query, self._engines, self._tasks = query, engines, tasks
        self._start_by, self._extra = start_by, extra
        self._changed = anyio.Event()
        self._hedges: set[Attempt] = set()
        self._freed_at = 0.0
        self.attempts: list[Attempt] = []

    @property
    def answers(self) -> list[Attempt]:
        """In the operator's order."""
        answers = [attempt for attempt in self.attempts if attempt.is_answer]
        return sorted(answers, key=lambda attempt: self._engines.index(attempt.engine))

    @property
    def web_answers(self) -> list[Attempt]:
        return _of_the_web(self.answers)

    async def fall_back(self) -> None:
        """Ask in order until a web engine answers. An encyclopedia's answer is only kept in reserve."""
        while not self.web_answers:
            starts = {engine: self._start_time(engine) for engine in self._ready}
            if due := [engine for engine, start in starts.items() if start <= time.monotonic()]:
                self._start(due[0], is_hedge=bool(self._running))
                continue
            awaited = self._running + self._others_probes
            if self.answers and all(engine.traits.is_encyclopedia for engine in starts):
                give_up_at = _latest(self._last_chance, _of_the_web(awaited))
            else:
                give_up_at = math.inf if awaited else 0.0
            if give_up_at <= time.monotonic():
                return
            await self._wait(min([give_up_at, *starts.values()]))

    async def merge(self) -> None:
        grace_ends = math.inf
        while True:
            if not self.web_answers:
                for engine in self._ready:
                    self._start(engine)
            awaited = self._running + ([] if self.web_answers else self._others_probes)
            give_up_at = math.inf if awaited else 0.0
            if any(answer.listing and answer.listing.results for answer in self.web_answers):
                grace_ends = min(grace_ends, time.monotonic() + _MERGE_GRACE)
                give_up_at = _latest(partial(self._merge_patience_ends, grace_ends), awaited)
            elif self.answers:
                give_up_at = _latest(self._overdue_at if self.web_answers else self._last_chance, awaited)
            if give_up_at <= time.monotonic():
                return
            await self._wait(give_up_at)

    def finish(self, *, cut_short: bool) -> None:
        """End what still runs, but for the probes of silent engines, which get their full time."""
        for attempt in self._running:
            if attempt.probes_silence and not cut_short:
                attempt.limit(min(_LAST_CHANCE, attempt.engine.traits.timeout))
            else:
                attempt.drop(silent=self._was_outwaited(attempt, cut_short))

    def _was_outwaited(self, attempt: Attempt, cut_short: bool) -> bool:
        if cut_short or not self.web_answers:
            return self._overdue_at(attempt) <= time.monotonic()
        # On a slow link, a late starter has only had less time than the winner needed.
        had_time = attempt.duration >= min(answer.duration for answer in self.web_answers)
        return had_time and self._head_start_ends(attempt) <= time.monotonic() + 0.1

    @property
    def _running(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.done]

    @property
    def _unasked(self) -> list[MonitoredEngine]:
        """With those that became unavailable while an attempt was waiting for its turn."""
        asked = {a.engine for a in self.attempts if a.sent or a.error or not a.done}
        return [engine for engine in self._engines if engine not in asked]

    @property
    def _ready(self) -> list[MonitoredEngine]:
        return [engine for engine in self._unasked if engine.health.available]

    @property
    def _others_probes(self) -> list[Attempt]:
        """Those of other searches, each of which may bring an engine back for this one."""
        return [engine.probe for engine in self._unasked if engine.probe]

    def _start_time(self, engine: MonitoredEngine) -> float:
        web = _of_the_web(self._running)
        if not engine.traits.is_encyclopedia:
            return _latest(self._overdue_at if engine.traits.paid else self._head_start_ends, web)
        if self.answers or not all(ready.traits.is_encyclopedia for ready in self._ready):
            return math.inf
        web_is_overdue = _latest(self._overdue_at, web + _of_the_web(self._others_probes))
        encyclopedias = [attempt for attempt in self._running if attempt not in web]
        return max(min(web_is_overdue, self._start_by()), _latest(self._head_start_ends, encyclopedias))

    def _head_start_ends(self, attempt: Attempt) -> float:
        return _after(attempt, _HEAD_STARTS[attempt in self._hedges, attempt.probes_silence])

    def _merge_patience_ends(self, grace_ends: float, attempt: Attempt) -> float:
        if attempt.engine.traits.paid:
            return math.inf
        return min(grace_ends, self._head_start_ends(attempt)) if attempt.probes_silence else grace_ends

    def _overdue_at(self, attempt: Attempt) -> float:
        is_long_shot = attempt.probes_silence and attempt not in self.attempts
        return _after(attempt, SILENCE if is_long_shot else OVERDUE)

    def _last_chance(self, attempt: Attempt) -> float:
        return self._overdue_at(attempt) if attempt.probes_silence else _after(attempt, _LAST_CHANCE)

    def _start(self, engine: MonitoredEngine, *, is_hedge: bool = False) -> None:
        attempt = Attempt(engine, self._query)
        self.attempts.append(attempt)
        if is_hedge:
            self._hedges.add(attempt)
        self._tasks.start_soon(partial(attempt.run, self._start_by(), extra=self._extra))

    def _free_a_thread(self) -> float:
        """Give up a silent attempt whose thread the next one needs. Returns when to look again."""
        waiting_since = min((a.ready_at for a in self._running if not a.sent), default=math.inf)
        oldest = min(self._running, key=lambda attempt: _after(attempt, _LAST_CHANCE), default=None)
        if oldest is None:
            return math.inf
        due = max(max(waiting_since, self._freed_at) + _THREAD_WAIT, _after(oldest, _LAST_CHANCE))
        if due <= time.monotonic():
            oldest.drop(silent=True)
            # The thread takes a moment to come free.
            self._freed_at = time.monotonic()
        return due

    def _wake(self) -> None:
        self._changed.set()

    async def _wait(self, until: float) -> None:
        """Until then, or until an attempt moves on or a rest ends."""
        until = min(until, self._free_a_thread())
        for attempt in self._running + self._others_probes:
            attempt.watchers.add(self._wake)
        rests = filter(None, (engine.health.rest_left for engine in self._unasked))
        self._changed = anyio.Event()
        with anyio.move_on_after(min([until - time.monotonic(), *rests])):
            await self._changed.wait()


def _of_the_web(attempts: Iterable[Attempt]) -> list[Attempt]:
    return [attempt for attempt in attempts if not attempt.engine.traits.is_encyclopedia]


def _latest(time_of: Callable[[Attempt], float], attempts: Iterable[Attempt]) -> float:
    return max(map(time_of, attempts), default=0.0)


def _after(attempt: Attempt, seconds: float) -> float:
    """Never, for an attempt that still waits for its turn, or for a provider, which has its own timeout."""
    return math.inf if attempt.engine.traits.paid else attempt.sent_at + seconds
