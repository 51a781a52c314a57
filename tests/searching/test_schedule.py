"""Who is asked when, under default settings, with scripted engines and a clock that skips all waiting."""

import asyncio
import math
import time

import anyio
import pytest

from ddg_worker import Overloaded, SearchFailed, WorkerError
from ddg_worker.errors import Blocked, NetworkError
from tests.searching.simulation import FOREVER, Scripted, simulated

WEB = ("duckduckgo", "duckduckgo-lite", "yahoo", "bing", "brave")


def defaults(delay, **others):
    web = [Scripted(name, others.get(name, delay)) for name in WEB]
    return [*web, Scripted("wikipedia", others.get("wikipedia", delay), categories=("encyclopedia",))]


async def outcome(world, text, after=0):
    await anyio.sleep(after)
    try:
        return await world.search(text)
    except WorkerError as error:
        return error


@pytest.mark.parametrize("pause", [0, 1, 2.5, 5, 30])
@pytest.mark.parametrize("hang", [FOREVER, (5, NetworkError("No connection"))])
@simulated
async def test_where_only_bing_answers_the_first_search_takes_5_s_and_later_ones_1_5(start, pause, hang):
    world = start(*defaults(hang, bing=0.4), search_burst=100)
    times = []
    for number in range(30):
        found = await world.search(f"query {number}")
        assert found[0].engine == "bing"
        times.append(world.took)
        await anyio.sleep(pause)
    assert times[0] < 4 and max(times[2:]) <= 1.5


@pytest.mark.parametrize("mode", ["fallback", "merge"])
@pytest.mark.parametrize(("delay", "wikipedia"), [(7, 7), (7, 0), (20, 20)])
@simulated
async def test_a_slow_link_gets_its_answers(start, mode, delay, wikipedia):
    world = start(*defaults(delay, wikipedia=wikipedia), search_mode=mode)
    for number in range(5):
        assert (await world.search(f"query {number}"))[0].engine == "duckduckgo"
        assert world.took == pytest.approx(delay)
    assert all(engine.health.available for engine in world.engines)


@pytest.mark.parametrize(("delay", "winner", "took"), [(FOREVER, "next", 10), (7, "first", 7)])
@simulated
async def test_a_silent_attempt_gives_up_a_thread_that_the_next_needs(start, delay, winner, took):
    world = start(Scripted("first", delay), Scripted("next", 0), workers=1)
    assert (await world.search("cats"))[0].engine == winner
    assert world.took == pytest.approx(took)


@simulated
async def test_many_searches_at_once_on_a_slow_link_are_all_answered(start):
    world = start(*defaults(7))
    answers = await asyncio.gather(*(world.search(text) for text in "abcdefgh"))
    assert all(found[0].engine in WEB for found in answers)


@simulated
async def test_an_encyclopedia_answers_once_the_web_has_had_its_chance(start):
    world = start(*defaults(FOREVER, wikipedia=0))
    found = await world.search("cats")
    assert "duckduckgo timed out" in found.notes[0] and "encyclopedia" in found.notes[1]
    assert 10 <= world.took < 15


@simulated
async def test_an_encyclopedia_is_asked_before_a_short_deadline(start):
    world = start(*defaults(FOREVER, wikipedia=0.1), timeout=5)
    assert (await world.search("cats"))[0].engine == "wikipedia"


@simulated
async def test_a_provider_starts_only_once_the_free_engine_is_overdue(start):
    world = start(Scripted("free", 5, FOREVER), paid := Scripted("paid", 1, paid=True, timeout=15))
    assert (await world.search("a"))[0].engine == "free" and not paid.asked
    assert (await world.search("b"))[0].engine == "paid" and world.took == pytest.approx(7)


@pytest.mark.parametrize("mode", ["fallback", "merge"])
@pytest.mark.parametrize("delay", [0, 0.5, 1.2, 4])
@pytest.mark.parametrize("with_wikipedia", [False, True])
@simulated
async def test_searches_that_come_when_told_to_wait_for_the_probe(start, mode, delay, with_wikipedia):
    only = Scripted("only", (0, Blocked("No")), delay)
    others = [Scripted("wikipedia", (0, NetworkError("No")), 0, categories=("encyclopedia",))]
    world = start(only, *others[:with_wikipedia], search_mode=mode)
    with pytest.raises(SearchFailed, match="Try again in 10 s"):
        await world.search("first")
    answers = await asyncio.gather(*(outcome(world, text, 10) for text in "abcd"))
    assert [found[0].engine for found in answers] == ["only"] * 4
    probe, *rest = only.asked[1:]
    assert rest[0] >= probe + delay
    assert all(later - earlier > 0.999 for earlier, later in zip(only.asked, only.asked[1:], strict=False))


@simulated
async def test_those_who_wait_for_a_probe_that_fails_send_nothing_and_keep_their_tokens(start):
    only = Scripted("only", (0.5, Blocked("No")), (0.5, Blocked("No", retry_after=1)), 0)
    world = start(only, search_rpm=0.001)
    await outcome(world, "first")
    errors = await asyncio.gather(*(outcome(world, text, 10) for text in "abcd"))
    assert all("only is blocked; next try in 15 s" in str(error) for error in errors)
    assert len(only.asked) == 2
    await anyio.sleep(15)
    assert all([await world.search(text) for text in "efg"])


@simulated
async def test_others_use_the_next_engine_during_a_probe(start):
    world = start(Scripted("one", (0, Blocked("No", retry_after=1)), 0.7), Scripted("two", 0))
    await world.search("first")
    answers = await asyncio.gather(*(outcome(world, text, 1) for text in "abcd"))
    assert sorted(found[0].engine for found in answers) == ["one", "two", "two", "two"]
    assert (await world.search("later")).notes == ("Engine: one",)


@simulated
async def test_an_engine_whose_rest_ends_during_a_search_is_asked(start):
    world = start(Scripted("one", (0, Blocked("No", retry_after=3)), 0), Scripted("two", 0, FOREVER))
    await world.search("a")
    assert (await world.search("b"))[0].engine == "one"


@simulated
async def test_waiting_for_a_turn_is_not_silence(start):
    world = start(*defaults(0.1))
    answers = await asyncio.gather(*(outcome(world, text) for text in "abcdefgh"))
    assert {found.notes for found in answers} == {("Engine: duckduckgo",)}


@simulated
async def test_a_silent_engine_is_outwaited_twice_and_then_left_to_rest(start):
    world = start(silent := Scripted("silent", FOREVER), Scripted("next", 0), engine_interval=0)
    for text, took in zip("abc", (1.5, 1.5, 0), strict=True):
        assert (await world.search(text)).notes[0].startswith("Engine: next. silent timed out")
        assert world.took == pytest.approx(took, abs=0.001)
    assert len(silent.asked) == 2


@simulated
async def test_merge_leaves_a_straggler_and_then_stops_asking_it(start):
    engines = Scripted("silent", FOREVER), Scripted("next", 0)
    world = start(*engines, search_mode="merge", engine_interval=0)
    assert all(["silent timed out" in (await world.search("cats")).notes[0] for _ in range(3)])
    assert [len(engine.asked) for engine in engines] == [2, 3]


@pytest.mark.parametrize(("timeout", "rests"), [(3, False), (25, True)])
@simulated
async def test_a_deadline_is_held_against_an_engine_only_if_it_had_time(start, timeout, rests):
    world = start(Scripted("only", FOREVER), timeout=timeout)
    for text in "ab":
        with pytest.raises(SearchFailed, match="only timed out without answering, at the call's deadline"):
            await world.search(text)
        assert world.took == pytest.approx(timeout)
    await anyio.sleep(0.01)
    assert world.engines[0].health.available is not rests


@simulated
async def test_a_caller_who_joins_a_search_has_a_deadline_of_their_own(start):
    world = start(only := Scripted("only", 30))
    first, second = await asyncio.gather(outcome(world, "cats"), outcome(world, "cats", 10))
    assert isinstance(first, SearchFailed) and second[0].engine == "only"
    assert len(only.asked) == 1


@simulated
async def test_a_deadline_during_a_further_page_keeps_the_first(start):
    world = start(Scripted("only", 1, FOREVER), timeout=4)
    found = await world.search("cats", max_results=20)
    assert len(found) == 1 and "further page" in found.notes[1]


@pytest.mark.parametrize("waits_for", ["turn", "thread"])
@simulated
async def test_a_cancelled_search_that_sent_nothing_gives_back_its_token_and_its_turn(start, waits_for):
    only = Scripted("only", 0)
    world = start(only, search_burst=2, search_rpm=0.001, engine_interval=5)
    await world.search("first")
    if waits_for == "thread":
        only.queue_time = math.inf
        await anyio.sleep(5)
    for text in "abc":
        with anyio.move_on_after(0.1):
            await world.search(text)
        await anyio.sleep(0.01)
    only.queue_time, began = 0, time.monotonic()
    await world.search("second")
    assert only.asked[1] == pytest.approx(max(began, only.asked[0] + 5), abs=0.001, rel=0)
    with pytest.raises(Overloaded):
        await world.search("third")


@simulated
async def test_main_queries_go_before_anyones_extras(start):
    world = start(only := Scripted("only", 0), search_burst=3, search_rpm=0.01)
    answers = await asyncio.gather(*(world.search(text, f"{text}1", f"{text}2") for text in "abc"))
    assert sorted(only.texts) == ["a", "b", "c"]
    assert all("rate limit" in found.notes[1] for found in answers)
