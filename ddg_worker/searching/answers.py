"""What came of one query, and the words for it. They are chosen at reply time, so countdowns are current."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ddg_worker.errors import Overloaded, SearchFailed, WorkerError
from ddg_worker.results import SearchResult
from ddg_worker.searching.engine import Query
from ddg_worker.searching.station import Station
from ddg_worker.text import seconds

_BYTES_PER_RESULT = 500
_RETRY_AFTER_FAILURE = 5.0


class Answer(NamedTuple):
    query: Query
    results: Sequence[SearchResult]
    answered: Sequence[Station]
    # Each with what went wrong, if it was asked.
    passed_over: Mapping[Station, str]
    filtered_out: int = 0
    # What kept the answer from being whole.
    shortfall: str = ""
    is_partial: bool = False

    @property
    def size(self) -> int:
        return sum(_BYTES_PER_RESULT + 4 * len(r.title + r.url + r.snippet) for r in self.results)

    @property
    def encyclopedia_only(self) -> bool:
        sources = {result.engine for result in self.results}
        return bool(sources) and all(s.traits.encyclopedia for s in self.answered if s.name in sources)


def _excuses(query: Query, passed_over: Mapping[Station, str]) -> list[str]:
    reasons = ((s, s.traits.lacks(query) or s.standing() or trouble) for s, trouble in passed_over.items())
    return [f"{station.name} {reason}" for station, reason in reasons if reason]


def engine_names(answers: Sequence[Answer]) -> list[str]:
    return list(dict.fromkeys(station.name for answer in answers for station in answer.answered))


def notes(answers: Sequence[Answer]) -> list[str]:
    excuses = (excuse for answer in answers for excuse in _excuses(answer.query, answer.passed_over))
    lines = [". ".join([f"Engine: {', '.join(engine_names(answers))}", *dict.fromkeys(excuses)])]
    if all(answer.encyclopedia_only for answer in answers):
        lines.append("These results are from an encyclopedia only, not from a search of the whole web")
    elif any(answer.encyclopedia_only for answer in answers):
        lines.append("For some of the queries, the results are from an encyclopedia only")
    removed = sum(answer.filtered_out for answer in answers)
    if removed and not any(answer.results for answer in answers):
        lines.append(
            f"The domain filter removed all {removed} results. Loosen allowed_domains or blocked_domains"
        )
    elif removed:
        lines.append(f"The domain filter removed {removed} of the results")
    return lines + list(dict.fromkeys(answer.shortfall for answer in answers if answer.shortfall))


def failure(query: Query, passed_over: Mapping[Station, str], busy_for: Sequence[float] = ()) -> WorkerError:
    """The error when no engine answered. `busy_for` has the wait of each engine that was only too busy."""
    reasons = ". ".join(_excuses(query, passed_over))
    able = [station for station in passed_over if not station.traits.lacks(query)]
    if not able:
        filters = "time_range or news, or ask the operator about DDG_ENGINES and DDG_SAFE_SEARCH"
        return SearchFailed(
            f"No listed engine can honour this search's filters: {reasons}", f"Drop {filters}."
        )
    if busy_for:
        return Overloaded(
            f"The rate limit is used up: {reasons}",
            f"Retry in {seconds(min(busy_for))}.",
            retry_after=min(busy_for),
        )
    general = [station for station in able if not station.traits.encyclopedia]
    if not general and all(station.health.available for station in able):
        advice = "Only encyclopedias could be asked: try a topic's name, or add a web engine to DDG_ENGINES."
        return SearchFailed(f"No engine could answer: {reasons}", advice)
    wait = min(station.health.rest_left or _RETRY_AFTER_FAILURE for station in general or able)
    return SearchFailed(
        f"No engine could answer: {reasons}",
        f"The query is not at fault, so rephrasing will not help. "
        f"Try again in {seconds(wait)}; if it persists, the operator can run `ddg-worker doctor`.",
    )
