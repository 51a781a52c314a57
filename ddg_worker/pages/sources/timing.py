"""Keeps a source that stalls from using up the time of those after it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import anyio

from ddg_worker.errors import TimedOut
from ddg_worker.pages.sources.source import Retrieval


@contextmanager
def part_of_time(retrieval: Retrieval, share: float = 0.85) -> Iterator[None]:
    """Raises `TimedOut` when that share of the time that is left has passed."""
    with anyio.move_on_after((retrieval.end - time.monotonic()) * share) as scope:
        yield
    if scope.cancelled_caught:
        raise TimedOut("It did not answer in time")
