import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest

from ddg_worker.errors import BadSetting, Blocked
from ddg_worker.net import system
from ddg_worker.searching.providers.declaring.presets import PRESETS
from ddg_worker.service import Service
from tests.providers.stand_in import StandIn, found, said
from tests.providers.support import KEY, KEY_PART, eventually, failure
from tests.support import pages
from tests.support.origin import redirect, reply, reset, stall
from tests.support.proxy import Proxy

JSON = "application/json"


@pytest.mark.parametrize(
    ("name", "path", "header", "value"),
    [
        ("tavily", "/tavily/mcp/", "Authorization", f"Bearer {KEY}"),
        ("exa", "/exa/mcp", "x-api-key", KEY),
        ("perplexity", "/perplexity/mcp", "Authorization", f"Bearer {KEY}"),
    ],
)
def test_a_preset_needs_only_its_name_and_key(make_worker, origin, name, path, header, value):
    origin.routes[path] = StandIn(PRESETS[name].tool)
    results = make_worker(engines=name, **{f"{name.upper()}_API_KEY": KEY}).search("q", max_results=2)
    assert [(each.title, each.engine) for each in results] == [("Title 0", name), ("Title 1", name)]
    assert {seen.headers[header] for seen in origin.seen} == {value}


def test_exa_works_without_a_key_and_its_entry_limits_it(make_worker, origin, providers_file):
    origin.routes["/exa/mcp"] = exa = StandIn("web_search_exa")
    assert (
        len(make_worker(engines="exa", providers_file=providers_file(exa={"max_results": 2})).search("q"))
        == 2
    )
    assert exa.calls == [{"query": "q", "numResults": 2}]
    assert "x-api-key" not in origin.seen[-1].headers


def test_a_provider_is_not_reached_unless_it_is_listed_and_needed(make_worker, origin):
    origin.routes["/yahoo/*"] = reply(pages.yahoo(pages.links(3)))
    assert make_worker(engines="yahoo,exa", TAVILY_API_KEY=KEY).search("q")
    assert origin.seen == origin.requests_to("/yahoo")


def test_a_filter_that_it_lacks_passes_it_over(hosted, origin):
    assert "mine has no time_range=day filter" in failure(hosted(), time_range="day")
    assert "mine has no strict safe search" in failure(hosted(DDG_SAFE_SEARCH="strict"))
    assert not origin.seen


@pytest.mark.parametrize("framed", [False, True])
def test_one_session_serves_every_call(hosted, stand_in, framed):
    stand_in.framed = framed
    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(hosted(extra_arguments={"deep": True}).search, "abcdefgh"))
    assert (stand_in.methods.count("initialize"), stand_in.methods.count("tools/list")) == (1, 1)
    assert {"query": "a", "limit": 8, "deep": True} in stand_in.calls


@pytest.mark.parametrize("framed", [False, True])
def test_connections_are_kept(hosted, stand_in, origin, framed):
    stand_in.framed, worker = framed, hosted()
    for query in "abcdefgh":
        worker.search(query)
    assert len({seen.client_port for seen in origin.seen}) <= 2


@pytest.mark.parametrize("framed", [False, True])
def test_half_an_emoji_does_not_lose_the_reply(hosted, stand_in, framed):
    stand_in.framed, stand_in.search = framed, lambda _: said("- [Cut \ud83d](https://example.com/)")
    assert hosted().search("q")[0].title == "Cut \ufffd"


def test_a_lost_session_is_replaced_within_the_call(hosted, stand_in):
    worker = hosted()
    worker.search("a")
    stand_in.sessions.clear()
    assert worker.search("b")
    assert [call["query"] for call in stand_in.calls] == ["a", "b"]


def test_a_server_without_the_handshake_is_discovered(hosted, stand_in, origin):
    def modern(exchange):
        message = json.loads(exchange.body)
        answer, status = {"jsonrpc": "2.0", "id": message["id"]}, 200
        results = {
            "server/discover": {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}},
            "tools/list": {"tools": stand_in.tools},
            "tools/call": found(),
        }
        if message["method"] in results:
            common = {"resultType": "complete", "ttlMs": 0, "cacheScope": "public"}
            answer["result"] = results[message["method"]] | common
        else:
            answer["error"], status = {"code": -32601, "message": "Method not found"}, 404
        exchange.reply(json.dumps(answer), status, JSON)

    origin.routes["/mcp"] = modern
    assert len(hosted().search("q")) == 10


@pytest.mark.parametrize("method", ["initialize", "tools/call"])
@pytest.mark.parametrize(
    ("route", "cause"),
    [
        (reply(KEY, 401), "rejected the API key in MY_KEY (HTTP 401)"),
        (reply("", 500), "answered HTTP 500"),
        (reset, "connection to 127.0.0.1 failed"),
        (redirect("/elsewhere", 307), "redirect (HTTP 307)"),
        (reply("<html>"), "text/html"),
        (reply("{", content_type=JSON), "unrecognised"),
        (reply("x", content_type=JSON, Content_Encoding="gzip"), "compressed"),
        (reply(" " * 5_000_000, content_type=JSON), "too large"),
        (reply(": " + " " * 5_000_000, content_type="text/event-stream"), "too large"),
    ],
)
def test_a_failure_names_its_cause_and_does_not_last(hosted, stand_in, origin, method, route, cause):
    worker, stand_in.routes[method] = hosted(), route
    assert cause in failure(worker)
    assert stand_in.methods.count(method) == 1 and not origin.requests_to("/elsewhere")
    stand_in.routes.clear()
    assert worker.search("q")


def test_a_missing_tool_is_told_from_those_there_are(hosted):
    assert "no tool find, only search" in failure(hosted(tool="find"))


def test_a_rate_limit_rests_it_for_as_long_as_it_asks(hosted, stand_in):
    stand_in.routes["tools/call"] = reply("", 429, Retry_After=300)
    worker = hosted()
    (checkup,) = worker.call(Service.check_engines)
    assert isinstance(checkup.error, Blocked) and checkup.error.retry_after == 300
    assert "next try in" in failure(worker)
    assert stand_in.methods.count("tools/call") == 1


@pytest.mark.parametrize("method", ["initialize", "notifications/initialized", "tools/call"])
def test_silence_ends_at_its_timeout_and_the_next_engine_answers(hosted, stand_in, origin, method):
    stand_in.routes |= {method: stall, "notifications/cancelled": stall}
    origin.routes["/yahoo/*"] = reply(pages.yahoo(pages.links(3)))
    results = hosted(timeout=0.2, DDG_ENGINES="mine,yahoo").search("q")
    assert results.notes[0].startswith("Engine: yahoo. mine timed out")


def test_one_slow_search_does_not_cost_the_session(hosted, stand_in):
    worker, released = hosted(), threading.Event()
    worker.search("a")
    stand_in.search = lambda arguments: (arguments["query"] == "slow" and released.wait(30), found())[1]
    (engine,) = worker.service.engines
    with patch.object(engine, "traits", engine.traits._replace(timeout=0.5)):
        assert "timed out" in failure(worker, "slow")
    eventually(lambda: "notifications/cancelled" in stand_in.methods)
    assert worker.search("b")
    released.set()
    assert stand_in.methods.count("initialize") == 1


@pytest.mark.parametrize(
    ("fields", "carried"),
    [
        ({}, lambda seen: seen.headers["Authorization"] == f"Bearer {KEY}"),
        ({"key_in": "header", "key_name": "X-Key"}, lambda seen: seen.headers["X-Key"] == KEY),
        ({"key_in": "query", "key_name": "apiKey"}, lambda seen: seen.fields["apiKey"] == KEY),
    ],
)
def test_the_key_travels_as_told_and_is_never_shown(hosted, stand_in, origin, caplog, fields, carried):
    caplog.set_level(logging.DEBUG)
    stand_in.framed, shown = True, []
    for answer in (
        said(f"Oops {KEY}", isError=True),
        {"error": {"code": 1, "message": KEY}},
        {"content": KEY},
    ):
        stand_in.search = lambda _, answer=answer: answer
        shown.append(failure(hosted(**fields)))
    for route in (reply(KEY, 400, X_Echo=KEY), reply(KEY, content_type=JSON), reply("", content_type=KEY)):
        stand_in.routes["tools/call"] = route
        shown.append(failure(hosted(**fields)))
    assert all(map(carried, origin.seen))
    assert caplog.text and KEY_PART not in (caplog.text + "".join(shown)).lower()


def test_a_query_that_it_repeats_is_in_no_error_and_no_log_line(hosted, stand_in, caplog):
    caplog.set_level(logging.INFO)
    stand_in.search = lambda arguments: said(f"Cannot parse {arguments['query']}. Sorry.", isError=True)
    worker = hosted()
    shown = [failure(worker, f"secret {number}") for number in range(4)]
    assert "reported an error (Cannot parse …. Sorry)" in shown[0] and "rests for" in caplog.text
    assert "secret" not in caplog.text + "".join(shown)


def test_its_errors_advice_reaches_the_caller(hosted, stand_in):
    stand_in.routes["tools/call"] = reply("", 401)
    assert failure(hosted()).endswith("mine: Check the key.")


def test_a_programs_own_use_of_the_libraries_is_still_logged(hosted, caplog):
    hosted().search("q")
    logging.getLogger("httpx2").warning("Mine")
    assert "Mine" in caplog.text


@pytest.mark.parametrize("host", ["127.0.0.1", "site.test"])
def test_a_private_address_needs_the_entrys_own_leave(hosted, origin, dns, host):
    dns["site.test"] = ["127.0.0.1"]
    worker = hosted(url=f"http://{host}:{origin.port}/mcp", allow_private=False, DDG_ALLOW_PRIVATE_URLS="1")
    assert "allow_private = true" in failure(worker)
    assert not origin.seen


def test_every_request_is_checked_and_pinned(hosted, origin, dns):
    dns["site.test"] = ["127.0.0.1"]
    url = f"http://site.test:{origin.port}/mcp"
    worker = hosted(url=url, allow_private=False, DDG_ALLOW_NETWORKS="127.0.0.1/32")
    assert worker.search("a")
    assert len(dns.asked) == len(origin.seen)
    assert {seen.headers["Host"] for seen in origin.seen} == {f"site.test:{origin.port}"}
    dns["site.test"] = ["127.0.0.1", "127.0.0.2"]
    assert "is refused" in failure(worker, "b")


def test_an_exempt_name_is_looked_up_again_after_a_failure(hosted, origin, dns):
    dns["site.test"] = ["127.0.0.2"]
    worker = hosted(url=f"http://site.test:{origin.port}/mcp")
    assert "connection to site.test failed" in failure(worker)
    dns["site.test"] = ["127.0.0.1"]
    assert worker.search("a") and worker.search("b")
    assert len(dns.asked) == 2


def test_a_dead_address_is_passed_over(hosted, origin, dns):
    dns["site.test"] = ["127.0.0.2", "127.0.0.1"]
    assert hosted(url=f"http://site.test:{origin.port}/mcp").search("q")


def test_the_certificate_is_checked_against_the_name(hosted, secure_origin, authority, dns):
    secure_origin.routes["/mcp"] = StandIn()
    dns["site.test"] = dns["other.test"] = ["127.0.0.1"]
    url = f"https://site.test:{secure_origin.port}/mcp"
    assert hosted(url=url, DDG_CA_CERTS=authority.pem).search("q")
    assert hosted(url=url, DDG_SSL_VERIFY="0").search("q")
    assert "is not trusted" in failure(hosted(url=url))
    assert "is not trusted" in failure(hosted(url=url.replace("site", "other"), DDG_CA_CERTS=authority.pem))


@pytest.mark.parametrize(
    ("scheme", "target"), [("http", "site.test"), ("socks5h", "site.test"), ("socks5", "127.0.0.1")]
)
def test_a_proxy_is_used(hosted, secure_origin, authority, dns, scheme, target):
    secure_origin.routes["/mcp"], dns["site.test"] = StandIn(), ["127.0.0.1"]
    with Proxy() as proxy:
        variables = {"HTTPS_PROXY": f"{scheme}://me:pw@{proxy.address}", "DDG_CA_CERTS": authority.pem}
        with hosted(url=f"https://site.test:{secure_origin.port}/mcp", **variables) as worker:
            assert worker.search("q")
    assert set(proxy.targets) == {target} and proxy.logins


def test_the_systems_proxy_and_store_are_used(hosted, secure_origin, authority, dns, monkeypatch):
    secure_origin.routes["/mcp"], dns["site.test"] = StandIn(), ["127.0.0.1"]
    monkeypatch.setattr(system, "has_own_settings", lambda: True)
    with Proxy() as proxy:
        monkeypatch.setattr(system, "proxies", lambda: ({"https": proxy.address}, lambda _: False))
        # Where truststore looks on Linux. The worker's own variables do not have it.
        monkeypatch.setenv("SSL_CERT_FILE", authority.pem)
        with hosted(url=f"https://site.test:{secure_origin.port}/mcp") as worker:
            assert worker.search("q")
    assert set(proxy.targets) == {"site.test"}


def test_a_socks4_proxy_stops_the_start(hosted, origin):
    with pytest.raises(BadSetting, match="SOCKS 4"):
        hosted(ALL_PROXY=f"socks4://127.0.0.1:{origin.port}")
