"""Each preset against its vendor's own npm package, whose API is played by a loopback server.

docs/providers.md says how to run these. Exa's package reports to an analytics service, so they run only
where the network has nothing but loopback.
"""

import json
import os
import socket
import ssl
import subprocess
from pathlib import Path

import jsonschema
import pytest

from ddg_worker.searching.domains import Domains
from ddg_worker.searching.engine import Query
from ddg_worker.searching.providers.declaring.presets import PRESETS
from ddg_worker.searching.providers.reaching.tool import Tool
from ddg_worker.searching.regions import parse_region
from tests.providers.support import KEY, KEY_PART, eventually, failure
from tests.support.origin import Origin, reply
from tests.support.servers import INITIALIZE, Server, message

FOLDER = os.environ.get("VENDOR_PACKAGES", "")
pytestmark = pytest.mark.skipif(not FOLDER, reason="VENDOR_PACKAGES names no folder")

# The package, its script, and the path of its API.
PACKAGES = {
    "tavily": ("tavily-mcp@0.2.22", "build/index.js", "/search"),
    "exa": ("exa-mcp-server@3.4.1", "dist/stdio.cjs", "/search"),
    "perplexity": ("@perplexity-ai/mcp-server@1.2.1", "dist/index.js", "/search"),
    "brave-api": (PRESETS["brave-api"].args[-1], "dist/index.js", "/res/v1/web/search"),
    "duckduckgo-npm": (PRESETS["duckduckgo-npm"].args[-1], "build/index.js", "/d.js"),
}
API_HOSTS = ("api.tavily.com", "api.exa.ai", "api.perplexity.ai", "api.search.brave.com", "*.duckduckgo.com")
# Only Perplexity's package lets its API's address be set, so Node is made to dial the stand-in for any name.
DIAL_LOOPBACK = """
const tls = require("tls"), connect = tls.connect;
tls.connect = (options, ...rest) => connect({ ...options, host: "127.0.0.1", port: %d }, ...rest);
"""
ROWS = [("One [1]", "https://a.example/x_(y)", "First text"), ("Two", "https://b.example/", "Second 語")]
JSON = "application/json"


@pytest.fixture(autouse=True)
def _only_loopback():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Run these in a network namespace."


def script(name):
    package, _, version = PACKAGES[name][0].rpartition("@")
    root = Path(FOLDER).resolve() / "node_modules" / package
    assert json.loads((root / "package.json").read_text())["version"] == version
    return root / PACKAGES[name][1]


def api_reply(name, rows):
    if name == "duckduckgo-npm":
        items = [{"t": title, "u": url, "a": text, "i": "example"} for title, url, text in rows]
        items = items or [{"t": "EOF", "a": "", "d": "google.com search"}]
        return reply(f"DDG.pageLayout.load('d',{json.dumps(items)});DDG.duckbar.load('images');")
    items = [
        {
            "title": title,
            "url": url,
            "highlights": [text],
            "date": "2026-01-02",
            "publishedDate": "2026-01-02",
        }
        | dict.fromkeys(("content", "snippet", "description"), text)
        for title, url, text in rows
    ]
    return reply(json.dumps({"results": items, "web": {"results": items}}), content_type=JSON)


@pytest.fixture
def api(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(*API_HOSTS, "duckduckgo.com").configure_cert(context)
    with Origin({"/": reply("vqd='4-123'")}, tls=context) as server:
        yield server


@pytest.fixture
def through(api, authority, make_worker, monkeypatch, tmp_path):
    """Makes a worker whose preset runs the package as its child, and the API answer by `route`."""
    (preload := tmp_path / "loopback.cjs").write_text(DIAL_LOOPBACK % api.port)

    def make(name, route):
        api.routes[PACKAGES[name][2]], preset = route, PRESETS[name]
        launch = {"command": "node", "args": ("-r", str(preload), str(script(name))), "cwd": str(tmp_path)}
        monkeypatch.setitem(PRESETS, name, preset._replace(**launch, key_name=preset.key_env))
        return make_worker(engines=name, ca_certs=authority.pem, **{preset.key_env or "UNUSED": KEY})

    return make


@pytest.mark.parametrize("name", PACKAGES)
def test_a_presets_arguments_fit_the_packages_schema(name, tmp_path):
    lines = [message("initialize", INITIALIZE), message("tools/list", {}, id=2)]
    output = subprocess.check_output(
        ["node", script(name)],
        input="".join(f"{json.dumps(line)}\n" for line in lines),
        env={"PATH": os.environ["PATH"], PRESETS[name].key_env or "UNUSED": KEY},
        cwd=tmp_path,
        text=True,
        timeout=60,
    )
    tools = json.loads(output.splitlines()[-1])["result"]["tools"]
    schemas = {tool["name"]: tool["inputSchema"] for tool in tools}
    tool, schema = Tool(PRESETS[name], schemas), schemas[PRESETS[name].tool]
    queries = [
        Query("w " * 249, 1),
        *(Query("q", 50, parse_region(region)) for region in ("jp-jp", "br-pt", "tw-tzh", "no-no", "cz-cs")),
        *(Query("q", time_range=time_range) for time_range in ("day", "week", "month", "year")),
        *(Query("q", safe_search=level) for level in ("STRICT", "OFF")),
        Query("q", domains=Domains(("a.com",), ("b.a.com",))),
    ]
    for query in queries:
        arguments = tool.arguments(query)
        jsonschema.validate(arguments, schema)
        # A name that the schema lacks would be dropped in silence, so ask also without the schema.
        assert Tool(PRESETS[name], {tool.name: {}}).arguments(query).keys() <= schema["properties"].keys()


@pytest.mark.parametrize("name", PACKAGES)
def test_results_come_through(through, name):
    results = through(name, api_reply(name, ROWS)).search("q")
    assert [(each.title, each.url, each.snippet) for each in results] == ROWS
    assert results[0].published == ("2026-01-02" if name in ("exa", "perplexity") else "")


@pytest.mark.parametrize("name", PACKAGES)
def test_nothing_found_comes_through(through, name):
    assert not through(name, api_reply(name, [])).search("q")


@pytest.mark.parametrize("name", [name for name in PACKAGES if PRESETS[name].key_env])
@pytest.mark.parametrize(
    ("status", "words", "cause"), [(401, f"Invalid API key {KEY}", "rejected"), (429, "Rate limit", "quota")]
)
def test_a_refusal_comes_through(through, name, status, words, cause):
    error = failure(through(name, reply(json.dumps({"error": words}), status, JSON)))
    assert cause in error and KEY_PART not in error


def test_perplexitys_http_server_is_reached_as_the_hosted_preset(make_worker, origin):
    origin.routes["/search"] = api_reply("perplexity", ROWS)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    variables = {"PORT": str(port), "PERPLEXITY_API_KEY": KEY, "PERPLEXITY_BASE_URL": origin.url}
    with Server(command=["node", script("perplexity").with_name("http.js")], **variables):
        eventually(is_listening)
        moved = f"perplexity=http://127.0.0.1:{port}"
        worker = make_worker(engines="perplexity", engine_urls=moved, PERPLEXITY_API_KEY=KEY)
        results = worker.search("q", time_range="week", region="de-de", blocked_domains=["c.example"])
    assert [(each.title, each.url, each.snippet) for each in results] == ROWS
    assert all(word in "".join(origin.seen[0].fields) for word in ('"week"', '"DE"', '"-c.example"'))
