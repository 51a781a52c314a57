"""A response belongs to its request, whatever else the server writes."""

import sys
import threading
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker import NetworkError
from ddg_worker.errors import ProtocolError
from ddg_worker.net.head import BadHead, Head
from tests.support.origin import reply
from tests.support.servers import PATIENCE


def framed(body, *headers):
    return b"\r\n".join([b"HTTP/1.1 200 OK", *headers, b"Content-Length: %d" % len(body), b"", body])


def raw(*pieces, close=False):
    def route(exchange):
        exchange.close_connection = close
        for piece in pieces:
            exchange.wfile.write(piece)

    return route


@pytest.fixture(params=["origin", "secure_origin"])
def site(request):
    site = request.getfixturevalue(request.param)
    site.routes["/next"] = reply("next")
    return site


@pytest.mark.parametrize("status", [100, 102, 103])
def test_interim_replies_are_skipped(ask, site, status):
    interim = b"HTTP/1.1 %d Wait\r\nLink: </a.css>\r\n\r\n" % status
    site.routes["/"] = raw(interim, interim, framed(b"first"))
    first = ask(site.url)
    assert (first.status, first.body, first.header("link")) == (200, b"first", "")
    assert ask(f"{site.url}/next").body == b"next"
    assert site.seen[0].client_port == site.seen[1].client_port


def test_a_second_response_written_later_is_nobodys(ask, site):
    answered, written = threading.Event(), threading.Event()

    def twice(exchange):
        exchange.reply("first")
        answered.wait(PATIENCE)
        exchange.wfile.write(framed(b"stray"))
        written.set()

    site.routes["/"] = twice
    assert ask(site.url).body == b"first"
    answered.set()
    assert written.wait(PATIENCE)
    assert ask(f"{site.url}/next").body == b"next"


def test_a_sound_connection_is_kept_and_asked_once(ask, site):
    assert [ask(f"{site.url}/next").body for _ in range(30)] == [b"next"] * 30
    if sys.platform == "linux":
        assert [seen.client_port for seen in site.seen] == [site.seen[0].client_port] * 30


@pytest.mark.parametrize("size", [5, 12_000, 100_000])
@pytest.mark.parametrize("stray", [framed(b"stray"), b"HTTP/1.1 2"], ids=["whole", "begun"])
@pytest.mark.parametrize("chunked", [False, True])
def test_bytes_that_trail_the_body_are_nobodys(ask, backend, site, size, stray, chunked):
    body = b"x" * size
    head = b"Transfer-Encoding: chunked" if chunked else b"Content-Length: %d" % size
    sent = b"%x\r\n%s\r\n0\r\n\r\n" % (size, body) if chunked else body
    site.routes["/"] = raw(b"HTTP/1.1 200 OK\r\n%s\r\n\r\n" % head, sent + stray)
    assert ask(site.url).body == body
    assert ask(f"{site.url}/next").body == b"next"
    # libcurl itself discards what it has read past a last chunk.
    if size == 5 and not (chunked and backend == "curl"):
        assert site.seen[0].client_port != site.seen[-1].client_port


@pytest.mark.parametrize(
    "odd",
    [
        [b"X-%d: 1" % n for n in range(120)],
        [b"X-Odd : 1"],
        [b"X-Folded: a", b"\tb"],
        [b"X-Long: " + b"x" * 70_000],
    ],
    ids=["many", "space", "folded", "long"],
)
def test_an_odd_header_hides_none_after_it(ask, origin, odd):
    origin.routes["/"] = raw(framed(b"page", *odd, b"Content-Type : text/x"))
    response = ask(origin.url)
    assert (response.body, response.header("content-type")) == (b"page", "text/x")


def test_a_body_may_end_with_the_connection(ask, site):
    site.routes["/"] = raw(b"HTTP/1.1 200 OK\r\n\r\n", b"whole", close=True)
    assert ask(site.url).body == b"whole"


@pytest.mark.parametrize(
    "sent",
    [
        framed(b"whole")[:-1],
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n",
        b"HTTP/1.1 200 OK\r\nA: b\r\n",
    ],
)
def test_a_framed_response_may_not(ask, site, sent):
    site.routes["/"] = raw(sent, close=True)
    with pytest.raises(NetworkError) as error:
        ask(site.url)
    assert not isinstance(error.value, ProtocolError)


def test_a_reset_is_not_the_end_of_a_body(ask, origin):
    origin.routes["/"] = lambda exchange: (raw(b"HTTP/1.1 200 OK\r\n\r\nhalf")(exchange), exchange.reset())
    with pytest.raises(NetworkError):
        ask(origin.url)


@pytest.mark.parametrize(
    "sent",
    [
        b"HTTP/1.1 103 Wait\r\n\r\n" * 20_000,
        framed(b"", *[b"A: " + b"b" * 1000] * 400),
        b"HTTP/1.1 101 Go\r\n\r\n",
    ],
    ids=["interim", "headers", "upgrade"],
)
def test_a_head_that_leads_nowhere_is_an_error(ask, origin, sent):
    origin.routes["/"] = lambda exchange: (raw(sent)(exchange), exchange.hold())
    with pytest.raises(NetworkError):
        ask(origin.url)


@given(
    st.lists(st.sampled_from([b"HTTP/1.1 200", b"HTTP/2 103", b"", b" a", b"A:b"]) | st.binary(max_size=9))
)
def test_any_lines_give_a_final_status_or_none(lines):
    head = Head()
    with suppress(BadHead):
        for line in lines:
            if not head.is_whole:
                head.feed(line + b"\r\n")
    assert head.status >= 200 or not head.is_whole
