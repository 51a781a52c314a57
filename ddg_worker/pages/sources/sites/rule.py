"""What a site rule is, and how one is run."""

import re
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from ddg_worker.errors import Blocked, HTTPStatusError, NeedsScripts, WorkerError
from ddg_worker.pages.download import Download, address_of
from ddg_worker.pages.sources.source import Found, Retrieval, Source
from ddg_worker.pages.sources.timing import part_of_time

_WALLED = (401, 402, 405, 406, 503)
# The plain page needs time of its own.
_SHARE_BEFORE_PLAIN = 0.5


class Rule(NamedTuple):
    # Matches the whole of a URL's host and path, without `www.`.
    pattern: str
    get: Callable[[Retrieval, re.Match[str]], Awaitable[Found]]


def first_of(*rules: Rule) -> Source:
    """A source that runs the rule for the URL. After the plain request, it does so only for a wall."""
    patterns = [(re.compile(rule.pattern), rule) for rule in rules]

    async def get(retrieval: Retrieval) -> Found | None:
        url, setback = retrieval.url, retrieval.setback
        if not retrieval.means.settings.site_rules or not (setback is None or _is_walled(retrieval)):
            return None
        path = url.href.partition("?")[0].split("/", 3)[3]
        place = f"{url.host.rstrip('.').removeprefix('www.')}/{path}"
        for pattern, rule in patterns:
            if match := pattern.fullmatch(place):
                return await _run(rule, match, retrieval)
        return None

    return get


def page_of(retrieval: Retrieval) -> Download:
    """An empty download at the address that was asked for."""
    return Download(address_of(retrieval.url), "", b"")


def _is_walled(retrieval: Retrieval) -> bool:
    setback = retrieval.setback
    return (
        isinstance(setback, Blocked)
        or (isinstance(setback, HTTPStatusError) and setback.status in _WALLED)
        or (isinstance(setback, NeedsScripts) and not retrieval.means.settings.browser)
    )


async def _run(rule: Rule, match: re.Match[str], retrieval: Retrieval) -> Found | None:
    """A rule that fails leaves the answer to the plain page, and adds its reason to that page's error."""
    setback = retrieval.setback
    try:
        with part_of_time(retrieval) if setback else part_of_time(retrieval, _SHARE_BEFORE_PLAIN):
            return await rule.get(retrieval, match)
    except WorkerError as error:
        retrieval.means.notifier.progress("The site rule for %s failed: %s", retrieval.url.host, error.clause)
        if isinstance(setback, WorkerError):
            setback.cause += f". Its API was tried too: {error.clause}"
        return None
