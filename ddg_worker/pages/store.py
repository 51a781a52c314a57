"""Downloads pages, and keeps each version and what is made of it in the cache."""

import itertools
import time
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from typing import NamedTuple, TypeVar

import anyio

from ddg_worker.errors import TimedOut
from ddg_worker.net import urls
from ddg_worker.pages.admission import Admission, Priority, RateLimits
from ddg_worker.pages.download import Download, address_of
from ddg_worker.pages.sources.registry import retrieve
from ddg_worker.pages.sources.source import Means, Retrieval
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Options
from ddg_worker.runtime.cache import Cache, Sized
from ddg_worker.runtime.deadline import latest_start

T = TypeVar("T", bound=Sized)

_THREAD_SHARE_FOR_PAGES = 0.75
_THREAD_SHARE_FOR_FIRST_PAGES = 0.125


class Version(NamedTuple):
    """One download of a page, with the document that was first made of it."""

    # Ties other documents to this very download, so that offsets never mix two versions of a page.
    serial: int
    # Without its body if nothing more can come of that, or if the cache has room only for the document.
    download: Download
    options: Options
    varies_with: frozenset[str]
    # None if the cache has room only for the body.
    document: Document | None

    @property
    def size(self) -> int:
        return len(self.download.body) + (self.document.size if self.document else 0)

    def narrowed(self, options: Options) -> Options:
        """`options` with those that make no difference to this page as they were the first time."""
        if options.image != self.options.image and "image" in self.varies_with:
            return options
        return self.options._replace(**{name: getattr(options, name) for name in self.varies_with})

    def can_give(self, options: Options) -> bool:
        return bool(self.download.body) or self.narrowed(options) == self.options


class _Latest(NamedTuple):
    """What a URL gave last. It expires on time, however long paging keeps the version itself."""

    serial: int
    size: int = 0


class Store:
    def __init__(self, means: Means, cache: Cache) -> None:
        self._means, self._cache = means, cache
        self._limits = RateLimits(means.settings)
        self._serials = itertools.count()
        # Slow pages never hold every thread, and one host never holds all of theirs.
        self._downloads = means.pool.lane(int(means.pool.size * _THREAD_SHARE_FOR_PAGES))

    async def latest(
        self, url: urls.Url, backend: str | None, options: Options, priority: Priority
    ) -> Version:
        backend = backend or self._means.settings.fetch_backend
        self._means.policy.check_url(url)
        latest: _Latest | None = self._cache.peek(("page", address_of(url), backend))
        version: Version | None = self._cache.peek(("version", latest.serial)) if latest else None
        is_kept = version is not None and version.can_give(options)
        # A picture has no text, so the failure of one view says nothing about the other.
        flight = ("download", address_of(url), backend, options.image)
        self._means.notifier.cache_asked("fetch_content", hit=is_kept or flight in self._cache)
        if version and is_kept:
            return version
        return await self._cache.get(flight, partial(self._download, url, backend, options, priority), _never)

    def renewed(self, serial: int, options: Options) -> Version | None:
        """That version, with its time in the cache started again, if it is still there."""
        version: Version | None = self._cache.peek(("version", serial))
        if not (version and version.can_give(options)):
            return None
        self._cache.put(("version", serial), version)
        return version

    def new_version(self, download: Download, options: Options, document: Document) -> Version:
        return Version(next(self._serials), download, options, document.varies_with, document)

    async def derived(
        self, version: Version, key: Hashable, make: Callable[[], Awaitable[T]], pins: int = 0
    ) -> T:
        """Something made of a version. It is kept if it and the bytes that it `pins` fit beside that."""
        kept: Version | None = self._cache.peek(("version", version.serial))

        def has_room(value: T) -> bool:
            return self._cache.has_room_for(value.size, pins, kept.size if kept else 0)

        return await self._cache.get((version.serial, key), make, has_room)

    async def _download(self, url: urls.Url, backend: str, options: Options, priority: Priority) -> Version:
        timeout = self._means.settings.timeout
        end = time.monotonic() + timeout
        admission = Admission(self._limits, latest_start(end, timeout), priority)
        reserve = 0 if priority == "first" else int(self._means.pool.size * _THREAD_SHARE_FOR_FIRST_PAGES)
        # Each caller keeps its own deadline. This one only stops a stream of them from prolonging a stall.
        with anyio.move_on_after(2 * timeout):
            try:
                self._downloads.check_room(url.host, reserve)
                self._means.notifier.token_taken("fetch_content", await admission.admit(url.host))
                # Held until the page is parsed, which bounds how many bodies are in memory.
                async with self._downloads.place(url.host, reserve):
                    download, document = await retrieve(
                        Retrieval(self._means, admission, url, backend, options, end)
                    )
            finally:
                admission.give_back_unspent()
            version = self.new_version(download, options, document)
            self._keep(version, address_of(url), backend)
            return version
        raise timed_out(timeout)

    def _keep(self, version: Version, asked: str, backend: str) -> None:
        download, has_room = version.download, self._cache.has_room_for
        without_body = version._replace(download=download._replace(body=b""))
        without_document = version._replace(document=None)
        forms = [version, without_body] if version.varies_with else [without_body]
        # Room is left for an index, which is about as large as the text.
        roomy = (form for form in forms if has_room(2 * form.size))
        self._cache.put(
            ("version", version.serial),
            next(roomy, min(without_body, without_document, key=lambda form: form.size)),
        )
        for address in {asked} if download.needed_cookie else {asked, download.url}:
            self._cache.put(("page", address, backend), _Latest(version.serial))


def _never(_: Version) -> bool:
    return False


def timed_out(timeout: float) -> TimedOut:
    return TimedOut(
        f"The page timed out: it was not downloaded and read within the deadline of {timeout:g} s",
        "Try again later, or use another source.",
    )
