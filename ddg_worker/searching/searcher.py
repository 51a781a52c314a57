"""Answers queries: the cache, then a token, then the engines."""

import time
from collections.abc import Sequence
from functools import partial

import anyio
from anyio.abc import TaskGroup

from ddg_worker.errors import Overloaded, WorkerError
from ddg_worker.results import SearchResults
from ddg_worker.runtime.bucket import TokenBucket
from ddg_worker.runtime.cache import Cache
from ddg_worker.runtime.deadline import latest_start
from ddg_worker.runtime.notifier import Notifier
from ddg_worker.searching.answers import Answer, engine_names, failure, notes
from ddg_worker.searching.engine import Query
from ddg_worker.searching.filling import fill
from ddg_worker.searching.fusion import Ranking, fuse
from ddg_worker.searching.race import Race
from ddg_worker.searching.station import Attempt, Station, describe
from ddg_worker.settings import Settings
from ddg_worker.text import quoted

# Lets the main queries of calls that arrive together take their tokens first.
_EXTRAS_HOLD_BACK = 0.1


class Searcher:
    def __init__(
        self,
        settings: Settings,
        stations: Sequence[Station],
        tasks: TaskGroup,
        cache: Cache,
        notifier: Notifier,
    ) -> None:
        self._settings, self._stations = settings, stations
        self._tasks, self._cache, self._notifier = tasks, cache, notifier
        self._bucket = TokenBucket(settings.search_rpm, settings.search_burst, name="searches")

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
        key, extra_key = ("search", query), ("extra search", query)
        if extra and key not in self._cache:
            # A flight of its own, so that a main query never joins one that is giving way.
            job = partial(self._ask_as_extra, query, end, key)
            return await self._cache.get(extra_key, job, keep=lambda _: False)
        self._notifier.cache_asked("search", hit=key in self._cache)
        return await self._cache.get(key, partial(self._ask, query, end, extra=False), _is_whole)

    async def _ask_as_extra(self, query: Query, end: float, key: tuple[str, Query]) -> Answer:
        self._notifier.cache_asked("search", hit=False)
        await anyio.sleep(_EXTRAS_HOLD_BACK)
        answer = await self._ask(query, end, extra=True)
        if _is_whole(answer):
            self._cache.put(key, answer)
        return answer

    async def _ask(self, query: Query, end: float, *, extra: bool) -> Answer:
        start_by = latest_start(end, self._settings.timeout)
        listed = self._listed_for(query)
        able = [station for station in listed if not station.traits.lacks(query)]
        self._admit(query, listed, able, start_by)
        self._notifier.token_taken("search", await self._bucket.take(start_by, extra=extra))

        race = Race(query, self._tasks, start_by, extra=extra)
        merging, cut_short = self._settings.search_mode == "merge", True
        try:
            with anyio.move_on_after(end - time.monotonic()):
                await (race.merge(able) if merging else race.fall_back(able))
                cut_short = False
        finally:
            race.finish(cut_short=cut_short)

        winners = race.answers if merging else race.answers[:1]
        answered = [winner.station for winner in winners]
        troubles = {attempt.station: _trouble(attempt, cut_short) for attempt in race.attempts}
        # In a fallback, engines after the one that answered need no mention unless they were asked.
        in_question = _ahead_of(answered[0], listed) if answered and not merging else listed
        passed_over = {s: troubles.get(s, "") for s in (*in_question, *troubles) if s not in answered}
        if not winners:
            busy = [a.error.retry_after for a in race.attempts if isinstance(a.error, Overloaded)]
            raise failure(query, passed_over, busy)
        is_partial = merging and any(not a.listing and (a.error or a.sent_at < end) for a in race.attempts)
        answer = Answer(query, (), answered, passed_over, is_partial=is_partial)
        return await fill(answer, winners, start_by, end, extra=extra)

    def _listed_for(self, query: Query) -> list[Station]:
        """Without the half of an engine that serves the other kind of search, which needs no mention."""
        if not query.news:
            return [station for station in self._stations if station.traits.web]
        names = {station.name for station in self._stations}
        return [station for station in self._stations if f"{station.name}-news" not in names]

    def _admit(
        self, query: Query, listed: Sequence[Station], able: Sequence[Station], start_by: float
    ) -> None:
        """Refuse at once, and at no cost, a query that no engine could take in time."""
        healthy = [station for station in able if station.health.available]
        if not healthy:
            raise failure(query, dict.fromkeys(listed, ""))
        refusals = []
        for station in [station for station in healthy if not station.traits.encyclopedia] or healthy:
            try:
                if station.turns:
                    station.turns.delay(start_by - time.monotonic())
                return
            except Overloaded as refusal:
                refusals.append(refusal)
        raise min(refusals, key=lambda refusal: refusal.retry_after)


def _is_whole(answer: Answer) -> bool:
    return not (answer.is_partial or answer.encyclopedia_only)


def _ahead_of(winner: Station, listed: Sequence[Station]) -> list[Station]:
    in_turn = sorted(listed, key=lambda station: station.traits.encyclopedia)
    return in_turn[: in_turn.index(winner)]


def _trouble(attempt: Attempt, cut_short: bool) -> str:
    if attempt.error:
        return describe(attempt.error, attempt.station.traits)
    if attempt.listing:
        return "has no matching article" if attempt.station.traits.encyclopedia else ""
    if cut_short:
        return "timed out without answering, at the call's deadline"
    return "was slower to answer"
