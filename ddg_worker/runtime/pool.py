"""The bounded pool of threads that do all blocking work."""

import asyncio
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

import anyio

from ddg_worker.runtime.deadline import Deadline
from ddg_worker.runtime.lanes import Lane

T = TypeVar("T")
_Inbox = queue.SimpleQueue[Callable[[], None] | None]

_WAITERS_PER_THREAD = 8


class Pool:
    """Runs blocking jobs for one event loop, which does all the bookkeeping."""

    def __init__(self, size: int, on_thread_exit: Callable[[], None] = lambda: None) -> None:
        self.size = size
        self._on_thread_exit = on_thread_exit
        self._lanes: list[Lane] = []
        self._threads = self.lane(size)
        self._inboxes: list[_Inbox] = []
        # A stack: the thread that worked last has the warmest connections.
        self._idle: list[_Inbox] = []

    def lane(self, width: int) -> Lane:
        self._lanes.append(Lane(max(1, width), self.size * _WAITERS_PER_THREAD))
        return self._lanes[-1]

    @property
    def waiting(self) -> int:
        return sum(lane.waiting for lane in self._lanes)

    @property
    def busy(self) -> int:
        return len(self._inboxes) - len(self._idle)

    async def run(self, job: Callable[[Deadline], T], on_start: Callable[[], None] = lambda: None) -> T:
        """Run `job` on a thread. Cancelling the caller expires the job's deadline and returns at once."""
        await self._threads.enter()
        try:
            on_start()
            inbox = self._idle.pop() if self._idle else self._start_thread()
        except BaseException:
            self._threads.leave()
            raise
        loop, deadline, done = asyncio.get_running_loop(), Deadline(), anyio.Event()
        outcome = Future[T]()

        def finish() -> None:
            self._idle.append(inbox)
            self._threads.leave()
            done.set()

        def work() -> None:
            try:
                outcome.set_result(job(deadline))
            except BaseException as error:
                outcome.set_exception(error)
            with suppress(RuntimeError):  # The loop has closed, and nobody is waiting.
                loop.call_soon_threadsafe(finish)

        inbox.put(work)
        try:
            await done.wait()
            return outcome.result()
        finally:
            deadline.expire()
            # An error's traceback holds the job's frames, and with them a whole download. Break the cycle.
            if outcome.done():
                outcome = Future[T]()

    def close(self) -> None:
        for inbox in self._inboxes:
            inbox.put(None)

    def _start_thread(self) -> _Inbox:
        inbox = _Inbox()
        # A daemon, so that no job can hold up the exit.
        threading.Thread(target=self._serve, args=(inbox,), name="ddg-worker", daemon=True).start()
        self._inboxes.append(inbox)
        return inbox

    def _serve(self, inbox: _Inbox) -> None:
        while work := inbox.get():
            work()
            del work
        self._on_thread_exit()
