import json
import re
import signal
import subprocess
import sys
import threading

import pytest

from tests.support import pages
from tests.support.origin import reply, stall
from tests.support.servers import (
    COMMAND,
    INITIALIZE,
    PATIENCE,
    Server,
    StdioServer,
    message,
    text_of,
    tool_call,
)

# An app gets no grace, and a pipe more than any busy machine needs.
PATIENT_COMMAND = [
    sys.executable,
    "-c",
    "from ddg_worker.server import stdio; stdio._GRACE_FOR_AN_APP, stdio._GRACE_FOR_A_PIPE = 0, 600; "
    "import ddg_worker.__main__",
]


@pytest.fixture
def server(variables):
    with StdioServer(**variables, DDG_LOG_LEVEL="debug", DDG_TIMEOUT="600") as running:
        yield running


def test_the_listing_is_small_flat_and_read_only(server):
    assert server.greeting["result"]["serverInfo"]["name"] == "ddg-search"
    listing = server.ask(message("tools/list"))
    assert len(json.dumps(listing)) < 4000
    for tool in listing["result"]["tools"]:
        assert tool["annotations"] == {"readOnlyHint": True, "openWorldHint": True}
        assert "outputSchema" not in tool
        assert "untrusted" in tool["description"]
        assert set(tool["inputSchema"]) == {"type", "properties", "required"}
        for schema in tool["inputSchema"]["properties"].values():
            assert (
                {"type", "description"} <= set(schema) <= {"type", "description", "default", "enum", "items"}
            )
            assert schema["type"] in ("string", "integer", "boolean", "array")
            assert schema.get("items", {"type": "string"}) == {"type": "string"}
            assert schema.get("default", "") is not None
            assert all(isinstance(choice, str) and choice for choice in schema.get("enum", []))


def test_lone_surrogates_anywhere_leave_the_server_answering(server, origin):
    origin.routes |= {
        "/duckduckgo/*": reply(pages.duckduckgo(pages.links(1))),
        "/": reply("half \ud83d".encode("utf-16", "surrogatepass"), 200, "text/plain; charset=utf-16"),
    }
    assert text_of(server.call("search", query="half \ud83d 😀 \\ud800")).startswith("Found 1")
    assert origin.seen[0].fields["q"] == "half \ufffd 😀 \\ud800"
    assert "half" in text_of(server.call("fetch_content", url=origin.url))
    assert text_of(server.call("fetch_content", url="ftp://\ud800")).startswith("Error: ")


@pytest.mark.parametrize(
    "line", [b"not json", b"\xff\xfe", b"", b"[" * 5_000_000], ids=["text", "bytes", "blank", "huge"]
)
def test_a_malformed_line_is_survived(server, line):
    server.send(line)
    server.send(message("ping", id=7))
    assert any(server.receive().get("id") == 7 for _ in range(2))


def test_a_malformed_request_is_answered_and_a_notification_is_not(server):
    server.send({"jsonrpc": "2.0", "id": None, "method": "notifications/initialized"})
    for request, answered_id in [
        (message("ping", id=1.5), None),
        (message("ping", id=True), None),
        (message("ping", [], id=3), 3),
        ({"id": "a", "method": "ping"}, "a"),
        (b'{"id": 4, "method": "ping", "params": {"a": %s}}' % (b"9" * 5000), None),
        (b"[" * 5_000_000, None),
    ]:
        answer = server.ask(request)
        assert (answer["id"], answer["error"]["code"]) == (answered_id, -32600)


def test_a_cancel_frees_the_socket(server, origin, backend):
    origin.routes["/"] = stall
    server.send(tool_call("fetch_content", 5, url=origin.url, backend=backend))
    assert origin.arrivals.acquire(timeout=PATIENCE)
    server.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 5}})
    server.logged("outcome=cancelled")
    assert origin.hangups.acquire(timeout=PATIENCE)


def test_piped_requests_are_answered_after_the_end_of_input(variables, origin):
    release = threading.Event()
    origin.routes["/"] = lambda exchange: (release.wait(), exchange.reply("late", 200, "text/plain"))
    requests = [message("initialize", INITIALIZE), tool_call("fetch_content", 2, url=origin.url)]
    requests += [message("tools/list", id=number) for number in range(3, 30)]
    with Server(command=PATIENT_COMMAND, **variables) as server:
        server.process.stdin.write("\n".join(map(json.dumps, requests)).encode())
        server.process.stdin.close()
        assert origin.arrivals.acquire(timeout=PATIENCE)
        early = [StdioServer.receive(server) for _ in range(28)]
        release.set()
        assert "late" in text_of(StdioServer.receive(server))
        assert all("result" in answer for answer in early)
        assert server.process.wait(PATIENCE) == 0


def test_closing_stdin_ends_the_process_despite_a_call(variables, origin):
    origin.routes["/"] = stall
    with StdioServer(command=PATIENT_COMMAND, **variables, DDG_TIMEOUT="600") as server:
        server.send(tool_call("fetch_content", url=origin.url))
        assert origin.arrivals.acquire(timeout=PATIENCE)
        server.process.stdin.close()
        assert server.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("closed", ["stdin", "stdout"])
def test_a_client_that_stops_reading_does_not_keep_the_process(closed):
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        # More than a pipe holds.
        requests = [message("initialize", INITIALIZE), *(message("tools/list", id=n) for n in range(2, 50))]
        process.stdin.write("".join(f"{json.dumps(request)}\n" for request in requests).encode())
        process.stdin.flush()
        getattr(process, closed).close()
        assert process.wait(PATIENCE) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGTERM")
def test_sigterm_finishes_the_call_in_flight(server, origin):
    release = threading.Event()
    origin.routes["/"] = lambda exchange: (release.wait(), exchange.reply("late", 200, "text/plain"))
    server.send(tool_call("fetch_content", url=origin.url))
    assert origin.arrivals.acquire(timeout=PATIENCE)
    server.process.send_signal(signal.SIGTERM)
    server.logged("Stopping")
    release.set()
    assert "late" in text_of(server.receive())
    assert server.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("level", ["info", "debug"])
def test_one_log_line_a_call_and_queries_only_at_debug(variables, origin, level):
    origin.routes["/duckduckgo/*"] = reply(pages.duckduckgo(pages.links(1)))
    with StdioServer(**variables, DDG_LOG_LEVEL=level) as server:
        server.call("search", query="private words")
        server.call("fetch_content", url=f"{origin.url}/private\nforged line")
    calls = [line for line in server.log if " INFO " in line]
    assert len(calls) == 2
    assert "tool=search outcome=ok engine=duckduckgo time=" in calls[0]
    assert "outcome=address_refused" in calls[1]
    assert ("private" in "".join(server.log)) == (level == "debug")
    assert not any(line.startswith("forged") for line in server.log)


@pytest.mark.parametrize("url", ["http://bob:Hunter@2024@127.0.0.1/", "bob:Hunter@127.0.0.1/"])
def test_a_login_in_a_url_reaches_neither_reply_nor_log(server, url):
    answer = text_of(server.call("fetch_content", url=url))
    server.logged("outcome=")
    assert answer.startswith("Error: ")
    assert "Hunter" not in answer + "".join(server.log)


@pytest.mark.skipif(sys.version_info < (3, 15), reason="no lazy imports")
def test_the_sdks_http_stacks_are_never_loaded(variables):
    with StdioServer(**variables, PYTHONVERBOSE="1") as server:
        server.ask(message("tools/list"))
    loaded = set(re.findall(r"^import '([\w.]+)'", "".join(server.log), re.MULTILINE))
    assert "mcp.server" in loaded
    assert not {"httpx2", "uvicorn"} & loaded
