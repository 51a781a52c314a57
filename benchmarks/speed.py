"""Speed and memory from outside: python -m benchmarks.speed --peer PYTHON [--free-search PYTHON]"""

import queue
import socket
import socketserver
import ssl
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from statistics import fmean, median

import trustme

from benchmarks import rig
from tests.support.origin import reply
from tests.support.servers import message, text_of

ROUND_TRIP = 0.05
RESULT_PAGES = ("flutter", "nine_results", "radio_quotes", "one_ad", "instant_answer", "nintendo", "golang")


class Distance(socketserver.BaseRequestHandler):
    """Relays a connection with the delays of a far server, the TCP handshake's included."""

    def handle(self):
        time.sleep(ROUND_TRIP)
        with socket.create_connection(self.server.target) as far, ThreadPoolExecutor(4) as threads:
            for source, sink in ((self.request, far), (far, self.request)):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                wire = queue.SimpleQueue()
                threads.submit(self._take, source, wire)
                threads.submit(self._deliver, wire, sink)

    def _take(self, source, wire):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                wire.put((time.monotonic() + ROUND_TRIP / 2, data))
        wire.put(None)

    def _deliver(self, wire, sink):
        with suppress(OSError):
            while item := wire.get():
                time.sleep(max(0, item[0] - time.monotonic()))
                sink.sendall(item[1])
            sink.shutdown(socket.SHUT_RDWR)


def in_turns(servers, tool, calls):
    """CPU and latencies in ms. The servers alternate call by call, so that both meet the same machine."""
    for server in servers:
        server.call(tool, **calls[0])
    time.sleep(1.5)
    before, latencies = [rig.cpu_seconds(server) for server in servers], [[] for _ in servers]
    failures = Counter()
    for arguments in calls:
        for server, own in zip(servers, latencies, strict=True):
            seconds, answer = rig.timed(lambda: server.call(tool, **arguments))  # noqa: B023
            assert tool != "search" or text_of(answer).startswith("Found"), text_of(answer)
            failures[server] += answer["result"].get("isError", False)
            own.append(seconds * 1000)
    # Some real pages have no text. Many failures would be a limit at work, and refusals are cheap.
    assert max(failures.values()) <= len(calls) / 5, list(failures.values())
    cpu = [(rig.cpu_seconds(s) - b) * 1000 / len(calls) for s, b in zip(servers, before, strict=True)]
    return cpu, [median(own) for own in latencies]


def compare(label, pair, *, more_is_better=False):
    ours, peer = pair
    rig.row(label, float(ours), float(peer), f"{ours / peer if more_is_better else peer / ours:.2f}x")


def over_stdio(contenders, web, fetches):
    with ExitStack() as stack:
        servers = [stack.enter_context(contender.stdio(web)) for contender in contenders]
        for server in servers:
            server.call("search", query="first")
            server.call("fetch_content", **fetches[0])
        time.sleep(1.5)
        compare(
            "Resident memory, idle after a search and a fetch (MB)", [rig.status(s, "VmRSS") for s in servers]
        )
        cpu, latency = in_turns(servers, "fetch_content", fetches)
        compare("`fetch_content`, CPU (ms)", cpu)
        compare("`fetch_content`, median latency (ms)", latency)
        cpu, _ = in_turns(servers, "search", [{"query": str(n)} for n in range(70)])
        compare("`search`, CPU (ms)", cpu)


def beside_free_search(ours, python, web, fetches):
    print()
    rig.header("", ours.name, "free-search-mcp", "Better by")
    with ours.stdio(web) as server, rig.free_search_mcp(python) as other:
        cpu, latency = in_turns([server, other], "fetch_content", fetches)
        compare("Reading a page, CPU (ms)", cpu)
        compare("Reading a page, median latency (ms)", latency)
        compare("Resident memory afterwards (MB)", [rig.status(s, "VmRSS") for s in (server, other)])


def under_load(contender, web, fetches):
    with contender.http(web) as server:
        clients = [server.client() for _ in range(16)]
        clients[0].call("fetch_content", **fetches[0])
        work = iter(fetches)

        def load(client):
            return [rig.timed(lambda: client.call("fetch_content", **call))[0] for call in work]  # noqa: B023

        with ThreadPoolExecutor(len(clients)) as threads:
            seconds, latencies = rig.timed(lambda: [t for own in threads.map(load, clients) for t in own])
        return len(latencies) / seconds, rig.percentile(latencies, 0.99) * 1000, rig.status(server, "VmHWM")


def far_searches(contenders, routes):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with ExitStack() as stack:
        near = stack.enter_context(rig.web_process(routes, context))
        relay = stack.enter_context(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Distance))
        relay.target, relay.daemon_threads = ("127.0.0.1", int(near.rpartition(":")[2])), True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        stack.callback(relay.shutdown)
        pem = stack.enter_context(tempfile.NamedTemporaryFile())
        authority.cert_pem.write_to_path(pem.name)
        far = f"https://127.0.0.1:{relay.server_address[1]}"
        servers = [
            stack.enter_context(contender.stdio(far, DDG_CA_CERTS=pem.name)) for contender in contenders
        ]
        return in_turns(servers, "search", [{"query": str(n)} for n in range(28)])[1]


def start_up(contender, web, pause):
    """Milliseconds to `tools/list`, and for a first search made `pause` seconds later."""
    start = time.perf_counter()
    with contender.stdio(web) as server:
        server.ask(message("tools/list"))
        listed = time.perf_counter() - start
        time.sleep(pause)
        return listed * 1000, rig.timed(lambda: server.call("search", query="0"))[0] * 1000


def from_cache(ours, web, fetches):
    with ours.stdio(web, DDG_CACHE_TTL="300") as server:
        for label, calls in {
            "A cache hit, CPU (ms)": fetches[:1] * 300,
            "The next window, CPU (ms)": [
                fetches[0] | {"start_index": n, "max_length": 4000} for n in range(300)
            ],
        }.items():
            rig.row(label, fmean(in_turns([server], "fetch_content", calls)[0]), "", "")


def main():
    parser = rig.options(__doc__)
    parser.add_argument("--free-search", help="a Python with free-search-mcp 0.16 installed")
    parser.add_argument("--pages", type=int, default=300)
    parser.add_argument("--files", default="*.jsonl.gz", help="which of the page files to sample")
    given = parser.parse_args()
    contenders = [rig.Contender(), rig.Contender(given.peer)]
    pages = rig.real_pages(given.pages, given.seed, given.files)
    results = [rig.capture(f"duckduckgo_html/{name}.html") for name in RESULT_PAGES]
    routes = {f"/page/{number}": reply(page) for number, page in enumerate(pages)}
    routes["/duckduckgo/*"] = lambda e: e.reply(results[sum(e.fields["q"].encode()) % len(results)])
    print(f"{len(pages)} pages, mean {fmean(map(len, pages)) / 1000:.0f} KB\n")
    rig.header("", *(contender.name for contender in contenders), "Better by")
    with rig.web_process(routes) as web:
        fetches = [{"url": f"{web}/page/{number}"} for number in range(len(pages))]
        over_stdio(contenders, web, fetches)
        rate, p99, memory = zip(
            *(under_load(contender, web, fetches) for contender in contenders), strict=True
        )
        compare("Fetches a second, 16 HTTP clients", rate, more_is_better=True)
        compare("Their p99 (ms)", p99)
        compare("Peak memory under that load (MB)", memory)
        compare("Repeated `search` over TLS, 50 ms round trip (ms)", far_searches(contenders, routes))
        starts = {
            pause: [[start_up(c, web, pause) for c in contenders] for _ in range(5)] for pause in (0, 1)
        }
        every = starts[0] + starts[1]
        compare("Spawn to `tools/list` (ms)", [median(run[side][0] for run in every) for side in (0, 1)])
        for pause, runs in starts.items():
            compare(
                f"First `search`, {pause} s later (ms)",
                [median(run[side][1] for run in runs) for side in (0, 1)],
            )
        from_cache(contenders[0], web, fetches)
        if given.free_search:
            beside_free_search(contenders[0], given.free_search, web, fetches)


if __name__ == "__main__":
    main()
