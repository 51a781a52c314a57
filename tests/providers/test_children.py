import json
import logging
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from ddg_worker import SearchFailed
from ddg_worker.net import system
from ddg_worker.service import Service
from tests.providers import stand_in
from tests.providers.support import KEY, KEY_PART, eventually, failure
from tests.support import pages
from tests.support.origin import reply
from tests.support.servers import COMMAND, PATIENCE, HttpServer, StdioServer, text_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses signals, ps and a shell")


@pytest.fixture
def child(tmp_path, providers_file):
    """Gives the variables under which the engine `mine` is the stand-in, with these quirks and fields."""

    def variables(*quirks, **fields):
        args = ["-S", stand_in.__file__, str(tmp_path), *quirks]
        entry = {"command": sys.executable, "args": args, "key_env": "MY_KEY", "key_name": "CHILD_KEY"}
        path = providers_file(mine=entry | {"tool": "search"} | fields)
        return {"DDG_ENGINES": "mine", "DDG_PROVIDERS_FILE": path}

    return variables


@pytest.fixture
def starts(tmp_path):
    (path := tmp_path / "starts").touch()
    return lambda: [json.loads(line) for line in path.read_text().splitlines()]


def are_gone(start):
    command = ["ps", "-o", "stat=", "-p", ",".join(map(str, start["pids"]))]
    return all(
        state.startswith("Z")
        for state in subprocess.run(command, capture_output=True, text=True).stdout.split()
    )


def test_a_child_starts_on_first_use_and_is_kept(make_worker, child, starts):
    worker = make_worker(**child())
    assert not starts()
    assert worker.search("a", more_queries=["b", "c"]) and worker.search("d")
    assert len(starts()) == 1


def test_a_child_gets_its_own_key_and_little_else(make_worker, child, starts, authority, monkeypatch):
    monkeypatch.setenv("OTHER_SECRET", "1")
    more = {"TAVILY_API_KEY": "other", "HTTPS_PROXY": "http://127.0.0.1:9", "DDG_CA_CERTS": authority.pem}
    make_worker(**child(env={"MODE": 5}), **more).search("q")
    env = starts()[0]["env"]
    expected = {
        "CHILD_KEY": KEY,
        "MODE": "5",
        "NODE_EXTRA_CA_CERTS": authority.pem,
        "PATH": os.environ["PATH"],
    }
    assert env.items() >= (expected | {"HTTPS_PROXY": more["HTTPS_PROXY"]}).items()
    assert not env.keys() & {"OTHER_SECRET", "TAVILY_API_KEY", "MY_KEY", "DDG_ENGINES"}


def test_a_child_is_told_of_the_systems_proxy_and_store(make_worker, child, starts, origin, monkeypatch):
    monkeypatch.setattr(system, "has_own_settings", lambda: True)
    monkeypatch.setattr(system, "proxies", lambda: ({"https": origin.url}, lambda _: False))
    make_worker(**child()).search("q")
    expected = {"HTTPS_PROXY": origin.url, "NODE_USE_ENV_PROXY": "1", "NODE_USE_SYSTEM_CA": "1"}
    assert starts()[0]["env"].items() >= expected.items()


def test_a_preset_runs_a_pinned_package_with_npx(make_worker, tmp_path, starts):
    (npx := tmp_path / "npx").write_text(
        f'#!/bin/sh\nexec "{sys.executable}" "{stand_in.__file__}" "{tmp_path}" "$@"'
    )
    npx.chmod(0o755)
    assert make_worker(engines="brave-api", BRAVE_API_KEY=KEY, PATH=str(tmp_path)).search("q")
    assert starts()[0]["argv"][2:] == ["-y", "@brave/brave-search-mcp-server@2.1.4"]
    assert starts()[0]["env"]["BRAVE_API_KEY"] == KEY


def test_a_key_that_a_child_echoes_is_never_shown(make_worker, child, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    message = failure(make_worker(**child()), "echo")
    eventually(lambda: "my key is REDACTED" in caplog.text)
    assert "Failed with REDACTED" in message
    assert KEY_PART not in caplog.text + "".join(capfd.readouterr())


def test_a_dead_child_is_replaced_and_its_descendants_go(make_worker, child, starts):
    worker = make_worker(**child("parent"))
    worker.search("a")
    os.kill(starts()[0]["pids"][0], signal.SIGKILL)
    assert worker.search("b")
    eventually(lambda: are_gone(starts()[0]))


@pytest.mark.parametrize(("query", "cause"), [("crash", "exited with status 3"), ("flood", "too large")])
def test_a_fatal_search_names_its_cause_and_does_not_last(make_worker, child, query, cause):
    worker = make_worker(**child())
    assert cause in failure(worker, query)
    assert worker.search("q")


def test_a_child_that_hangs_is_replaced(make_worker, child, starts):
    worker = make_worker(**child(timeout=0.5))
    eventually(lambda: worker.call(Service.check_engines)[0].results)
    assert "timed out" in failure(worker, "hang")
    eventually(lambda: are_gone(starts()[0]))
    eventually(lambda: worker.call(Service.check_engines)[0].results)


def test_a_child_that_cannot_start_is_quoted_and_then_rested(make_worker, child, starts):
    worker = make_worker(**child("broken"))
    for _ in range(4):
        assert "exited with status 1: cannot find module" in failure(worker)
    assert len(starts()) == 3


def test_half_an_emoji_does_not_lose_the_reply(make_worker, child):
    (result,) = make_worker(**child()).search("half an emoji")
    assert (result.title, result.snippet) == ("Cut \ufffd", "\\ud83d and \U0001f600")


def test_a_slow_start_carries_on_and_is_not_held_against_it(make_worker, child, starts, origin, tmp_path):
    origin.routes["/yahoo/*"] = reply(pages.yahoo(pages.links(3)))
    worker = make_worker(**child("gated", timeout=0.2), engines="mine,yahoo")
    for _ in range(4):
        assert worker.search("q").notes[0] == "Engine: yahoo. mine failed: it is still starting"
    (tmp_path / "gate").touch()
    eventually(lambda: worker.search("q").notes[0] == "Engine: mine")
    assert len(starts()) == 1


def test_a_slow_start_leaves_time_for_the_next_engine(make_worker, child, origin):
    origin.routes["/exa/mcp"] = stand_in.StandIn("web_search_exa")
    worker = make_worker(**child("gated"), engines="mine,exa", timeout=2)

    def is_answered():
        with suppress(SearchFailed):  # A busy machine may need another go.
            return worker.search("q")[0].engine == "exa"

    eventually(is_answered)


def test_closing_a_worker_ends_a_child_that_is_still_starting(make_worker, child, starts):
    with make_worker(**child("gated", "stubborn", "parent", timeout=0.1)) as worker:
        assert "still starting" in failure(worker)
        eventually(starts)
    eventually(lambda: are_gone(starts()[0]))


@pytest.mark.parametrize(
    ("ending", "quirks"),
    [(None, ["parent"]), (signal.SIGTERM, ["parent", "stubborn"]), (signal.SIGKILL, ["parent", "stubborn"])],
)
def test_no_descendant_outlives_the_server(variables, child, starts, ending, quirks):
    with StdioServer(**variables, **child(*quirks)) as server:
        assert "Found 10" in text_of(server.call("search", query="q"))
        server.process.send_signal(ending) if ending else server.process.stdin.close()
        assert server.process.wait(PATIENCE) == (-ending if ending == signal.SIGKILL else 0)
    eventually(lambda: are_gone(starts()[0]))
    assert "Traceback" not in "".join(server.log)


def _check_relay(worker, origin):
    origin.routes["/yahoo/*"] = reply(pages.yahoo(pages.links(3)))
    results = worker.search("q", max_results=2, blocked_domains=["b.com"])
    assert [(r.title, r.url, r.snippet, r.engine) for r in results] == [
        (f"Title {n}", url, f"Yahoo {n}", "inner") for n, url in enumerate(pages.links(2), 1)
    ]
    assert origin.seen[-1].fields["p"] == "q -site:b.com"
    origin.routes["/yahoo/*"] = reply(pages.yahoo([]))
    assert not worker.search("nothing")
    origin.routes["/yahoo/*"] = reply("", 502)
    assert "yahoo failed" in failure(worker, "broken")


@pytest.mark.parametrize("form", ["text", "json"])
def test_one_worker_is_a_provider_of_another_over_stdio(make_worker, providers_file, variables, origin, form):
    env = variables | {"DDG_ENGINES": "yahoo", "DDG_OUTPUT_FORMAT": form}
    path = providers_file(inner={"command": COMMAND[0], "args": COMMAND[1:], "env": env, "tool": "search"})
    _check_relay(make_worker(engines="inner", providers_file=path), origin)


@pytest.mark.parametrize(("form", "framing"), [("text", "--json-response"), ("json", "--no-json-response")])
def test_one_worker_is_a_provider_of_another_over_http(
    make_worker, providers_file, variables, origin, form, framing
):
    with HttpServer(
        framing, **variables, DDG_ENGINES="yahoo", DDG_OUTPUT_FORMAT=form, DDG_AUTH_TOKEN=KEY
    ) as inner:
        entry = {"url": f"{inner.url}/mcp", "tool": "search", "key_env": "MY_KEY", "allow_private": True}
        _check_relay(make_worker(engines="inner", providers_file=providers_file(inner=entry)), origin)
