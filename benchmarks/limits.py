"""Deadlines, memory and exit, beside the peer: python -m benchmarks.limits --peer PYTHON"""

import queue
import resource
import time

from benchmarks import rig
from benchmarks.hostile import gzip_bomb
from tests.support.origin import drip, reply, stall
from tests.support.servers import message, tool_call

TIMEOUT = 3
ADDRESS_SPACE = 4 << 30


def overrun(server, web, backend):
    try:
        seconds, _ = rig.timed(lambda: server.call("fetch_content", url=f"{web}/drip", backend=backend))
    except queue.Empty:
        return "no answer in 60 s"
    return seconds - TIMEOUT


def bomb(server, web, backend):
    resource.prlimit(server.process.pid, resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    before = rig.status(server, "VmRSS")
    server.call("fetch_content", url=f"{web}/bomb", backend=backend)
    return rig.status(server, "VmHWM") - before


def hold_16(server, web, backend):
    for number in range(16):
        server.send(tool_call("fetch_content", number, url=f"{web}/stall?{number}", backend=backend))
    time.sleep(1)


def search_and_ping(server, web, backend):
    hold_16(server, web, backend)
    return rig.timed(lambda: (server.call("search", query="x"), server.ask(message("ping", id=99))))[0]


def exit_time(server, web, backend):
    hold_16(server, web, backend)
    return rig.timed(lambda: (server.process.stdin.close(), server.process.wait(60)))[0]


CASES = {
    "Time past DDG_TIMEOUT on a dripping body (s)": overrun,
    "Extra memory for a 1 GiB gzip bomb (MB)": bomb,
    "A search and a ping behind 16 stalled fetches (s)": search_and_ping,
    "Closing stdin with those under way, to exit (s)": exit_time,
}


def main():
    contenders = [rig.Contender(), rig.Contender(rig.options(__doc__).parse_args().peer)]
    routes = {"/drip": drip, "/stall": stall, "/bomb": reply(gzip_bomb(1024), Content_Encoding="gzip")}
    routes |= {"/": reply("<p>Hello"), "/duckduckgo/*": reply(rig.capture("duckduckgo_html/flutter.html"))}
    columns = [(contenders[0], "requests"), (contenders[0], "curl"), (contenders[1], "httpx")]
    rig.header("", *(f"{contender.name}, {backend}" for contender, backend in columns))
    with rig.web_process(routes) as web:
        for label, case in CASES.items():
            cells = []
            for contender, backend in columns:
                with contender.stdio(web, DDG_TIMEOUT=str(TIMEOUT)) as server:
                    server.call("fetch_content", url=web, backend=backend)
                    time.sleep(1.5)
                    cells.append(case(server, web, backend))
                    server.process.kill()
            rig.row(label, *cells)


if __name__ == "__main__":
    main()
