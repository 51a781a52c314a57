"""Methods, bodies and headers, as a server sees them."""

import pytest

from ddg_worker import BadArgument
from ddg_worker.errors import RedirectLoop
from tests.support.origin import Origin, redirect, reply

on_curl = pytest.mark.parametrize("backend", ["curl"])


def echo(exchange):
    exchange.reply(exchange.body)


@pytest.mark.parametrize("method", ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"])
@pytest.mark.parametrize("body", [None, b"", b"a\0b"])
def test_any_method_is_sent_with_or_without_a_body(ask, origin, method, body):
    origin.routes["/"] = echo
    assert ask(origin.url, method=method, form=body).body == (body or b"")
    ask(origin.url)
    assert [seen.method for seen in origin.seen] == [method, "GET"]
    assert ("Content-Type" in origin.seen[0].headers) == (body is not None)


def test_head_awaits_no_body(ask, origin):
    origin.routes["/"] = lambda exchange: exchange.start(Content_Length=5000, Content_Encoding="gzip")
    response = ask(origin.url, method="HEAD")
    assert (response.status, response.body, response.header("content-length")) == (200, b"", "5000")


def test_a_method_cannot_carry_a_request_of_its_own(ask, origin):
    with pytest.raises(BadArgument):
        ask(origin.url, method="GET /other HTTP/1.1\r\nX:")


@pytest.mark.parametrize("name", ["user-agent", "ACCEPT", "cookie", "content-Type", "Accept-Language"])
def test_a_callers_header_replaces_the_default(ask, origin, name):
    ask(origin.url, form=b"{}", cookies={"a": "1"}, headers={name: "mine"})
    assert origin.seen[0].headers.get_all(name) == ["mine"]


def test_a_header_cannot_change_the_requests_shape(ask, origin):
    origin.routes["/"] = echo
    headers = {"A": "1\r\nB: 2", "C: 3\r\nD": "4", "content-length": "1", "Host": "else.test", "E": "한"}
    assert ask(origin.url, form=b"whole", headers=headers).body == b"whole"
    seen = origin.seen[0].headers
    assert not set("ABCD") & set(seen)
    assert (seen["Host"], seen["E"].encode("latin-1").decode()) == (f"127.0.0.1:{origin.port}", "한")


def test_a_callers_credentials_stay_with_their_origin(ask, origin):
    with Origin() as other:
        origin.routes |= {"/": redirect("/b"), "/b": redirect(other.url)}
        ask(origin.url, headers={"cookie": "a=1", "Authorization": "Bearer t", "X-Kept": "1"})
    names = ("Cookie", "Authorization", "X-Kept")
    assert [origin.seen[1].headers[name] for name in names] == ["a=1", "Bearer t", "1"]
    assert [other.seen[0].headers[name] for name in names] == [None, None, "1"]


@pytest.mark.parametrize(("status", "method", "kind"), [(302, "PUT", "text/x"), (303, "GET", None)])
def test_only_303_turns_another_method_into_a_get(ask, origin, status, method, kind):
    origin.routes |= {"/": redirect("/b", status), "/b": reply()}
    ask(origin.url, method="PUT", form=b"x", headers={"Content-Type": "text/x"})
    assert (origin.seen[1].method, origin.seen[1].headers["Content-Type"]) == (method, kind)


def test_a_loop_has_its_own_error_after_ten_redirects(ask, origin):
    origin.routes["/"] = redirect("/")
    with pytest.raises(RedirectLoop):
        ask(origin.url)
    assert len(origin.seen) == 11


@on_curl
@pytest.mark.parametrize(
    ("fields", "order", "values"),
    [
        (
            {},
            "sec-ch-ua sec-ch-ua-mobile sec-ch-ua-platform upgrade-insecure-requests user-agent accept "
            "sec-fetch-site sec-fetch-mode sec-fetch-user sec-fetch-dest",
            {"Sec-Fetch-Site": "none", "Sec-Fetch-Mode": "navigate"},
        ),
        (
            {"form": b"q=1", "headers": {"Referer": "https://a.test/", "Origin": "https://a.test"}},
            "content-length cache-control sec-ch-ua sec-ch-ua-mobile sec-ch-ua-platform "
            "upgrade-insecure-requests content-type user-agent origin accept sec-fetch-site sec-fetch-mode "
            "sec-fetch-user sec-fetch-dest referer",
            {"Sec-Fetch-Site": "same-origin", "Cache-Control": "max-age=0"},
        ),
        (
            {"from_script": True, "headers": {"Referer": "https://a.test/"}},
            "sec-ch-ua-platform user-agent sec-ch-ua sec-ch-ua-mobile accept sec-fetch-site sec-fetch-mode "
            "sec-fetch-dest referer",
            {"Accept": "*/*", "Sec-Fetch-Mode": "cors", "Sec-Fetch-Dest": "empty"},
        ),
    ],
    ids=["typed", "form", "script"],
)
def test_curl_sends_chromes_headers_in_chromes_order(ask, origin, fields, order, values):
    ask(origin.url, cookies={"a": "1"}, **fields)
    seen = origin.seen[0].headers
    assert " ".join(seen).lower() == f"host connection {order} accept-encoding accept-language cookie"
    assert {name: seen[name] for name in values} == values
