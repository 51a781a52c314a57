"""One redirect loop over both backends, and the choice between them."""

import threading
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from cachetools import TTLCache

from ddg_worker.errors import (
    BadArgument,
    Blocked,
    CertificateError,
    NetworkError,
    ProtocolError,
    RedirectLoop,
    WorkerError,
)
from ddg_worker.net import urls
from ddg_worker.net.exchange import Backend, Hop, LimitOf, Response
from ddg_worker.net.headers import is_token, overlaid, sendable, without
from ddg_worker.net.policy import Policy
from ddg_worker.net.routes import Router
from ddg_worker.net.trust import Trust
from ddg_worker.runtime.deadline import Deadline
from ddg_worker.settings import Settings
from ddg_worker.text import quoted

if TYPE_CHECKING:
    from ddg_worker.net.cookies import Jar

T = TypeVar("T")

MAX_REDIRECTS = 10
_FORM_TYPE = {"Content-Type": "application/x-www-form-urlencoded"}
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
    # The body: a form, unless `headers` gives another Content-Type.
    form: bytes | None = None
    # They replace the defaults and the jar's cookies.
    headers: Mapping[str, str] = field(default_factory=dict)
    cookies: Mapping[str, str] = field(default_factory=dict)
    # A redirect that is not followed is returned as it is.
    follows: Callable[[urls.Url], bool] = lambda _: True
    # Sent as a page's script would send it, rather than as a typed address or a form.
    from_script: bool = False
    # By default GET, or POST with a body.
    method: str = ""
    redirects: int = 0
    responses: int = 0
    # Whether any hop carried a cookie.
    sent_cookie: bool = False

    def move(self, target: urls.Url) -> None:
        self.redirects += 1
        if self.redirects > MAX_REDIRECTS:
            raise RedirectLoop(
                f"{self.url.host} redirects in a loop, or over {MAX_REDIRECTS} times", "Use another source."
            )
        if (target.scheme, target.host, target.port) != (self.url.scheme, self.url.host, self.url.port):
            self.headers = without(self.headers, ("authorization", "cookie"))
        # RFC 9110, 10.2.2: a target with no fragment inherits ours.
        self.url = target._replace(fragment=target.fragment or self.url.fragment)

    @property
    def verb(self) -> str:
        """The method in force."""
        if self.method and not is_token(self.method):
            raise BadArgument(f"{quoted(self.method)} is not an HTTP method")
        return self.method.upper() or ("GET" if self.form is None else "POST")

    def redirect(self, target: urls.Url, status: int) -> None:
        """Move as the Fetch standard does, in which some redirects turn a request into a GET."""
        self.move(target)
        if (status == 303 and self.verb != "HEAD") or (status in (301, 302) and self.verb == "POST"):
            self.method, self.form = "", None
            self.headers = without(self.headers, ("content-type", "origin"))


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
        """Use `backend`. After a block or a protocol error `auto` tries the other, and remembers it."""
        if backend != "auto":
            return await attempt(backend)
        first = self._worked.get(host, first)
        try:
            return await attempt(first)
        except (Blocked, ProtocolError) as failure:
            if isinstance(failure, Blocked) and failure.retry_after is not None:
                raise
            try:
                result = await attempt(_OTHER[first])
            except NetworkError as second:
                if isinstance(second, CertificateError) and isinstance(failure, ProtocolError):
                    raise
                raise failure from None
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
            visit.redirect(target, response.status)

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
        defaults = {} if visit.form is None else dict(_FORM_TYPE)
        if cookies := visit.jar.header(visit.url, visit.cookies):
            defaults["Cookie"] = cookies
        headers = overlaid(defaults, sendable(visit.headers))
        visit.sent_cookie |= "cookie" in map(str.lower, headers)
        response = Response(visit.url, visit.limit_of, deadline.check)
        try:
            session.send(Hop(route, visit.verb, headers, visit.form, visit.from_script), response, deadline)
        except WorkerError:
            deadline.check()
            raise
        # A response that the deadline cut off can look complete.
        deadline.check()
        visit.responses += 1
        visit.jar.store(response, visit.cookies)
        return response
