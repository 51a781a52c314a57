"""Tries each listed engine once, for an operator who wants to know why search fails."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import anyio

from ddg_worker.errors import AddressRefused, DNSError, WorkerError
from ddg_worker.net.policy import Policy
from ddg_worker.searching.attempt import Attempt
from ddg_worker.searching.engine import Query
from ddg_worker.searching.monitored import MonitoredEngine
from ddg_worker.searching.scraping import SiteEngine

# Any engine, encyclopedias included, has results for this.
_QUERY = "weather"
_DNS_PATIENCE = 1.0
# Enough for two requests on a slow link. A provider has its own timeout.
_PATIENCE = 15.0


class Checkup(NamedTuple):
    engine: str
    is_general: bool
    is_paid: bool
    # Why the operator's settings keep the engine from being asked at all.
    skipped: str
    results: int
    error: WorkerError | None
    seconds: float
    # What the rules for pages make of the engine's own name. They refuse it behind fake-IP DNS.
    page_refusal: AddressRefused | None


async def _page_refusal(listed: MonitoredEngine, policy: Policy) -> AddressRefused | None:
    if isinstance(listed.engine, SiteEngine):
        with anyio.move_on_after(_DNS_PATIENCE), suppress(DNSError):
            try:
                await listed.engine.check_address(policy)
            except AddressRefused as refusal:
                return refusal
    return None


async def check_engines(
    engines: Sequence[MonitoredEngine], settings_query: Query, policy: Policy
) -> list[Checkup]:
    checkups: dict[MonitoredEngine, Checkup] = {}

    async def check(engine: MonitoredEngine) -> None:
        await engine.load()
        traits, start = engine.traits, time.monotonic()
        query = settings_query._replace(text=_QUERY, news=traits.is_news_only)
        attempt = Attempt(engine, query, timeout=math.inf if traits.paid else _PATIENCE)
        if not (skipped := traits.lacks(query)):
            await attempt.run(math.inf)
        results = len(attempt.listing.results) if attempt.listing else 0
        is_general = "web" in traits.categories
        seconds, refusal = time.monotonic() - start, await _page_refusal(engine, policy)
        checkups[engine] = Checkup(
            engine.name, is_general, traits.paid, skipped, results, attempt.error, seconds, refusal
        )

    async with anyio.create_task_group() as checks:
        for engine in engines:
            checks.start_soon(check, engine)
    return [checkups[engine] for engine in engines]
