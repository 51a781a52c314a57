"""Reads the top results of a search side by side, and quotes the passages that answer it."""

import logging
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

import anyio

from ddg_worker.errors import Overloaded, WorkerError
from ddg_worker.net import urls
from ddg_worker.pages.open_page import OpenPage
from ddg_worker.pages.parser import Parser
from ddg_worker.reading.passages import Index, answer_across
from ddg_worker.results import SearchResult
from ddg_worker.text import one_line

_log = logging.getLogger(__name__)

_PATIENCE = 8.0
# Kept back from the call's deadline, for choosing the passages.
_CHOOSING_TIME = 0.3
_REASON_LENGTH = 160
_OPERATOR = re.compile(r"(?<!\S)\(?-?(site|filetype|inurl):\S+")


async def cite(
    open_page: Callable[[urls.Url], Awaitable[OpenPage]],
    parser: Parser,
    results: Sequence[SearchResult],
    query: str,
    max_length: int,
    end: float,
) -> list[SearchResult]:
    """Each result, with its passages or the reason that it has none. Never fails, and ends by `end`."""
    indexes: dict[int, Index] = {}
    reasons = dict.fromkeys(range(len(results)), "it timed out")

    async def read(position: int) -> None:
        try:
            page = await open_page(urls.parse(results[position].url))
            indexes[position] = await page.derived(Index)
        except WorkerError as error:
            reasons[position] = one_line(error.clause, _REASON_LENGTH)
        except Exception:
            _log.exception("Reading a result failed")
            reasons[position] = "an internal error occurred"

    with anyio.move_on_after(min(_PATIENCE, end - time.monotonic() - _CHOOSING_TIME)):
        async with anyio.create_task_group() as reads:
            for position in reasons:
                reads.start_soon(read, position)

    positions = sorted(indexes)
    chosen: dict[int, list[str]] = {}
    pages, words = [indexes[position] for position in positions], _OPERATOR.sub("", query)
    with anyio.move_on_after(end - time.monotonic()):
        try:
            passages = (
                await parser.compute(0, lambda _: answer_across(pages, words, max_length)) if pages else []
            )
            chosen = dict(zip(positions, passages, strict=True))
            reasons |= dict.fromkeys(positions, "it was read, but has none of the best matches for the query")
        except Overloaded as error:
            reasons |= dict.fromkeys(positions, error.clause)
    return [
        replace(result, passages=tuple(chosen[i])) if chosen.get(i) else replace(result, unread=reasons[i])
        for i, result in enumerate(results)
    ]
