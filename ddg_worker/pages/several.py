"""Reads the pages of `more_urls` side by side, and shares one budget among them."""

import copy
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

import anyio

from ddg_worker.arguments import FetchArguments
from ddg_worker.errors import WorkerError
from ddg_worker.pages.opener import Opened, Opener
from ddg_worker.pages.store import timed_out
from ddg_worker.pages.views.registry import view_for
from ddg_worker.pages.views.view import Shown
from ddg_worker.redaction import redact_address
from ddg_worker.results import Page
from ddg_worker.text import one_line

_log = logging.getLogger(__name__)

# Kept back from a page that stalls, for cutting the others to their shares.
_SHARE_OF_TIME_FOR_SHOWING = 0.06
_MAX_URL_SHOWN = 500


def fair_shares(needs: Sequence[int], budget: int) -> list[int]:
    """Equal parts, with what a short page leaves going to the longer ones."""
    shares = [0] * len(needs)
    for served, position in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        shares[position] = max(1, min(needs[position], budget // (len(needs) - served)))
        budget -= shares[position]
    return shares


async def read_several(
    opener: Opener,
    open_first: Callable[[], Awaitable[Opened]],
    arguments: FetchArguments,
    end: float,
    timeout: float,
) -> Page:
    """The first page, with the others as its `more`. It fails only if they all do."""
    typed = (arguments.url, *arguments.more_urls)
    read: dict[int, tuple[Opened, Shown]] = {}
    errors: dict[int, WorkerError] = dict.fromkeys(range(len(typed)), timed_out(timeout))
    opened_by = end - timeout * _SHARE_OF_TIME_FOR_SHOWING

    async def read_one(position: int) -> None:
        further = arguments._replace(url=typed[position], start_index=0)
        try:
            opened = await (opener.open(further, opened_by, "further") if position else open_first())
            read[position] = opened, await opened.show(arguments.max_length)
        except WorkerError as error:
            errors[position] = error
        except Exception:
            _log.exception("Reading one of several pages failed")
            errors[position] = WorkerError("An internal error occurred", "Try another source.")

    with anyio.move_on_after(opened_by - time.monotonic()):
        async with anyio.create_task_group() as reads:
            for position in errors:
                reads.start_soon(read_one, position)
    if not read:
        raise _all_failed(typed, list(errors.values()))
    positions = sorted(read)
    shown = await _share([read[position] for position in positions], arguments)
    pages = {p: await opener.hand_out(read[p][0], each) for p, each in zip(positions, shown, strict=True)}
    first, *more = (
        pages.get(position)
        or Page(one_line(redact_address(url), _MAX_URL_SHOWN), "", "", "", 0, error=str(errors[position]))
        for position, url in enumerate(typed)
    )
    return replace(first, more=tuple(more))


async def _share(read: Sequence[tuple[Opened, Shown]], arguments: FetchArguments) -> list[Shown]:
    if by_merit := view_for(arguments).show_across:
        return await by_merit([opened.page for opened, _ in read], arguments)
    needs = [len(shown.page.content) for _, shown in read]
    shares = fair_shares(needs, arguments.max_length)
    return [
        shown if share >= need else await opened.show(share)
        for (opened, shown), need, share in zip(read, needs, shares, strict=True)
    ]


def _all_failed(typed: Sequence[str], errors: Sequence[WorkerError]) -> WorkerError:
    """Of the first page's type, so that a caller catches it as it would that page's alone."""
    failure = copy.copy(errors[0])
    reasons = (
        f"({n}) {one_line(redact_address(url), 100)}: {error.cause}"
        for n, (url, error) in enumerate(zip(typed, errors, strict=True), 1)
    )
    failure.cause = f"None of the {len(typed)} pages could be read. {'. '.join(reasons)}"
    failure.advice = " ".join(dict.fromkeys(error.advice for error in errors))
    return failure
