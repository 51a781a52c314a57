"""One redirect loop over both backends, and the choice between them."""

import threading
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from cachetools import TTLCache

from ddg_worker.errors import Blocked, NetworkError, WorkerError
from ddg_worker.net import urls
from ddg_worker.net.exchange import Backend, Hop, LimitOf, Response
from ddg_worker.net.policy import Policy
from ddg_worker.net.routes import Router
from ddg_worker.net.trust import Trust
from ddg_worker.runtime.deadline import Deadline
from ddg_worker.settings import Settings

if TYPE_CHECKING:
    from ddg_worker.net.cookies import Jar

T = TypeVar("T")

MAX_REDIRECTS = 10
_OTHER = {"requests": "curl", "curl": "requests"}


def new_jar() -> "Jar":
    from ddg_worker.net.cookies import Jar  # Kept out of the server's start.

    return Jar()


@dataclass
class Visit:
    """A request, and how far its redirects have come."""

    url: urls.Url
    policy: Policy
    limit_of: LimitOf
    jar: "Jar" = field(default_factory=new_jar)
    form: bytes | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    cookies: Mapping[str, str] = field(default_factory=dict)
    # A redirect that is not followed is returned as it is.
    follows: Callable[[urls.Url], bool] = lambda _: True
    # Sent as a page's script would send it, rather than as a typed address or a form.
    from_script: bool = False
    redirects: int = 0
    responses: int = 0
    # Whether any hop carried a cookie.
    sent_cookie: bool = False

    def move(self, target: urls.Url) -> None:
        self.redirects += 1
        if self.redirects > MAX_REDIRECTS:
            raise NetworkError(
                f"{self.url.host} redirects in a loop, or over {MAX_REDIRECTS} times", "Use another source."
            )
        # RFC 9110, 10.2.2: a target with no fragment inherits ours.
        self.url = target._replace(fragment=target.fragment or self.url.fragment)


class _Sessions(threading.local):
    def __init__(self) -> None:
        self.open: dict[tuple[str, Policy, bool], Backend] = {}


class Client:
    def __init__(self, settings: Settings) -> None:
        self.router = Router(settings)
        self.trust = Trust(settings)
        self._sessions = _Sessions()
        self._worked: TTLCache[str, str] = TTLCache(maxsize=1024, ttl=3600)

    async def on_either_backend(
        self, host: str, backend: str, first: str, attempt: Callable[[str], Awaitable[T]]
    ) -> T:
        """Use `backend`. `auto` retries a block on the other, and remembers which worked."""
        if backend != "auto":
            return await attempt(backend)
        first = self._worked.get(host, first)
        try:
            return await attempt(first)
        except Blocked as block:
            if block.retry_after is not None:
                raise
            try:
                result = await attempt(_OTHER[first])
            except NetworkError:
                raise block from None
        self._worked[host] = _OTHER[first]
        return result

    def send(self, visit: Visit, backend: str, deadline: Deadline) -> Response:
        """Follow redirects to a final response, checking and pinning each hop. Blocks."""
        while True:
            response = self._hop(visit, backend, deadline)
            if not response.location:
                return response
            target = urls.join(visit.url, response.location)
            if not visit.follows(target):
                return response
            visit.move(target)
            if response.status not in (307, 308):  # RFC 9110, 15.4: the others turn a POST into a GET
                visit.form = None

    def prepare(self, backend: str, policy: Policy, *, proxied: bool = False) -> Backend:
        """This thread's session. A kept connection outlives its pin, so no two policies share one."""
        key = (backend, policy, proxied)
        if key not in self._sessions.open:
            if backend == "curl":
                from ddg_worker.net.curl_backend import CurlBackend

                self._sessions.open[key] = CurlBackend(self.trust)
            else:
                from ddg_worker.net.requests_backend import RequestsBackend

                self._sessions.open[key] = RequestsBackend(self.trust)
        return self._sessions.open[key]

    def close_thread(self) -> None:
        while self._sessions.open:
            self._sessions.open.popitem()[1].close()

    def _hop(self, visit: Visit, backend: str, deadline: Deadline) -> Response:
        route = self.router.route(visit.url, visit.policy, deadline)
        session = self.prepare(backend, visit.policy, proxied=route.proxy is not None)
        headers = dict(visit.headers)
        if cookies := visit.jar.header(visit.url, visit.cookies):
            headers["Cookie"], visit.sent_cookie = cookies, True
        response = Response(visit.url, visit.limit_of, deadline.check)
        try:
            session.send(Hop(route, headers, visit.form), response, deadline)
        except WorkerError:
            deadline.check()
            raise
        # A response that the deadline cut off can look complete.
        deadline.check()
        visit.responses += 1
        visit.jar.store(response, visit.cookies)
        return response
