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
from ddg_worker.pages.questions import IndexedPage, doubts, main_indexed, wholly_indexed
from ddg_worker.reading.passages import Answer, answer_across
from ddg_worker.results import SearchResult
from ddg_worker.text import one_line

_log = logging.getLogger(__name__)

_PATIENCE = 8.0
# Kept back from the call's deadline, for choosing the passages.
_CHOOSING_TIME = 0.3
_REASON_LENGTH = 160
# Of a page's notes, those that say how far its text can be trusted. The rest are about reading on.
_BEARS_ON_TRUST = re.compile(r"\bOCR\b|\b(?:abstract|citation) only\b|\bpaywall", re.IGNORECASE)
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
    pages: dict[int, IndexedPage] = {}
    reasons = dict.fromkeys(range(len(results)), "it timed out")

    async def read(position: int) -> None:
        try:
            page = await open_page(urls.parse(results[position].url))
            # The main content is quoted even if there is no time for the rest.
            pages[position] = await main_indexed(page)
            pages[position] = await wholly_indexed(pages[position])
        except WorkerError as error:
            reasons[position] = one_line(error.clause, _REASON_LENGTH)
        except Exception:
            _log.exception("Reading a result failed")
            reasons[position] = "an internal error occurred"

    with anyio.move_on_after(min(_PATIENCE, end - time.monotonic() - _CHOOSING_TIME)):
        async with anyio.create_task_group() as reads:
            for position in reasons:
                reads.start_soon(read, position)

    positions = sorted(pages)
    cited = [replace(result, unread=reasons[position]) for position, result in enumerate(results)]
    indexes, words = [pages[position].page_index for position in positions], _OPERATOR.sub("", query)
    with anyio.move_on_after(end - time.monotonic()):
        try:
            answers = (
                await parser.compute(0, lambda _: answer_across(indexes, words, max_length)) if pages else []
            )
        except Overloaded as error:
            for position in positions:
                cited[position] = replace(results[position], unread=error.clause)
        else:
            for position, answer in zip(positions, answers, strict=True):
                cited[position] = _with_answer(results[position], pages[position], answer, words)
    return cited


def _with_answer(result: SearchResult, indexed: IndexedPage, answer: Answer, query: str) -> SearchResult:
    page, document, _ = indexed
    if not answer.passages:
        reason = "it was read, but has none of the best matches for the query"
        notes = () if answer.matches else doubts(answer, query, document)
        return replace(result, unread=". ".join([reason, *notes]))
    of_page = filter(_BEARS_ON_TRUST.search, (*page.version.download.notes, *document.notes))
    return replace(
        result, passages=tuple(answer.passages), notes=(*doubts(answer, query, document), *of_page)
    )
