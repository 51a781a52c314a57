import threading

import anyio
import pytest

from ddg_worker import TimedOut
from ddg_worker.runtime.deadline import Deadline, latest_start
from ddg_worker.runtime.pool import Pool


def test_a_call_must_start_with_a_fifth_of_its_time_left():
    assert latest_start(125, 25) == 120


def test_expiring_interrupts_only_the_blocks_that_are_open():
    deadline, interrupted = Deadline(), []
    with deadline.interrupting(lambda: interrupted.append("ended")):
        deadline.check()
    with deadline.interrupting(lambda: interrupted.append("open")):
        deadline.expire()
    assert interrupted == ["open"]
    with pytest.raises(TimedOut):
        deadline.check()
    with pytest.raises(TimedOut), deadline.interrupting(print):
        pass


@pytest.mark.anyio
async def test_cancelling_a_caller_expires_its_jobs_deadline_and_frees_the_thread():
    pool, started, woken = Pool(1), threading.Event(), threading.Event()

    def job(deadline):
        with deadline.interrupting(woken.set):
            started.set()
            woken.wait(60)

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(pool.run, job)
        await anyio.to_thread.run_sync(started.wait)
        assert pool.busy == 1
        tasks.cancel_scope.cancel()
    assert woken.is_set()
    assert await pool.run(lambda deadline: deadline.expired) is False
    assert pool.busy == 0
    pool.close()
