"""A bounded, seeded stress run on loopback: python -m benchmarks.stress [--short]

Exits with 1 if any promise is broken. Each server has a cap on memory, and the whole run has one on time.
"""

import json
import os
import random
import re
import resource
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from benchmarks import hostile, rig, samples
from tests.pdf.builder import make_pdf
from tests.support import pages
from tests.support.origin import Origin, reply, stall
from tests.support.servers import text_of, tool_call

BACKENDS = ("requests", "curl")
DATA_CAP = 3 << 30
# Names never reach real DNS: one stalls, and one answers with a refused address on every second look-up.
WITH_STAND_IN_DNS = """
import itertools, socket, time
from ddg_worker.cli.main import main
from ddg_worker.browser import renderer
from ddg_worker.pages import parser
renderer.IDLE_SECONDS = parser.CHILDREN_IDLE_SECONDS = 2
real, turns = socket.getaddrinfo, itertools.cycle(["127.0.0.1", "127.0.0.2"])
def stand_in(host, *args, **options):
    if host == "stalled.test":
        time.sleep(600)
    return real(next(turns) if host == "changing.test" else "127.0.0.1", *args, **options)
socket.getaddrinfo = stand_in
raise SystemExit(main())
"""
failures = []


def check(promise, holds, figure=""):
    rig.row(promise, figure, "ok" if holds else "BROKEN")
    if not holds:
        failures.append(promise)


def is_clear_error(answer):
    return answer["result"]["isError"] and re.match(r"Error: (?!An internal).{30}", text_of(answer))


def is_clear(answer):
    return is_clear_error(answer) or not answer["result"]["isError"]


def children_of(server):
    listings = Path(f"/proc/{server.process.pid}").glob("task/*/children")
    return [int(child) for listing in listings for child in listing.read_text().split()]


def holdings(server):
    return {
        "threads": rig.status(server, "Threads"),
        "descriptors": len(os.listdir(f"/proc/{server.process.pid}/fd")),
        "children": len(children_of(server)),
    }


@contextmanager
def watched(label, web, **variables):
    """A server whose health is polled throughout, and whose memory and log are judged at the end."""
    contender = rig.Contender()
    contender.command = [sys.executable, "-c", WITH_STAND_IN_DNS]
    scratch = tempfile.TemporaryDirectory()
    with contender.http(web, TMPDIR=scratch.name, **variables) as server, ThreadPoolExecutor(1) as thread:
        if "DDG_BROWSER" not in variables:  # It would inherit the cap, and reserves more than it uses.
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (DATA_CAP, DATA_CAP))
        time.sleep(1)
        done = threading.Event()

        def poll():
            waits = [0.0]
            while not done.wait(0.05):
                waits.append(rig.timed(lambda: server.request("GET", "/healthz"))[0])
            return max(waits)

        worst = thread.submit(poll)
        try:
            yield server
        finally:
            done.set()
        check(
            f"{label}: /healthz within {given.health_ms} ms",
            worst.result() * 1000 < given.health_ms,
            worst.result() * 1000,
        )
        check(f"{label}: peak memory under 600 MB", (peak := rig.status(server, "VmHWM")) < 600, peak)
    check(
        f"{label}: exits 0, with no traceback",
        not server.process.returncode and "Traceback" not in "".join(server.log),
    )
    with scratch:
        check(f"{label}: no temporary file is left", not os.listdir(scratch.name))
    sys.stderr.writelines(line for line in server.log if " INFO " not in line and " WARNING " not in line)


def fetch_all(server, urls, width, backends=BACKENDS, **arguments):
    def fetch(item):
        name, url, backend = item
        return f"{name} on {backend}", *rig.timed(
            lambda: server.call("fetch_content", url=url, backend=backend, **arguments)
        )

    with ThreadPoolExecutor(width) as threads:
        return list(
            threads.map(fetch, [(name, url, backend) for name, url in urls.items() for backend in backends])
        )


def judge(label, results, timeout, is_right):
    wrong = [f"{name}: {text_of(answer)[:80]!r}" for name, _, answer in results if not is_right(answer)]
    check(f"{label}: {len(results)} right answers", not wrong, "; ".join(wrong[:5]))
    name, slowest, _ = max(results, key=lambda result: result[1])
    check(
        f"{label}: all by the deadline of {timeout} s",
        slowest < timeout + given.slack,
        f"{slowest:.2f} s, {name}",
    )


@contextmanager
def served(routes):
    with rig.web_process({f"/{quote(name)}": route for name, route in routes.items()}) as web:
        yield web, {name: f"{web}/{quote(name)}" for name in routes}


def hostile_origins():
    routes = hostile.slow_origins() | hostile.broken_origins() | hostile.bombs()
    with served(routes) as (web, urls), watched("origins", web, DDG_TIMEOUT="3") as server:
        with socket.create_server(("127.0.0.1", 0)) as mute:
            urls["stalled handshake"] = f"https://127.0.0.1:{mute.getsockname()[1]}/"
            urls["stalled resolver"] = web.replace("127.0.0.1", "stalled.test")
            judge("origins", fetch_all(server, urls, 8), 3, is_clear_error)
        time.sleep(0.5)
        check(
            "origins: every thread is free", b"ddg_busy_threads 0.0" in server.request("GET", "/metrics").data
        )


def changing_answers():
    with (
        Origin({"/*": reply("fine", Connection="close")}) as allowed,
        socket.create_server(("127.0.0.2", allowed.port)) as refused,
    ):
        with watched(
            "rebinding",
            allowed.url,
            DDG_ALLOW_PRIVATE_URLS="0",
            DDG_ALLOW_NETWORKS="127.0.0.1",
            DDG_TIMEOUT="3",
        ) as server:
            results = fetch_all(server, {n: f"http://changing.test:{allowed.port}/{n}" for n in range(9)}, 1)
            results += fetch_all(server, {"odd": f"http://changing.test:{allowed.port}/"}, 2)
            judge("rebinding", results, 3, lambda answer: re.search("fine|is refused", text_of(answer)))
        refused.setblocking(False)
        try:
            refused.accept()[0].close()
        except BlockingIOError:
            check("rebinding: the refused address is never dialled", True)
        else:
            check("rebinding: the refused address is never dialled", False)


def hostile_documents():
    with served(hostile.documents()) as (web, urls), watched("documents", web) as server:
        judge(
            "documents",
            fetch_all(server, urls, 2),
            25,
            in_time,
        )
        if not given.short:
            judge(
                "documents, with a query",
                fetch_all(server, urls, 2, query="deep x", view="full"),
                25,
                is_clear,
            )


def in_time(answer):
    return is_clear(answer) and "timed out" not in text_of(answer)


def check_children_end(label, server):
    time.sleep(3.5)
    check(f"{label}: no child outlasts its idle time", not children_of(server))


def read_in_every_view(label, routes, views):
    with served(routes) as (web, urls), watched(label, web) as server:
        for view in views[: 2 if given.short else None]:
            judge(f"{label}, {view or 'main'}", fetch_all(server, urls, 2, ["auto"], **view), 25, in_time)
        check_children_end(label, server)


def hostile_files():
    read_in_every_view("files", hostile.files(), [{}, {"view": "image"}, {"query": "title x"}, {"find": "="}])


def tangled_pages():
    read_in_every_view(
        "pages", hostile.tangled_pages(), [{}, {"view": "links"}, {"query": "words"}, {"find": "o"}]
    )


def killed_children():
    def own_file(exchange):
        exchange.reply(samples.docx([f"For {exchange.path}.", *pages.prose(3000)]))

    with (
        rig.web_process({"/*": own_file}) as web,
        watched("killed children", web) as server,
        ThreadPoolExecutor(1) as thread,
    ):
        calls = thread.submit(fetch_all, server, {n: f"{web}/{n}" for n in range(40)}, 4, ["auto"])
        while wait([calls], 0.15).not_done:
            with suppress(OSError):
                for child in children_of(server)[:1]:
                    os.kill(child, signal.SIGKILL)
        results = calls.result()
        check("killed children: some calls meet one", any("crashed" in text_of(a) for *_, a in results))
        own = {name: f"For /{name.split()[0]}." in text_of(answer) for name, _, answer in results}
        judge(
            "killed children", [each for each in results if not own[each[0]]] or results, 25, is_clear_error
        )
        check(
            "killed children: the next call is answered",
            "For /x." in text_of(server.call("fetch_content", url=f"{web}/x")),
        )
        check_children_end("killed children", server)


def restless_pages():
    if not shutil.which("chromium"):
        return rig.row("browser", "chromium is not installed", "skipped")
    settings = {"DDG_BROWSER": "auto", "DDG_BROWSER_SANDBOX": "off", "DDG_TIMEOUT": "10"}
    routes = hostile.restless_pages() | {"calm": reply(samples.script_built(["All is calm."]))}
    with served(routes) as (web, urls), watched("browser", web, **settings) as server:
        results = fetch_all(server, urls, 1, ["browser"])
        judge("browser", results, 10, is_clear)
        check("browser: a calm page after them is read", "All is calm." in text_of(results[-1][2]))
        return check_children_end("browser", server)


def every_thread_at_the_limit():
    page = reply(hostile.full_size_page())
    with (
        served({str(n): page for n in range(8)}) as (web, urls),
        watched("full-size pages", web, DDG_CACHE_TTL="300") as server,
    ):
        judge("full-size pages", fetch_all(server, urls, 16), 25, is_clear)


def own_page(exchange):
    """Sets a cookie, redirects, and then shows the caller's name and every cookie that came back."""
    name = exchange.fields["name"]
    if "hop" not in exchange.fields:
        return exchange.reply("", 302, Location=f"{exchange.path}&hop=1", Set_Cookie=f"{name}=1; Path=/")
    return exchange.reply(
        pages.article(f"<h1>For {name}: {exchange.headers['Cookie']}.</h1>", *pages.prose(20))
    )


def own_results(exchange):
    name = exchange.fields["q"]
    exchange.reply(pages.duckduckgo([f"http://{exchange.headers['Host']}/own?name={name}"]))


def hostile_clients():
    routes = {"/own": own_page, "/stall": stall, "/long": reply("word " * 50_000, 200, "text/plain")}
    limits = {"DDG_TIMEOUT": "5", "DDG_FETCH_BURST": "200", "DDG_FETCH_RPM": "600"}
    with Origin(routes) as web, watched("clients", web.url, **limits) as server:
        start, gate = time.monotonic(), threading.Barrier(500)

        def call(number):
            gate.wait()
            return number, *rig.timed(
                lambda: server.call("fetch_content", url=f"{web.url}/own?name=n{number}")
            )

        with ThreadPoolExecutor(500) as threads:
            results = list(threads.map(call, range(500)))
        own = [f"For n{n}: n{n}=1." in text_of(answer) for n, _, answer in results]
        others = [result for result, is_own in zip(results, own, strict=True) if not is_own]
        check("500 at once: some are served", any(own), sum(own))
        judge(
            "500 at once: the rest say when to retry",
            others,
            5,
            lambda answer: re.search("Retry in|timed out", text_of(answer)),
        )
        admitted = len({seen.fields["name"] for seen in web.seen})
        check("500 at once: within the bucket", admitted <= 200 + 10 * (time.monotonic() - start), admitted)

        time.sleep(3)
        idle = []
        for number in range(30):
            target = f"{web.url}/{'stall' if number % 2 else 'long'}?{number}"
            idle.append(server.connect())
            body = json.dumps(
                tool_call("fetch_content", url=target, max_length=200_000, backend=BACKENDS[number % 4 // 2])
            )
            idle[-1].request("POST", "/mcp", body, {"Content-Type": "application/json"})
        bad = [
            "{",
            "[]",
            "[" * 200_000,
            " " * 5_000_000,
            '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":7}',
        ]
        check(
            "clients: malformed requests are refused",
            all(b'"error"' in server.request("POST", "/mcp", body).data for body in bad),
        )
        for connection in idle:
            connection.close()
        time.sleep(1)
        check(
            "clients: hang-ups free every thread",
            b"ddg_busy_threads 0.0" in server.request("GET", "/metrics").data,
        )


def soak():
    faults = hostile.broken_origins()
    routes = {f"/{quote(name)}": route for name, route in faults.items()} | {
        "/stall": stall,
        "/own": own_page,
    }
    routes |= {
        "/duckduckgo/*": own_results,
        "/docx": lambda e: e.reply(samples.docx([f"For {e.fields['name']}."])),
        "/frame": lambda e: e.reply(f"<iframe src=/own?name={e.fields['name']}></iframe>"),
        "/embedded": lambda e: e.reply(samples.embedded([f"For {e.fields['name']}.", *pages.prose(5)])),
        "/pdf": lambda e: e.reply(make_pdf([f"For {e.fields['name']}."])),
    }
    with (
        rig.web_process(routes) as web,
        watched("soak", web, DDG_CACHE_TTL="300", DDG_CACHE_MB="4") as server,
    ):

        def one(client, chance, name):
            """Whether the call got its own right answer."""

            def fetch(path, **more):
                url = f"{web}/{path}?name={name}"
                return client.call("fetch_content", url=url, backend=chance.choice(BACKENDS), **more)

            kind = chance.random()
            if kind < 0.02:
                with closing(server.connect()) as leaver:
                    leaver.request(
                        "POST",
                        "/mcp",
                        json.dumps(tool_call("fetch_content", url=f"{web}/stall?{name}")),
                        {"Content-Type": "application/json"},
                    )
                    time.sleep(0.02)
                return True
            if kind < 0.2:
                return is_clear_error(fetch(quote(chance.choice(list(faults)))))
            if kind < 0.26:
                return f"For {name}" in text_of(fetch(chance.choice(["pdf", "docx", "frame", "embedded"])))
            if kind < 0.28:
                both = text_of(fetch("own", more_urls=[f"{web}/own?name={name}b", f"{web}/404"]))
                return f"For {name}: {name}=1." in both and f"For {name}b: {name}b=1." in both
            if kind < 0.4:
                return f"name={name}\n" in text_of(
                    client.call("search", query=name, read_top=chance.choice([0, 1]))
                )
            more = chance.choice(
                [
                    {},
                    {"view": "outline"},
                    {"view": "full"},
                    {"query": name, "max_length": 500},
                    {"find": name},
                ]
            )
            return f"For {name}: {name}=1." in text_of(fetch("own", **more))

        def run(phase, calls):
            def work(number):
                chance, client = random.Random(f"{given.seed} {phase} {number}"), server.client()
                with closing(client.connection):
                    return sum(not one(client, chance, f"{phase}x{number}x{n}") for n in range(calls // 16))

            with ThreadPoolExecutor(16) as threads:
                wrong = sum(threads.map(work, range(16)))
            time.sleep(1)
            return wrong, holdings(server) | {"MB": round(rig.status(server, "VmRSS"))}

        calls = 2400 if given.short else 50_000
        (early, settled), (late, end) = run("a", calls * 2 // 5), run("b", calls * 3 // 5)
        check(f"soak: {calls} calls each get their own answer", not early + late, early + late)
        # The margins let the pool, its kept connections and the children grow to their bounds.
        for what, margin in {"threads": 12, "descriptors": 80, "children": 2, "MB": 40}.items():
            check(
                f"soak: {what} end where they settled",
                end[what] <= settled[what] + margin,
                f"{settled[what]} to {end[what]}",
            )


PARTS = (
    hostile_origins,
    changing_answers,
    hostile_documents,
    hostile_files,
    tangled_pages,
    killed_children,
    restless_pages,
    every_thread_at_the_limit,
    hostile_clients,
    soak,
)

if __name__ == "__main__":
    parser = rig.options(__doc__, peer=False)
    parser.add_argument(
        "--short", action="store_true", help="a shorter soak, and room for a shared CI machine"
    )
    parser.add_argument("parts", nargs="*", help=", ".join(part.__name__ for part in PARTS))
    given = parser.parse_args()
    given.health_ms, given.slack = (2000, 3.0) if given.short else (250, 0.5)
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("The run took too long."))
    signal.alarm(900 if given.short else 3600)
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (min(8192, hard := resource.getrlimit(resource.RLIMIT_NOFILE)[1]), hard)
    )
    rig.header("Promise", "Figure", "")
    for part in PARTS:
        if part.__name__ in (given.parts or [part.__name__]):
            part()
    sys.exit(bool(failures))
