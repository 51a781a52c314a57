"""What holds on every transport, through the official client."""

import json
import os
from contextlib import ExitStack

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client

from tests.support import pages
from tests.support.origin import reply
from tests.support.servers import COMMAND, HttpServer


@pytest.mark.parametrize("transport", ["stdio", "streamable-http", "framed", "sse"])
def test_the_official_client_searches_and_reads(origin, variables, transport):
    origin.routes |= {"/duckduckgo/*": reply(pages.duckduckgo(pages.links(2))), "/": reply(pages.article())}

    async def session(target):
        async with Client(target) as client:
            tools = (await client.list_tools()).tools
            found = await client.call_tool("search", {"query": "한국어"})
            page = await client.call_tool("fetch_content", {"url": origin.url})
            return tools, found, page, await client.call_tool("fetch_content", {"url": f"{origin.url}/no"})

    with ExitStack() as stack:
        if transport == "stdio":
            target = StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], env=os.environ | variables)
        else:
            flags = [
                "--transport",
                "sse",
                "streamable-http",
                *["--no-json-response"] * (transport == "framed"),
            ]
            server = stack.enter_context(HttpServer(*flags, **variables))
            target = sse_client(f"{server.url}/sse") if transport == "sse" else f"{server.url}/mcp"
        tools, found, page, missing = anyio.run(session, target)

    assert [tool.name for tool in tools] == ["search", "fetch_content"]
    assert found.content[0].text == (
        "Found 2 search results:\n\n"
        "1. Title 1\n   URL: https://example.com/0\n   Summary: Use asyncio timeout to\n\n"
        "2. Title 2\n   URL: https://example.com/1\n   Summary: Use asyncio timeout to\n\n"
        "---\n[Engine: duckduckgo]"
    )
    assert origin.seen[0].fields["q"] == "한국어"
    assert page.content[0].text.startswith(f"Title: A title\nURL: {origin.url}/\n\nParagraph 0")
    assert (page.is_error, page.structured_content, len(page.content)) == (False, None, 1)
    assert missing.is_error
    assert missing.content[0].text.startswith("Error: 127.0.0.1 answered HTTP 404")


def test_json_output_and_another_tool_name(origin, variables):
    origin.routes |= {
        "/duckduckgo/*": reply(pages.duckduckgo(pages.links(1))),
        "/": reply("abc", 200, "text/plain"),
    }
    with HttpServer(**variables, DDG_OUTPUT_FORMAT="JSON", DDG_SEARCH_TOOL_NAME="web_search") as server:
        found, page = server.call("web_search", query="x"), server.call("fetch_content", url=origin.url)
    assert json.loads(found["result"]["content"][0]["text"]) == {
        "results": [
            {
                "title": "Title 1",
                "url": "https://example.com/0",
                "snippet": "Use asyncio timeout to",
                "engine": "duckduckgo",
            }
        ],
        "notes": ["Engine: duckduckgo"],
    }
    assert json.loads(page["result"]["content"][0]["text"]) == {
        "url": f"{origin.url}/",
        "title": "",
        "content": "abc",
        "start_index": 0,
        "next_index": None,
        "total_length": 3,
        "notes": [],
    }
