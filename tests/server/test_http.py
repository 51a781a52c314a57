import json
import re
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import IncompleteRead

import pytest

from tests.support import pages
from tests.support.origin import reply, stall
from tests.support.servers import INITIALIZE, PATIENCE, HttpServer, message, run, text_of, tool_call

PING = message("ping")


@pytest.fixture(scope="module")
def server():
    lists = {
        "DDG_ALLOWED_HOSTS": "Hub.test:8000, any.test:*, bare.test",
        "DDG_ALLOWED_ORIGINS": "https://app.test/",
    }
    with HttpServer(**lists) as running:
        yield running


@pytest.mark.parametrize("accept", ["", "application/json", "text/event-stream", "text/html, */*; q=0.2"])
@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
def test_any_post_gets_one_json_body_with_a_length(server, accept, path):
    response = server.request(
        "POST", path, PING, Accept=accept, Mcp_Session_Id="stale", Content_Type="Application/JSON"
    )
    assert (response.status, response.headers["Content-Type"]) == (200, "application/json")
    assert int(response.headers["Content-Length"]) == len(response.data)
    assert json.loads(response.data)["result"] == {}


@pytest.mark.parametrize(
    ("method", "path", "body", "headers", "status"),
    [
        ("GET", "/mcp", None, {}, 405),
        ("DELETE", "/mcp", None, {}, 405),
        ("GET", "/sse", None, {}, 404),
        ("POST", "/mcp", "{", {}, 400),
        ("POST", "/mcp", message("ping", id=None), {}, 400),
        ("POST", "/mcp", b"\xff", {}, 400),
        ("POST", "/mcp", PING, {"Content_Type": "text/plain"}, 415),
        ("POST", "/mcp", " " * (4 * 1024 * 1024 + 1), {}, 413),
    ],
    ids=["get", "delete", "sse-off", "malformed", "null-id", "not-utf8", "not-json", "oversized"],
)
def test_a_bad_request_gets_a_json_error(server, method, path, body, headers, status):
    response = server.request(method, path, body, **headers)
    assert response.status == status
    assert "error" in json.loads(response.data)


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        *[
            ("Host", host, 200)
            for host in ("localhost", "[::1]:9", "hub.test", "HUB.test:8000", "any.test:1")
        ],
        *[
            ("Host", host, 421)
            for host in ("hub.test:9", "bare.test:9", "evil.test", "localhost.evil.test", "10.1.1.1")
        ],
        *[("Origin", origin, 200) for origin in ("https://app.test", "http://localhost:3000")],
        *[("Origin", origin, 403) for origin in ("http://app.test", "https://evil.test", "null")],
    ],
)
def test_host_and_origin_lists(server, header, value, status):
    response = server.request("POST", "/mcp", PING, **{header: value})
    assert (response.status, response.headers["WWW-Authenticate"]) == (status, None)
    if status != 200:
        assert f"DDG_ALLOWED_{header.upper()}S".encode() in response.data
        server.logged(f"DDG_ALLOWED_{header.upper()}S")


def test_health_answers_any_host_and_metrics_any_address(server):
    assert server.request("GET", "/healthz", Host="evil.test").status == 200
    assert server.request("GET", "/metrics", Host="10.1.1.1:8000").status == 200
    assert server.request("GET", "/metrics", Host="evil.test").status == 421


def test_the_token_guards_every_route_but_health():
    with HttpServer(
        DDG_AUTH_TOKEN="sesame\n", TRANSPORT="both", DDG_DISABLE_DNS_REBINDING_PROTECTION="yes"
    ) as server:
        for path in ("/mcp", "/sse", "/messages/", "/metrics", "/other"):
            for token in ("", "Bearer sesam", "Basic sesame", "Bearer é"):
                refused = server.request("POST", path, PING, Authorization=token)
                assert (refused.status, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert (
            server.request("POST", "/mcp", PING, Authorization="bearer sesame", Host="any.test").status == 200
        )
        assert server.request("GET", "/healthz").status == 200


def test_no_request_forges_a_log_line_or_leaves_a_login_there():
    with HttpServer(TRANSPORT="sse", DDG_LOG_LEVEL="debug") as server:
        server.request("POST", "/messages/?session_id=x%0Aforged%20http://bob:Hunter@a.test", PING)
        server.logged("forged")
    assert not any(line.startswith("forged") or "Hunter" in line for line in server.log)


def test_metrics_count_calls_and_hold_no_query(variables, origin):
    origin.routes |= {
        "/duckduckgo/*": reply("", 403),
        "/duckduckgo-lite/*": reply(pages.lite(pages.links(1))),
    }
    with HttpServer(**variables) as server:
        for _ in range(2):
            server.call("search", query="private")
        server.call("private")
        metrics = server.request("GET", "/metrics").data.decode()
    assert 'ddg_calls_total{outcome="ok",tool="search"} 2.0' in metrics
    assert 'ddg_engine_attempts_total{engine="duckduckgo",outcome="blocked"} 1.0' in metrics
    assert 'ddg_cache_hits_total{tool="search"} 1.0' in metrics
    assert re.search(r'ddg_engine_rest_seconds{engine="duckduckgo"} [1-9]', metrics)
    assert "ddg_queue_depth 0.0" in metrics
    assert "private" not in metrics


def test_a_client_that_hangs_up_frees_the_socket(variables, origin, backend):
    origin.routes["/"] = stall
    with HttpServer(**variables, DDG_TIMEOUT="600") as server:
        connection = server.connect()
        body = json.dumps(tool_call("fetch_content", url=origin.url, backend=backend))
        connection.request("POST", "/mcp", body, {"Content-Type": "application/json"})
        assert origin.arrivals.acquire(timeout=PATIENCE)
        connection.close()
        assert origin.hangups.acquire(timeout=PATIENCE)
    assert "Traceback" not in "".join(server.log)


def open_stream(server):
    connection = server.connect()
    connection.request("GET", "/sse")
    stream = connection.getresponse()
    endpoint = next(line for line in stream if line.startswith(b"data:"))[5:].strip().decode()
    server.request("POST", endpoint, message("initialize", INITIALIZE))
    server.request("POST", endpoint, {"jsonrpc": "2.0", "method": "notifications/initialized"})
    return connection, stream, endpoint


def test_an_sse_client_that_stops_reading_is_dropped_and_one_that_reads_is_not(variables, origin):
    origin.routes["/"] = reply("some words\n" * 10_000, 200, "text/plain")
    call = tool_call("fetch_content", 2, url=origin.url, max_length=100_000)
    with HttpServer(**variables, TRANSPORT="sse") as server:
        (deaf, unread, deaf_endpoint), (keen, stream, endpoint) = open_stream(server), open_stream(server)
        for number in range(2, 2000):
            server.request("POST", endpoint, call | {"id": number})
            assert next(line for line in stream if b"some words" in line)
            if server.request("POST", deaf_endpoint, call | {"id": number}).status == 404:
                break
        server.logged("stopped reading")
        assert 100 < number < 1000
        with pytest.raises(IncompleteRead):
            unread.read()
        assert server.request("POST", endpoint, PING).status == 202
        deaf.close()
        keen.close()
    assert "ERROR" not in "".join(server.log)


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGTERM")
def test_sigterm_finishes_calls_on_both_transports_and_exits_0(variables, origin):
    release = threading.Event()
    origin.routes["/*"] = lambda exchange: (release.wait(), exchange.reply("late", 200, "text/plain"))
    variables |= {"TRANSPORT": "sse,streamable-http", "DDG_LOG_LEVEL": "debug"}
    with HttpServer(**variables) as server, ThreadPoolExecutor() as threads:
        connection, stream, endpoint = open_stream(server)
        server.request("POST", endpoint, tool_call("fetch_content", 2, url=f"{origin.url}/a"))
        posted = threads.submit(server.call, "fetch_content", url=f"{origin.url}/b")
        assert all(origin.arrivals.acquire(timeout=PATIENCE) for _ in range(2))
        server.process.send_signal(signal.SIGTERM)
        server.logged("Stopping")
        release.set()
        assert "late" in text_of(posted.result())
        assert b"late" in stream.read()
        connection.close()
        assert server.process.wait(PATIENCE) == 0
    assert "ERROR" not in "".join(server.log)


def test_a_port_in_use_stops_the_start(origin):
    ended = run("--transport", "sse", "--port", str(origin.port))
    assert ended.returncode == 2
    assert "Cannot listen" in ended.stderr
