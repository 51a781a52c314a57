"""What came of one query, and the words for it. They are chosen at reply time, so countdowns are current."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from ddg_worker.errors import NetworkError, Overloaded, SearchFailed, WorkerError
from ddg_worker.results import SearchResult
from ddg_worker.searching.decoys import Decoy
from ddg_worker.searching.engine import Query
from ddg_worker.searching.monitored import MonitoredEngine
from ddg_worker.text import seconds

_BYTES_PER_RESULT = 500
_RETRY_AFTER_FAILURE = 5.0


class Answer(NamedTuple):
    query: Query
    results: Sequence[SearchResult]
    answered: Sequence[MonitoredEngine]
    # Each with what went wrong, if it was asked.
    passed_over: Mapping[MonitoredEngine, str]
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
        return bool(sources) and all(e.traits.is_encyclopedia for e in self.answered if e.name in sources)


def _reasons(query: Query, passed_over: Mapping[MonitoredEngine, str]) -> list[str]:
    reasons = {e: e.traits.lacks(query) or e.why_unavailable() or why for e, why in passed_over.items()}
    return [f"{engine.name} {reason}" for engine, reason in reasons.items() if reason]


def engine_names(answers: Sequence[Answer]) -> list[str]:
    return list(dict.fromkeys(engine.name for answer in answers for engine in answer.answered))


def notes(answers: Sequence[Answer]) -> list[str]:
    reasons = (reason for answer in answers for reason in _reasons(answer.query, answer.passed_over))
    lines = [". ".join([f"Engine: {', '.join(engine_names(answers))}", *dict.fromkeys(reasons)])]
    if all(answer.encyclopedia_only for answer in answers):
        lines.append("These results are from an encyclopedia only, not from a search of the whole web")
    elif any(answer.encyclopedia_only for answer in answers):
        lines.append("For some of the queries, the results are from an encyclopedia only")
    removed = sum(answer.filtered_out for answer in answers)
    if removed and not any(answer.results for answer in answers):
        has_operators = any(answer.query.operators.domains.restrict for answer in answers)
        filters = f"{'site: in the query, ' * has_operators}allowed_domains or blocked_domains"
        lines.append(f"The domain filter removed all {removed} results. Loosen {filters}")
    elif removed:
        lines.append(f"The domain filter removed {removed} of the results")
    return lines + list(dict.fromkeys(answer.shortfall for answer in answers if answer.shortfall))


def failure(
    query: Query,
    passed_over: Mapping[MonitoredEngine, str],
    errors: Mapping[MonitoredEngine, WorkerError] = MappingProxyType({}),
) -> WorkerError:
    """The error when no engine answered. `errors` are those of the engines that were asked."""
    reasons = ". ".join(_reasons(query, passed_over))
    able = [engine for engine in passed_over if not engine.traits.lacks(query)]
    if not able:
        return SearchFailed(
            f"No listed engine can honour this search's filters: {reasons}",
            "Drop time_range or news, or ask the operator about DDG_ENGINES and DDG_SAFE_SEARCH.",
        )
    if waits := [error.retry_after for error in errors.values() if isinstance(error, Overloaded)]:
        cause = f"The rate limit is used up: {reasons}"
        return Overloaded(cause, f"Retry in {seconds(min(waits))}.", retry_after=min(waits))
    advice = [_next_step(able, errors)]
    # A provider's error says what its operator should change. The network's speaks of pages.
    advice += [
        f"{engine.name}: {error.advice}"
        for engine, error in errors.items()
        if engine.traits.paid and error.advice and not isinstance(error, NetworkError)
    ]
    return SearchFailed(f"No engine could answer: {reasons}", " ".join(advice))


def _next_step(able: Sequence[MonitoredEngine], errors: Mapping[MonitoredEngine, WorkerError]) -> str:
    general = [engine for engine in able if not engine.traits.is_encyclopedia]
    if not general and all(engine.health.available for engine in able):
        return "Only encyclopedias could be asked: try a topic's name, or add a web engine to DDG_ENGINES."
    wait = min(engine.health.rest_left or _RETRY_AFTER_FAILURE for engine in general or able)
    blame = "The query is not at fault, so rephrasing will not help."
    if any(isinstance(error, Decoy) for error in errors.values()):
        blame = "If the query is misspelt, correct it."
    return f"{blame} Try again in {seconds(wait)}; if it persists, the operator can run `ddg-worker doctor`."
