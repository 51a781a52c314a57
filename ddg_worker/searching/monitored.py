"""A listed engine, with what the worker knows of it: its health, its turns and who waits for them."""

import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from ddg_worker.runtime.bucket import TokenBucket
from ddg_worker.runtime.notifier import Notifier
from ddg_worker.searching.engine import Engine
from ddg_worker.searching.health import Health
from ddg_worker.text import seconds

if TYPE_CHECKING:
    from ddg_worker.searching.attempt import Attempt


class MonitoredEngine:
    def __init__(
        self, engine: Engine, interval: float, notifier: Notifier, load: Callable[[], Awaitable[None]]
    ) -> None:
        """`load` imports what asking the engine needs."""
        self.engine, self.name, self.traits = engine, engine.name, engine.traits
        self.notifier, self.load = notifier, load
        self.health = Health(time.monotonic)
        self.turns: TokenBucket | None = None
        if interval and engine.traits.scraped:
            self.turns = TokenBucket(60 / interval, 1, name=f"searches on {self.name}", clock=time.monotonic)
        # Attempts that have not sent yet.
        self.queued: set[Attempt] = set()
        # The attempt in flight that will show whether the engine is back after a rest.
        self.probe: Attempt | None = None

    def release_queue(self) -> None:
        """Let those who wait for a turn move on, since nothing more may be sent for now."""
        for waiting in list(self.queued):
            waiting.drop()

    def why_unavailable(self) -> str:
        """Why the engine is not being asked at this moment, if it is not."""
        if self.health.available:
            return ""
        left = self.health.rest_left
        outlook = f"next try in {seconds(left)}" if left else "being tried again now"
        return f"{self.health.reason}; {outlook}"
