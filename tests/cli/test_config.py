import json
import os

import pytest

from tests.support.servers import StdioServer, run, text_of


@pytest.mark.parametrize(
    ("client", "key"), [("claude-desktop", "mcpServers"), ("Some App", "mcpServers"), ("VS Code", "servers")]
)
def test_a_config_snippet_starts_this_installation(client, key):
    printed = run(
        "config", client, "--search-tool-name", "web_search", "--no-ssl-verify", DDG_AUTH_TOKEN="sesame"
    ).stdout
    entry = json.loads(printed)[key]["ddg-search"]
    assert os.path.isabs(entry["command"])
    assert "sesame" not in printed
    with StdioServer(*entry["args"], command=[entry["command"]]) as server:
        assert "query is empty" in text_of(server.call("web_search"))


@pytest.mark.parametrize(
    ("client", "start"),
    [
        ("claude-code", "claude mcp add ddg-search"),
        ("codex", "[mcp_servers.ddg-search]"),
        ("dsh", "- insert:"),
    ],
)
def test_other_snippets(client, start):
    printed = run("config", client, DDG_REGION="kr-kr").stdout
    assert printed.startswith(start)
    assert "kr-kr" in printed


def test_an_unknown_client_is_told_that_its_snippet_is_generic():
    assert "no snippet for 'cursr', only for claude-desktop" in run("config", "cursr").stderr


@pytest.mark.parametrize(
    ("flags", "variable"),
    [
        (["--engines", "bogus"], "DDG_ENGINES"),
        (["--engines", "searxng"], "DDG_ENGINE_URLS"),
        (["--region", "nowhere-land"], "DDG_REGION"),
        (["--ca-certs", __file__], "DDG_CA_CERTS"),
    ],
)
def test_no_snippet_is_written_that_the_server_would_refuse(flags, variable):
    ended = run("config", "cursor", *flags, DDG_ENGINE_URLS="")
    assert (ended.returncode, ended.stdout, variable in ended.stderr) == (2, "", True)


def test_a_key_is_neither_needed_nor_shown():
    for key in ("", "sesame"):
        entry = json.loads(run("config", "cursor", "--engines", "tavily", TAVILY_API_KEY=key).stdout)
        assert entry["mcpServers"]["ddg-search"]["env"] == {"TAVILY_API_KEY": "<your TAVILY_API_KEY>"}


def test_a_given_default_is_kept_since_another_setting_may_move_it():
    printed = run("config", "claude-code", "--fetch-rpm", "5", "--fetch-host-rpm", "20").stdout
    assert "--fetch-rpm 5 --fetch-host-rpm 20" in printed
