"""java.net.HttpURLConnection, buffered and fixed-length. `Answer.json` checks for one body with a length."""

import json
import re
import threading
import time
from pathlib import Path

import psutil
import pytest

from integration.clients.hub import Hub
from integration.programs import ROOT, output_of
from integration.web import found
from tests.support import pages
from tests.support.origin import reply
from tests.support.servers import INITIALIZE, PATIENCE, HttpServer, message, text_of, tool_call

SEARCH = tool_call("search", query="tides")
UVICORN_DEFAULT_KEEP_ALIVE = 5
LARGEST_BODY = 4 * 1024 * 1024


@pytest.fixture(scope="module", params=["buffered", "fixed-length"])
def hub(request):
    with Hub(request.param) as client:
        yield client


@pytest.fixture
def url(server):
    return f"{server.url}/mcp"


def assert_found(answer):
    assert found("tides") in text_of(answer.json())


@pytest.mark.parametrize(
    "accept",
    ["application/json, text/event-stream", "application/json", "text/event-stream", "*/*", "", None],
)
def test_any_accept_will_do(hub, url, accept):
    assert_found(hub.ask(url, SEARCH, Accept=accept))


def test_the_newer_java_client_needs_no_accept_and_no_upgrade(url):
    printed = output_of("java", Path(__file__).with_name("PostOnce.java"), url, json.dumps(SEARCH))
    assert "Found 1 search result" in printed


@pytest.mark.parametrize("content_type", ["application/json; charset=UTF-8", "Application/JSON"])
def test_any_spelling_of_json_will_do(hub, url, content_type):
    assert_found(hub.ask(url, SEARCH, Content_Type=content_type))


def test_the_handshake_works(hub, url):
    greeting = hub.ask(url, message("initialize", INITIALIZE)).json()
    assert greeting["result"]["serverInfo"]["name"] == "ddg-search"
    accepted = hub.ask(url, {"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert (accepted.status, accepted.content_length) == (202, "0")
    tools = hub.ask(url, message("tools/list")).json()["result"]["tools"]
    assert [tool["name"] for tool in tools] == ["search", "fetch_content"]


def test_a_stale_session_id_is_ignored(hub, url):
    assert_found(hub.ask(url, SEARCH, Mcp_Session_Id="0123456789abcdef"))


def test_a_trailing_slash_is_not_redirected(hub, url):
    assert_found(hub.ask(f"{url}/", SEARCH))


def test_asking_for_progress_adds_nothing_to_the_answer(hub, url):
    params = {"name": "search", "arguments": {"query": "tides"}, "_meta": {"progressToken": 1}}
    assert_found(hub.ask(url, message("tools/call", params)))


def test_calls_in_flight_with_equal_ids_get_their_own_answers(hub, url, web):
    paths = [f"/together/{hub.pid}/{number}" for number in range(3)]
    all_in_flight = threading.Barrier(len(paths), timeout=PATIENCE)

    def answer_together(exchange):
        all_in_flight.wait()
        exchange.reply(f"This is {exchange.path}", content_type="text/plain")

    web.routes |= dict.fromkeys(paths, answer_together)
    tags = {path: hub.send(url, tool_call("fetch_content", id=7, url=web.url + path)) for path in paths}
    for path, tag in tags.items():
        answer = hub.answer_to(tag).json()
        assert answer["id"] == 7
        assert f"This is {path}" in text_of(answer)


def test_korean_survives_both_ways(hub, url, web):
    query, sentence = "서울 날씨 🌧", "오늘 서울에는 비가 내리고, 내일은 맑겠습니다."
    web.routes["/korean"] = reply(
        pages.article(sentence).encode("euc-kr"), content_type="text/html; charset=euc-kr"
    )
    assert found(query) in text_of(hub.ask(url, tool_call("search", query=query)).json())
    assert sentence in text_of(hub.ask(url, tool_call("fetch_content", url=f"{web.url}/korean")).json())


def test_a_failed_call_is_an_ordinary_answer(hub, url, web):
    answer = hub.ask(url, tool_call("fetch_content", url=f"{web.url}/missing")).json()
    assert answer["result"]["isError"]
    assert "404" in text_of(answer)


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        pytest.param({"method": "GET", "Accept": "text/event-stream"}, 405, id="get"),
        pytest.param({"method": "DELETE"}, 405, id="delete"),
        pytest.param({"request": SEARCH, "Content_Type": None}, 415, id="default content type"),
        pytest.param({"request": "x" * LARGEST_BODY}, 413, id="oversized"),
        pytest.param({"request": [SEARCH]}, 400, id="batch"),
        pytest.param({"request": SEARCH, "MCP_Protocol_Version": "1999-01-01"}, 400, id="unknown revision"),
    ],
)
def test_a_refusal_is_json_too(hub, url, sent, status):
    assert hub.ask(url, **sent).json(status)["error"]["message"]


def test_an_idle_connection_is_kept_and_reused(hub, variables):
    def client_ports(server):
        connections = psutil.Process(server.process.pid).net_connections()
        return [each.raddr.port for each in connections if each.raddr and each.laddr.port == server.port]

    with HttpServer(**variables) as server:
        assert_found(hub.ask(f"{server.url}/mcp", SEARCH))
        (port,) = client_ports(server)
        time.sleep(UVICORN_DEFAULT_KEEP_ALIVE + 1)
        assert_found(hub.ask(f"{server.url}/mcp", SEARCH))
        assert client_ports(server) == [port]


def test_a_restart_between_calls_needs_no_handshake(hub, variables):
    with HttpServer(**variables) as first:
        assert "result" in hub.ask(f"{first.url}/mcp", message("initialize", INITIALIZE)).json()
        assert_found(hub.ask(f"{first.url}/mcp", SEARCH))
    with HttpServer(PORT=str(first.port), **variables):
        assert_found(hub.ask(f"{first.url}/mcp", SEARCH))


def test_the_token_is_required(hub, variables):
    with HttpServer(DDG_AUTH_TOKEN="sesame", **variables) as server:
        # In fixed-length mode, Java discards the body of a 401.
        assert hub.ask(f"{server.url}/mcp", SEARCH).status == 401
        assert_found(hub.ask(f"{server.url}/mcp", SEARCH, Authorization="Bearer sesame"))


def test_the_example_in_the_manual_works(variables, tmp_path, monkeypatch):
    (example,) = re.findall(r"```java\n(.*?)```", (ROOT / "docs" / "hub.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "Hub.java").write_text(example, "utf-8")
    monkeypatch.setenv("DDG_AUTH_TOKEN", "sesame")
    with HttpServer(**variables) as server:
        assert "Found 1 search result" in output_of("java", tmp_path / "Hub.java", f"{server.url}/mcp")
