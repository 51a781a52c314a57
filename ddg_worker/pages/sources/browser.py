"""The operator's browser, for a page that only its scripts can build."""

from contextlib import suppress

import anyio

from ddg_worker.browser.interception import Answer, Request
from ddg_worker.errors import BadArgument, NeedsScripts, Unreadable
from ddg_worker.net import urls
from ddg_worker.pages.download import Download, address_of
from ddg_worker.pages.sources.source import Found, Retrieval
from ddg_worker.pages.statuses import status_error
from ddg_worker.reading.formats import html
from ddg_worker.reading.formats.registry import format_of
from ddg_worker.text import encodable


class _NotAPage(Exception):
    """The address gave a file, which needs no browser."""

    def __init__(self, download: Download) -> None:
        self.download = download


class _Requests:
    """Sends a page's requests, one hop at a time, under the same rules as any other."""

    def __init__(self, retrieval: Retrieval) -> None:
        self._retrieval, self._admitting = retrieval, anyio.Lock()
        self._backend = retrieval.means.settings.fetch_backend.replace("auto", "requests")
        self.page = Download(address_of(retrieval.url), "", b"")

    async def send(self, request: Request) -> Answer:
        retrieval = self._retrieval
        visit = retrieval.visit(urls.parse(request.url))
        visit.method, visit.form, visit.follows = request.method, request.body, lambda _: False
        visit.headers = {**request.headers, **retrieval.means.headers}
        retrieval.means.policy.check_url(visit.url)
        async with self._admitting:  # Or two requests to a new host would each take its token.
            await retrieval.admission.admit(visit.url.host)
        response = await retrieval.send_to_one_host(visit, self._backend)
        if request.is_page and not response.location:
            if error := status_error(response):
                raise error
            had_cookie = "cookie" in map(str.lower, request.headers)
            self.page = Download(
                address_of(visit.url),
                response.header("content-type"),
                response.body,
                needed_cookie=had_cookie,
            )
            await self._look_at_page()
        return Answer(response.status, response.headers, response.body)

    async def _look_at_page(self) -> None:
        page = self.page
        if format_of(page.body, page.content_type, page.url) is not html.FORMAT:
            raise _NotAPage(page)
        with suppress(Unreadable):
            await self._retrieval.read(page)  # Raises `Blocked` for a challenge, before the browser sees it.


async def get(retrieval: Retrieval) -> Found | None:
    browser = retrieval.means.browser
    if retrieval.backend == "browser" and not browser:
        raise BadArgument(
            "backend=browser needs a browser, and the operator has not set DDG_BROWSER",
            "Call again without backend.",
        )
    is_wanted = retrieval.backend == "browser" or (
        retrieval.backend == "auto" and isinstance(retrieval.setback, NeedsScripts)
    )
    if not (browser and is_wanted):
        return None
    url, requests = retrieval.url, _Requests(retrieval)
    try:
        rendering = await browser.render(
            f"{url.href}#{url.fragment}".removesuffix("#"), requests.send, retrieval.end
        )
    except _NotAPage as file:
        return await retrieval.read(file.download, settled=True)
    download = requests.page._replace(
        content_type="text/html; charset=utf-8",
        body=encodable(rendering.html).encode(),
        base_url=rendering.location if rendering.location.startswith("http") else "",
        notes=rendering.notes,
    )
    try:
        return await retrieval.read(download, settled=True)
    except Unreadable as error:
        raise Unreadable(
            f"The page has no text to read. {rendering.notes[0]}", "Use another source."
        ) from error
