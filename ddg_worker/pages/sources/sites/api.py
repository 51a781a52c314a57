"""Calls a site's API under the product's own name, and no sooner than the API allows."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import anyio

from ddg_worker.errors import Blocked, Unreadable
from ddg_worker.net.exchange import MAX_RETRY_AFTER, Response
from ddg_worker.net.identity import api_headers
from ddg_worker.pages.sources import copies
from ddg_worker.pages.sources.sites.rule import page_of
from ddg_worker.pages.sources.source import Found, Retrieval
from ddg_worker.pages.statuses import status_error
from ddg_worker.reading.composing.data import parse_json
from ddg_worker.reading.composing.page import Composed
from ddg_worker.text import seconds

if TYPE_CHECKING:
    from ddg_worker.net.client import Client

_REST_AFTER_429 = 60.0
_SHARE_OF_TIME_TO_WAIT = 0.35


class _Turns:
    """One worker's standing with one API. Only its event loop touches this."""

    def __init__(self) -> None:
        self.lock = anyio.Lock()
        self.not_before = 0.0
        # For a rule's own use.
        self.memory: dict[str, Any] = {}


_TURNS: "WeakKeyDictionary[Client, dict[str, _Turns]]" = WeakKeyDictionary()


class Api(NamedTuple):
    # As a note names it.
    name: str
    root: str
    # The least time between two requests.
    interval: float = 0.0
    # The seconds for which a reply asks to be left alone.
    rest_asked: Callable[[Response], float] = lambda response: 0.0

    def memory(self, retrieval: Retrieval) -> dict[str, Any]:
        return self._turns(retrieval).memory

    async def request(self, retrieval: Retrieval, path: str, accept: str = "application/json") -> Response:
        """One at a time, so that each request heeds what the last reply asked."""
        turns = self._turns(retrieval)
        headers = api_headers(retrieval.means.settings.contact) | {"Accept": accept}
        async with turns.lock:
            wait = turns.not_before - time.monotonic()
            if wait > max(0, retrieval.end - time.monotonic()) * _SHARE_OF_TIME_TO_WAIT:
                raise Blocked(f"The quota or back-off of {self.name} allows no request for {seconds(wait)}")
            await anyio.sleep(max(0, wait))
            turns.not_before = time.monotonic() + self.interval
            response = await copies.request(retrieval, self.root + path, headers)
            rest = await copies.compute(retrieval, len(response.body), lambda _: self.rest_asked(response))
            if response.status >= 400:
                rest = max(rest, response.retry_after or _REST_AFTER_429 * (response.status == 429))
            turns.not_before = max(turns.not_before, time.monotonic() + min(rest, MAX_RETRY_AFTER))
        return response

    async def get(self, retrieval: Retrieval, path: str, accept: str = "application/json") -> Response:
        response = await self.request(retrieval, path, accept)
        if error := status_error(response):
            raise error
        return response

    async def parsed(self, retrieval: Retrieval, response: Response) -> Any:
        return await copies.compute(retrieval, len(response.body), lambda _: parse_json(response.body))

    async def read(self, retrieval: Retrieval, size: int, make: Callable[[], Composed | None]) -> Found:
        """`make` gives nothing if the replies are not what it expects."""
        if not (composed := await copies.compute(retrieval, size, lambda _: make())):
            raise self.unexpected()
        return await copies.read_composed(retrieval, page_of(retrieval), composed, self.name)

    def unexpected(self) -> Unreadable:
        return Unreadable(f"The reply of {self.name} does not hold the page")

    def _turns(self, retrieval: Retrieval) -> _Turns:
        return _TURNS.setdefault(retrieval.means.client, {}).setdefault(self.root, _Turns())
