"""From the first pages of the engines that answered to the count of results that was asked for."""

from collections.abc import Callable, Sequence

from ddg_worker.results import SearchResult
from ddg_worker.searching.answers import Answer
from ddg_worker.searching.attempt import Attempt
from ddg_worker.searching.fusion import Ranking, fuse
from ddg_worker.searching.monitored import MonitoredEngine
from ddg_worker.searching.race import OVERDUE

# One page serves a search that wants no more than this, even if the page holds fewer.
_ONE_PAGE = 10
_FURTHER_PAGES_FOR_COUNT = 7
_FURTHER_PAGES_FOR_FILTER = 2
_ENCYCLOPEDIA_WEIGHT = 0.6


class Pager:
    """Filters and fuses the winners' pages. `answer` is right at any moment, for a caller who cannot wait."""

    def __init__(self, outline: Answer, winners: Sequence[Attempt]) -> None:
        self._outline, self._query = outline, outline.query
        self._seen: dict[MonitoredEngine, set[SearchResult]] = {}
        self._admitted: dict[MonitoredEngine, list[SearchResult]] = {}
        self._cursors: dict[MonitoredEngine, object] = {}
        # Results are in hand, so a further page gets only so long: more on a link that has proved slow.
        self._patience = max(OVERDUE, *(2 * winner.duration for winner in winners))
        self._further: Attempt | None = None
        self._filtered_out = 0
        self._add(winners)

    @property
    def answer(self) -> Answer:
        answer = self._outline._replace(
            results=self._results[: self._query.max_results], filtered_out=self._filtered_out
        )
        if (further := self._further) is None or further.listing:
            return answer
        why = further.failure or further.engine.why_unavailable() or "timed out without answering"
        shortfall = (
            f"A further page could not be read, so there are fewer results: {further.engine.name} {why}"
        )
        return answer._replace(shortfall=shortfall, is_partial=True)

    async def read_on(self, start_by: Callable[[], float], *, extra: bool) -> None:
        """Read further pages while the count calls for them."""
        for_filter = _FURTHER_PAGES_FOR_FILTER if self._filtered_out else 0
        for _ in range(_FURTHER_PAGES_FOR_COUNT if self._query.max_results > _ONE_PAGE else for_filter):
            engine = next((engine for engine, cursor in self._cursors.items() if cursor is not None), None)
            if engine is None or len(self._results) >= self._query.max_results:
                return
            self._further = Attempt(engine, self._query, self._cursors[engine], timeout=self._patience)
            await self._further.run(start_by(), extra=extra)
            if self._further.listing is None:
                return
            self._add([self._further])

    def _add(self, attempts: Sequence[Attempt]) -> None:
        for attempt in attempts:
            assert attempt.listing is not None
            seen = self._seen.setdefault(attempt.engine, set())
            fresh = [result for result in attempt.listing.results if result not in seen]
            admitted = [result for result in fresh if self._query.admits(result.url)]
            seen.update(fresh)
            self._admitted.setdefault(attempt.engine, []).extend(admitted)
            self._filtered_out += len(fresh) - len(admitted)
            self._cursors[attempt.engine] = attempt.listing.cursor if fresh else None
        self._results = fuse(
            Ranking(e.traits.web_index, results, _ENCYCLOPEDIA_WEIGHT if e.traits.is_encyclopedia else 1.0)
            for e, results in self._admitted.items()
        )
