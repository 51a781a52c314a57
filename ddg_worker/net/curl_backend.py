"""The `curl` backend: Chrome's TLS handshake and headers, through curl_cffi."""

import os
import re
from typing import Any

from curl_cffi import CurlECode, CurlError, CurlHttpVersion, CurlOpt, Session
from curl_cffi._wrapper import ffi
from curl_cffi.curl import CURL_WRITEFUNC_ERROR

from ddg_worker.errors import WorkerError
from ddg_worker.net import chrome
from ddg_worker.net.curl_handle import Handle
from ddg_worker.net.exchange import HOSTS_KEPT, Hop, Response, bad_certificate, broken
from ddg_worker.net.head import BadHead, Head
from ddg_worker.net.headers import overlaid
from ddg_worker.net.routes import Route
from ddg_worker.net.trust import Trust
from ddg_worker.net.urls import Address
from ddg_worker.runtime.deadline import Deadline

_NATIVE_CA = 16  # CURLSSLOPT_NATIVE_CA
_NO_GOODBYE = re.compile("errno 0|closed abruptly")
_DISAGREEMENTS = (
    *(CurlECode.SSL_CONNECT_ERROR, CurlECode.SSL_CIPHER, CurlECode.UNSUPPORTED_PROTOCOL),
    *(CurlECode.WEIRD_SERVER_REPLY, CurlECode.HTTP2, CurlECode.HTTP2_STREAM),
)


class _Transfer:
    """Passes libcurl's callbacks on to a response."""

    def __init__(self, response: Response, handle: Handle) -> None:
        self._response, self._handle, self._head = response, handle, Head()
        self.wanted = True
        self.error: WorkerError | BadHead | None = None

    def header(self, line: bytes) -> int:
        if self._handle.is_too_early:
            return CURL_WRITEFUNC_ERROR
        if not self._head.is_whole:  # Trailers come here too.
            try:
                self._head.feed(line)
            except BadHead as error:
                self.wanted, self.error = False, error.with_traceback(None)
            if self._head.is_whole:
                self.wanted = self._response.begin(self._head.status, self._head.fields)
        return len(line) if self.wanted else CURL_WRITEFUNC_ERROR

    def ended_by_closing(self, error: CurlError) -> bool:
        """Whether the error is only that TLS said no goodbye after a body that runs until the close."""
        is_framed = self._response.header("content-length") or self._response.header("transfer-encoding")
        is_close = error.code == CurlECode.RECV_ERROR and _NO_GOODBYE.search(str(error)) is not None
        return is_close and self._head.is_whole and self._head.version.startswith("1") and not is_framed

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
        self._curl = Handle()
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
        if trust.uses_system:
            self._options |= dict.fromkeys((CurlOpt.SSL_OPTIONS, CurlOpt.PROXY_SSL_OPTIONS), _NATIVE_CA)

    def send(self, hop: Hop, response: Response, deadline: Deadline) -> None:
        route, transfer = hop.route, _Transfer(response, self._curl)
        self._curl.deadline, self._curl.route = deadline, route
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
            if isinstance(transfer.error, BadHead):
                raise broken(route, response, str(transfer.error), disagreed=True) from None
            if transfer.error:
                raise transfer.error from None
            if error.code == CurlECode.PEER_FAILED_VERIFICATION:
                raise bad_certificate(route, _detail(error)) from error
            if transfer.wanted and not transfer.ended_by_closing(error):
                disagreed = error.code in _DISAGREEMENTS
                raise broken(route, response, _detail(error), disagreed=disagreed) from error
        finally:
            self._session.curl_options = {}
        if not response.status:
            raise broken(route, response, "it closed before the headers ended")
        if transfer.wanted:
            response.end()

    def close(self) -> None:
        self._session.close()
