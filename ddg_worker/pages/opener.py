"""Opens the version of a page that a call should see, and remembers the offsets that its reply gives out."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

from ddg_worker.arguments import FetchArguments
from ddg_worker.errors import HTTPStatusError
from ddg_worker.net import typed_urls
from ddg_worker.net.urls import Url
from ddg_worker.pages.admission import Priority
from ddg_worker.pages.bookmarks import Bookmarks
from ddg_worker.pages.download import address_of, is_route
from ddg_worker.pages.open_page import OpenPage
from ddg_worker.pages.parser import Parser
from ddg_worker.pages.saved import read_saved
from ddg_worker.pages.store import Store, Version
from ddg_worker.pages.views.registry import view_for
from ddg_worker.pages.views.view import Shown
from ddg_worker.reading.formats.format import Options
from ddg_worker.results import Page

_PAGE_NUMBER = re.compile(r"(?:^|&)page=(\d{1,9})", re.IGNORECASE)
_NO_SUCH_PAGE = (400, 404, 410)
_MAX_BOOKMARKS_A_REPLY = 200


class Opened(NamedTuple):
    page: OpenPage
    # With `start_index` where it now is, if the page has changed.
    arguments: FetchArguments
    # Those by which a caller may come back for more.
    addresses: frozenset[str] = frozenset()

    async def show(self, max_length: int) -> Shown:
        return await view_for(self.arguments).show(self.page, self.arguments._replace(max_length=max_length))


class Opener:
    def __init__(self, store: Store, parser: Parser) -> None:
        self._store, self._parser, self._bookmarks = store, parser, Bookmarks()

    async def open(self, arguments: FetchArguments, end: float, priority: Priority = "first") -> Opened:
        """A pasted URL that the site does not know is tried again with, or without, its final punctuation."""
        first, *others = typed_urls.readings(arguments.url)
        try:
            return await self.open_url(first, arguments, end, priority)
        except HTTPStatusError as error:
            for url in others if error.status in _NO_SUCH_PAGE else ():
                try:
                    return await self.open_url(url, arguments, end, priority)
                except HTTPStatusError:
                    continue
            raise

    async def open_url(self, url: Url, arguments: FetchArguments, end: float, priority: Priority) -> Opened:
        options, asked, start = self._options(arguments, url.fragment), address_of(url), arguments.start_index
        is_paging = start > 0 and view_for(arguments).is_paged
        mark = self._bookmarks.take(_text_name(asked, arguments, options), start) if is_paging else None
        version = self._store.renewed(mark.serial, options) if mark else None
        version = version or await self._store.latest(url, arguments.backend, options, priority)
        page = self._page(url, version, options, end)
        if mark:
            start, page.notes = mark.place_in(await _text(page, arguments, options), start)
        addresses = frozenset({asked, page.paging_url or version.download.url})
        return Opened(page, arguments._replace(start_index=start), addresses)

    async def open_saved(self, path: Path, arguments: FetchArguments, end: float) -> Opened:
        """Of the URL, only the fragment is used."""
        fragment = arguments.url.partition("#")[2]
        options = self._options(arguments, fragment)
        download, document = await read_saved(self._parser, path, options, end)
        version = self._store.new_version(download, options, document)
        fragments = (fragment,) if fragment else ()
        return Opened(OpenPage(self._store, self._parser, version, options, fragments, end), arguments)

    async def hand_out(self, opened: Opened, shown: Shown) -> Page:
        if shown.offsets and opened.addresses:
            page, arguments, options = opened.page, opened.arguments, shown.options or opened.page.options
            text, offsets = await _text(page, arguments, options), shown.offsets[:_MAX_BOOKMARKS_A_REPLY]
            for address in opened.addresses:
                self._bookmarks.mark(
                    _text_name(address, arguments, options), page.version.serial, text, offsets
                )
        return shown.page

    def _options(self, arguments: FetchArguments, fragment: str) -> Options:
        options = view_for(arguments).options(arguments)
        if (options.image or self._parser.ocr) and (number := _PAGE_NUMBER.search(fragment)):
            return options._replace(page=int(number[1]))
        return options

    def _page(self, url: Url, version: Version, options: Options, end: float) -> OpenPage:
        download, asked = version.download, address_of(url)
        was_moved = download.url != asked
        # As in a browser, a redirect's fragment goes before the caller's.
        named = (download.fragment if was_moved else "", url.fragment)
        fragments = tuple(fragment for fragment in named if fragment and not is_route(fragment))
        paging_url = asked if was_moved and download.needed_cookie else ""
        return OpenPage(self._store, self._parser, version, options, fragments, end, paging_url)


async def _text(page: OpenPage, arguments: FetchArguments, options: Options) -> str:
    """What the view's offsets count in."""
    own_text = view_for(arguments).own_text
    return await own_text(page, arguments) if own_text else (await page.document(options)).text


def _text_name(address: str, arguments: FetchArguments, options: Options) -> Hashable:
    own = (arguments.view, arguments.find) if view_for(arguments).own_text else None
    return address, arguments.backend == "browser", options, own
