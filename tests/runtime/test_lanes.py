import anyio
import pytest

from ddg_worker import Overloaded
from ddg_worker.runtime.lanes import Lane

pytestmark = pytest.mark.anyio


@pytest.fixture
async def arrive():
    """Sends callers to a lane, and gives the list of those who got in."""
    entered = []

    async def enter(lane, group, reserve, scope):
        with scope:
            await lane.enter(group, reserve)
            entered.append(group)

    async def arrive(lane, groups, reserve=0, scope=None):
        for group in groups:
            tasks.start_soon(enter, lane, group, reserve, scope or anyio.CancelScope())
        await anyio.wait_all_tasks_blocked()
        return "".join(entered)

    async with anyio.create_task_group() as tasks:
        yield arrive
        tasks.cancel_scope.cancel()


async def test_each_group_gets_half_of_what_is_left(arrive):
    assert await arrive(Lane(12, 100), "a" * 9 + "b" * 9 + "c" * 9 + "dde") == "aaaaaabbbccd"


async def test_a_freed_place_goes_to_the_group_that_holds_fewest(arrive):
    lane = Lane(2, 100)
    assert await arrive(lane, "abacd") == "ab"
    lane.leave("b")
    assert await arrive(lane, "") == "abc"


async def test_a_reserve_is_left_for_others(arrive):
    lane = Lane(3, 100)
    assert await arrive(lane, "abc", reserve=1) == "ab"
    assert await arrive(lane, "d") == "abd"


async def test_a_full_queue_refuses_only_those_who_would_join_it(arrive):
    lane = Lane(2, 1)
    await arrive(lane, "aa")
    with pytest.raises(Overloaded, match="queue is full"):
        await lane.enter("a")
    assert await arrive(lane, "b") == "ab"


@pytest.mark.parametrize("its_turn_had_come", [False, True])
async def test_a_caller_who_leaves_the_queue_holds_no_place(arrive, its_turn_had_come):
    lane, scope = Lane(1, 9), anyio.CancelScope()
    await arrive(lane, "a")
    await arrive(lane, "b", scope=scope)
    scope.cancel()
    if not its_turn_had_come:
        await anyio.wait_all_tasks_blocked()
    lane.leave("a")
    assert await arrive(lane, "cd") == "ac"
    assert lane.waiting == 1


async def test_a_place_is_held_for_its_block_and_no_longer(arrive):
    lane = Lane(1, 9)
    async with lane.place("a"):
        assert await arrive(lane, "b") == ""
    assert await arrive(lane, "") == "b"


async def test_a_group_that_holds_nothing_goes_before_an_earlier_one_that_holds_a_place(arrive):
    lane = Lane(3, 9)
    await arrive(lane, ["a", "", ""])
    await arrive(lane, "ab", reserve=1)
    lane.leave()
    lane.leave()
    assert await arrive(lane, "") == "ab"
