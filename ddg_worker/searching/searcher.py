"""Answers queries: the cache, then a token, then the engines."""

import time
from collections.abc import Sequence
from weakref import WeakValueDictionary

import anyio
from anyio.abc import TaskGroup

from ddg_worker.errors import WorkerError
from ddg_worker.results import SearchResults
from ddg_worker.runtime.bucket import TokenBucket
from ddg_worker.runtime.cache import Cache
from ddg_worker.runtime.deadline import latest_start
from ddg_worker.runtime.notifier import Notifier
from ddg_worker.searching.answers import Answer, engine_names, notes
from ddg_worker.searching.engine import Query
from ddg_worker.searching.fusion import Ranking, fuse
from ddg_worker.searching.monitored import MonitoredEngine
from ddg_worker.searching.shared_search import SharedSearch
from ddg_worker.settings import Settings
from ddg_worker.text import quoted

# Lets the main queries of calls that arrive together take their tokens first.
_EXTRAS_HOLD_BACK = 0.1


class Searcher:
    def __init__(
        self,
        settings: Settings,
        engines: Sequence[MonitoredEngine],
        tasks: TaskGroup,
        cache: Cache,
        notifier: Notifier,
    ) -> None:
        self._settings, self._engines = settings, engines
        self._tasks, self._cache, self._notifier = tasks, cache, notifier
        self._bucket = TokenBucket(
            settings.search_rpm, settings.search_burst, name="searches", clock=time.monotonic
        )
        self._under_way: WeakValueDictionary[tuple[str, Query], SharedSearch] = WeakValueDictionary()

    async def search(self, query: Query, more: Sequence[str], end: float) -> tuple[SearchResults, list[str]]:
        """The merged results of `query` and `more` like it, and the engines that answered. Ends by `end`."""
        texts = list(dict.fromkeys((query.text, *more)))
        outcomes: dict[str, Answer | WorkerError] = {}

        async def settle(text: str) -> None:
            try:
                outcomes[text] = await self._answer(query._replace(text=text), end, extra=text != query.text)
            except WorkerError as error:
                outcomes[text] = error

        async with anyio.create_task_group() as extras:
            for text in texts[1:]:
                extras.start_soon(settle, text)
            await settle(query.text)

        answers = [answer for text in texts if isinstance(answer := outcomes[text], Answer)]
        errors = {text: error for text in texts if isinstance(error := outcomes[text], WorkerError)}
        if not answers or (errors and not any(answer.results for answer in answers)):
            raise next(iter(errors.values()))
        results = fuse(Ranking(answer.query, answer.results) for answer in answers)[: query.max_results]
        failed = [f"The query {quoted(text)} failed: {error}" for text, error in errors.items()]
        return SearchResults(tuple(results), (*notes(answers), *failed)), engine_names(answers)

    async def _answer(self, query: Query, end: float, *, extra: bool) -> Answer:
        is_known = ("search", query) in self._cache
        extra = extra and not is_known
        # An extra has a flight of its own, so that a main query never joins one that is giving way.
        key = ("extra search" if extra else "search", query)
        self._notifier.cache_asked("search", hit=key in self._cache)
        search = self._under_way.get(key) if key in self._cache else None
        if search is None:
            merging = self._settings.search_mode == "merge"
            search = SharedSearch(query, self._listed_for(query), self._tasks, merging=merging, extra=extra)
            self._under_way[key] = search
        search.start_by = max(search.start_by, latest_start(end, self._settings.timeout))

        async def job() -> Answer:
            if extra:
                await anyio.sleep(_EXTRAS_HOLD_BACK)
            answer = await search.run(self._bucket, self._notifier)
            if not (answer.is_partial or answer.encyclopedia_only):
                self._cache.put(("search", query), answer)
            return answer

        with anyio.move_on_after(end - time.monotonic()):
            return await self._cache.get(key, job, keep=lambda _: False)
        return search.so_far()

    def _listed_for(self, query: Query) -> list[MonitoredEngine]:
        """Without the half of an engine that serves the other kind of search, which needs no mention."""
        if not query.news:
            return [engine for engine in self._engines if not engine.traits.is_news_only]
        names = {engine.name for engine in self._engines}
        return [engine for engine in self._engines if f"{engine.name}-news" not in names]
