"""When an engine rests, and how it comes back."""

import time
from collections.abc import Callable
from typing import NamedTuple

# The first and the longest rest, in seconds. It grows each time that the probe after it fails.
_AFTER_BLOCK = (10.0, 600.0)
_AFTER_FAILURES = (4.0, 10.0)
_GROWTH = 1.5
# Failures in a row that bring a rest. Silence counts double, since each one costs a caller time.
_STRIKES = 3


class Ticket(NamedTuple):
    """Stands for one request. Those sent before a rest began say nothing new about the engine."""

    generation: int
    is_probe: bool


class Health:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._generation = self._strikes = self._rests = 0
        self._rest_until = 0.0
        self._probing = False
        self.reason = ""
        self.was_silent = False

    @property
    def rest_left(self) -> float:
        return max(0.0, self._rest_until - self._clock())

    @property
    def available(self) -> bool:
        return not (self._probing or self.rest_left)

    def begin(self) -> Ticket | None:
        """A ticket if a request may be sent now. After a rest, only one is given out: the probe."""
        if not self.available:
            return None
        self._probing = self._rests > 0
        return Ticket(self._generation, self._probing)

    def abandoned(self, ticket: Ticket) -> None:
        if ticket.is_probe and ticket.generation == self._generation:
            self._probing = False

    def answered(self, ticket: Ticket) -> None:
        if ticket.generation == self._generation:
            self._strikes = self._rests = 0
            self._probing = self.was_silent = False

    def blocked(self, ticket: Ticket, reason: str, retry_after: float | None) -> None:
        if ticket.generation == self._generation:
            self._rest(reason, _AFTER_BLOCK, retry_after)
        elif retry_after and self._rests:
            self._rest_until = max(self._rest_until, self._clock() + retry_after)

    def failed(self, ticket: Ticket, reason: str, *, silent: bool) -> None:
        if ticket.generation == self._generation:
            self._strikes += 2 if silent else 1
            if ticket.is_probe or self._strikes >= _STRIKES:
                self._rest(reason, _AFTER_FAILURES, None)
                self.was_silent = silent

    def _rest(self, reason: str, limits: tuple[float, float], retry_after: float | None) -> None:
        first, longest = limits
        duration = min(first * _GROWTH ** min(self._rests, 20), longest)
        if retry_after is not None:
            # Taken at its word once; an engine that blocks again after that gets the growing rest too.
            duration = max(retry_after, duration if self._rests else 1.0)
        self._rest_until = self._clock() + duration
        self._generation += 1
        self._rests += 1
        self._strikes, self._probing, self.was_silent, self.reason = 0, False, False, reason
