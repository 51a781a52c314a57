"""A searcher over scripted engines, on an event loop whose clock jumps to the next timer."""

import asyncio
import inspect
import math
import selectors
import time
from unittest.mock import patch

import anyio

from ddg_worker import Settings
from ddg_worker.results import SearchResult
from ddg_worker.runtime.cache import Cache
from ddg_worker.runtime.notifier import Notifier
from ddg_worker.searching.engine import Engine, Listing, Query, Traits
from ddg_worker.searching.monitored import MonitoredEngine
from ddg_worker.searching.searcher import Searcher

FOREVER = math.inf


class Scripted(Engine):
    """Each step is the seconds until an answer, or those and an error. The last step repeats."""

    def __init__(self, name, *steps, **traits):
        self.name, self._steps = name, list(steps)
        self.traits = Traits(name, scraped=not traits, **traits)
        self.asked, self.texts, self.queue_time = [], [], 0

    async def ask(self, query, cursor, on_send):
        await anyio.sleep(self.queue_time)
        async with self.threads:
            on_send()
            return await self._step(query)

    async def _step(self, query):
        self.asked.append(time.monotonic())
        self.texts.append(query.text)
        step = self._steps.pop(0) if len(self._steps) > 1 else self._steps[0]
        delay, error = step if isinstance(step, tuple) else (step, None)
        await anyio.sleep(delay)
        if error:
            raise error
        return Listing([SearchResult("Title", f"https://{self.name}.test/{len(self.asked)}")], "next")


class World:
    def __init__(self, tasks, engines, settings):
        threads = anyio.Semaphore(settings.workers)
        for engine in engines:
            engine.threads = threads
        self._timeout, notifier = settings.timeout, Notifier()
        self.engines = [
            MonitoredEngine(engine, settings.engine_interval, notifier, lambda: anyio.sleep(0))
            for engine in engines
        ]
        self._searcher = Searcher(settings, self.engines, tasks, Cache(tasks, ttl=0, max_bytes=0), notifier)

    async def search(self, text, *more, **fields):
        began = time.monotonic()
        try:
            return (await self._searcher.search(Query(text, **fields), more, began + self._timeout))[0]
        finally:
            self.took = time.monotonic() - began


class _JumpingClock(selectors.DefaultSelector):
    now = 1000.0

    def select(self, timeout=None):
        assert timeout is not None, "Everything waits for ever"
        self.now += timeout + 1e-9
        return super().select(0)


def simulated(test):
    """Runs a coroutine test, whose first argument starts a `World` from engines and settings."""

    async def main(arguments):
        async with anyio.create_task_group() as tasks:

            def start(*engines, **settings):
                return World(tasks, engines, Settings(environ={}, **settings))

            await test(start, **arguments)
            tasks.cancel_scope.cancel()

    def run(**arguments):
        clock = _JumpingClock()
        loop = asyncio.SelectorEventLoop(clock)
        try:
            with patch("time.monotonic", lambda: clock.now):
                loop.run_until_complete(main(arguments))
        finally:
            loop.close()

    run.__signature__ = inspect.Signature(list(inspect.signature(test).parameters.values())[1:])
    return run
