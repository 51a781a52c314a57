"""Reads the top results of a search side by side, and quotes the passages that answer it."""

import logging
import re
import time
from collections.abc import Sequence
from dataclasses import replace

import anyio

from ddg_worker.errors import Overloaded, WorkerError
from ddg_worker.net import urls
from ddg_worker.pages.library import Library, View
from ddg_worker.reading.passages import Index, answer_across
from ddg_worker.results import SearchResult
from ddg_worker.text import cause_of, one_line

_log = logging.getLogger(__name__)

_PATIENCE = 8.0
# Kept back from the call's deadline, for choosing the passages.
_CHOOSING_TIME = 0.3
_REASON_LENGTH = 160
_OPERATOR = re.compile(r"(?<!\S)\(?-?(site|filetype|inurl):\S+")


async def cite(
    library: Library, results: Sequence[SearchResult], query: str, max_length: int, end: float
) -> list[SearchResult]:
    """Each result, with its passages or the reason that it has none. Never fails, and ends by `end`."""
    indexes: dict[int, Index] = {}
    reasons = dict.fromkeys(range(len(results)), "it timed out")

    async def read(position: int) -> None:
        try:
            source = await library.download(urls.parse(results[position].url), None, View(), extra=True)
            indexes[position] = await library.index(source, View(), await library.document(source, View()))
        except WorkerError as error:
            reasons[position] = one_line(cause_of(error), _REASON_LENGTH)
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
                await library.compute(0, lambda _: answer_across(pages, words, max_length)) if pages else []
            )
            chosen = dict(zip(positions, passages, strict=True))
            reasons |= dict.fromkeys(positions, "it was read, but has none of the best matches for the query")
        except Overloaded as error:
            reasons |= dict.fromkeys(positions, cause_of(error))
    return [
        replace(result, passages=tuple(chosen[i])) if chosen.get(i) else replace(result, unread=reasons[i])
        for i, result in enumerate(results)
    ]
