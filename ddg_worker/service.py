"""`Service`: the two jobs, composed from the other parts, on one event loop."""

import time
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from ddg_worker import loading
from ddg_worker.arguments import SearchArguments, fetch_arguments, search_arguments
from ddg_worker.errors import BadArgument, BadSetting
from ddg_worker.net.client import Client
from ddg_worker.net.policy import Policy
from ddg_worker.programs.chromium import find_browser
from ddg_worker.programs.tesseract import find_ocr
from ddg_worker.results import Page, SearchResults
from ddg_worker.runtime.cache import Cache
from ddg_worker.runtime.notifier import Notifier
from ddg_worker.runtime.pool import Pool
from ddg_worker.searching.checkup import Checkup, check_engines
from ddg_worker.searching.domains import Domains
from ddg_worker.searching.engine import Engine, Query
from ddg_worker.searching.monitored import MonitoredEngine
from ddg_worker.searching.regions import accept_language, parse_region
from ddg_worker.searching.roster import listed_engines
from ddg_worker.searching.searcher import Searcher
from ddg_worker.settings import MEGABYTE, TABLE, Settings
from ddg_worker.text import quoted

if TYPE_CHECKING:
    from ddg_worker.pages.reader import Reader


class Service:
    """Has its own threads, rate limits, cache and engine health. Its coroutines work inside `running`."""

    def __init__(self, settings: Settings, notifier: Notifier | None = None) -> None:
        self.settings = settings
        self.notifier = notifier or Notifier()
        try:
            self._region = parse_region(settings.region)
        except ValueError as error:
            raise TABLE["region"].refuse(settings.region, error) from None
        self.ocr = find_ocr(settings)
        if settings.browser:
            find_browser(settings)  # One that is missing stops the start.
        self.client = Client(settings)
        self.pool = Pool(settings.workers, self.client.close_thread)
        self._loader = loading.Loader(self.pool)
        self.engines = list(map(self._monitored, listed_engines(settings, self.client, self.pool)))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        settings = self.settings
        async with AsyncExitStack() as self._cleanup:
            self._cleanup.callback(self.pool.close)
            for listed in self.engines:
                await self._cleanup.enter_async_context(listed.engine.running())
            async with anyio.create_task_group() as tasks:
                self.cache = Cache(tasks, ttl=settings.cache_ttl, max_bytes=int(settings.cache_mb * MEGABYTE))
                self._searcher = Searcher(settings, self.engines, tasks, self.cache, self.notifier)
                yield
                tasks.cancel_scope.cancel()

    async def warm_up(self) -> None:
        """Load what the first calls would otherwise wait for, a step at a time and giving way to them."""
        await self._loader.preload()
        await self._loader.when_idle(self._reader.prepare)
        await self._loader.when_idle(self._load_authorities)

    async def search(self, given: Mapping[str, object]) -> SearchResults:
        end = time.monotonic() + self.settings.timeout
        with self.notifier.call("search", given.get("query")) as call:
            arguments = search_arguments(given)
            query = self._query(arguments)
            found, engines = await self._searcher.search(query, arguments.more_queries, end)
            call.engine = ",".join(engines)
            if not (arguments.read_top and found):
                return found
            await self._loader.load(loading.FETCHING)
            top, rest = found.results[: arguments.read_top], found.results[arguments.read_top :]
            cited = await self._reader.cite(top, query.operators.words, arguments.max_length, end)
            return replace(found, results=(*cited, *rest))

    async def fetch(self, given: Mapping[str, object], saved: Path | None = None) -> Page:
        """With `saved`, that file is read in place of the URL, of which only the fragment is used."""
        end = time.monotonic() + self.settings.timeout
        with self.notifier.call("fetch_content", given.get("url")):
            arguments = fetch_arguments(given)
            await self._loader.load(loading.READING if saved else loading.FETCHING)
            return await self._reader.fetch(arguments, end, saved)

    async def check_engines(self) -> list[Checkup]:
        # Not the news half that an engine brings along, which would be a second request to the same site.
        listed = [e for e in self.engines if not e.traits.is_news_only or e.name in self.settings.engines]
        return await check_engines(listed, self._query(SearchArguments("")), Policy.of(self.settings))

    @cached_property
    def _reader(self) -> "Reader":
        from ddg_worker.pages.reader import Reader

        reader = Reader(
            self.settings,
            self.client,
            self.pool,
            self.cache,
            self.notifier,
            self.ocr,
            accept_language(self._region),
        )
        self._cleanup.callback(reader.close)
        return reader

    def _monitored(self, engine: Engine) -> MonitoredEngine:
        load = partial(self._loader.load, loading.needed_to_ask(engine.traits))
        return MonitoredEngine(engine, self.settings.engine_interval, self.notifier, load)

    def _load_authorities(self) -> None:
        with suppress(BadSetting):  # Each call that needs the file will report it.
            self.client.trust.context  # noqa: B018

    def _query(self, arguments: SearchArguments) -> Query:
        try:
            region = parse_region(arguments.region) if arguments.region else self._region
        except ValueError as error:
            raise BadArgument(f"region is {quoted(arguments.region)}: expected {error}") from None
        return Query(
            arguments.query,
            arguments.max_results or self.settings.max_results,
            region,
            self.settings.safe_search,
            "" if arguments.time_range == "any" else arguments.time_range,
            arguments.news,
            Domains.parse(arguments.allowed_domains, arguments.blocked_domains),
        )
