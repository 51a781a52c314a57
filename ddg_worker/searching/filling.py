"""From the first pages of the engines that answered to the count of results that was asked for."""

import time
from collections.abc import Sequence

import anyio

from ddg_worker.errors import TimedOut
from ddg_worker.results import SearchResult
from ddg_worker.searching.answers import Answer
from ddg_worker.searching.fusion import Ranking, fuse
from ddg_worker.searching.station import Attempt, Station, describe

# One page serves a search that wants no more than this, even if the page holds fewer.
_ONE_PAGE = 10
_FURTHER_PAGES_FOR_COUNT = 7
_FURTHER_PAGES_FOR_FILTER = 2
_ENCYCLOPEDIA_WEIGHT = 0.6


async def fill(
    answer: Answer, winners: Sequence[Attempt], start_by: float, end: float, *, extra: bool
) -> Answer:
    """Filter and fuse the winners' pages, reading further ones while the count calls for them."""
    query = answer.query
    found: dict[Station, list[SearchResult]] = {}
    cursors: dict[Station, object] = {}

    def add(attempt: Attempt) -> list[SearchResult]:
        assert attempt.listing is not None
        known = found.setdefault(attempt.station, [])
        fresh = [result for result in attempt.listing.results if result not in known]
        known += fresh
        cursors[attempt.station] = attempt.listing.cursor if fresh else None
        return fuse(
            Ranking(
                station.traits.web_index,
                [result for result in results if query.domains.admit(result.url)],
                _ENCYCLOPEDIA_WEIGHT if station.traits.encyclopedia else 1.0,
            )
            for station, results in found.items()
        )

    def filtered_out() -> int:
        return sum(not query.domains.admit(result.url) for results in found.values() for result in results)

    for winner in winners:
        results = add(winner)
    for_filter = _FURTHER_PAGES_FOR_FILTER if filtered_out() else 0
    for _ in range(_FURTHER_PAGES_FOR_COUNT if query.max_results > _ONE_PAGE else for_filter):
        station = next((station for station, cursor in cursors.items() if cursor is not None), None)
        if station is None or len(results) >= query.max_results:
            break
        further = Attempt(station, query, cursors[station])
        with anyio.move_on_after(end - time.monotonic()):
            await further.run(start_by, extra=extra)
        if further.listing is None:
            why = describe(further.error or TimedOut("It did not answer in time"), station.traits)
            why = why if further.error else station.standing() or why
            shortfall = f"A further page could not be read, so there are fewer results: {station.name} {why}"
            answer = answer._replace(shortfall=shortfall, is_partial=True)
            break
        results = add(further)
    return answer._replace(results=results[: query.max_results], filtered_out=filtered_out())
