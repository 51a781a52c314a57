"""Which addresses are dialled, and in what order."""

import socket
from ipaddress import ip_address

import pytest

from ddg_worker import TimedOut
from ddg_worker.net import urls
from ddg_worker.net.curl_backend import _pins
from ddg_worker.net.dialling import Dialler
from ddg_worker.net.proxies import Proxy
from ddg_worker.net.routes import Route
from ddg_worker.runtime.deadline import Deadline

URL = urls.parse("https://site.test/")
V4, V6, OTHER_V6 = map(ip_address, ("192.0.2.1", "2001:db8::1", "2001:db8::2"))


@pytest.mark.parametrize(
    ("route", "pins"),
    [
        (Route(URL, (V4, V6)), ["*:443:192.0.2.1,[2001:db8::1]"]),
        (Route(URL, (), Proxy("http", "proxy.test", 80), (V4,)), ["proxy.test:80:192.0.2.1"]),
        (Route(URL, (), Proxy("http", str(V6), 80), (V6,)), []),
    ],
)
def test_curls_pins(route, pins):
    assert _pins(route) == pins


@pytest.fixture
def dialled(monkeypatch):
    """Takes the place of connecting, so that nothing is sent. Only the last attempt may wait for good."""
    attempts = []

    def connect(self, target):
        attempts.append((self.family, target))
        if self.gettimeout():
            raise TimeoutError

    monkeypatch.setattr(socket.socket, "connect", connect)
    return attempts


def has_ipv6():
    try:
        socket.socket(socket.AF_INET6).close()
    except OSError:
        return False
    return True


@pytest.mark.skipif(not has_ipv6(), reason="no IPv6 sockets")
def test_requests_dials_each_family_in_turn(dialled):
    with Dialler(Route(URL, (V6, OTHER_V6, V4)), Deadline()) as dialler:
        dialler.dial().close()
    families = {4: socket.AF_INET, 6: socket.AF_INET6}
    assert dialled == [(families[address.version], (str(address), 443)) for address in (V6, V4, OTHER_V6)]


def test_a_deadline_that_passes_as_a_connection_is_made_is_noticed(monkeypatch):
    deadline = Deadline()
    monkeypatch.setattr(socket.socket, "connect", lambda *_: deadline.expire())
    with Dialler(Route(URL, (V4,)), deadline) as dialler, pytest.raises(TimedOut):
        dialler.dial()


def test_behind_a_proxy_only_the_proxy_is_dialled(dialled):
    route = Route(URL, (ip_address("192.0.2.9"),), Proxy("http", "proxy.test", 3128), (V4,))
    with Dialler(route, Deadline()) as dialler:
        dialler.dial().close()
    assert dialled == [(socket.AF_INET, ("192.0.2.1", 3128))]


def test_the_short_patience_for_an_address_ends_once_it_answers(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: None)
    with Dialler(Route(URL, (V4, V6)), Deadline()) as dialler, dialler.dial() as sock:
        assert sock.gettimeout() is None
