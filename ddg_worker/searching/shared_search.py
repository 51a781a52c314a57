"""The work on one query, which all who ask it meanwhile share."""

import time
from collections.abc import Sequence

from anyio.abc import TaskGroup

from ddg_worker.errors import Overloaded
from ddg_worker.runtime.bucket import TokenBucket
from ddg_worker.runtime.notifier import Notifier
from ddg_worker.searching.answers import Answer, failure
from ddg_worker.searching.attempt import Attempt
from ddg_worker.searching.engine import Query
from ddg_worker.searching.monitored import MonitoredEngine
from ddg_worker.searching.paging import Pager
from ddg_worker.searching.race import Race


class SharedSearch:
    """Runs until it has an outcome or is cancelled. A caller whose time is up takes `so_far`."""

    def __init__(
        self, query: Query, listed: Sequence[MonitoredEngine], tasks: TaskGroup, *, merging: bool, extra: bool
    ) -> None:
        self._query, self._listed, self._merging, self._extra = query, listed, merging, extra
        self._able = [engine for engine in listed if not engine.traits.lacks(query)]
        # The latest time at which a request is still of use to one of the callers.
        self.start_by = 0.0
        self._race = Race(query, self._able, tasks, lambda: self.start_by, extra=extra)
        self._pager: Pager | None = None

    async def run(self, bucket: TokenBucket, notifier: Notifier) -> Answer:
        self._refuse_if_hopeless()
        notifier.token_taken("search", await bucket.take(self.start_by, extra=self._extra))
        race, cut_short = self._race, True
        try:
            await (race.merge() if self._merging else race.fall_back())
            cut_short = False
        finally:
            race.finish(cut_short=cut_short)
            if not any(attempt.sent for attempt in race.attempts):
                bucket.give_back()
        self._pager = self._first_pages(cut_short=False)
        await self._pager.read_on(lambda: self.start_by, extra=self._extra)
        return self._pager.answer

    def so_far(self) -> Answer:
        return (self._pager or self._first_pages(cut_short=True)).answer

    def _refuse_if_hopeless(self) -> None:
        """Refuse at once, and at no cost, a query that no engine could take in time."""
        hopeful = [engine for engine in self._able if not engine.health.rest_left]
        if not hopeful:
            raise failure(self._query, dict.fromkeys(self._listed, ""))
        refusals = []
        for engine in [engine for engine in hopeful if not engine.traits.is_encyclopedia] or hopeful:
            try:
                if engine.turns:
                    engine.turns.delay(self.start_by - time.monotonic())
                return
            except Overloaded as refusal:
                refusals.append(refusal)
        raise min(refusals, key=lambda refusal: refusal.retry_after)

    def _first_pages(self, *, cut_short: bool) -> Pager:
        """Raises if no engine has answered."""
        race = self._race
        winners = race.answers if self._merging else (race.web_answers or race.answers)[:1]
        answered = [winner.engine for winner in winners]
        outcomes = {attempt.engine: _outcome(attempt, cut_short) for attempt in race.attempts}
        # In a fallback, engines after the one that answered need no mention unless they were asked.
        in_question = _ahead_of(answered[0], self._listed) if answered and not self._merging else self._listed
        passed_over = {e: outcomes.get(e, "") for e in (*in_question, *outcomes) if e not in answered}
        if not winners:
            errors = {a.engine: a.error for a in race.attempts if a.error}
            raise failure(self._query, passed_over, errors)
        is_partial = self._merging and any(not a.listing and (a.error or a.sent) for a in race.attempts)
        return Pager(Answer(self._query, (), answered, passed_over, is_partial=is_partial), winners)


def _ahead_of(winner: MonitoredEngine, listed: Sequence[MonitoredEngine]) -> list[MonitoredEngine]:
    in_turn = sorted(listed, key=lambda engine: engine.traits.is_encyclopedia)
    return in_turn[: in_turn.index(winner)]


def _outcome(attempt: Attempt, cut_short: bool) -> str:
    if attempt.error:
        return attempt.failure
    if attempt.listing:
        is_empty = attempt.engine.traits.is_encyclopedia and not attempt.is_answer
        return "has no matching article" if is_empty else ""
    if cut_short:
        return "timed out without answering, at the call's deadline"
    return "was slower to answer"
