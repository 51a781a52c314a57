import os
import subprocess
import sys
import threading
from contextlib import closing
from functools import partial

import pytest

from ddg_worker import TimedOut, TooLarge, Unreadable
from ddg_worker.reading.formats.format import Content, carry_on
from ddg_worker.reading.formats.text import read
from ddg_worker.runtime.children import Children, Crashed
from ddg_worker.runtime.deadline import Deadline
from tests.support.origin import reply, stall

MEMORY = 512 << 20
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")


@pytest.fixture
def children():
    with closing(Children()) as children:
        yield children


@pytest.fixture
def run(children):
    return lambda *call, deadline=None: children.run(partial(*call), MEMORY, deadline or Deadline())


def test_one_child_serves_job_after_job_even_after_an_error(run):
    first = run(os.getpid)
    with pytest.raises(Unreadable, match=r"empty.*Check the address"):
        run(read, Content(b""), carry_on)
    assert run(os.getpid) == first != os.getpid()


def test_the_child_has_no_secrets_and_no_modules_from_the_current_folder(run, tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("DDG_AUTH_TOKEN", "sesame")
    assert run(os.getenv, "DDG_AUTH_TOKEN") is None


@linux_only
def test_a_deleted_working_directory_does_no_harm(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    assert run(abs, -1) == 1


def test_what_a_job_prints_does_not_spoil_its_reply(run):
    assert run(os.write, 1, b"noise") == 5


def test_the_deadline_ends_the_child_and_any_program_that_it_started(run, origin):
    origin.routes["/"] = stall
    deadline = Deadline()
    threading.Thread(target=lambda: (origin.arrivals.acquire(), deadline.expire()), daemon=True).start()
    program = [sys.executable, "-c", f"import urllib.request as r; r.urlopen({origin.url!r})"]
    with pytest.raises(TimedOut):
        run(subprocess.call, program, deadline=deadline)
    assert sys.platform == "win32" or origin.hangups.acquire(timeout=60)
    assert run(abs, -1) == 1


@pytest.mark.parametrize(
    "call", [(os._exit, 1), (int, "x"), pytest.param((bytearray, MEMORY), marks=linux_only)]
)
def test_a_crash_is_reported_and_the_child_is_replaced(run, call):
    with pytest.raises(Crashed):
        run(*call)
    assert run(abs, -1) == 1


def test_a_child_that_gave_a_large_reply_is_replaced(run):
    first = run(os.getpid)
    run(bytes, 9 << 20)
    assert run(os.getpid) != first


def test_an_idle_child_can_be_stopped(children, run):
    first = run(os.getpid)
    children.stop_idle()
    assert run(os.getpid) != first


def test_closing_ends_the_children_and_refuses_more(children, run):
    child = run(os.getpid)
    children.close()
    with pytest.raises(OSError):
        os.kill(child, 0)
    with pytest.raises(Unreadable, match="closing"):
        run(os.getpid)


@linux_only
def test_a_busy_child_ends_when_its_parent_is_killed(origin):
    origin.routes["/"] = stall
    program = f"""
import functools, urllib.request
from ddg_worker.runtime.children import Children
from ddg_worker.runtime.deadline import Deadline
Children().run(functools.partial(urllib.request.urlopen, {origin.url!r}), {MEMORY}, Deadline())
"""
    with subprocess.Popen([sys.executable, "-c", program]) as parent:
        assert origin.arrivals.acquire(timeout=60)
        parent.kill()
    assert origin.hangups.acquire(timeout=60)


def test_a_heavy_page_and_its_refusal_come_back(make_worker, origin):
    origin.routes |= {"/deep": reply("<div>" * 100_000 + "Deep"), "/dense": reply("<i>x</i>" * 10**6)}
    worker = make_worker()
    assert worker.fetch(f"{origin.url}/deep").content == "Deep"
    with pytest.raises(TooLarge, match="elements"):
        worker.fetch(f"{origin.url}/dense")
