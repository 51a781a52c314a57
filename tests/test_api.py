import os
import subprocess
import sys

import pytest

import ddg_worker
from tests.support import pages
from tests.support.origin import reply

PROGRAM = """
import asyncio, sys
from concurrent.futures import ThreadPoolExecutor
import ddg_worker

async def inside_a_loop():
    return ddg_worker.search("cats", max_results=1)[0].url

print(asyncio.run(inside_a_loop()))
with ThreadPoolExecutor(8) as threads:
    print({page.title for page in threads.map(ddg_worker.fetch, [sys.argv[1]] * 16)})
print(callable(ddg_worker.search), "mcp" in sys.modules)
"""


def test_the_functions_share_a_worker_across_threads_and_loops(origin, variables):
    origin.routes |= {"/duckduckgo/*": reply(pages.duckduckgo(pages.links(3))), "/": reply(pages.article())}
    command = [sys.executable, "-c", PROGRAM, origin.url]
    ended = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=60)
    assert (ended.stdout.splitlines(), ended.stderr) == (
        ["https://example.com/0", "{'A title'}", "True False"],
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
