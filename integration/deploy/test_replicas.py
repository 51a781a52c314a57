"""Three replicas behind nginx."""

import json
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from integration.deploy.nginx import balancer, is_listening, wait_until
from integration.web import found
from tests.support.origin import Origin, stall
from tests.support.servers import PATIENCE, HttpServer, text_of, tool_call

CLIENTS, CALLS, CALLS_BEFORE_THE_STOP = 6, 300, 90


@pytest.fixture
def replicas(variables):
    with ExitStack() as running:
        yield [running.enter_context(HttpServer(**variables)) for _ in range(3)]


@pytest.fixture
def connect(replicas, tmp_path):
    with balancer(tmp_path, [replica.port for replica in replicas]) as port:
        yield lambda: closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE))


def post(connection, request, **headers):
    connection.request("POST", "/mcp", json.dumps(request), {"Content-Type": "application/json", **headers})


def call(connect, name, **arguments):
    with connect() as connection:
        post(connection, tool_call(name, **arguments))
        response = connection.getresponse()
        body = response.read()
    assert (response.status, response.getheader("Content-Length")) == (200, str(len(body)))
    return text_of(json.loads(body))


def metric(replica, name):
    text = replica.request("GET", "/metrics").data.decode()
    return sum(map(float, re.findall(rf"^{name}\b\S* (\S+)$", text, re.MULTILINE)))


def test_calls_go_round_robin(replicas, connect):
    for number in range(12):
        assert found(f"tide {number}") in call(connect, "search", query=f"tide {number}")
    assert [metric(replica, "ddg_calls_total") for replica in replicas] == [4, 4, 4]


def test_the_replicas_see_the_host_that_the_client_named(connect):
    with connect() as connection:
        post(connection, tool_call("search", query="tides"), Host="other.test")
        response = connection.getresponse()
        assert response.status == 421
        assert "other.test" in json.load(response)["error"]["message"]


def test_hanging_up_cancels_the_call_through_nginx(replicas, connect):
    with Origin({"/": stall}) as site:
        with connect() as connection:
            post(connection, tool_call("fetch_content", url=site.url))
            assert site.arrivals.acquire(timeout=PATIENCE)
        assert site.hangups.acquire(timeout=PATIENCE)
    wait_until(lambda: any("outcome=cancelled" in line for replica in replicas for line in replica.log))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_stopping_one_under_load_loses_no_call(replicas, connect, stop):
    held, stopped = threading.Semaphore(0), threading.Event()

    def page(exchange):
        # Every client is held in mid-call, so that the replica is sure to be stopped with work in hand.
        if int(exchange.path[1:]) >= CALLS_BEFORE_THE_STOP and not stopped.is_set():
            held.release()
            stopped.wait(PATIENCE)
        exchange.reply(f"This is page {exchange.path}.", content_type="text/plain")

    with Origin({"/*": page}) as site, ThreadPoolExecutor(CLIENTS) as clients:
        texts = clients.map(lambda n: call(connect, "fetch_content", url=f"{site.url}/{n}"), range(CALLS))
        try:
            assert all(held.acquire(timeout=PATIENCE) for _ in range(CLIENTS))
            busiest = max(replicas, key=lambda replica: metric(replica, "ddg_busy_threads"))
            busiest.process.send_signal(stop)
            wait_until(lambda: not is_listening(busiest.port))
        finally:
            stopped.set()
        assert [text for n, text in enumerate(texts) if f"This is page /{n}." not in text] == []

    status, repeats = busiest.process.wait(PATIENCE), len(site.seen) - CALLS
    if stop == signal.SIGTERM:
        assert (status, repeats) == (0, 0), "The replica should have finished its own calls."
    else:
        assert repeats > 0, "nginx should have sent the dropped calls to another replica."
