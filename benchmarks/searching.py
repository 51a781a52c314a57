"""What a search costs, beside the peer and an earlier version of ours.

    python -m benchmarks.searching --peer PYTHON --earlier COMMAND

The engines replay captures. The merge is of DuckDuckGo's two pages, Yahoo, Brave and Wikipedia.
"""

from contextlib import ExitStack

from benchmarks import rig
from benchmarks.faults import behaviours
from benchmarks.speed import RESULT_PAGES, compare, far_searches, in_turns
from tests.support.origin import reply

MERGED = ("duckduckgo", "duckduckgo-lite", "yahoo", "brave")
QUERIES = [{"query": str(number)} for number in range(70)]


def cpu(contenders, web, **variables):
    with ExitStack() as stack:
        servers = [stack.enter_context(contender.stdio(web, **variables)) for contender in contenders]
        return in_turns(servers, "search", QUERIES)[0]


def main():
    parser = rig.options(__doc__)
    parser.add_argument("--earlier", required=True, help="the ddg-worker command of an earlier version")
    given = parser.parse_args()
    ours, peer, earlier = rig.Contender(), rig.Contender(given.peer), rig.Contender()
    earlier.command = [given.earlier]
    results = [rig.capture(f"duckduckgo_html/{name}.html") for name in RESULT_PAGES]
    routes = {f"/{name}/*": behaviours(name)["up"] for name in MERGED}
    routes["/duckduckgo/*"] = lambda e: e.reply(results[sum(e.fields["q"].encode()) % len(results)])
    routes["/wikipedia/*"] = reply(rig.capture("wikipedia/list_search_america.json"))
    merging = {"DDG_SEARCH_MODE": "merge", "DDG_ENGINES": ",".join((*MERGED, "wikipedia"))}
    rig.header("", "Now", "The other", "Better by")
    with rig.web_process(routes) as web:
        compare("`search`, CPU (ms), against the peer", cpu([ours, peer], web))
        compare(
            "A merge of five, CPU (ms), against the earlier version", cpu([ours, earlier], web, **merging)
        )
    compare("Repeated `search`, 50 ms round trip (ms), against the peer", far_searches([ours, peer], routes))


if __name__ == "__main__":
    main()
