"""An MCP search server in plain Python. It answers on an `Origin`, or on stdio when run as a script.

As a script it takes a folder to leave notes in, and any of the quirks that `main` names.
"""

import itertools
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

SCHEMA = {
    "type": "object",
    "properties": {"query": {"type": "string"}, "limit": {"type": "integer", "maximum": 8}},
    "required": ["query"],
}


def said(*texts, **fields):
    return {"content": [{"type": "text", "text": text} for text in texts], **fields}


def found(count=10):
    rows = [
        {"title": f"Title {n}", "url": f"https://example.com/{n}", "content": "Text"} for n in range(count)
    ]
    return said(json.dumps({"results": rows}))


class StandIn:
    def __init__(self, tool="search", schema=SCHEMA):
        self.tools = [{"name": tool, "inputSchema": schema}]
        self.search = lambda arguments: found()
        # Routes that take over the HTTP requests of one method.
        self.routes = {}
        self.framed = False
        self.calls, self.methods, self.sessions = [], [], set()
        self.metas = []
        self._ids = itertools.count()

    def answer(self, message):
        method, params = message["method"], message.get("params", {})
        if "id" not in message:
            return None
        if method == "initialize":
            result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}
            result["serverInfo"] = {"name": "stand-in", "version": "1"}
        elif method == "tools/list":
            result = {"tools": self.tools}
        else:
            self.calls.append(params["arguments"])
            self.metas.append(params.get("_meta", {}))
            result = self.search(params["arguments"])
        return {
            "jsonrpc": "2.0",
            "id": message["id"],
            **(result if "error" in result else {"result": result}),
        }

    def __call__(self, exchange):
        message, session = json.loads(exchange.body), exchange.headers["Mcp-Session-Id"]
        self.methods.append(message["method"])
        if message["method"] in self.routes:
            return self.routes[message["method"]](exchange)
        if message["method"] == "initialize":
            self.sessions.add(session := f"session-{next(self._ids)}")
        if session not in self.sessions:
            return exchange.reply("Unknown session", 404)
        if (answer := self.answer(message)) is None:
            return exchange.reply("", 202)
        body, kind = json.dumps(answer), "application/json"
        if self.framed:
            body, kind = f"event: message\ndata: {body}\n\n", "text/event-stream"
        return exchange.reply(body, content_type=kind, Mcp_Session_Id=session)


def _obey(arguments):
    query = arguments["query"]
    if query == "crash":
        os._exit(3)
    if query == "hang":
        time.sleep(600)
    if query == "echo":
        print(f"my key is {os.environ['CHILD_KEY']}", file=sys.stderr, flush=True)
        print(f"not JSON: {os.environ['CHILD_KEY']}", flush=True)
        return said(f"Failed with {os.environ['CHILD_KEY']}", isError=True)
    if query == "half an emoji":
        return said("Title: Cut \ud83d\nURL: https://example.com/\nContent: \\ud83d and \U0001f600")
    return said("x" * 5_000_000) if query == "flood" else found()


def main(folder, *quirks):
    folder, pids = Path(folder), [os.getpid()]
    if "stubborn" in quirks:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if "parent" in quirks:
        pids.append(subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL).pid)
    with open(folder / "starts", "a") as starts:
        print(json.dumps({"pids": pids, "env": dict(os.environ), "argv": sys.argv}), file=starts)
    while "gated" in quirks and not (folder / "gate").exists():
        time.sleep(0.01)
    if "broken" in quirks:
        sys.exit("Error: cannot find module\nNode.js v0")
    server = StandIn("brave_web_search" if "-y" in quirks else "search")
    server.search = _obey
    for line in sys.stdin:
        if answer := server.answer(json.loads(line)):
            print(json.dumps(answer), flush=True)
    if "stubborn" in quirks:
        time.sleep(600)


if __name__ == "__main__":
    main(*sys.argv[1:])
