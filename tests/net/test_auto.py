import ssl

import pytest
import trustme

from ddg_worker import Blocked, CertificateError, HTTPStatusError
from tests.support.origin import Origin, in_turn, reply

HELLO = reply("hello", content_type="text/plain")
CHALLENGE = (
    "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>"
    '<script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>'
)


def clients(origin):
    return ["curl" if "Chrome" in seen.headers["User-Agent"] else "requests" for seen in origin.seen]


@pytest.mark.parametrize("block", [reply("No", 403), reply(CHALLENGE), reply(CHALLENGE, 503)])
def test_a_block_is_retried_on_the_other_backend_which_is_then_remembered(make_worker, origin, block):
    welcome = reply("hello", content_type="text/plain")
    origin.routes["/*"] = lambda e: (welcome if "Chrome" in e.headers["User-Agent"] else block)(e)
    worker = make_worker()
    assert [worker.fetch(f"{origin.url}/{page}").content for page in "ab"] == ["hello", "hello"]
    assert clients(origin) == ["requests", "curl", "curl"]


@pytest.mark.parametrize(
    ("route", "backend", "error", "asked"),
    [
        (reply(CHALLENGE), "auto", Blocked, ["requests", "curl"]),
        (reply("No", 403), "HTTPX", Blocked, ["requests"]),
        (reply("Slow down", 429, Retry_After=30), "auto", Blocked, ["requests"]),
        (reply("Gone", 404), "auto", HTTPStatusError, ["requests"]),
        (reply("Down", 503), "auto", HTTPStatusError, ["requests"]),
    ],
)
def test_what_is_not_retried_or_stays_blocked_is_an_error(make_worker, origin, route, backend, error, asked):
    origin.routes["/"] = route
    with pytest.raises(error):
        make_worker().fetch(origin.url, backend=backend)
    assert clients(origin) == asked


@pytest.fixture
def rsa_origin(authority):
    """Offers only RSA key exchange, which Python's default ciphers leave out and Chrome's do not."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA).configure_cert(context)
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers("AES128-GCM-SHA256")
    with Origin({"/*": HELLO}, tls=context) as server:
        yield server


def test_a_failed_handshake_is_retried_on_the_other_backend(make_worker, rsa_origin, authority):
    assert make_worker(ca_certs=authority.pem).fetch(rsa_origin.url).content == "hello"
    assert clients(rsa_origin) == ["curl"]


def test_the_other_backend_checks_the_certificate_too(make_worker, rsa_origin):
    with pytest.raises(CertificateError):
        make_worker().fetch(rsa_origin.url)


def test_a_reply_that_is_not_http_is_retried_on_the_other_backend(make_worker, origin):
    origin.routes["/"] = in_turn(lambda exchange: exchange.wfile.write(b"Go away\r\n"), HELLO)
    assert make_worker().fetch(origin.url).content == "hello"
    assert clients(origin) == ["requests", "curl"]


def test_a_reset_handshake_is_retried_on_the_other_backend(make_worker, secure_origin, authority):
    def reset_once(connection, _):
        del secure_origin.finish_request
        connection.recv(1)
        connection.close()

    secure_origin.finish_request, secure_origin.routes["/"] = reset_once, HELLO
    assert make_worker(ca_certs=authority.pem).fetch(secure_origin.url).content == "hello"


def test_a_bad_certificate_is_never_retried(make_worker, secure_origin):
    connections, finish = [], secure_origin.finish_request
    secure_origin.finish_request = lambda *args: (connections.append(1), finish(*args))
    with pytest.raises(CertificateError):
        make_worker().fetch(secure_origin.url)
    assert len(connections) == 1
