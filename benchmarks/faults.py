"""Search while engines fail in spells, beside the peer: python -m benchmarks.faults [--peer PYTHON]

Each general engine alternates, independently of the others, between a healthy spell and a faulty one. Their
lengths are exponential, and each faulty spell is one of: block, stall, reset, changed markup. Several worlds,
each with its own seed and servers, run side by side in real time. Both contenders search every 2 s.
"""

import random
import time
from bisect import bisect_right
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from benchmarks import rig
from tests.support.origin import Origin, reply, reset, stall
from tests.support.pages import engine_urls
from tests.support.servers import HttpServer, text_of

PAUSE = 2.0
# What Bing's capture is about. For another query it would be a decoy.
QUERY = "rust programming {}".format
CAPTURES = {
    "duckduckgo": ("duckduckgo_html/flutter.html", "duckduckgo_html/challenge_a.html", 202),
    "duckduckgo-lite": ("duckduckgo_lite/tauri.html", "duckduckgo_lite/challenge_202.html", 202),
    "yahoo": ("yahoo/rust.html", None, 200),
    "bing": ("bing/rust.html", "bing/challenge_chinese.html", 200),
    "brave": ("brave/rust.html", "brave/captcha.html", 429),
}


def behaviours(engine):
    results, block, status = CAPTURES[engine]
    page = rig.capture(results)
    return {
        "up": reply(page),
        "block": reply(rig.capture(block) if block else b"", status),
        "stall": stall,
        "reset": reset,
        "markup": reply(page.replace(b"class=", b"data-style=")),
    }


class World(Origin):
    def __init__(self, seed, given):
        super().__init__({"/wikipedia/*": reply(rig.capture("wikipedia/list_search_america.json"))})
        self.start, self._spells = time.monotonic(), {}
        chance = random.Random(seed)
        for engine in CAPTURES:
            ends, states = [], []
            is_up = chance.random() < given.up / (given.up + given.down)
            while not ends or ends[-1] < given.seconds + 120:
                ends.append(
                    (ends[-1] if ends else 0) + chance.expovariate(1 / (given.up if is_up else given.down))
                )
                states.append("up" if is_up else chance.choice(["block", "stall", "reset", "markup"]))
                is_up = not is_up
            self._spells[engine] = (ends, states)
            self.routes[f"/{engine}/*"] = self._route(engine, behaviours(engine))

    def state(self, engine):
        ends, states = self._spells[engine]
        return states[bisect_right(ends, time.monotonic() - self.start)]

    def _route(self, engine, routes):
        return lambda exchange: routes[self.state(engine)](exchange)


def search(world, server, number):
    client = server.client()
    any_up = any(world.state(engine) == "up" for engine in CAPTURES)
    seconds, answer = rig.timed(lambda: client.call("search", query=QUERY(number)))
    client.connection.close()
    text = text_of(answer)
    if text.startswith("Found"):
        outcome = "encyclopedia only" if "encyclopedia" in text else "answered"
    else:
        outcome = "error" if answer["result"]["isError"] else "no results"
    return any_up, outcome, seconds


def spells(given):
    contenders = [rig.Contender(), *([rig.Contender(given.peer)] if given.peer else [])]
    limits = {"DDG_SEARCH_RPM": "30", "DDG_SEARCH_BURST": "5", "DDG_ENGINE_INTERVAL": "1"}
    with ExitStack() as stack:
        worlds = [stack.enter_context(World(given.seed * 1000 + n, given)) for n in range(given.worlds)]
        servers = [
            (
                side,
                world,
                stack.enter_context(contender.http(world.url, **({} if contender.is_peer else limits))),
            )
            for world in worlds
            for side, contender in enumerate(contenders)
        ]
        threads, start = stack.enter_context(ThreadPoolExecutor(256)), time.monotonic()
        calls = [[] for _ in contenders]
        for world in worlds:
            world.start = start
        for number in range(int(given.seconds / PAUSE)):
            for place, (side, world, server) in enumerate(servers):
                time.sleep(max(0, start + (number + place / len(servers)) * PAUSE - time.monotonic()))
                calls[side].append(threads.submit(search, world, server, number))
        rig.header("", "Searches with an engine up", "Answered", "Empty successes", "Median s", "p99 s")
        for contender, futures in zip(contenders, calls, strict=True):
            results = [future.result() for future in futures]
            possible = Counter(outcome for any_up, outcome, _ in results if any_up)
            times = [seconds for *_, seconds in results]
            false_empty = sum(outcome == "no results" for _, outcome, _ in results)
            share = f"{possible['answered'] / possible.total():.1%}"
            rig.row(
                contender.name,
                possible.total(),
                share,
                false_empty,
                median(times),
                rig.percentile(times, 0.99),
            )


def scenario(label, routes, searches, at_once=False):
    """Under default limits. An engine that `routes` does not name is healthy."""
    routes = {f"/{name}/*": routes.get(name) or behaviours(name)["up"] for name in CAPTURES}
    with Origin(routes) as web, HttpServer(DDG_ENGINE_URLS=engine_urls(web.url)) as server:

        def timed(number):
            return rig.timed(lambda: server.call("search", query=QUERY(number)))

        with ThreadPoolExecutor(searches if at_once else 1) as threads:
            calls = list(threads.map(timed, range(searches)))
        answered = sum(text_of(answer).startswith("Found") for _, answer in calls)
        times = " ".join(f"{seconds:.2f}" for seconds, _ in calls)
        label = f"{label}, {searches} {'at once' if at_once else 'in a row'}"
        rig.row(label, answered, len(web.requests_to("/duckduckgo/")), len(web.seen), times)


def late(route, seconds):
    return lambda exchange: (time.sleep(seconds), route(exchange))


def main():
    parser = rig.options(__doc__, peer=False)
    parser.add_argument("--peer", help="a Python with duckduckgo-mcp-server 0.7.0 installed")
    parser.add_argument("--worlds", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=400)
    parser.add_argument("--up", type=float, default=90, help="mean seconds of a healthy spell")
    parser.add_argument("--down", type=float, default=30, help="mean seconds of a faulty spell")
    given = parser.parse_args()
    rig.header("Network", "Answered", "Requests to DuckDuckGo", "Requests in all", "Seconds for each")
    scenario("DuckDuckGo silent", {"duckduckgo": stall}, 4)
    scenario("Healthy", {}, 8, at_once=True)
    scenario("DuckDuckGo blocking", {"duckduckgo": behaviours("duckduckgo")["block"]}, 10)
    scenario("Only Bing answers", {name: stall for name in CAPTURES if name != "bing"}, 8)
    scenario("Every reply takes 7 s", {name: late(behaviours(name)["up"], 7) for name in CAPTURES}, 3)
    print()
    spells(given)


if __name__ == "__main__":
    main()
