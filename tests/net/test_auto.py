import pytest

from ddg_worker import Blocked, HTTPStatusError
from tests.support.origin import reply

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
