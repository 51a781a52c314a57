import pytest

from ddg_worker.searching.health import Health
from tests.runtime.test_bucket import Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def health(clock):
    return Health(clock)


def test_rests_grow_to_a_limit_and_an_answer_resets_them(health, clock):
    rests = []
    for _ in range(13):
        health.blocked(health.begin(), "is blocked", None)
        rests.append(health.rest_left)
        clock.now += health.rest_left
    assert rests[:3] + rests[-2:] == [10, 15, 22.5, 600, 600]
    health.answered(health.begin())
    health.blocked(health.begin(), "is blocked", None)
    assert health.rest_left == 10


def test_requests_in_flight_count_as_one(health):
    *blocked, answered = [health.begin() for _ in range(5)]
    for ticket in blocked:
        health.blocked(ticket, "is blocked", None)
    health.answered(answered)
    assert health.rest_left == 10


@pytest.mark.parametrize("retry_after", [3, 5000])
def test_retry_after_is_obeyed(health, retry_after):
    health.blocked(health.begin(), "is blocked", retry_after)
    assert health.rest_left == retry_after


def test_only_failures_in_a_row_bring_a_rest(health):
    for _ in range(2):
        health.answered(health.begin())
        for _ in range(2):
            health.failed(health.begin(), "failed", silent=False)
    assert health.available
    health.failed(health.begin(), "failed", silent=False)
    assert health.begin() is None


def test_an_abandoned_probe_makes_room_for_another(health, clock):
    health.blocked(health.begin(), "is blocked", None)
    clock.now += 10
    probe = health.begin()
    assert health.begin() is None
    health.abandoned(probe)
    assert health.begin().is_probe
