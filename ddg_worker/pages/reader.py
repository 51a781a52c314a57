"""From a URL to the part of its page that was asked for: sources, then a format, then a view."""

import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import anyio

from ddg_worker.arguments import FetchArguments
from ddg_worker.browser.renderer import Renderer
from ddg_worker.net.client import Client
from ddg_worker.net.policy import Policy
from ddg_worker.net.urls import Url
from ddg_worker.pages.citations import cite
from ddg_worker.pages.open_page import OpenPage
from ddg_worker.pages.opener import Opener
from ddg_worker.pages.parser import Parser
from ddg_worker.pages.several import read_several
from ddg_worker.pages.sources.source import Means
from ddg_worker.pages.store import Store, timed_out
from ddg_worker.reading.formats.format import Ocr
from ddg_worker.reading.html.content.model import shipped
from ddg_worker.results import Page, SearchResult
from ddg_worker.runtime.cache import Cache
from ddg_worker.runtime.notifier import Notifier
from ddg_worker.runtime.pool import Pool
from ddg_worker.settings import Settings


class Reader:
    def __init__(
        self,
        settings: Settings,
        client: Client,
        pool: Pool,
        cache: Cache,
        notifier: Notifier,
        ocr: Ocr | None,
        headers: Mapping[str, str],
    ) -> None:
        self._settings = settings
        self._parser = Parser(settings, pool, ocr)
        self._browser = Renderer(settings) if settings.browser else None
        means = Means(
            settings, Policy.of(settings), client, pool, self._parser, notifier, headers, self._browser
        )
        self._opener = Opener(Store(means, cache), self._parser)

    @staticmethod
    def prepare() -> None:
        """Load what the first page would otherwise wait for. Blocks."""
        shipped()

    def close(self) -> None:
        self._parser.close()
        if self._browser:
            self._browser.close()

    async def fetch(self, arguments: FetchArguments, end: float, saved: Path | None = None) -> Page:
        opener, timeout = self._opener, self._settings.timeout
        open_first = partial(partial(opener.open_saved, saved) if saved else opener.open, arguments, end)
        with anyio.move_on_after(end - time.monotonic()):
            if arguments.more_urls:
                return await read_several(opener, open_first, arguments, end, timeout)
            opened = await open_first()
            return await opener.hand_out(opened, await opened.show(arguments.max_length))
        raise timed_out(timeout)

    async def cite(
        self, results: Sequence[SearchResult], query: str, length: int, end: float
    ) -> list[SearchResult]:
        async def open_result(url: Url) -> OpenPage:
            return (await self._opener.open_url(url, FetchArguments(url.href), end, "spare")).page

        return await cite(open_result, self._parser, results, query, length, end)
