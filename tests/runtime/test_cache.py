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
