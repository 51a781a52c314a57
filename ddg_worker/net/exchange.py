"""What the redirect loop and a backend hand each other for one hop."""

import io
import re
import ssl
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import NamedTuple, Protocol

from ddg_worker.errors import CertificateError, NetworkError, ProtocolError, TooLarge
from ddg_worker.net.compression import Damaged, Decompressor
from ddg_worker.net.routes import Route
from ddg_worker.net.urls import Url
from ddg_worker.redaction import redact
from ddg_worker.runtime.deadline import Deadline
from ddg_worker.text import one_line

# Open connections that one session keeps.
HOSTS_KEPT = 5
MAX_RETRY_AFTER = 86_400.0

_REDIRECTS = (301, 302, 303, 307, 308)
# Enough of an error page to tell a challenge from a plain failure.
_ERROR_BODY_BYTES = 512 * 1024
_HEAD_BYTES = 1024
_RETRY = "Try again later, or use another source."


class SizeLimit(NamedTuple):
    size: int
    advice: str


# Given a body's first bytes and its content type.
LimitOf = Callable[[bytes, str], SizeLimit]


class Response:
    """Filled in by a backend, and never larger than its limit."""

    def __init__(self, url: Url, limit_of: LimitOf, check: Callable[[], None] = lambda: None) -> None:
        self.url, self.status = url, 0
        self.headers: list[tuple[str, str]] = []
        self._limit_of, self._check = limit_of, check
        self._limit: SizeLimit | None = None
        self._body = io.BytesIO()

    def begin(self, status: int, headers: Iterable[tuple[str, str]]) -> bool:
        """Take the status and headers, decoded as Latin-1, and say whether to read on."""
        self.status = status
        self.headers = [(name.lower(), value) for name, value in headers]
        # A redirect's body may be a bomb. Reading an empty one keeps the connection.
        return not self.location or self.header("content-length") == "0"

    def write(self, data: bytes) -> bool:
        """Take some of the body as it was sent, and say whether to read on."""
        with self._decompressing():
            for piece in self._decompressor.feed(data):
                self._check()
                if not self._keep(piece):
                    return False
            return True
        return False

    def end(self) -> None:
        """The backend has seen the end of the body."""
        with self._decompressing():
            self._decompressor.finish()

    @cached_property
    def _decompressor(self) -> Decompressor:
        return Decompressor(",".join(value for name, value in self.headers if name == "content-encoding"))

    @contextmanager
    def _decompressing(self) -> Iterator[None]:
        try:
            yield
        except Damaged as error:
            if self.status < 300:  # An error's status says more than its damaged page.
                raise _cut_off(self.url, str(error)) from error

    def _keep(self, chunk: bytes) -> bool:
        self._body.write(chunk)
        size = self._body.tell()
        if self.status >= 300:
            return size < _ERROR_BODY_BYTES
        expected = 0
        if self._limit is None and size >= _HEAD_BYTES:
            self._limit = self._limit_of(self.body[:_HEAD_BYTES], self.header("content-type"))
            if re.fullmatch("[0-9]{1,18}", declared := self.header("content-length")):
                expected = int(declared)
        if self._limit and max(size, expected) > self._limit.size:
            self._body = io.BytesIO()
            raise too_large(self._limit)
        return True

    @property
    def body(self) -> bytes:
        return self._body.getvalue()

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key == name), "")

    def url_header(self, name: str) -> str:
        """A header that holds a URL, with raw bytes percent-encoded as browsers do."""
        return re.sub("[\x80-\xff]", lambda match: f"%{ord(match[0]):02X}", self.header(name))

    @property
    def location(self) -> str:
        """Where a redirect leads."""
        return self.url_header("location") if self.status in _REDIRECTS else ""

    @property
    def retry_after(self) -> float | None:
        value = self.header("retry-after")
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
            return min(float(value), MAX_RETRY_AFTER)
        with suppress(ValueError, OverflowError):
            return min(max(0.0, parsedate_to_datetime(value).timestamp() - time.time()), MAX_RETRY_AFTER)
        return None


class Hop(NamedTuple):
    route: Route
    method: str
    # They replace the backend's own, and an empty one removes it.
    headers: Mapping[str, str]
    body: bytes | None
    from_script: bool


class Backend(Protocol):
    """One thread's session. It dials only the route, and leaves redirects, cookies and compression alone."""

    def send(self, hop: Hop, response: Response, deadline: Deadline) -> None: ...

    def close(self) -> None: ...


def too_large(limit: SizeLimit) -> TooLarge:
    return TooLarge(
        f"The content is too large: over the limit of {limit.size / 2**20:.4g} MB", f"{limit.advice}"
    )


def root_cause(error: BaseException) -> BaseException:
    """The TLS error beneath a library's wrappers, or else the innermost error."""
    while not isinstance(error, ssl.SSLError) and (cause := error.__cause__ or error.__context__):
        error = cause
    return error


def bad_certificate(route: Route, detail: str) -> CertificateError:
    return CertificateError(
        f"The TLS certificate of {route.url.host} is not trusted ({one_line(detail, 120)})",
        "Use another source; for a private CA or an inspecting proxy, the operator can set DDG_CA_CERTS.",
    )


def broken(route: Route, response: Response, detail: str, *, disagreed: bool = False) -> NetworkError:
    """`disagreed` means that it was the handshake or the protocol that failed, and not the network."""
    detail = redact(detail)
    if response.status:
        return _cut_off(route.url, detail)
    by_proxy = f" through the proxy {route.proxy!r}" if route.proxy else ""
    return (ProtocolError if disagreed else NetworkError)(
        f"The connection to {route.url.host}{by_proxy} failed ({one_line(detail, 120)})", _RETRY
    )


def _cut_off(url: Url, detail: str) -> NetworkError:
    return NetworkError(
        f"The response from {url.host} was cut off or damaged ({one_line(detail, 120)})", _RETRY
    )
