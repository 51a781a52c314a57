"""The redirect loop's rules, with `responses` in place of the network."""

import pytest
import responses

from ddg_worker import Settings
from ddg_worker.net import urls
from ddg_worker.net.client import Client, Visit
from ddg_worker.net.exchange import SizeLimit
from ddg_worker.net.policy import TRUSTED
from ddg_worker.runtime.deadline import Deadline


@pytest.fixture
def send(origin):
    client = Client(Settings(environ={}))

    def send(**fields):
        visit = Visit(urls.parse(f"{origin.url}/a"), TRUSTED, lambda *_: SizeLimit(10_000, ""), **fields)
        return client.send(visit, "requests", Deadline())

    yield send
    client.close_thread()


@pytest.mark.parametrize(
    ("status", "method"), [(301, "GET"), (302, "GET"), (303, "GET"), (307, "POST"), (308, "POST")]
)
@responses.activate
def test_only_307_and_308_repeat_a_post(send, origin, status, method):
    responses.post(f"{origin.url}/a", status=status, headers={"Location": "b"})
    responses.add(method, f"{origin.url}/b", body="done")
    assert send(form=b"q=1").body == b"done"
    assert responses.calls[1].request.body == (b"q=1" if method == "POST" else None)


@responses.activate
def test_a_redirect_that_is_not_to_be_followed_is_returned(send, origin):
    responses.get(f"{origin.url}/a", status=302, headers={"Location": "/elsewhere"})
    assert send(follows=lambda _: False).location == "/elsewhere"


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("120", 120), ("Wed, 21 Oct 2015 07:28:00 GMT", 0), ("soon", None), ("9" * 30, 86_400)],
)
@responses.activate
def test_retry_after(send, origin, value, seconds):
    responses.get(f"{origin.url}/a", status=429, headers={"Retry-After": value})
    assert send().retry_after == seconds
