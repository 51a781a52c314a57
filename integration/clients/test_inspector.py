"""The MCP Inspector's command line."""

import json
import os

import pytest

from integration.programs import NODE_MODULES, SERVER_COMMAND, output_of
from integration.web import found


@pytest.fixture(params=["stdio", "/mcp", "/sse"])
def inspect(request, server, variables, tmp_path):
    if request.param == "stdio":
        target = [SERVER_COMMAND, *(word for pair in variables.items() for word in ("-e", "=".join(pair)))]
    else:
        target = [server.url + request.param]
    command = [NODE_MODULES / ".bin" / "mcp-inspector", "--cli", *target]
    # The Inspector keeps its state under HOME.
    return lambda *flags: json.loads(output_of(*command, *flags, env=os.environ | {"HOME": str(tmp_path)}))


def test_the_schemas_pass_its_portability_check(inspect):
    tools = inspect("--method", "tools/list", "--strict")["tools"]
    assert [tool["name"] for tool in tools] == ["search", "fetch_content"]


def test_it_calls_search(inspect):
    result = inspect("--method", "tools/call", "--tool-name", "search", "--tool-arg", "query=tides")
    assert found("tides") in result["content"][0]["text"]
