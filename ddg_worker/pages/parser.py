"""Runs work on a page where it holds up nobody else: on a lane for its size, or in a child."""

import asyncio
import time
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ddg_worker.errors import TooLarge, Unreadable
from ddg_worker.net.exchange import SizeLimit, too_large
from ddg_worker.pages.download import Download
from ddg_worker.reading.formats.format import Content, Format, Ocr, Options, Outcome, Unpacked, carry_on
from ddg_worker.reading.formats.registry import format_of
from ddg_worker.runtime.children import Children, Crashed
from ddg_worker.runtime.deadline import Deadline
from ddg_worker.runtime.pool import Pool
from ddg_worker.settings import MEGABYTE, Settings

T = TypeVar("T")

# In characters of text: the most that counts as a small job, and as a middling one.
_SIZES = (128 * 1024, MEGABYTE)
# Parsing a byte costs about this much less than indexing a character.
_BYTES_PER_CHARACTER = 8
# Of which one kind of job gets two.
_MAX_CHILDREN = 3
CHILDREN_IDLE_SECONDS = 120.0
_MAX_WRAPPINGS = 3


class Parser:
    def __init__(self, settings: Settings, pool: Pool, ocr: Ocr | None) -> None:
        self._settings, self._pool, self.ocr = settings, pool, ocr
        # This work holds the GIL, so wider lanes would only starve the event loop and multiply the memory.
        self._lanes = (pool.lane(2), pool.lane(1), pool.lane(1))
        self._children, self._child_lane = Children(), pool.lane(_MAX_CHILDREN)
        self._idle_timer: asyncio.TimerHandle | None = None

    def close(self) -> None:
        self._children.close()

    def limit_of(self, head: bytes, content_type: str) -> SizeLimit:
        if format_of(head, content_type, "").is_bulky:
            megabytes, variable = self._settings.max_pdf_mb, "DDG_MAX_PDF_MB"
        else:
            megabytes, variable = self._settings.max_page_mb, "DDG_MAX_PAGE_MB"
        return SizeLimit(
            int(megabytes * MEGABYTE), f"Use a smaller source, or have the operator raise {variable}."
        )

    async def compute(self, characters: int, job: Callable[[Deadline], T]) -> T:
        """Run a job that works on that much text and does no I/O."""
        async with self._lanes[bisect_left(_SIZES, characters)].place():
            return await self._pool.run(job)

    async def read(
        self, download: Download, options: Options, end: float, *, settled: bool = False
    ) -> tuple[Download, Outcome]:
        """The download with any wrapping taken off, and what its format made of it."""
        max_bytes = int(max(self._settings.max_pdf_mb, self._settings.max_page_mb) * MEGABYTE)
        for _ in range(_MAX_WRAPPINGS + 1):
            url = download.base_url or download.url
            content = Content(
                download.body, download.content_type, url, options, settled, max_bytes, self.ocr
            )
            outcome = await self._run(format_of(content.body, content.content_type, url), content, end)
            if not isinstance(outcome, Unpacked):
                return download, outcome
            if len(outcome.body) > (limit := self.limit_of(outcome.body, outcome.content_type)).size:
                raise too_large(limit)
            notes = (*download.notes, *outcome.notes)
            download = download._replace(body=outcome.body, content_type=outcome.content_type, notes=notes)
        raise Unreadable("The file is compressed or wrapped too many times over", "Use another source.")

    async def _run(self, kind: Format, content: Content, end: float) -> Outcome:
        if not (memory := kind.child_memory(content.body)):
            size = len(content.body) // _BYTES_PER_CHARACTER
            return await self.compute(size, lambda deadline: kind.read(content, deadline.check))
        async with self._child_lane.place(f"{kind.name} {memory}"):
            job = partial(kind.read, content._replace(seconds_left=end - time.monotonic()), carry_on)
            try:
                return await self._pool.run(partial(self._children.run, job, memory))
            except Crashed:
                raise TooLarge(
                    f"The {kind.name} is too large or damaged: reading it crashed or ran out of memory",
                    "Look for another copy, or a version in parts.",
                ) from None
            finally:
                if self._idle_timer:
                    self._idle_timer.cancel()
                self._idle_timer = asyncio.get_running_loop().call_later(
                    CHILDREN_IDLE_SECONDS, self._children.stop_idle
                )
