"""A token bucket that any thread may draw on."""

import threading
import time
from collections.abc import Callable

import anyio

from ddg_worker.errors import Overloaded
from ddg_worker.text import seconds


class TokenBucket:
    """Admits at most `burst` + `per_minute` x time. A caller who must wait takes a token on credit."""

    def __init__(
        self, per_minute: float, burst: int, *, name: str, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._rate, self._burst, self.name, self._clock = per_minute / 60, burst, name, clock
        self._lock = threading.Lock()
        self._tokens = float(burst)
        self._counted_at = clock()

    def _delay(self, keep_share: float = 0) -> float:
        now = self._clock()
        self._tokens = min(self._burst, self._tokens + (now - self._counted_at) * self._rate)
        self._counted_at = now
        return max(0.0, (1 + int(self._burst * keep_share) - self._tokens) / self._rate)

    def delay(self, max_wait: float, keep_share: float = 0) -> float:
        """Seconds until the next token, or `Overloaded` if that is more than `max_wait`. Takes nothing."""
        with self._lock:
            return self._bearable(self._delay(keep_share), max_wait)

    def reserve(self, max_wait: float) -> float:
        """Like `delay`, but takes that token."""
        with self._lock:
            delay = self._bearable(self._delay(), max_wait)
            self._tokens -= 1
            return delay

    def take_spare(self, keep_share: float = 0) -> bool:
        """Take a token only if one is free now, beyond the share of the burst that is kept for others."""
        with self._lock:
            if self._delay(keep_share) > 0:
                return False
            self._tokens -= 1
            return True

    def give_back(self) -> None:
        """Return a token for which nothing was sent."""
        with self._lock:
            self._delay()
            self._tokens = min(self._burst, self._tokens + 1)

    async def take(self, by: float, *, extra: bool = False, keep_share: float = 0) -> float:
        """Wait for a token that is due `by` that time, and return the seconds waited.

        An `extra` never buys on credit, so every other caller goes before it. It leaves `keep_share`
        of the burst alone.
        """
        start = self._clock()
        if extra:
            while not self.take_spare(keep_share):
                await anyio.sleep(self.delay(by - self._clock(), keep_share))
        elif delay := self.reserve(by - start):
            try:
                await anyio.sleep(delay)
            except BaseException:
                self.give_back()
                raise
        return self._clock() - start

    def _bearable(self, delay: float, max_wait: float) -> float:
        if delay > max(0.0, max_wait):
            raise Overloaded(
                f"The rate limit for {self.name} is used up",
                f"Retry in {seconds(delay)}.",
                retry_after=delay,
            )
        return delay
