"""What a warm provider adds to the provider's own time, and what providers cost at the start and the exit.

    python -m benchmarks.providers [--calls 300]

The provider is the tests' stand-in, which answers at once with ten results. Its own time is that of the
same request from a bare blocking client.
"""

import argparse
import http.client
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from ddg_worker import Settings, Worker
from tests.providers import stand_in
from tests.providers.support import toml
from tests.support.origin import Origin
from tests.support.servers import StdioServer, tool_call

REQUEST = json.dumps(tool_call("search", query="q"))
UNLIMITED = {"DDG_CACHE_TTL": "0", "DDG_SEARCH_BURST": "1000000"}
START = """
import sys, time, ddg_worker.worker
start = time.perf_counter()
ddg_worker.Worker()
print((time.perf_counter() - start) * 1000, sum("providers" in name or "mcp" in name for name in sys.modules))
"""


def milliseconds(job: Callable[[], object], calls: int) -> list[float]:
    job()
    times = []
    for _ in range(calls):
        start = time.perf_counter()
        job()
        times.append((time.perf_counter() - start) * 1000)
    return times


def listing(folder: Path, **entries: dict[str, object]) -> dict[str, str]:
    path = folder / "providers.toml"
    path.write_text(toml({name: {"tool": "search", **entry} for name, entry in entries.items()}))
    return {"DDG_ENGINES": ",".join(entries), "DDG_PROVIDERS_FILE": str(path), **UNLIMITED}


def child(folder: Path, *quirks: str) -> dict[str, object]:
    return {"command": sys.executable, "args": [stand_in.__file__, str(folder), *quirks]}


def compare(label: str, environ: dict[str, str], bare: Callable[[], object], calls: int) -> None:
    own = statistics.median(milliseconds(bare, calls))
    with Worker(Settings(environ=environ)) as worker:
        added = [each - own for each in milliseconds(lambda: worker.search("q"), calls)]
    median, p95 = statistics.median(added), statistics.quantiles(added, n=20)[-1]
    print(f"{label}: adds {median:.1f} ms (95th percentile {p95:.1f}) to its own {own:.2f} ms")


def over_stdio(folder: Path, calls: int) -> None:
    command = [sys.executable, stand_in.__file__, str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def bare() -> str:
            print(REQUEST, file=process.stdin, flush=True)
            return process.stdout.readline()

        compare("stdio", listing(folder, mine=child(folder)), bare, calls)


def over_http(folder: Path, calls: int, *, framed: bool) -> None:
    server = stand_in.StandIn()
    server.framed, server.sessions = framed, {"bare"}
    with Origin({"/mcp": server}) as origin:
        connection = http.client.HTTPConnection("127.0.0.1", origin.port)

        def bare() -> bytes:
            connection.request("POST", "/mcp", REQUEST, {"Mcp-Session-Id": "bare"})
            return connection.getresponse().read()

        environ = listing(folder, mine={"url": f"http://127.0.0.1:{origin.port}/mcp", "allow_private": True})
        compare("HTTP, event stream" if framed else "HTTP, JSON", environ, bare, calls)


def start(engines: str) -> None:
    env = os.environ | {"DDG_ENGINES": engines}
    runs = [subprocess.check_output([sys.executable, "-c", START], env=env).split() for _ in range(7)]
    median = statistics.median(float(run[0]) for run in runs)
    print(f"Worker() with {engines}: {median:.1f} ms, {int(runs[0][1])} modules of providers or the SDK")


def exit_time(folder: Path) -> None:
    entries = dict.fromkeys("abc", child(folder, "stubborn", "parent"))
    with StdioServer(**listing(folder, **entries), DDG_SEARCH_MODE="merge") as server:
        server.call("search", query="q")
        began = time.perf_counter()
        server.process.stdin.close()
        server.process.wait()
        print(f"Exit with three children that ignore EOF and SIGTERM: {time.perf_counter() - began:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--calls", type=int, default=300)
    calls = parser.parse_args().calls
    with tempfile.TemporaryDirectory() as name:
        over_stdio(Path(name), calls)
        over_http(Path(name), calls, framed=False)
        over_http(Path(name), calls, framed=True)
        exit_time(Path(name))
    start("yahoo")
    start("yahoo,exa")


if __name__ == "__main__":
    main()
