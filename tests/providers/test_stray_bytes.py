"""One search's reply is never taken for another's."""

import json
import threading

import pytest

from tests.providers.stand_in import StandIn, said
from tests.providers.support import failure
from tests.support.servers import PATIENCE


def response(message_id, title, status="200 OK"):
    result = said(f"- [{title}](https://example.com/)")
    body = json.dumps({"jsonrpc": "2.0", "id": message_id, "result": result})
    head = f"HTTP/1.1 {status}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    return f"{head}\r\n\r\n{body}".encode()


@pytest.fixture(params=["http", "https"])
def served(request, hosted, authority):
    """A worker and its provider. The provider's `calls` route is left to the test."""
    server = request.getfixturevalue("origin" if request.param == "http" else "secure_origin")
    server.routes["/other"] = provider = StandIn()
    provider.server = server
    return hosted(url=f"{server.url}/other", DDG_CA_CERTS=authority.pem), provider


def answering(provider, write):
    def route(exchange):
        message = json.loads(exchange.body)
        write(exchange.wfile.write, message["id"], message["params"]["arguments"]["query"])

    provider.routes["tools/call"] = route


def test_interim_replies_are_skipped_and_the_connection_kept(served):
    worker, provider = served
    interim = b"HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
    answering(provider, lambda write, number, query: (write(interim), write(response(number, query))))
    assert [worker.search(query)[0].title for query in "abcd"] == list("abcd")
    assert len({seen.client_port for seen in provider.server.seen}) <= 2


@pytest.mark.parametrize("status", ["200 OK", "500 Oops"])
def test_a_second_response_in_the_same_packet_is_never_read(served, status):
    worker, provider = served
    answering(provider, lambda write, n, query: write(response(n, query, status) + response(n + 1, "stray")))
    for query in "abc":
        if status == "200 OK":
            assert worker.search(query)[0].title == query
        else:
            assert "HTTP 500" in failure(worker, query)


def test_a_second_response_that_comes_later_is_never_read(served):
    worker, provider = served
    answered, written = threading.Semaphore(0), threading.Semaphore(0)

    def write_twice(write, number, query):
        write(response(number, query))
        answered.acquire(timeout=PATIENCE)
        try:
            write(response(number + 1, "stray"))
        finally:
            written.release()

    answering(provider, write_twice)
    for query in "abc":
        assert worker.search(query)[0].title == query
        answered.release()
        assert written.acquire(timeout=PATIENCE)
