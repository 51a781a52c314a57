"""A libcurl handle that a deadline can wake, and that never takes leftover bytes for a response.

libcurl looks for such bytes only on a connection that has long been idle, and never inside TLS.
"""

import selectors
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from curl_cffi import Curl, CurlECode, CurlHttpVersion, CurlInfo, CurlMOpt
from curl_cffi._wrapper import ffi, lib

from ddg_worker.net.routes import Route
from ddg_worker.runtime.deadline import Deadline

_POLL_MS = 1000
_CLEAR_CONNECTIONS = 2  # CURLMNWC_CLEAR_CONNS
# Unlike the default selector, neither needs a descriptor of its own.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
_CORK: int = getattr(socket, "TCP_CORK", 0)


def _is_readable(descriptor: int) -> bool:
    with _Selector() as selector, suppress(OSError):
        selector.register(descriptor, selectors.EVENT_READ)
        return bool(selector.select(0))
    return True


@contextmanager
def _holding_back(descriptors: list[int]) -> Iterator[None]:
    """Nothing is sent meanwhile. Where that cannot be had, a very quick answer costs a second request."""
    with ExitStack() as releases:
        for descriptor in descriptors if _CORK else ():
            with suppress(OSError):
                twin = releases.enter_context(socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM))
                twin.setsockopt(socket.IPPROTO_TCP, _CORK, 1)
                releases.callback(twin.setsockopt, socket.IPPROTO_TCP, _CORK, 0)
        yield


def _peer(route: Route) -> object:
    """Equal for routes that may share a connection. Plain HTTP to any site shares the one to a proxy."""
    url = route.url
    return route.proxy if route.proxy and url.scheme == "http" else (url.scheme, url.host, url.port)


class Handle(Curl):
    """Drives each transfer through a multi handle, the only way to wake libcurl from another thread.

    `curl_easy_perform` would notice a cancel only when body bytes arrive.
    """

    deadline: Deadline
    route: Route

    def __init__(self) -> None:
        super().__init__()
        self._multi = lib.curl_multi_init()
        # The peer of each HTTP/1 socket that libcurl may have kept. HTTP/2 ties each reply to its request.
        self._kept: dict[int, object] = {}
        # While true, the request has not left, so whatever arrives is no answer to it.
        self.is_too_early = False

    def perform(self, clear_headers: bool = True, clear_resolve: bool = True) -> None:
        try:
            with self.deadline.interrupting(lambda: lib.curl_multi_wakeup(self._multi)):
                self._check_error(self._transfer(), "perform")
        finally:
            self._note_connection()
            lib.curl_multi_remove_handle(self._multi, self._curl)
            self.clean_handles_and_buffers()

    def _advance(self) -> bool:
        """Do what needs no waiting, and say whether the transfer goes on."""
        running = ffi.new("int *")
        return not lib.curl_multi_perform(self._multi, running) and running[0] > 0

    def _finish(self) -> int:
        while self._advance():
            self.deadline.check()
            lib.curl_multi_poll(self._multi, ffi.NULL, 0, _POLL_MS, ffi.NULL)
        ended = lib.curl_multi_info_read(self._multi, ffi.new("int *"))
        return int(ended.data.result if ended else CurlECode.FAILED_INIT)

    def _transfer(self) -> int:
        lib.curl_multi_add_handle(self._multi, self._curl)
        kept = [descriptor for descriptor, peer in self._kept.items() if peer == _peer(self.route)]
        if not kept:
            return self._finish()
        if not (any(map(_is_readable, kept)) or self._answers_unasked(kept)):
            code = self._finish()
            # Less than a line of leftovers shows only by spoiling the status line.
            if code != CurlECode.UNSUPPORTED_PROTOCOL:
                return code
        lib.curl_multi_remove_handle(self._multi, self._curl)
        lib._curl_multi_setopt(self._multi, CurlMOpt.NETWORK_CHANGED, ffi.new("long *", _CLEAR_CONNECTIONS))
        self._kept.clear()
        return self._transfer()

    def _answers_unasked(self, kept: list[int]) -> bool:
        """The rest of a TLS record waits where no poll sees it, and shows only by being read too soon."""
        if "https" not in (self.route.url.scheme, self.route.proxy and self.route.proxy.scheme):
            return False
        self.is_too_early = True
        try:
            with _holding_back(kept):
                return not self._advance() or bool(self.getinfo(CurlInfo.STARTTRANSFER_TIME_T))
        finally:
            self.is_too_early = False

    def _note_connection(self) -> None:
        descriptor = self.getinfo(CurlInfo.ACTIVESOCKET)
        if isinstance(descriptor, int) and descriptor >= 0:
            self._kept.pop(descriptor, None)
            if self.getinfo(CurlInfo.HTTP_VERSION) in (CurlHttpVersion.V1_0, CurlHttpVersion.V1_1):
                self._kept[descriptor] = _peer(self.route)

    def close(self) -> None:
        super().close()
        if self._multi:
            lib.curl_multi_cleanup(self._multi)
            self._multi = None
