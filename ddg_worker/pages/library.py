"""Downloads pages, and keeps them and what is made of them in the cache."""

import itertools
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

import anyio

from ddg_worker.errors import Overloaded, TimedOut, TooLarge, Unreadable
from ddg_worker.net import urls
from ddg_worker.net.client import Client, Visit
from ddg_worker.net.exchange import SizeLimit
from ddg_worker.net.policy import Policy
from ddg_worker.pages.statuses import status_error
from ddg_worker.reading import pdf, reader
from ddg_worker.reading.document import Document, Refresh
from ddg_worker.reading.passages import Index
from ddg_worker.runtime.apart import run_apart
from ddg_worker.runtime.bucket import TokenBucket
from ddg_worker.runtime.cache import Cache
from ddg_worker.runtime.deadline import Deadline, latest_start
from ddg_worker.runtime.notifier import Notifier
from ddg_worker.runtime.pdf_process import MAX_CHILDREN, PdfReader
from ddg_worker.runtime.pool import Pool
from ddg_worker.settings import MEGABYTE, Settings

T = TypeVar("T")

_THREAD_SHARE_FOR_PAGES = 0.75
_BURST_SHARE_KEPT_FROM_EXTRAS = 0.25
_LARGE_BYTES = 4 * MEGABYTE
_MANY_ELEMENTS = 25_000


class View(NamedTuple):
    full: bool = False
    links: bool = False


class Source(NamedTuple):
    """A page as it was downloaded, with the view that was first asked of it."""

    url: str
    content_type: str
    # Empty if every view is the same.
    body: bytes
    view: View
    document: Document
    # Ties other views to this very download, so that offsets never mix two versions of a page.
    serial: int

    @property
    def size(self) -> int:
        return len(self.body) + self.document.size


class Library:
    def __init__(
        self, settings: Settings, client: Client, pool: Pool, cache: Cache, notifier: Notifier
    ) -> None:
        self._settings, self._client, self._pool = settings, client, pool
        self._cache, self._notifier = cache, notifier
        self._policy = Policy.of(settings)
        self._bucket = TokenBucket(settings.fetch_rpm, settings.fetch_burst, name="page downloads")
        self._pdfs = PdfReader()
        self._serials = itertools.count()
        # Slow pages never hold every thread.
        self._downloads = pool.lane(int(pool.size * _THREAD_SHARE_FOR_PAGES))
        # Parsing holds the GIL, so more at once would only starve the event loop and multiply the memory.
        self._small_parses, self._large_parses = pool.lane(2), pool.lane(1)
        self._pdf_parses = pool.lane(MAX_CHILDREN)

    def close(self) -> None:
        self._pdfs.close()

    def limit_of(self, head: bytes, content_type: str) -> SizeLimit:
        if pdf.is_pdf(head, content_type):
            megabytes, variable = self._settings.max_pdf_mb, "DDG_MAX_PDF_MB"
        else:
            megabytes, variable = self._settings.max_page_mb, "DDG_MAX_PAGE_MB"
        return SizeLimit(
            int(megabytes * MEGABYTE), f"Use a smaller source, or have the operator raise {variable}."
        )

    async def download(
        self, url: urls.Url, backend: str | None, view: View, *, extra: bool = False
    ) -> Source:
        """An `extra` takes only a token that is free now, and leaves part of the burst alone."""
        self._policy.check_url(url)
        backend = backend or self._settings.fetch_backend
        key = ("page", url.href, backend)
        is_known = key in self._cache
        self._notifier.cache_asked("fetch_content", hit=is_known)
        if extra and not is_known and not self._bucket.take_spare(_BURST_SHARE_KEPT_FROM_EXTRAS):
            raise Overloaded("The rate limit for page downloads has no token to spare.")
        return await self._cache.get(key, partial(self._download, url, backend, view, has_token=extra))

    async def open(self, url: str, content_type: str, body: bytes, view: View) -> Source | Refresh:
        is_pdf = pdf.is_pdf(body, content_type)
        if is_pdf:
            async with self._pdf_parses.place():
                document: Document | Refresh = await self._pool.run(partial(self._read_pdf, body))
        else:
            document = await self._read(url, content_type, body, view)
        if isinstance(document, Refresh):
            return document
        kept = body if document.kind in ("html", "feed") else b""
        return Source(url, content_type, kept, view, document, next(self._serials))

    async def document(self, source: Source, view: View) -> Document:
        if view == source.view or not source.body:
            return source.document

        async def render() -> Document:
            document = await self._read(source.url, source.content_type, source.body, view)
            assert isinstance(document, Document), "a page that was read once cannot turn into a stub"
            return document

        return await self._cache.get(_key("document", source, view), render)

    async def index(self, source: Source, view: View, document: Document) -> Index:
        build = partial(self.compute, len(document.text), lambda deadline: Index(document, deadline.check))
        return await self._cache.get(_key("index", source, view), build)

    async def compute(self, size: int, job: Callable[[Deadline], T]) -> T:
        """Run a job that works on `size` bytes and does no I/O."""
        async with (self._large_parses if size > _LARGE_BYTES else self._small_parses).place():
            return await self._pool.run(job)

    async def _download(self, url: urls.Url, backend: str, view: View, *, has_token: bool) -> Source:
        timeout = self._settings.timeout
        # Each caller keeps its own deadline. This one only stops a stream of them from prolonging a stall.
        with anyio.move_on_after(2 * timeout):
            if not has_token:
                self._downloads.check_room()
                waited = await self._bucket.take(latest_start(time.monotonic() + timeout, timeout))
                self._notifier.token_taken("fetch_content", waited)
            # Held until the page is parsed, which bounds how many bodies are in memory.
            async with self._downloads.place():
                attempt = partial(self._visit, url, view)
                return await self._client.on_either_backend(url.host, backend, "requests", attempt)
        raise timed_out(timeout)

    async def _visit(self, url: urls.Url, view: View, backend: str) -> Source:
        visit = Visit(url, self._policy, self.limit_of)
        while True:
            response = await self._pool.run(partial(self._client.send, visit, backend))
            self._notifier.progress("%s gave HTTP %d on %s", visit.url.href, response.status, backend)
            read = partial(self.open, visit.url.href, response.header("content-type"), response.body, view)
            if error := status_error(response):
                if response.status in (401, 405, 503) and response.retry_after is None:
                    with suppress(Unreadable, TooLarge):
                        await read()  # Raises `Blocked` if the error page is a challenge.
                raise error
            source = await read()
            if isinstance(source, Source):
                return source
            visit.move(urls.join(visit.url, source.target))

    async def _read(self, url: str, content_type: str, body: bytes, view: View) -> Document | Refresh:
        read = partial(reader.read, body, content_type, url, full=view.full, links=view.links)
        if not _is_heavy(body):
            return await self.compute(len(body), lambda deadline: read(check=deadline.check))
        # Such a page takes hundreds of megabytes, and would hold the GIL for long stretches.
        async with self._large_parses.place():
            return await self._pool.run(partial(run_apart, read))

    def _read_pdf(self, body: bytes, deadline: Deadline) -> Document:
        return pdf.pdf_document(*self._pdfs.extract(body, deadline.check), check=deadline.check)


def timed_out(timeout: float) -> TimedOut:
    return TimedOut(
        f"The page timed out: it was not downloaded and read within the deadline of {timeout:g} s. "
        "Try again later, or use another source."
    )


def _key(kind: str, source: Source, view: View) -> Hashable:
    return kind, source.serial, view if source.body else None


def _is_heavy(body: bytes) -> bool:
    # Every element takes at least three bytes.
    return len(body) > _LARGE_BYTES or (
        len(body) > 3 * _MANY_ELEMENTS
        and (marks := body.count(b"<")) > _MANY_ELEMENTS
        and marks - body.count(b"</") > _MANY_ELEMENTS
    )
