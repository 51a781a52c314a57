import os
import threading
import time
from functools import partial

import pytest

from ddg_worker import TimedOut, TooLarge
from ddg_worker.runtime.apart import run_apart
from ddg_worker.runtime.deadline import Deadline
from tests.support.origin import reply


def test_the_child_has_none_of_our_secrets(monkeypatch):
    monkeypatch.setenv("DDG_AUTH_TOKEN", "sesame")
    assert run_apart(partial(os.getenv, "DDG_AUTH_TOKEN"), Deadline()) is None


def test_the_deadline_ends_the_child():
    deadline = Deadline()
    threading.Timer(0.2, deadline.expire).start()
    with pytest.raises(TimedOut):
        run_apart(partial(time.sleep, 600), deadline)


def test_a_crash_is_an_error():
    with pytest.raises(TooLarge, match="crashed"):
        run_apart(partial(os._exit, 1), Deadline())


def test_a_heavy_page_and_its_refusal_come_back(make_worker, origin):
    origin.routes |= {
        "/deep": reply("<div>" * 100_000 + "Deep"),
        "/dense": reply("<i>x</i>" * 10**6),
    }
    worker = make_worker()
    assert worker.fetch(f"{origin.url}/deep").content == "Deep"
    with pytest.raises(TooLarge, match="elements"):
        worker.fetch(f"{origin.url}/dense")
