"""Both generations of the official TypeScript client, on every transport."""

import json
import os
from pathlib import Path

import pytest

from integration.programs import SERVER_COMMAND, output_of
from integration.web import ARTICLE_LINE, found

CLIENT = Path(__file__).with_name("call_tools.ts")


@pytest.mark.parametrize("transport", ["stdio", "streamable-http", "sse"])
@pytest.mark.parametrize("library", ["sdk", "client"])
def test_it_searches_reads_and_sees_a_failure(server, web, variables, library, transport):
    targets = {"stdio": SERVER_COMMAND, "streamable-http": f"{server.url}/mcp", "sse": f"{server.url}/sse"}
    calls = [
        {"name": "search", "arguments": {"query": "서울 날씨"}},
        {"name": "fetch_content", "arguments": {"url": f"{web.url}/article"}},
        {"name": "fetch_content", "arguments": {"url": f"{web.url}/missing"}},
    ]
    node = ["node", CLIENT, library, transport, targets[transport], json.dumps(calls)]
    seen = json.loads(output_of(*node, env=os.environ | variables))

    if library == "client" and transport != "sse":
        assert seen["revision"] == "2026-07-28"
    assert [tool["name"] for tool in seen["tools"]] == ["search", "fetch_content"]
    assert [result["isError"] for result in seen["results"]] == [False, False, True]
    results, article, missing = (result["content"][0]["text"] for result in seen["results"])
    assert found("서울 날씨") in results
    assert ARTICLE_LINE in article
    assert "404" in missing
