from functools import partial
from typing import NamedTuple

import anyio
import pytest

from ddg_worker import NetworkError
from ddg_worker.runtime.cache import Cache

pytestmark = pytest.mark.anyio


class Value(NamedTuple):
    size: int


@pytest.fixture
async def tasks():
    async with anyio.create_task_group() as group:
        yield group


async def make(size):
    return Value(size)


async def test_it_is_bounded_in_bytes(tasks):
    cache = Cache(tasks, ttl=60, max_bytes=25_000)
    for key, size in {"a": 10_000, "b": 10_000, "c": 10_000, "huge": 30_000}.items():
        assert await cache.get(key, partial(make, size)) == Value(size)
    assert [key for key in ("a", "b", "c", "huge") if key in cache] == ["b", "c"]


async def test_a_failure_is_not_kept(tasks):
    async def fail():
        raise NetworkError("down")

    cache = Cache(tasks, ttl=60, max_bytes=25_000)
    with pytest.raises(NetworkError, match="down"):
        await cache.get("a", fail)
    assert await cache.get("a", partial(make, 1)) == Value(1)


@pytest.mark.parametrize("leavers", [1, 2])
async def test_a_shared_job_ends_only_when_its_last_caller_leaves(tasks, leavers):
    cache, release, events = Cache(tasks, ttl=0, max_bytes=0), anyio.Event(), []

    async def job():
        events.append("started")
        await release.wait()
        events.append("finished")
        return Value(1)

    async def call(scope):
        with scope:
            events.append(await cache.get("a", job))

    scopes = [anyio.CancelScope(), anyio.CancelScope()]
    for scope in scopes:
        tasks.start_soon(call, scope)
    await anyio.wait_all_tasks_blocked()
    for scope in scopes[:leavers]:
        scope.cancel()
    await anyio.wait_all_tasks_blocked()
    release.set()
    await anyio.wait_all_tasks_blocked()
    assert events == (["started", "finished", Value(1)] if leavers == 1 else ["started"])


async def test_an_entry_lasts_for_the_ttl_from_when_it_was_last_put(tasks):
    now = [0]
    cache = Cache(tasks, ttl=10, max_bytes=25_000, clock=lambda: now[0])
    for key in "ab":
        await cache.get(key, partial(make, 1))
    now[0] = 9
    assert await cache.get("a", partial(make, 2)) == Value(1)
    cache.put("b", Value(3))
    now[0] = 11
    assert (cache.peek("a"), cache.peek("b"), cache.size) == (None, Value(3), 1003)


@pytest.mark.parametrize(("ttl", "keep"), [(0, True), (60, False)])
async def test_nothing_is_kept_with_no_ttl_or_against_the_callers_word(tasks, ttl, keep):
    cache = Cache(tasks, ttl=ttl, max_bytes=25_000)
    await cache.get("a", partial(make, 1), lambda _: keep)
    assert "a" not in cache
    assert cache.has_room_for(24_000) == bool(ttl)
    assert not cache.has_room_for(12_000, 11_001)


@pytest.mark.parametrize("error", [NetworkError("It is down", "Wait."), KeyError("bug")])
async def test_callers_in_flight_share_a_failure(tasks, error):
    cache, release, caught = Cache(tasks, ttl=60, max_bytes=25_000), anyio.Event(), []

    async def fail():
        await release.wait()
        raise error

    async def call():
        with pytest.raises(type(error)) as raised:
            await cache.get("a", fail)
        caught.append(raised.value)

    for _ in range(2):
        tasks.start_soon(call)
    await anyio.wait_all_tasks_blocked()
    assert "a" in cache
    release.set()
    await anyio.wait_all_tasks_blocked()
    assert list(map(str, caught)) == [str(error)] * 2
    assert (caught[0] is not caught[1]) == isinstance(error, NetworkError)


async def test_a_job_that_was_abandoned_is_never_joined_and_never_unseats_its_successor(tasks):
    cache, releases = Cache(tasks, ttl=0, max_bytes=0), [anyio.Event(), anyio.Event()]

    async def job(number):
        with anyio.CancelScope(shield=True):
            await releases[number].wait()
        return Value(number)

    async with anyio.create_task_group() as leavers:
        leavers.start_soon(cache.get, "a", partial(job, 0))
        await anyio.wait_all_tasks_blocked()
        leavers.cancel_scope.cancel()
    was_joinable = "a" in cache
    tasks.start_soon(cache.get, "a", partial(job, 1))
    await anyio.wait_all_tasks_blocked()
    releases[0].set()
    await anyio.wait_all_tasks_blocked()
    is_joinable = "a" in cache
    releases[1].set()
    assert (was_joinable, is_joinable) == (False, True)
