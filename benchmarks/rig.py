"""What the benchmarks share: the two contenders, a web in a second process, and Linux's process counters."""

import argparse
import gzip
import json
import multiprocessing
import os
import random
import socket
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.origin import Origin
from tests.support.pages import engine_urls
from tests.support.servers import COMMAND, INITIALIZE, HttpServer, Server, StdioServer, message, tool_call
from tests.support.shared import DATA

UNLIMITED = {
    **dict.fromkeys(("DDG_SEARCH_RPM", "DDG_SEARCH_BURST", "DDG_FETCH_RPM", "DDG_FETCH_BURST"), "100000000"),
    "DDG_ENGINE_INTERVAL": "0",
    "DDG_CACHE_TTL": "0",
    "DDG_ALLOW_PRIVATE_URLS": "1",
}
# The peer has no setting for its engine's address.
_PEER = (
    "import os; from duckduckgo_mcp_server import server as s; "
    "s.DuckDuckGoSearcher.BASE_URL = os.environ['PEER_ENGINE']; s.main()"
)


def options(description, *, peer=True):
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("DDG_")]:
        del os.environ[name]
    # Or a start would compile whatever its installer had not.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=1)
    if peer:
        parser.add_argument(
            "--peer", required=True, help="a Python with duckduckgo-mcp-server 0.7.0 installed"
        )
    return parser


class Contender:
    def __init__(self, peer_python=None):
        self.is_peer = bool(peer_python)
        self.name = "duckduckgo-mcp-server" if peer_python else "ddg-worker"
        self.command = [peer_python, "-c", _PEER] if peer_python else COMMAND

    def variables(self, web, given):
        return (
            UNLIMITED
            | {"DDG_ENGINE_URLS": engine_urls(web), "PEER_ENGINE": f"{web}/duckduckgo/html/"}
            | given
        )

    def stdio(self, web, **given):
        return QuietStdioServer(command=self.command, **self.variables(web, given))

    def http(self, web, **given):
        variables = self.variables(web, given)
        return (
            PeerHttpServer(self.command, variables)
            if self.is_peer
            else KeptHttpServer(command=self.command, **variables)
        )


@contextmanager
def free_search_mcp(python):
    """That server, kept to the pages that it is given: its warm-up would ask Bing, and its guard DNS."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "PREWARM": "false",
            "SSRF_RESOLVE_ADDRESSES": "never",
            "FETCH_STRATEGY": "http",
            "ALLOW_PRIVATE_HOSTS": "true",
            "FETCH_RATE_LIMIT_PER_MINUTE": "100000000",
            "CACHE_DIR": folder,
            "CONFIG_DIR": folder,
        }
        variables = {f"SEARCH_MCP_{name}": value for name, value in settings.items()}
        with FreeSearchServer(command=[python, "-m", "search_mcp"], **variables) as server:
            yield server


class QuietStdioServer(StdioServer):
    def receive(self):
        """Skips the notifications that the peer sends."""
        while "id" not in (reply := super().receive()):
            pass
        return reply


class FreeSearchServer(QuietStdioServer):
    def call(self, name, **arguments):
        assert name == "fetch_content", "its search cannot be pointed at loopback"
        return super().call("fetch", **arguments, render="http", force_refresh=True)


class KeptHttpServer(HttpServer):
    def client(self):
        return HttpClient(self.connect())


class PeerHttpServer(KeptHttpServer):
    def __init__(self, command, variables):
        with socket.create_server(("127.0.0.1", 0)) as free:  # It reads port 0 as its default.
            self.port = free.getsockname()[1]
        flags = ("--transport", "streamable-http", "--port", str(self.port))
        Server.__init__(self, *flags, command=command, **variables)
        self.logged("running on")


class HttpClient:
    """One kept connection, which also speaks the peer's sessions and SSE framing."""

    def __init__(self, connection):
        self.connection = connection
        self._headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        self.ask(message("initialize", INITIALIZE))
        self.ask({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def ask(self, request):
        self.connection.request("POST", "/mcp", json.dumps(request).encode(), self._headers)
        response = self.connection.getresponse()
        if session := response.headers["Mcp-Session-Id"]:
            self._headers["Mcp-Session-Id"] = session
        body = response.read()
        return json.loads(body if body[:1] == b"{" else body.rpartition(b"\ndata: ")[2]) if body else None

    def call(self, name, **arguments):
        return self.ask(tool_call(name, **arguments))


@contextmanager
def web_process(routes, tls=None):
    """Serves `routes` from a forked process, so that it shares no interpreter lock with the load."""
    ours, theirs = multiprocessing.Pipe()

    def serve():
        ours.close()
        origin = Origin(routes, tls=tls)
        origin.record = lambda _: None
        theirs.send(origin.url)
        theirs.poll(None)

    process = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
    process.start()
    try:
        yield ours.recv()
    finally:
        process.kill()
        process.join()


def capture(name):
    return (DATA / "engines" / name).read_bytes()


def real_pages(count, seed, pattern="*.jsonl.gz"):
    """A seeded sample of the real pages, leaving out the mostly synthetic set."""
    lines = [
        line
        for path in sorted((DATA / "pages").glob(pattern))
        if "defuddle" not in path.name
        for line in gzip.decompress(path.read_bytes()).split(b"\n")
        if line
    ]
    sample = random.Random(seed).sample(lines, min(count, len(lines)))
    return [json.loads(line)["html"].encode(errors="replace") for line in sample]


def cpu_seconds(server):
    """Of the server, and of the children that it has or has had."""
    return _cpu_seconds(server.process.pid)


def _cpu_seconds(pid):
    # The process's own clock has nanoseconds, where /proc counts ticks.
    seconds = time.clock_gettime((~pid << 3) | 2)
    reaped = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # It has just ended.
            seconds += sum(_cpu_seconds(int(child)) for child in listing.read_text().split())
    return seconds + sum(map(int, reaped)) / os.sysconf("SC_CLK_TCK")


def status(server, field):
    """A number from the process's status: VmRSS or VmHWM (in MB), or Threads."""
    lines = Path(f"/proc/{server.process.pid}/status").read_text().splitlines()
    value = next(int(line.split()[1]) for line in lines if line.startswith(f"{field}:"))
    return value / 1024 if field.startswith("Vm") else value


def timed(action):
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def _cell(value):
    return (f"{value:.3g}" if value < 100 else f"{value:.0f}") if isinstance(value, float) else str(value)


def row(*cells):
    print("|", " | ".join(map(_cell, cells)), "|", flush=True)


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))
