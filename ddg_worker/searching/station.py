"""An engine with its health and its queue, and one attempt to get a page from it."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import replace

import anyio

from ddg_worker.errors import Blocked, Overloaded, TimedOut, Unrecognised, WorkerError
from ddg_worker.runtime.bucket import TokenBucket
from ddg_worker.runtime.notifier import Notifier, outcome_name
from ddg_worker.searching.engine import Engine, Listing, Query, Traits
from ddg_worker.searching.health import Health, Ticket
from ddg_worker.text import seconds

_log = logging.getLogger(__name__)


class Station:
    def __init__(self, engine: Engine, interval: float, notifier: Notifier) -> None:
        self.engine, self.name, self.traits, self.notifier = engine, engine.name, engine.traits, notifier
        self.health = Health()
        spaced = interval and engine.traits.scraped
        self.turns = TokenBucket(60 / interval, 1, name=f"searches on {self.name}") if spaced else None
        # Attempts that have not sent yet, to be released if the engine goes to rest.
        self.queued: set[Attempt] = set()

    def standing(self) -> str:
        """Why the engine is not being asked at this moment, if it is not."""
        if self.health.available:
            return ""
        left = self.health.rest_left
        return f"{self.health.reason}; " + (
            f"next try in {seconds(left)}" if left else "being tried again now"
        )


def describe(error: WorkerError, traits: Traits) -> str:
    """A failure as the predicate of a sentence whose subject is the engine."""
    if isinstance(error, Blocked):
        return f"is blocked: {error.clause}" if traits.paid else "is blocked"
    if isinstance(error, Unrecognised):
        return "sent an unrecognised reply"
    if isinstance(error, TimedOut):
        return "timed out without answering"
    if isinstance(error, Overloaded):
        return "has too many searches waiting"
    return f"failed: {error.clause}"


class _Resting(Exception):
    """The engine went to rest while the attempt was waiting."""


class Attempt:
    """Waits for its turn, asks once, and tells the engine's health what came of it."""

    def __init__(self, station: Station, query: Query, cursor: object = None) -> None:
        self.station, self._query, self._cursor = station, query, cursor
        self._scope = anyio.CancelScope()
        self._ticket: Ticket | None = None
        self._dropped = False
        self.sent_at = math.inf
        self.done = False
        self.listing: Listing | None = None
        self.error: WorkerError | None = None

    @property
    def doubts(self) -> bool:
        """Whether this is the probe of an engine that last went silent."""
        return self._ticket is not None and self._ticket.is_probe and self.station.health.was_silent

    def drop(self, *, silent: bool = False) -> None:
        """Give the attempt up. Only `silent` is held against the engine."""
        if not (self.done or self._dropped):
            self._dropped = True
            self._scope.cancel()
            if silent:
                self.error = TimedOut("It did not answer in time")
            self._settle()

    async def run(
        self, start_by: float, *, extra: bool = False, on_change: Callable[[], object] = bool
    ) -> None:
        station = self.station

        def on_send() -> None:
            if self.sent_at == math.inf:
                self._begin()
                on_change()
            elif station.health.rest_left:  # A retry on the other backend.
                raise _Resting

        station.queued.add(self)
        with self._scope:
            try:
                if not station.health.available:
                    raise _Resting
                if station.turns:
                    await station.turns.take(start_by, extra=extra)
                listing = await station.engine.ask(self._query, self._cursor, on_send)
                self.listing = listing._replace(
                    results=[replace(r, engine=station.name) for r in listing.results]
                )
            except _Resting:
                pass
            except WorkerError as error:
                self.error = self.error or error
            except Exception:
                # One engine's fault must not end the search, or the task group that all calls share.
                _log.exception("Asking %s failed", station.name)
                self.error = WorkerError("An internal error occurred")
            finally:
                station.queued.discard(self)
        if not self._dropped:
            if self._scope.cancelled_caught:
                self.error = TimedOut("It did not answer in time")
            self._settle()
        on_change()

    def _begin(self) -> None:
        health = self.station.health
        self.station.queued.discard(self)
        # A further page gets no ticket, so that nothing about it is held against the engine.
        self._ticket = health.begin() if self._cursor is None else None
        if self._ticket is None and not health.available:
            raise _Resting
        self.sent_at = time.monotonic()
        self._scope.deadline = anyio.current_time() + self.station.traits.timeout

    def _settle(self) -> None:
        self.done = True
        station, ticket, error = self.station, self._ticket, self.error
        if self.sent_at < math.inf:
            outcome = "ok" if self.listing else outcome_name(error) if error else "abandoned"
            station.notifier.engine_ended(station.name, outcome)
        if ticket is None:
            return
        was_resting = station.health.rest_left > 0
        if self.listing:
            station.health.answered(ticket)
        elif error is None or isinstance(error, Overloaded):
            station.health.abandoned(ticket)
        elif isinstance(error, Blocked):
            station.health.blocked(ticket, describe(error, station.traits), error.retry_after)
        else:
            station.health.failed(ticket, describe(error, station.traits), silent=isinstance(error, TimedOut))
        if station.health.rest_left and not was_resting:
            station.notifier.engine_rests(station.name, station.health.reason, station.health.rest_left)
            for waiting in list(station.queued):
                waiting.drop()
