"""The two rate limits, and each host's share of the threads."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest

from ddg_worker import DNSError, Overloaded, Settings
from ddg_worker.pages.parser import Parser
from ddg_worker.runtime.pool import Pool
from tests.support.origin import redirect, reply, stall

OK = reply("text", 200, "text/plain")


@pytest.fixture
def sites(origin, dns):
    """The URL of a path on a numbered site."""
    dns |= {f"site{n}.test": ["127.0.0.1"] for n in range(20)}
    origin.routes["/*"] = OK
    return lambda site, path="": f"http://site{site}.test:{origin.port}/{path}"


@pytest.fixture
def variables(variables):
    return {name: value for name, value in variables.items() if name != "DDG_FETCH_BURST"}


def outcomes(worker, urls):
    with ThreadPoolExecutor(len(urls)) as threads:
        return [type(call.exception()) for call in [threads.submit(worker.fetch, url) for url in urls]]


def test_by_default_sixty_pages_from_many_sites_need_no_wait(make_worker, sites, origin):
    worker = make_worker(fetch_rpm=0.001, fetch_host_rpm=0.001)
    assert set(outcomes(worker, [sites(n % 20, n) for n in range(60)])) == {type(None)}
    with pytest.raises(Overloaded, match="page downloads is used up"):
        worker.fetch(sites(0, "one more"))


def test_one_host_gets_only_its_burst_and_uses_up_no_others_tokens(make_worker, sites, origin):
    worker = make_worker(fetch_rpm=0.001, fetch_burst=21, fetch_host_burst=20)
    assert outcomes(worker, [sites(0, n) for n in range(50)]).count(Overloaded) == 30
    assert len(origin.seen) == 20
    assert worker.fetch(sites(1)).content == "text"


def test_a_redirect_takes_a_token_from_the_host_that_it_leads_to(make_worker, sites, origin):
    origin.routes["/away"] = redirect(sites(0))
    worker = make_worker(fetch_host_rpm=0.001, fetch_host_burst=1)
    worker.fetch(sites(1, "away"))
    with pytest.raises(Overloaded, match=r"from site0\.test"):
        worker.fetch(sites(2, "away"))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, (20, 20)),
        ({"DDG_FETCH_RPM": "7", "DDG_FETCH_BURST": "99"}, (7, 99)),
        ({"DDG_FETCH_RPM": "7", "DDG_FETCH_HOST_RPM": "3"}, (3, 20)),
    ],
)
def test_a_hosts_limit_follows_the_processs_if_only_that_is_set(given, expected):
    settings = Settings(environ=given)
    assert (settings.fetch_host_rpm, settings.fetch_host_burst) == expected


def test_a_stalled_site_leaves_threads_for_the_others(make_worker, sites, origin):
    origin.routes = {"/slow/*": stall, "/": OK}

    async def beside_stalls(service):
        await service.warm_up()
        slow = [asyncio.ensure_future(service.fetch({"url": sites(n % 2, f"slow/{n}")})) for n in range(28)]
        await anyio.wait_all_tasks_blocked()
        page = await service.fetch({"url": sites(2)})
        assert not any(call.done() for call in slow)
        for call in slow:
            call.cancel()
        return page

    assert make_worker(timeout=600).call(beside_stalls).content == "text"


def test_a_call_that_sent_nothing_gives_its_tokens_back(make_worker, sites, origin):
    origin.routes["/slow"] = stall

    async def cancel_one_in_the_queue(service):
        await service.warm_up()
        calls = [asyncio.ensure_future(service.fetch({"url": sites(0, path)})) for path in ("slow", "queued")]
        await asyncio.to_thread(origin.arrivals.acquire)
        for call in reversed(calls):
            call.cancel()
            await asyncio.wait([call])
            await anyio.wait_all_tasks_blocked()

    worker = make_worker(workers=2, fetch_rpm=0.001, fetch_burst=2)
    worker.call(cancel_one_in_the_queue)
    with pytest.raises(DNSError):
        worker.fetch("http://unknown.test/")
    assert worker.fetch(sites(0)).content == "text"
    with pytest.raises(Overloaded):
        worker.fetch(sites(1))


@pytest.mark.anyio
@pytest.mark.parametrize("size", [500_000, 4_000_000])
async def test_work_on_large_texts_never_holds_up_a_small_one(size):
    pool, release = Pool(16), threading.Event()
    parser = Parser(Settings(environ={}), pool, None)
    async with anyio.create_task_group() as tasks:
        for _ in range(4):
            tasks.start_soon(parser.compute, size, lambda _: release.wait())
        await anyio.wait_all_tasks_blocked()
        assert await parser.compute(20_000, lambda _: "done") == "done"
        release.set()
    pool.close()
