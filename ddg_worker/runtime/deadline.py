"""The signal by which a waiting caller ends its blocking job."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ddg_worker.errors import TimedOut

# A call that would start with less of its timeout than this is refused rather than made to wait.
_WORKING_SHARE = 0.2


def latest_start(end: float, timeout: float) -> float:
    return end - timeout * _WORKING_SHARE


class Deadline:
    """Expires when the caller's time is up or the caller leaves. The event loop keeps the clock."""

    def __init__(self) -> None:
        self.expired = False
        self._lock = threading.Lock()
        self._interrupts: list[Callable[[], object]] = []

    def expire(self) -> None:
        # Interrupts run under the lock so that none can touch a resource after its block has ended.
        with self._lock:
            self.expired = True
            for interrupt in self._interrupts:
                interrupt()

    def check(self) -> None:
        if self.expired:
            raise TimedOut("The call ran out of time or was cancelled")

    @contextmanager
    def interrupting(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """Have `interrupt`, which must not block, called if the deadline expires during this block."""
        with self._lock:
            self.check()
            self._interrupts.append(interrupt)
        try:
            yield
        finally:
            with self._lock:
                self._interrupts.remove(interrupt)
