import asyncio
import inspect
import os
import subprocess
import sys

import anyio
import pytest

import ddg_worker
from tests.support import pages
from tests.support.origin import reply, stall

PROGRAM = """
import asyncio, sys
from concurrent.futures import ThreadPoolExecutor
import ddg_worker

async def inside_a_loop():
    return ddg_worker.search("cats", max_results=1)[0].url

print(asyncio.run(inside_a_loop()))
with ThreadPoolExecutor(8) as threads:
    print({page.title for page in threads.map(ddg_worker.fetch, [sys.argv[1]] * 16)})
print(asyncio.run(ddg_worker.afetch(sys.argv[1])).title)
print(asyncio.run(ddg_worker.asearch("cats", max_results=1))[0].url)
print(callable(ddg_worker.search), "mcp" in sys.modules)
"""


def test_the_functions_share_a_worker_across_threads_and_loops(origin, variables):
    origin.routes |= {"/duckduckgo/*": reply(pages.duckduckgo(pages.links(3))), "/": reply(pages.article())}
    command = [sys.executable, "-c", PROGRAM, origin.url]
    ended = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=60)
    assert (ended.stdout.splitlines(), ended.stderr) == (
        ["https://example.com/0", "{'A title'}", "A title", "https://example.com/0", "True False"],
        "",
    )
    assert len(origin.seen) == 2


def test_every_public_name_exists():
    assert all(callable(getattr(ddg_worker, name)) for name in ddg_worker.__all__)


def test_a_closed_worker_says_so(make_worker):
    with make_worker() as worker:
        pass
    with pytest.raises(ddg_worker.WorkerError, match="closed"):
        worker.search("cats")


def test_the_awaitable_twins_look_like_coroutines_with_the_same_parameters():
    for twin, blocking in ((ddg_worker.afetch, ddg_worker.fetch), (ddg_worker.asearch, ddg_worker.search)):
        assert inspect.iscoroutinefunction(twin)
        assert inspect.signature(twin) == inspect.signature(blocking)
    assert inspect.signature(ddg_worker.afetch).return_annotation is ddg_worker.Page


def test_cancelling_an_awaited_call_ends_its_download(make_worker, origin):
    origin.routes["/"] = stall
    worker = make_worker(timeout=600)

    async def leave():
        call = asyncio.ensure_future(worker.afetch(origin.url))
        await asyncio.to_thread(origin.arrivals.acquire)
        call.cancel()
        await asyncio.wait([call])
        return call.cancelled()

    assert asyncio.run(leave())
    assert origin.hangups.acquire(timeout=60)


def test_closing_a_worker_gives_an_awaited_call_an_error(make_worker, origin):
    origin.routes["/"] = stall
    worker = make_worker(timeout=600)

    async def wait():
        call = asyncio.ensure_future(worker.afetch(origin.url))
        await asyncio.to_thread(origin.arrivals.acquire)
        await asyncio.to_thread(worker.close)
        await call

    with pytest.raises(ddg_worker.WorkerError, match="closed"):
        asyncio.run(wait())


def test_a_call_can_be_awaited_under_trio(make_worker, origin):
    pytest.importorskip("trio")
    origin.routes["/"] = reply(pages.article())
    assert anyio.run(make_worker().afetch, origin.url, backend="trio").title == "A title"


FORKING = """
import os, sys, warnings
import ddg_worker

warnings.simplefilter("ignore", DeprecationWarning)
worker = ddg_worker.Worker()
for fetch in (worker.fetch, ddg_worker.fetch):
    fetch(sys.argv[1] + "/before")
    if not os.fork():
        print(fetch(sys.argv[1] + "/child").content)
        worker.close()
        sys.exit()
    assert os.wait()[1] == 0
    print(fetch(sys.argv[1] + "/after").content, flush=True)
worker.close()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
def test_a_worker_that_was_used_before_a_fork_works_on_both_sides_of_it(origin, variables):
    origin.routes["/*"] = lambda exchange: exchange.reply(exchange.path, 200, "text/plain")
    command = [sys.executable, "-c", FORKING, origin.url]
    ended = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=60)
    assert (ended.stdout.split(), ended.stderr) == (["/child", "/after"] * 2, "")
    before, child, after = (seen.client_port for seen in origin.seen[:3])
    assert before == after != child
