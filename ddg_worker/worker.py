"""`Worker`: the two jobs, composed from the other parts."""

import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal

from ddg_worker.arguments import SearchArguments, fetch_arguments, search_arguments
from ddg_worker.errors import BadArgument, BadSetting, WorkerError
from ddg_worker.net import urls
from ddg_worker.net.client import Client
from ddg_worker.net.policy import Policy
from ddg_worker.results import Page, SearchResults
from ddg_worker.runtime.cache import Cache
from ddg_worker.runtime.imports import import_late
from ddg_worker.runtime.notifier import Notifier
from ddg_worker.runtime.pool import Pool
from ddg_worker.searching.checkup import Checkup, check_engines
from ddg_worker.searching.domains import Domains
from ddg_worker.searching.engine import Query
from ddg_worker.searching.regions import parse_region
from ddg_worker.searching.roster import listed_engines
from ddg_worker.searching.searcher import Searcher
from ddg_worker.searching.station import Station
from ddg_worker.settings import MEGABYTE, TABLE, Settings
from ddg_worker.text import quoted

if TYPE_CHECKING:
    from ddg_worker.pages.library import Library

T = TypeVar("T")

# Imported on first use, so that the server starts quickly and each command loads only what it needs.
_SEARCH_MODULES = (
    "ada_url",
    "ddg_worker.net.cookies",
    "ddg_worker.net.curl_backend",
    "ddg_worker.searching.soup",
)
_FETCH_MODULES = ("ddg_worker.net.requests_backend", "ddg_worker.pages.excerpts")
_WARM_UP_PAUSE = 0.05
_CLOSED = "This Worker is closed. Make a new one."


class Worker:
    """Has its own threads, rate limits, cache and engine health.

    `search` and `fetch` block, and may be called from any thread. A server instead enters `running` on its
    own event loop and awaits `run_search` and `run_fetch` there.
    """

    def __init__(self, settings: Settings | None = None, notifier: Notifier | None = None) -> None:
        self.settings = settings = settings or Settings()
        self.notifier = notifier or Notifier()
        try:
            self._region = parse_region(settings.region)
        except ValueError as error:
            raise TABLE["region"].refuse(settings.region, error) from None
        self.client = Client(settings)
        self.pool = Pool(settings.workers, self.client.close_thread)
        engines = listed_engines(settings, self.client, self.pool)
        self.stations = [Station(engine, settings.engine_interval, self.notifier) for engine in engines]
        self._loaded: set[Sequence[str]] = set()
        self._lock = threading.Lock()
        self._portal: BlockingPortal | None = None
        self._portal_stack = ExitStack()
        self._calls: set[Future[Any]] = set()
        self._closed = False

    def search(
        self,
        query: str,
        *,
        max_results: int | None = None,
        region: str = "",
        time_range: str = "any",
        allowed_domains: Sequence[str] = (),
        blocked_domains: Sequence[str] = (),
        more_queries: Sequence[str] = (),
        news: bool = False,
        read_top: int = 0,
        max_length: int = 8000,
    ) -> SearchResults:
        """Search the web. The parameters are the `search` tool's; a failure raises a `WorkerError`."""
        return self.call(self.run_search, dict(locals()))

    def fetch(
        self,
        url: str,
        *,
        start_index: int = 0,
        max_length: int = 8000,
        backend: str | None = None,
        query: str = "",
        view: str = "main",
        links: bool = False,
    ) -> Page:
        """Read a page. The parameters are the `fetch_content` tool's; a failure raises a `WorkerError`."""
        return self.call(self.run_fetch, dict(locals()))

    def call(self, job: Callable[..., Awaitable[T]], *args: Any) -> T:
        """Block on one of this worker's coroutines."""
        with self._lock:
            if self._closed:
                raise WorkerError(_CLOSED)
            if self._portal is None:
                self._portal = self._portal_stack.enter_context(start_blocking_portal())
                self._portal_stack.enter_context(self._portal.wrap_async_context_manager(self.running()))
            future = self._portal.start_task_soon(job, *args)
            self._calls.add(future)
        try:
            return future.result()
        except CancelledError:
            raise WorkerError(_CLOSED) from None
        finally:
            future.cancel()  # after Ctrl-C
            self._calls.discard(future)

    def close(self) -> None:
        """End the calls in flight with an error, and free the threads, connections and children."""
        with self._lock:
            self._closed = True
        for future in list(self._calls):
            future.cancel()
        self._portal_stack.close()

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        settings = self.settings
        async with AsyncExitStack() as self._cleanup:
            self._cleanup.callback(self.pool.close)
            for station in self.stations:
                await self._cleanup.enter_async_context(station.engine.running())
            async with anyio.create_task_group() as tasks:
                self.cache = Cache(tasks, ttl=settings.cache_ttl, max_bytes=int(settings.cache_mb * MEGABYTE))
                self._searcher = Searcher(settings, self.stations, tasks, self.cache, self.notifier)
                yield
                tasks.cancel_scope.cancel()

    async def warm_up(self) -> None:
        """Load what the first calls would otherwise wait for, a step at a time and giving way to them."""

        async def when_idle(step: Callable[[], None]) -> None:
            while self.pool.busy:
                await anyio.sleep(_WARM_UP_PAUSE)
            await self.pool.run(lambda _: step())

        for module in (*_SEARCH_MODULES, *_FETCH_MODULES):
            await when_idle(partial(import_late, module))
        self._loaded |= {_SEARCH_MODULES, _FETCH_MODULES}
        await when_idle(self._prepare_reading)

    async def run_search(self, given: Mapping[str, object]) -> SearchResults:
        end = time.monotonic() + self.settings.timeout
        with self.notifier.call("search", given.get("query")) as call:
            arguments = search_arguments(given)
            if any(station.traits.scraped for station in self.stations):
                # Before any turn is taken, or the first request would leave late and crowd the second.
                await self._load(_SEARCH_MODULES)
            found, engines = await self._searcher.search(self._query(arguments), arguments.more_queries, end)
            call.engine = ",".join(engines)
            if not (arguments.read_top and found):
                return found
            await self._load(_FETCH_MODULES)
            from ddg_worker.pages.citations import cite

            top, rest = found.results[: arguments.read_top], found.results[arguments.read_top :]
            cited = await cite(self._library, top, arguments.query, arguments.max_length, end)
            return replace(found, results=(*cited, *rest))

    async def run_fetch(self, given: Mapping[str, object], saved: Path | None = None) -> Page:
        """With `saved`, that file is read in place of the URL, of which only the fragment is used."""
        end = time.monotonic() + self.settings.timeout
        with self.notifier.call("fetch_content", given.get("url")):
            arguments = fetch_arguments(given)
            await self._load(_FETCH_MODULES[1:] if saved else _FETCH_MODULES)
            from ddg_worker.pages.excerpts import Excerpts, view_of
            from ddg_worker.pages.library import timed_out
            from ddg_worker.pages.saved import open_saved

            library, view = self._library, view_of(arguments)
            with anyio.move_on_after(end - time.monotonic()):
                if saved:
                    source, fragment = await open_saved(library, saved, view), arguments.url.partition("#")[2]
                else:
                    url = urls.parse_typed(arguments.url)
                    source, fragment = await library.download(url, arguments.backend, view), url.fragment
                return await Excerpts(library, source, arguments).page(fragment)
            raise timed_out(self.settings.timeout)

    async def check_engines(self) -> list[Checkup]:
        await self._load(_SEARCH_MODULES)
        # Not the news half that an engine brings along, which would be a second request to the same site.
        listed = [s for s in self.stations if s.traits.web or s.name in self.settings.engines]
        return await check_engines(listed, self._query(SearchArguments("")), Policy.of(self.settings))

    @cached_property
    def _library(self) -> "Library":
        from ddg_worker.pages.library import Library

        library = Library(self.settings, self.client, self.pool, self.cache, self.notifier)
        self._cleanup.callback(library.close)
        return library

    async def _load(self, modules: Sequence[str]) -> None:
        if modules not in self._loaded:
            await self.pool.run(lambda _: import_late(*modules))
            self._loaded.add(modules)

    def _prepare_reading(self) -> None:
        from ddg_worker.reading.model import shipped

        shipped()
        with suppress(BadSetting):  # Each call that needs the file will report it.
            self.client.trust.context  # noqa: B018

    def _query(self, arguments: SearchArguments) -> Query:
        try:
            region = parse_region(arguments.region) if arguments.region else self._region
        except ValueError as error:
            raise BadArgument(f"region is {quoted(arguments.region)}: expected {error}.") from None
        return Query(
            arguments.query,
            arguments.max_results or self.settings.max_results,
            region,
            self.settings.safe_search,
            "" if arguments.time_range == "any" else arguments.time_range,
            arguments.news,
            Domains.parse(arguments.allowed_domains, arguments.blocked_domains),
        )
