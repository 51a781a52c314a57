"""The plain request, with its redirects and refreshes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ddg_worker.errors import Blocked, NeedsScripts, TooLarge, Unreadable
from ddg_worker.net import urls
from ddg_worker.net.client import Visit
from ddg_worker.net.exchange import Response
from ddg_worker.pages.download import Download, address_of
from ddg_worker.pages.sources.source import Found, Retrieval
from ddg_worker.pages.statuses import status_error
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Elsewhere, Pointer, Refresh
from ddg_worker.reading.html.obstacles import MAX_STUB_TEXT
from ddg_worker.reading.html.pointers import absolute
from ddg_worker.reading.html.stubs import leads_away, refresh_target

# A page that leads to one of these is kept from visitors who have not logged in or agreed.
_WALLS = {"accounts.google.com": "a login", "consent.google.com": "consent", "consent.youtube.com": "consent"}
_TWIN = re.compile(r"""<([^<>]*)>(?=[^,<]*rel="?alternate)(?=[^,<]*type="?text/markdown)""")


async def get(retrieval: Retrieval) -> Found:
    return await page_at(retrieval, retrieval.url)


async def page_at(retrieval: Retrieval, url: urls.Url) -> Found:
    attempt = partial(_follow, retrieval, url)
    return await retrieval.means.client.on_either_backend(url.host, retrieval.backend, "requests", attempt)


async def _follow(retrieval: Retrieval, url: urls.Url, backend: str) -> Found:
    visit = retrieval.visit(url)
    while True:
        response = await retrieval.send(visit, backend)
        if visit.url.host != url.host and (wanted := _WALLS.get(visit.url.host)):
            raise Blocked(
                f"{url.host} asks for {wanted} instead of showing the page",
                "Use a public copy, or open the page in a browser.",
            )
        download = _download(url, visit, response)
        if error := status_error(response):
            if response.status in (401, 405, 503) and response.retry_after is None:
                with suppress(Unreadable, TooLarge):
                    await retrieval.read(download)  # Raises `Blocked` if the error page is a challenge.
            raise error
        found = await _read(retrieval, download, response)
        if not isinstance(found.outcome, Refresh):
            return found
        visit.move(urls.join(visit.url, found.outcome.target))


def _download(asked: urls.Url, visit: Visit, response: Response) -> Download:
    return Download(
        address_of(visit.url),
        response.header("content-type"),
        response.body,
        fragment="" if visit.url.fragment == asked.fragment else visit.url.fragment,
        needed_cookie=visit.sent_cookie,
    )


async def _read(retrieval: Retrieval, download: Download, response: Response) -> Found:
    """Like the tag, a Refresh header counts only on a page with next to no text."""
    target = refresh_target(response.url_header("refresh"))
    refresh = leads_away(target, download.url, download.url) if target else None
    if not refresh:
        try:
            return await retrieval.read(download)
        except NeedsScripts:
            if not (twins := absolute(_twins(response), download.url)):
                raise
            return Found(download, Elsewhere(twins))
    with suppress(Unreadable):
        found = await retrieval.read(download)
        if isinstance(found.outcome, Document) and len(found.outcome.text) > MAX_STUB_TEXT:
            return found
    return Found(download, refresh)


def _twins(response: Response) -> Iterator[Pointer]:
    """Markdown that the headers offer: at another address, or at this one for a request that asks for it."""
    if link := _TWIN.search(response.url_header("link")):
        yield Pointer("markdown", link[1])
    if "accept" in re.split("[, ]+", response.header("vary").lower()):
        yield Pointer("markdown", response.url.href)
