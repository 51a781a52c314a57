"""Whatever touches a socket, on both backends."""

import base64
import gzip
import threading
from ipaddress import ip_network

import pytest

from ddg_worker import AddressRefused, CertificateError, NetworkError, Settings, TimedOut, TooLarge
from ddg_worker.net import urls
from ddg_worker.net.client import Client, Visit
from ddg_worker.net.policy import TRUSTED, Policy
from ddg_worker.runtime.deadline import Deadline
from tests.support.origin import Origin, drip, endless, in_turn, redirect, reply, reset, stall
from tests.support.proxy import Proxy
from tests.support.servers import PATIENCE

HELLO = reply("hello", content_type="text/plain")
BOMB = gzip.compress(bytes(64 << 20))


@pytest.fixture
def guarded(fetcher):
    """The address rules are on, and admit 127.0.0.1 and 127.0.0.3 as DNS answers."""
    return lambda **given: fetcher(allow_private_urls=False, allow_networks="127.0.0.1,127.0.0.3", **given)


@pytest.fixture
def proxy():
    with Proxy() as server:
        yield server


def test_the_checked_address_is_dialled_and_host_and_sni_keep_the_name(
    guarded, dns, secure_origin, authority
):
    answers = iter([["127.0.0.1"], ["127.0.0.2"]])
    dns["site.test"] = lambda: next(answers)
    secure_origin.routes["/"] = HELLO
    assert guarded(ca_certs=authority.pem)(f"https://site.test:{secure_origin.port}/").content == "hello"
    assert dns.asked == ("site.test",)
    assert secure_origin.seen[0].headers["Host"] == f"site.test:{secure_origin.port}"


def test_a_dead_address_falls_through_to_the_next(guarded, dns, origin):
    dns["site.test"] = ["127.0.0.3", "127.0.0.1"]
    origin.routes["/"] = HELLO
    assert guarded()(f"http://site.test:{origin.port}/").content == "hello"


@pytest.mark.parametrize("host", ["127.0.0.1", "inside.test", "0x7f.1"])
@pytest.mark.parametrize("by_refresh", [False, True])
def test_every_hop_is_checked(guarded, dns, origin, host, by_refresh):
    dns.update({"site.test": ["127.0.0.1"], "inside.test": ["127.0.0.1", "127.0.0.2"]})
    target = f"http://{host}:{origin.port}/secret"
    origin.routes["/"] = (
        reply(f'<meta http-equiv=refresh content="0;url={target}">') if by_refresh else redirect(target)
    )
    with pytest.raises(AddressRefused):
        guarded()(f"http://site.test:{origin.port}/")
    assert not origin.requests_to("/secret")


def test_a_redirect_to_a_file_is_refused(fetcher, origin, tmp_path):
    origin.routes["/"] = redirect((tmp_path / "secret").as_uri())
    with pytest.raises(AddressRefused, match="scheme"):
        fetcher()(origin.url)


def test_redirects_are_followed_with_raw_bytes_kept(fetcher, origin):
    origin.routes |= {"/": redirect("/한".encode().decode("latin-1")), "/%ED%95%9C": HELLO}
    assert fetcher()(origin.url).url == f"{origin.url}/%ED%95%9C"


def test_a_stray_percent_sign_spoils_no_other_escape(fetcher, origin):
    origin.routes["/100%25%20wool"] = HELLO
    assert fetcher()(f"{origin.url}/100% wool?off=5%&a=b c").content == "hello"
    assert origin.seen[0].fields == {"off": "5%", "a": "b c"}


def test_a_redirect_loop_is_an_error(fetcher, origin):
    origin.routes["/"] = redirect("/")
    with pytest.raises(NetworkError, match="loop"):
        fetcher()(origin.url)


def test_a_redirects_body_is_never_awaited(fetcher, origin):
    origin.routes |= {"/": lambda e: (e.start(302, Location="/b", Content_Length=9), e.hold()), "/b": HELLO}
    assert fetcher()(origin.url).content == "hello"


def test_cookies_cross_hops_but_not_hosts_or_calls(fetcher, dns, origin):
    dns.update({"site.test": ["127.0.0.1"], "other.test": ["127.0.0.1"]})
    origin.routes |= {
        "/": redirect("/b", Set_Cookie="id=1"),
        "/b": redirect(f"http://other.test:{origin.port}/c"),
        "/c": HELLO,
    }
    fetch = fetcher()
    fetch(f"http://site.test:{origin.port}/")
    fetch(f"http://site.test:{origin.port}/c")
    assert [seen.headers["Cookie"] for seen in origin.seen] == [None, "id=1", None, None]


def test_connections_are_reused_and_a_stale_one_is_replaced(fetcher, origin):
    origin.routes["/"] = in_turn(HELLO, HELLO, reset, HELLO)
    fetch = fetcher()
    assert [fetch(origin.url).content for _ in range(3)] == ["hello"] * 3
    assert len({seen.client_port for seen in origin.seen[:3]}) == 1


def test_a_reset_on_a_new_connection_is_not_tried_again(fetcher, origin):
    origin.routes["/"] = in_turn(reset, HELLO)
    with pytest.raises(NetworkError):
        fetcher()(origin.url)


def test_an_unknown_authority_or_a_wrong_name_is_a_certificate_error(fetcher, dns, secure_origin, authority):
    dns["other.test"] = ["127.0.0.1"]
    with pytest.raises(CertificateError, match="DDG_CA_CERTS"):
        fetcher()(secure_origin.url)
    with pytest.raises(CertificateError):
        fetcher(ca_certs=authority.pem)(f"https://other.test:{secure_origin.port}/")


@pytest.mark.parametrize("variable", ["DDG_CA_CERTS", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_private_authority_is_trusted(fetcher, secure_origin, authority, variable):
    secure_origin.routes["/"] = HELLO
    assert fetcher(**{variable: authority.pem})(secure_origin.url).content == "hello"


def test_verification_can_be_turned_off(fetcher, secure_origin):
    secure_origin.routes["/"] = HELLO
    assert fetcher(ssl_verify=False)(secure_origin.url).content == "hello"


@pytest.mark.parametrize(
    ("scheme", "target"),
    [("http", "site.test"), ("socks", "site.test"), ("socks5h", "site.test"), ("socks5", "127.0.0.1")],
)
@pytest.mark.parametrize("secure", [False, True])
def test_proxies(guarded, dns, origin, secure_origin, authority, proxy, scheme, target, secure):
    dns.update({"site.test": ["127.0.0.1"], "proxy.test": ["127.0.0.1"]})
    site = secure_origin if secure else origin
    site.routes["/"] = HELLO
    address = proxy.address.replace("127.0.0.1", "proxy.test")
    fetch = guarded(ALL_PROXY=f"{scheme}://me:p%40ss@{address}", ca_certs=authority.pem)
    assert fetch(site.url.replace("127.0.0.1", "site.test")).content == "hello"
    assert proxy.targets == [target]
    assert proxy.logins in ([(b"me", b"p@ss")], [b"Proxy-Authorization: Basic bWU6cEBzcw=="])


@pytest.mark.parametrize(
    ("scheme", "target"), [("socks4", "127.0.0.1"), ("socks4a", "site.test"), ("https", "site.test")]
)
def test_rarer_proxies(guarded, dns, secure_origin, authority, scheme, target):
    dns["site.test"] = ["127.0.0.1"]
    secure_origin.routes["/"] = HELLO
    with Proxy(authority.context if scheme == "https" else None) as proxy:
        fetch = guarded(HTTPS_PROXY=f"{scheme}://{proxy.address}", ca_certs=authority.pem)
        assert fetch(f"https://site.test:{secure_origin.port}/").content == "hello"
    assert proxy.targets == [target]


@pytest.mark.parametrize("password", ["Hunter@2024", "1/b#c?d", "a:b c", "비밀", "100%"])
@pytest.mark.parametrize("scheme", ["http", "socks5h"])
def test_a_proxys_password_may_be_typed_raw(fetcher, origin, proxy, scheme, password):
    origin.routes["/"] = HELLO
    assert fetcher(ALL_PROXY=f"{scheme}://bob:{password}@{proxy.address}")(origin.url).content == "hello"
    basic = b"Proxy-Authorization: Basic " + base64.b64encode(f"bob:{password}".encode())
    assert proxy.logins in ([(b"bob", password.encode())], [basic])


def test_a_dead_proxy_is_named_without_its_password(fetcher, origin):
    with Proxy() as gone:
        pass
    with pytest.raises(NetworkError, match="through the proxy") as error:
        fetcher(HTTP_PROXY=f"http://me:hunter2@{gone.address}")(origin.url)
    assert "hunter2" not in str(error.value)
    assert not origin.seen


def test_no_proxy_goes_direct(fetcher, origin, proxy):
    origin.routes["/"] = HELLO
    assert fetcher(HTTP_PROXY=proxy.address, NO_PROXY="127.0.0.0/8")(origin.url).content == "hello"
    assert proxy.targets == []


def test_netrc_is_never_read(fetcher, origin, tmp_path, monkeypatch):
    (tmp_path / ".netrc").write_text("default login me password secret")
    monkeypatch.setenv("HOME", str(tmp_path))
    origin.routes["/"] = HELLO
    fetcher()(origin.url)
    assert "Authorization" not in origin.seen[0].headers


@pytest.mark.parametrize(
    "route",
    [
        endless,
        reply(BOMB, Content_Encoding="gzip"),
        lambda e: (e.start(Content_Length=1 << 30), e.wfile.write(bytes(1 << 17)), e.hold()),
    ],
    ids=["endless", "bomb", "declared"],
)
def test_size_is_capped_after_decompression(fetcher, origin, route):
    origin.routes["/"] = route
    with pytest.raises(TooLarge, match="DDG_MAX_PAGE_MB"):
        fetcher(max_page_mb=1)(origin.url)


@pytest.mark.parametrize(
    "raw",
    [
        b"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\nhalf a page",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 11\r\n\r\nnot gzipped",
        b"SSH-2.0-not-http\r\n",
        b"",
    ],
    ids=["short", "unfinished", "corrupt", "not-http", "nothing"],
)
def test_a_damaged_response_is_an_error(fetcher, origin, raw):
    def route(exchange):
        exchange.wfile.write(raw)
        exchange.close_connection = True

    origin.routes["/"] = route
    with pytest.raises(NetworkError, match="Try again"):
        fetcher()(origin.url)


def test_a_refused_connection_is_an_error(fetcher):
    with Origin() as gone:
        pass
    with pytest.raises(NetworkError, match=r"connection to 127\.0\.0\.1 failed"):
        fetcher()(gone.url)


@pytest.mark.parametrize("route", [drip, stall])
@pytest.mark.parametrize("kept", [False, True])
def test_the_deadline_frees_the_thread(ask, origin, route, kept):
    deadline = Deadline()

    def slow(exchange):
        exchange.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        deadline.expire()
        route(exchange)

    origin.routes |= {"/slow": slow, "/": HELLO}
    if kept:
        ask(origin.url)
    with pytest.raises(TimedOut):
        ask(f"{origin.url}/slow", deadline)
    assert ask(origin.url).body == b"hello"


def test_a_body_that_the_deadline_cut_off_is_not_whole(ask, origin):
    deadline = Deadline()
    origin.routes["/"] = lambda e: (e.start(), e.wfile.write(b"half"), deadline.expire(), e.hold())
    with pytest.raises(TimedOut):
        ask(origin.url, deadline)


def test_the_deadline_closes_the_socket_of_a_stalled_handshake(ask, origin):
    deadline, closed = Deadline(), threading.Event()

    def swallow(connection, _):
        while connection.recv(4096):
            deadline.expire()
        closed.set()

    origin.finish_request = swallow
    with pytest.raises(TimedOut):
        ask(origin.url.replace("http", "https"), deadline)
    assert closed.wait(PATIENCE)


def test_a_connection_made_under_one_policy_never_serves_another(backend, origin):
    origin.routes["/"] = HELLO
    client = Client(Settings(environ={}))
    for policy in (TRUSTED, TRUSTED, Policy(True, (ip_network("127.0.0.0/8"),))):
        client.send(Visit(urls.parse(origin.url), policy, None), backend, Deadline())
    client.close_thread()
    first, second, other = (seen.client_port for seen in origin.seen)
    assert first == second != other
