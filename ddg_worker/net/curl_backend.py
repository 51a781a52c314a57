"""The `curl` backend: Chrome's TLS handshake and headers, through curl_cffi."""

import os
import re
from typing import Any

from curl_cffi import Curl, CurlECode, CurlError, CurlHttpVersion, CurlOpt, Session
from curl_cffi._wrapper import ffi, lib
from curl_cffi.curl import CURL_WRITEFUNC_ERROR

from ddg_worker.errors import WorkerError
from ddg_worker.net import chrome
from ddg_worker.net.exchange import HOSTS_KEPT, Hop, Response, bad_certificate, broken
from ddg_worker.net.headers import overlaid
from ddg_worker.net.routes import Route
from ddg_worker.net.trust import Trust
from ddg_worker.net.urls import Address
from ddg_worker.runtime.deadline import Deadline

_POLL_MS = 1000


class _InterruptibleCurl(Curl):
    """Drives each transfer through a multi handle, the only way to wake libcurl from another thread.

    `curl_easy_perform` would notice a cancel only when body bytes arrive.
    """

    deadline: Deadline

    def __init__(self) -> None:
        super().__init__()
        self._multi = lib.curl_multi_init()

    def perform(self, clear_headers: bool = True, clear_resolve: bool = True) -> None:
        running, queued = ffi.new("int *"), ffi.new("int *")
        lib.curl_multi_add_handle(self._multi, self._curl)
        try:
            with self.deadline.interrupting(lambda: lib.curl_multi_wakeup(self._multi)):
                while not lib.curl_multi_perform(self._multi, running) and running[0]:
                    self.deadline.check()
                    lib.curl_multi_poll(self._multi, ffi.NULL, 0, _POLL_MS, ffi.NULL)
            ended = lib.curl_multi_info_read(self._multi, queued)
            self._check_error(ended.data.result if ended else CurlECode.FAILED_INIT, "perform")
        finally:
            lib.curl_multi_remove_handle(self._multi, self._curl)
            self.clean_handles_and_buffers()

    def close(self) -> None:
        super().close()
        if self._multi:
            lib.curl_multi_cleanup(self._multi)
            self._multi = None


class _Transfer:
    """Passes libcurl's callbacks on to a response."""

    def __init__(self, response: Response) -> None:
        self._response = response
        self._lines: list[str] = []
        self.wanted = True
        self.error: WorkerError | None = None

    def header(self, line: bytes) -> int:
        if line.strip():
            self._lines.append(line.decode("latin-1"))
        elif self._lines and not self._response.status:
            status, *fields = self._lines
            self._lines = []
            if (code := re.match(r"HTTP/\S+ +([2-9][0-9][0-9])", status)) is not None:
                self.wanted = self._response.begin(int(code[1]), (f.partition(":")[::2] for f in fields))
        return len(line) if self.wanted else CURL_WRITEFUNC_ERROR

    def body(self, chunk: bytes) -> int:
        try:
            self.wanted = self._response.write(chunk)
        except WorkerError as error:
            self.wanted, self.error = False, error.with_traceback(None)
        return len(chunk) if self.wanted else CURL_WRITEFUNC_ERROR


def _pin(host: str, port: int, addresses: tuple[Address, ...]) -> str:
    return f"{host}:{port}:" + ",".join(f"[{a}]" if a.version == 6 else str(a) for a in addresses)


def _pins(route: Route) -> list[str]:
    # A wildcard, because a named pin that misses the host's spelling silently falls back to DNS.
    pins = [_pin("*", route.url.port, route.addresses)] if route.addresses else []
    if route.proxy and ":" not in route.proxy.host:
        pins.append(_pin(route.proxy.host, route.proxy.port, route.proxy_addresses))
    return pins


def _detail(error: CurlError) -> str:
    return re.sub(r"^.*?curl: \(\d+\) |\. See https://curl\.se.*", "", str(error), flags=re.DOTALL)


class CurlBackend:
    def __init__(self, trust: Trust) -> None:
        self._curl = _InterruptibleCurl()
        self._session: Session[Any] = Session(
            self._curl,
            use_thread_local_curl=False,
            impersonate="chrome",
            trust_env=False,
            allow_redirects=False,
            discard_cookies=True,
            verify=trust.verify,
            timeout=0,  # None of its own: the deadline ends a transfer.
        )
        self._options: dict[CurlOpt, Any] = {
            CurlOpt.PROTOCOLS_STR: "http,https",
            # Otherwise libcurl waits for a DNS query of its own, pinned or not.
            CurlOpt.ECH: "grease",
            CurlOpt.SUPPRESS_CONNECT_HEADERS: 1,
            CurlOpt.HTTP_CONTENT_DECODING: 0,
            CurlOpt.MAXCONNECTS: HOSTS_KEPT,
        }
        if not trust.verify:
            self._options |= {CurlOpt.PROXY_SSL_VERIFYPEER: 0, CurlOpt.PROXY_SSL_VERIFYHOST: 0}
        elif os.path.isdir(trust.path):
            self._options |= dict.fromkeys((CurlOpt.CAPATH, CurlOpt.PROXY_CAPATH), trust.path)
            self._options |= dict.fromkeys((CurlOpt.CAINFO, CurlOpt.PROXY_CAINFO), ffi.NULL)
        else:
            self._options |= dict.fromkeys((CurlOpt.CAINFO, CurlOpt.PROXY_CAINFO), trust.path)

    def send(self, hop: Hop, response: Response, deadline: Deadline) -> None:
        route, transfer = hop.route, _Transfer(response)
        self._curl.deadline = deadline
        options = self._options | {CurlOpt.RESOLVE: _pins(route), CurlOpt.HEADERFUNCTION: transfer.header}
        if route.url.scheme == "http":
            options[CurlOpt.HTTP_VERSION] = CurlHttpVersion.V1_1  # Chrome never offers an upgrade to HTTP/2.
        if route.proxy:
            options[CurlOpt.PROXY] = route.proxy.url
        if hop.body is not None and hop.method != "HEAD":
            options |= {CurlOpt.POSTFIELDS: hop.body, CurlOpt.POSTFIELDSIZE: len(hop.body)}
            options[CurlOpt.CUSTOMREQUEST] = hop.method
        # Not as the session's headers, which would send a cookie's bytes in another encoding.
        headers = overlaid(
            {"Content-Type": "", "Connection": "keep-alive"}, chrome.default_headers(hop), hop.headers
        )
        options[CurlOpt.HTTPHEADER] = [f"{n}: {v}".rstrip(" ").encode("latin-1") for n, v in headers.items()]
        options[CurlOpt.HTTPHEADER_ORDER] = chrome.header_order(hop)
        self._session.curl_options = options
        try:
            method: Any = hop.method
            self._session.request(method, route.url.href, quote=False, content_callback=transfer.body)
        except CurlError as error:
            if transfer.error:
                raise transfer.error from None
            if error.code == CurlECode.PEER_FAILED_VERIFICATION:
                raise bad_certificate(route, _detail(error)) from error
            if transfer.wanted:
                raise broken(route, response, _detail(error)) from error
        finally:
            self._session.curl_options = {}
        if not response.status:
            raise broken(route, response, "it closed before the headers ended")
        if transfer.wanted:
            response.end()

    def close(self) -> None:
        self._session.close()
