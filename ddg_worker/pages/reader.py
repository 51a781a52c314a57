"""From a URL to the part of its page that was asked for: sources, then a format, then a view."""

import re
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import anyio

from ddg_worker.arguments import FetchArguments
from ddg_worker.errors import HTTPStatusError
from ddg_worker.net import typed_urls
from ddg_worker.net.client import Client
from ddg_worker.net.policy import Policy
from ddg_worker.net.urls import Url
from ddg_worker.pages.bookmarks import Bookmarks
from ddg_worker.pages.citations import cite
from ddg_worker.pages.download import address_of, is_route
from ddg_worker.pages.open_page import OpenPage
from ddg_worker.pages.parser import Parser
from ddg_worker.pages.saved import read_saved
from ddg_worker.pages.sources.source import Means
from ddg_worker.pages.store import Store, Version, timed_out
from ddg_worker.pages.views.registry import view_for
from ddg_worker.pages.views.view import Shown
from ddg_worker.reading.formats.format import Ocr, Options
from ddg_worker.reading.html.content.model import shipped
from ddg_worker.results import Page, SearchResult
from ddg_worker.runtime.cache import Cache
from ddg_worker.runtime.notifier import Notifier
from ddg_worker.runtime.pool import Pool
from ddg_worker.settings import Settings

_PAGE_NUMBER = re.compile(r"(?:^|&)page=(\d{1,9})", re.IGNORECASE)
_NO_SUCH_PAGE = (400, 404, 410)
_MAX_BOOKMARKS_A_REPLY = 200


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
        self._store = Store(
            Means(settings, Policy.of(settings), client, pool, self._parser, notifier, headers), cache
        )
        self._bookmarks = Bookmarks()

    @staticmethod
    def prepare() -> None:
        """Load what the first page would otherwise wait for. Blocks."""
        shipped()

    def close(self) -> None:
        self._parser.close()

    async def fetch(self, arguments: FetchArguments, end: float, saved: Path | None = None) -> Page:
        with anyio.move_on_after(end - time.monotonic()):
            return await (
                self._fetch_saved(saved, arguments, end) if saved else self._fetch_typed(arguments, end)
            )
        raise timed_out(self._settings.timeout)

    async def cite(
        self, results: Sequence[SearchResult], query: str, length: int, end: float
    ) -> list[SearchResult]:
        return await cite(partial(self._open_extra, end), self._parser, results, query, length, end)

    async def _fetch_typed(self, arguments: FetchArguments, end: float) -> Page:
        first, *others = typed_urls.readings(arguments.url)
        try:
            return await self._fetch(first, arguments, end)
        except HTTPStatusError as error:
            for url in others if error.status in _NO_SUCH_PAGE else ():
                try:
                    return await self._fetch(url, arguments, end)
                except HTTPStatusError:
                    continue
            raise

    async def _fetch_saved(self, path: Path, arguments: FetchArguments, end: float) -> Page:
        """Of the URL, only the fragment is used."""
        fragment = arguments.url.partition("#")[2]
        options = self._options(arguments, fragment)
        download, document = await read_saved(self._parser, path, options, end)
        version = self._store.new_version(download, options, document)
        page = OpenPage(self._store, self._parser, version, options, (fragment,) if fragment else (), end)
        return (await view_for(arguments).show(page, arguments)).page

    async def _open_extra(self, end: float, url: Url) -> OpenPage:
        """A page that the caller did not name, which gives way to those that were."""
        version = await self._store.latest(url, self._settings.fetch_backend, Options(), extra=True)
        return self._opened(url, version, Options(), end)

    async def _fetch(self, url: Url, arguments: FetchArguments, end: float) -> Page:
        view, options = view_for(arguments), self._options(arguments, url.fragment)
        backend = arguments.backend or self._settings.fetch_backend
        is_paging = view.pages_text and arguments.start_index > 0
        mark = (
            self._bookmarks.take((address_of(url), backend, options), arguments.start_index)
            if is_paging
            else None
        )
        version = self._store.renewed(mark.serial, options) if mark else None
        page = self._opened(url, version or await self._store.latest(url, backend, options), options, end)
        if mark:
            start, page.notes = mark.place_in((await page.document()).text, arguments.start_index)
            arguments = arguments._replace(start_index=start)
        shown = await view.show(page, arguments)
        await self._remember(page, shown, address_of(url), backend)
        return shown.page

    def _options(self, arguments: FetchArguments, fragment: str) -> Options:
        options = view_for(arguments).options(arguments)
        if (options.image or self._parser.ocr) and (number := _PAGE_NUMBER.search(fragment)):
            return options._replace(page=int(number[1]))
        return options

    def _opened(self, url: Url, version: Version, options: Options, end: float) -> OpenPage:
        download, asked = version.download, address_of(url)
        was_moved = download.url != asked
        # As in a browser, a redirect's fragment goes before the caller's.
        named = (download.fragment if was_moved else "", url.fragment)
        fragments = tuple(fragment for fragment in named if fragment and not is_route(fragment))
        paging_url = asked if was_moved and download.needed_cookie else ""
        return OpenPage(self._store, self._parser, version, options, fragments, end, paging_url)

    async def _remember(self, page: OpenPage, shown: Shown, asked: str, backend: str) -> None:
        if not shown.offsets:
            return
        options = shown.options or page.options
        text, offsets = (await page.document(options)).text, shown.offsets[:_MAX_BOOKMARKS_A_REPLY]
        for address in {asked} if page.paging_url else {asked, page.version.download.url}:
            self._bookmarks.mark((address, backend, options), page.version.serial, text, offsets)
