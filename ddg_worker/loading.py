"""What is imported late, so that the server starts quickly and each command loads only what it needs."""

from collections.abc import Callable
from functools import partial

import anyio

from ddg_worker.runtime.imports import import_late
from ddg_worker.runtime.pool import Pool
from ddg_worker.searching.engine import Traits

_ASKING = ("ada_url", "ddg_worker.net.cookies")
_SCRAPING = (*_ASKING, "ddg_worker.net.curl_backend", "ddg_worker.searching.cutting")
# With the SDK's client, which is never preloaded: a provider far down the list may never be asked.
_PROVIDING = tuple(
    f"ddg_worker.searching.providers.reaching.{name}" for name in ("child", "connection", "hosted")
)
READING = ("ddg_worker.pages.reader",)
FETCHING = ("ddg_worker.net.cookies", "ddg_worker.net.requests_backend", *READING)

_PAUSE = 0.05


def needed_to_ask(traits: Traits) -> tuple[str, ...]:
    if traits.paid:
        return _PROVIDING
    return _SCRAPING if traits.scraped else (*_ASKING, "ddg_worker.net.requests_backend")


class Loader:
    """Imports on the pool, since an import on the event loop would hold up every call."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._loaded: set[str] = set()

    async def load(self, modules: tuple[str, ...]) -> None:
        if not self._loaded.issuperset(modules):
            await self._pool.run(lambda _: import_late(*modules))
            self._loaded.update(modules)

    async def preload(self) -> None:
        for module in (*_SCRAPING, *FETCHING):
            await self.when_idle(partial(import_late, module))
            self._loaded.add(module)

    async def when_idle(self, step: Callable[[], None]) -> None:
        while self._pool.busy:
            await anyio.sleep(_PAUSE)
        await self._pool.run(lambda _: step())
