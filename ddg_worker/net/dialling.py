"""urllib3 connections that dial only a route's addresses, on sockets that a deadline can shut."""

import socket
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from typing import Any

import socks
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection

from ddg_worker.net.http1 import Http1Response
from ddg_worker.net.routes import CONNECT_PATIENCE, Route
from ddg_worker.net.urls import Address
from ddg_worker.runtime.deadline import Deadline

_current: ContextVar["Dialler"] = ContextVar("dialler")


def _shut(sock: socket.socket) -> None:
    with suppress(OSError):
        sock.shutdown(socket.SHUT_RDWR)


def _alternating(addresses: tuple[Address, ...]) -> list[Address]:
    """Families in turn (RFC 8305), so that broken IPv6 costs one wait rather than one per address."""
    ranks = {a: sum(b.version == a.version for b in addresses[:i]) for i, a in enumerate(addresses)}
    return sorted(addresses, key=ranks.__getitem__)


class Dialler(ExitStack):
    """While entered, supplies and watches the sockets of this thread's requests."""

    def __init__(self, route: Route, deadline: Deadline) -> None:
        super().__init__()
        self._route, self._deadline = route, deadline
        self.dialled = self.shaking_hands = False
        self.response: Http1Response | None = None
        self.callback(_current.reset, _current.set(self))

    def watch(self, sock: socket.socket) -> None:
        # A duplicate, because wrapping a socket in TLS detaches the original.
        twin = self.enter_context(socket.socket(fileno=socket.dup(sock.fileno())))
        self.enter_context(self._deadline.interrupting(lambda: _shut(twin)))

    def dial(self) -> socket.socket:
        self.dialled = True
        *earlier, last = _alternating(self._route.proxy_addresses or self._route.addresses)
        for address in earlier:
            with suppress(OSError):
                return self._connect(address, CONNECT_PATIENCE)
        return self._connect(last, None)

    def _connect(self, address: Address, patience: float | None) -> socket.socket:
        url, addresses, proxy, _ = self._route
        family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
        if proxy and proxy.scheme.startswith("socks"):
            sock: socket.socket = self._socks_socket(family, address)
            # IPv4 first: it is all that SOCKS 4, and the SOCKS library, can carry.
            host = min(addresses, key=lambda a: a.version) if proxy.takes_addresses else url.host
            target = (str(host), url.port)
        else:
            sock, target = socket.socket(family), (str(address), (proxy or url).port)
        try:
            self.watch(sock)
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sock.settimeout(patience)
            sock.connect(target)
            sock.settimeout(None)
            # Shutting a socket does nothing until it has begun to connect.
            self._deadline.check()
        except BaseException:
            sock.close()
            raise
        return sock

    def _socks_socket(self, family: socket.AddressFamily, address: Address) -> socket.socket:
        proxy = self._route.proxy
        assert proxy is not None
        user, password = proxy.credentials
        sock = socks.socksocket(family)
        version = socks.SOCKS4 if proxy.scheme.startswith("socks4") else socks.SOCKS5
        sock.set_proxy(version, str(address), proxy.port, True, user or None, password or None)
        return sock


class _Connection(HTTPConnection):
    _last: Http1Response | None = None

    def response_class(self, *args: Any, **kwargs: Any) -> Http1Response:  # type: ignore[override]
        self._last = _current.get().response = Http1Response(*args, **kwargs)
        return self._last

    @property
    def is_connected(self) -> bool:
        """Asked before each reuse. Bytes left over would pass for the next URL's response."""
        return self._last is not None and self._last.ended_cleanly and super().is_connected

    # A private hook of urllib3. If it stopped being called, the pinning tests would fail.
    def _new_conn(self) -> socket.socket:
        return _current.get().dial()

    def request(self, *args: Any, **kwargs: Any) -> None:
        if self.sock is not None:
            _current.get().watch(self.sock)
        super().request(*args, **kwargs)


class _SecureConnection(_Connection, HTTPSConnection):
    def _new_conn(self) -> socket.socket:
        sock = super()._new_conn()
        _current.get().shaking_hands = True
        return sock

    def request(self, *args: Any, **kwargs: Any) -> None:
        _current.get().shaking_hands = False
        super().request(*args, **kwargs)


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


POOL_CLASSES = {"http": _Pool, "https": _SecurePool}
