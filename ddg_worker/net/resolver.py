"""DNS look-ups that a deadline can walk away from."""

import ipaddress
import socket
import threading
from concurrent.futures import Future

from ddg_worker.errors import DNSError
from ddg_worker.net.urls import Address
from ddg_worker.runtime.deadline import Deadline

_MAX_OUTSTANDING = 64


class Resolver:
    """`getaddrinfo` cannot be interrupted, so each look-up runs on a daemon thread of its own."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # Callers share a look-up, so that one stalled name holds one thread.
        self._outstanding: dict[str, Future[tuple[Address, ...]]] = {}

    def resolve(self, host: str, deadline: Deadline, patience: float) -> tuple[Address, ...]:
        with self._lock:
            lookup = self._outstanding.get(host) or self._start(host)
        woken = threading.Event()
        lookup.add_done_callback(lambda _: woken.set())
        with deadline.interrupting(woken.set):
            woken.wait(patience)
        deadline.check()
        if not lookup.done():
            raise DNSError(f"DNS gave no answer for {host} in {patience:g} s", "Try again later.")
        if not lookup.result():
            raise DNSError(f"DNS could not resolve {host}", "Check the name's spelling and the network.")
        return lookup.result()

    def _start(self, host: str) -> Future[tuple[Address, ...]]:
        if len(self._outstanding) >= _MAX_OUTSTANDING:
            raise DNSError(f"DNS is not answering, so {host} was not looked up", "Try again later.")
        lookup = self._outstanding[host] = Future()
        threading.Thread(target=self._look_up, args=(host, lookup), name="ddg-dns", daemon=True).start()
        return lookup

    def _look_up(self, host: str, lookup: Future[tuple[Address, ...]]) -> None:
        try:
            rows = socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)
        except (OSError, ValueError):
            rows = []
        with self._lock:
            del self._outstanding[host]
        lookup.set_result(tuple(dict.fromkeys(ipaddress.ip_address(row[4][0]) for row in rows)))
