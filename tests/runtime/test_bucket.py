import threading
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker import Overloaded
from ddg_worker.runtime.bucket import TokenBucket


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def bucket(per_minute, burst):
    clock = Clock()
    return TokenBucket(per_minute, burst, name="tests", clock=clock), clock


def test_64_threads_never_get_more_than_burst_plus_rate_times_time():
    tokens, clock = bucket(30, 5)
    tick = threading.Barrier(64, action=lambda: setattr(clock, "now", clock.now + 1))

    def compete(_):
        granted = []
        for _ in range(40):
            tick.wait()
            granted += [clock.now] * sum(tokens.take_spare() for _ in range(3))
        return granted

    with ThreadPoolExecutor(64) as threads:
        times = sorted(time for granted in threads.map(compete, range(64)) for time in granted)
    assert all(count <= 5 + (time - 1) / 2 for count, time in enumerate(times, 1))
    assert len(times) == 5 + 39 // 2


def test_the_21st_fetch_waits_3_s_and_a_refusal_costs_no_token():
    tokens, _ = bucket(20, 20)
    assert [tokens.reserve(20) for _ in range(20)] == [0] * 20
    with pytest.raises(Overloaded, match="Retry in 3 s"):
        tokens.reserve(1)
    assert tokens.reserve(20) == pytest.approx(3)


def test_spare_tokens_leave_a_share_of_the_burst():
    tokens, _ = bucket(20, 20)
    assert sum(tokens.take_spare(0.25) for _ in range(20)) == 15


@given(st.integers(1, 10), st.lists(st.floats(0, 5), max_size=40))
def test_reservations_keep_the_limit_in_every_interval(burst, pauses):
    tokens, clock = bucket(30, burst)
    due = []
    for pause in pauses:
        clock.now += pause
        due.append(clock.now + tokens.reserve(1000))
    assert all(
        j - i + 1 <= burst + (due[j] - due[i]) / 2 + 1e-6 for j in range(len(due)) for i in range(j + 1)
    )


def test_asking_for_the_delay_takes_nothing():
    tokens, _ = bucket(30, 1)
    assert (tokens.delay(0), tokens.delay(-1), tokens.reserve(0), tokens.delay(2)) == (0, 0, 0, 2)
    with pytest.raises(Overloaded, match="rate limit for tests") as refusal:
        tokens.delay(1.9)
    assert refusal.value.retry_after == 2


def test_neither_idleness_nor_giving_back_makes_more_than_a_burst():
    tokens, clock = bucket(30, 2)
    tokens.take_spare()
    clock.now += 1000
    tokens.give_back()
    assert sum(tokens.take_spare() for _ in range(9)) == 2
    tokens.give_back()
    assert sum(tokens.take_spare() for _ in range(9)) == 1


@pytest.fixture
def sleeps_on(monkeypatch):
    """Makes a sleep move a clock, rather than wait."""

    def use(clock):
        async def sleep(duration):
            clock.now += duration

        monkeypatch.setattr(anyio, "sleep", sleep)

    return use


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("manner", "waits"), [({}, 2), ({"extra": True}, 2), ({"extra": True, "keep_share": 0.5}, 6)]
)
async def test_taking_waits_for_a_token_that_is_due_in_time(sleeps_on, manner, waits):
    tokens, clock = bucket(30, 4)
    sleeps_on(clock)
    clock.now = 100
    assert [await tokens.take(100) for _ in range(4)] == [0] * 4
    with pytest.raises(Overloaded):
        await tokens.take(100 + waits - 0.1, **manner)
    assert await tokens.take(100 + waits, **manner) == waits


@pytest.mark.anyio
@pytest.mark.parametrize(("extra", "while_waiting"), [(False, 120), (True, 60)])
async def test_only_a_main_caller_buys_on_credit_and_gives_the_token_back_on_leaving(extra, while_waiting):
    tokens, _ = bucket(1, 1)
    tokens.reserve(0)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(lambda: tokens.take(1000, extra=extra))
        await anyio.wait_all_tasks_blocked()
        assert tokens.delay(1000) == while_waiting
        tasks.cancel_scope.cancel()
    assert tokens.delay(1000) == 60
