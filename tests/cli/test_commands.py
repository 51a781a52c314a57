import json
import os
import shlex
import signal
import subprocess
import sys
from importlib.metadata import version

import pytest

from ddg_worker.cli.options import parse
from tests.pdf.builder import make_pdf
from tests.support import pages
from tests.support.origin import reply, stall
from tests.support.servers import COMMAND, PATIENCE, Server, StdioServer, run, text_of


def test_version_and_help_import_nothing_heavy():
    assert run("--version").stdout == f"ddg-worker {version('ddg-worker')}\n"
    helped = run("--help", PYTHONPROFILEIMPORTTIME="1")
    assert all(word in helped.stdout for word in ("doctor", "--no-ssl-verify", "DDG_SAFE_SEARCH"))
    assert "--auth-token" not in helped.stdout
    assert not {"mcp", "anyio", "requests"} & {line.split()[-1] for line in helped.stderr.splitlines()}


@pytest.mark.parametrize(
    "line",
    [
        "search red cats --engines yahoo brave",
        "--engines yahoo brave search red cats",
        "search --engines yahoo brave 'red cats'",
    ],
)
def test_flags_may_stand_anywhere(line):
    assert parse(shlex.split(line)) == ("search", "red cats", {"engines": ["yahoo", "brave"]}, {})


def test_the_incumbents_flags_are_understood():
    line = (
        "--transport sse streamable-http --host 0.0.0.0 --port 9 --search-backend httpx --fetch-backend curl "
        "--allow-private-urls --ca-certs a.pem --no-ssl-verify --allowed-hosts a b:* "
        "--allowed-origins http://a --disable-dns-rebinding-protection --json-response"
    )
    assert len(parse(line.split()).settings) == 12


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--safe-search", "high"], "STRICT"),
        (["--port", "9"], "--transport"),
        (["serch", "x"], "search, fetch"),
    ],
)
def test_bad_usage_exits_with_2(args, message):
    ended = run(*args)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert message in ended.stderr


def test_search(origin, variables):
    origin.routes["/duckduckgo/*"] = reply(pages.duckduckgo(pages.links(3)))
    ended = run("search", "red", "cats", "--max-results", "2", "--region", "ko-KR", "--json", **variables)
    assert (len(json.loads(ended.stdout)["results"]), ended.stderr) == (2, "")
    assert {"q": "red cats", "kl": "kr-kr"}.items() <= origin.seen[0].fields.items()


def test_a_failure_is_one_line_on_stderr(origin, variables):
    ended = run("fetch", origin.url, **variables)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert ended.stderr.startswith("Error: ")
    assert ended.stderr.count("\n") == 1


def test_no_escape_code_reaches_the_terminal(origin, variables):
    text = "some words, " * 20 + "\x1b]0;title\x07 \x9b2J 한글"
    origin.routes["/"] = reply(text, 200, "text/plain; charset=utf-8")
    plain, as_json = (
        run("fetch", origin.url, *flag, **variables, PYTHONIOENCODING="ascii") for flag in ([], ["--json"])
    )
    assert not set("\x1b\x07\x9b") & set(plain.stdout + as_json.stdout)
    assert "한글" in plain.stdout
    assert json.loads(as_json.stdout)["content"] == text


def test_saved_files_are_read_by_the_command_but_never_by_the_tool(tmp_path):
    page, pdf = tmp_path / "my page #1.html", tmp_path / "paper"
    page.write_text(pages.article())
    pdf.write_bytes(make_pdf(["First page.", "Second page."]))
    assert "Paragraph 2" in run("fetch", str(page)).stdout
    assert "Paragraph 2" in run("fetch", page.as_uri()).stdout
    assert "Started at the anchor" in run("fetch", f"{pdf}#page=2").stdout
    assert "No such file" in run("fetch", str(tmp_path / "missing")).stderr
    with StdioServer(DDG_ALLOW_PRIVATE_URLS="1") as server:
        assert all(
            "refused" in text_of(server.call("fetch_content", url=url)) for url in (str(page), page.as_uri())
        )


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_ctrl_c_leaves_no_traceback(origin, variables):
    origin.routes["/"] = stall
    # A test run in the background inherits an ignored SIGINT.
    program = "import signal; signal.signal(2, signal.default_int_handler); import ddg_worker.__main__"
    with Server("fetch", origin.url, command=[sys.executable, "-c", program], **variables) as command:
        assert origin.arrivals.acquire(timeout=PATIENCE)
        command.process.send_signal(signal.SIGINT)
        assert command.process.wait(PATIENCE) == 130
    assert command.log == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_the_server_says_what_it_waits_for():
    ours, theirs = os.openpty()
    os.write(ours, b"\x04")
    ended = subprocess.run(COMMAND, stdin=theirs, capture_output=True, text=True, timeout=PATIENCE)
    os.close(ours)
    os.close(theirs)
    assert (ended.returncode, "waiting for an MCP client" in ended.stderr) == (0, True)
