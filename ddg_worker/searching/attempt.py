"""One attempt to get a page of results from one engine."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import replace

import anyio

from ddg_worker.errors import Blocked, Overloaded, TimedOut, WorkerError
from ddg_worker.runtime.notifier import outcome_name
from ddg_worker.searching import failures
from ddg_worker.searching.engine import Listing, Query
from ddg_worker.searching.health import Ticket
from ddg_worker.searching.monitored import MonitoredEngine

_log = logging.getLogger(__name__)

# Seconds without an answer that count as silence.
SILENCE = 1.5


class _NotSent(Exception):
    """While the attempt was waiting, it was dropped or the engine became unavailable."""


class Attempt:
    """Waits for its turn, asks once, and tells the engine's health what came of it."""

    def __init__(
        self, engine: MonitoredEngine, query: Query, cursor: object = None, *, timeout: float = math.inf
    ) -> None:
        self._timeout = min(timeout, engine.traits.timeout)
        self.engine, self._query, self._cursor = engine, query, cursor
        self._scope = anyio.CancelScope()
        self._ticket: Ticket | None = None
        # Each is called when the attempt gets its turn, sends its request, or ends.
        self.watchers: set[Callable[[], None]] = set()
        self.sent_at = self._ended_at = math.inf
        # Since when it has lacked only a thread, if it has not sent yet.
        self.ready_at = time.monotonic()
        self.listing: Listing | None = None
        self.error: WorkerError | None = None
        # Whether this is the probe of an engine that last went silent.
        self.probes_silence = False

    @property
    def sent(self) -> bool:
        return self.sent_at < math.inf

    @property
    def done(self) -> bool:
        return self._ended_at < math.inf

    @property
    def duration(self) -> float:
        """From the sending to the end, or to now."""
        return max(0.0, min(self._ended_at, time.monotonic()) - self.sent_at)

    @property
    def is_answer(self) -> bool:
        if self.listing is None:
            return False
        # That an encyclopedia has nothing does not show that the web has nothing.
        admitted = (self._query.admits(result.url) for result in self.listing.results)
        return not self.engine.traits.is_encyclopedia or any(admitted)

    @property
    def failure(self) -> str:
        return failures.for_caller(self.error, self.engine.traits, self._query.text) if self.error else ""

    def limit(self, seconds: float) -> None:
        """Time out that long after the sending, which has happened."""
        self._scope.deadline = anyio.current_time() + seconds - self.duration

    def drop(self, *, silent: bool = False) -> None:
        """Give the attempt up. Only `silent` is held against the engine."""
        self._scope.cancel()
        self._end(_timed_out() if silent else None)

    async def run(self, start_by: float, *, extra: bool = False) -> None:
        error: WorkerError | None = None
        self.engine.queued.add(self)
        try:
            with self._scope:
                self.listing = await self._ask(start_by, extra)
            error = _timed_out() if self._scope.cancelled_caught else None
        except _NotSent:
            pass
        except WorkerError as failure:
            error = failure
        except Exception as fault:
            # One engine's fault must not end the search, or the task group that all calls share.
            _log.error("Asking %s raised %s", self.engine.name, type(fault).__name__)
            _log.debug("Its traceback, which may show the query:", exc_info=True)
            error = WorkerError("An internal error occurred")
        finally:
            self.engine.queued.discard(self)
            self._end(error)

    async def _ask(self, start_by: float, extra: bool) -> Listing:
        engine = self.engine
        # Before the turn is taken, or the first request would leave late and crowd the second.
        await engine.load()
        self._check_wanted()
        if engine.turns:
            self.ready_at = math.inf
            await engine.turns.take(start_by, extra=extra)
            self.ready_at = time.monotonic()
            self._tell_watchers()
        try:
            listing = await engine.engine.ask(self._query, self._cursor, self._on_send)
        finally:
            if engine.turns and not self.sent:
                engine.turns.give_back()
        return listing._replace(results=[replace(result, engine=engine.name) for result in listing.results])

    def _check_wanted(self) -> None:
        if self.done or not self.engine.health.available:
            raise _NotSent

    def _on_send(self) -> None:
        engine = self.engine
        if self.sent:  # A retry on the other backend.
            if engine.health.rest_left:
                raise _NotSent
            return
        self._check_wanted()
        engine.queued.discard(self)
        self.sent_at = time.monotonic()
        self.limit(self._timeout)
        # A further page gets no ticket, so that nothing about it is held against the engine.
        self._ticket = engine.health.begin() if self._cursor is None else None
        if self._ticket and self._ticket.is_probe:
            engine.probe, self.probes_silence = self, engine.health.was_silent
            engine.release_queue()
        self._tell_watchers()

    def _end(self, error: WorkerError | None) -> None:
        if self.done:
            return
        self._ended_at, self.error = time.monotonic(), error
        if self.sent:
            outcome = "ok" if self.listing else outcome_name(error) if error else "abandoned"
            self.engine.notifier.engine_ended(self.engine.name, outcome)
        if self.engine.probe is self:
            self.engine.probe = None
        if self._ticket:
            self._tell_health(self._ticket)
        self._tell_watchers()
        self.watchers.clear()

    def _tell_health(self, ticket: Ticket) -> None:
        engine, health, error = self.engine, self.engine.health, self.error
        was_resting = health.rest_left > 0
        if self.listing:
            health.answered(ticket)
        elif error is None or isinstance(error, Overloaded):
            health.abandoned(ticket)
        elif isinstance(error, Blocked):
            health.blocked(ticket, failures.for_everyone(error, engine.traits), error.retry_after)
        else:
            silent = isinstance(error, TimedOut) or self.duration >= SILENCE
            health.failed(ticket, failures.for_everyone(error, engine.traits), silent=silent)
        if health.rest_left and not was_resting:
            engine.notifier.engine_rests(engine.name, health.reason, health.rest_left)
            engine.release_queue()

    def _tell_watchers(self) -> None:
        for watcher in self.watchers:
            watcher()


def _timed_out() -> TimedOut:
    return TimedOut("It did not answer in time")
