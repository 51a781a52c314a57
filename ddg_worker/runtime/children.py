"""Runs jobs in child processes: capped in memory, ended by the deadline and kept warm."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from ddg_worker.errors import Unreadable, WorkerError
from ddg_worker.runtime import child as program
from ddg_worker.runtime.deadline import Deadline

T = TypeVar("T")

# What an interpreter needs to start. Keys and tokens stay behind.
_INHERITED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {program.__name__} import main; main()"
_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# Where a child cannot tell its own size, this much traffic is the sign that it has grown.
_RETIRE_AFTER_BYTES = 8 << 20


class Crashed(Exception):
    """The child died, or ran out of memory, during the job."""


def _module_paths() -> list[str]:
    """The child finds modules where we found this package, and never in the current folder."""
    here = ""
    with suppress(OSError):  # The folder may have been deleted.
        here = os.getcwd()
    return [*(path for path in sys.path if os.path.isabs(path) and os.path.normpath(path) != here), _HOME]


class _Child:
    """An isolated interpreter on pipes, which sees none of our secrets and writes no file."""

    def __init__(self) -> None:
        self.is_spent = False
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-B", "-S", "-c", _START, *_module_paths()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=_HOME,
                env={name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
                # Ctrl-C in a terminal is the parent's to handle.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise Unreadable(
                f"The process that reads this could not start ({error})", "Try again."
            ) from error
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout

    @property
    def is_ready(self) -> bool:
        return not self.is_spent and self._process.poll() is None

    def run(self, job: Callable[[], object], memory: int, deadline: Deadline) -> Any:
        try:
            with deadline.interrupting(self.kill):
                program.send(self._requests, (memory, job))
                reply = program.receive(self._replies)
            outcome, has_grown = pickle.loads(reply)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self.is_spent = True
            deadline.check()
            raise Crashed from error
        self.is_spent |= has_grown or len(reply) > _RETIRE_AFTER_BYTES
        return outcome

    def kill(self) -> None:
        self.is_spent = True
        if sys.platform != "win32" and self._process.returncode is None:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)  # with any program that it has started
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()


class Children:
    """Safe to call from many threads. There are as many children as there have been jobs at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Child] = []
        self._busy: set[_Child] = set()
        self._closed = False

    def run(self, job: Callable[[], T], memory: int, deadline: Deadline) -> T:
        """`job` and its result must be picklable. Blocks, and raises `Crashed` or the job's `WorkerError`."""
        child = self._take()
        try:
            outcome: T | WorkerError = child.run(job, memory, deadline)
        finally:
            self._give_back(child)
        if isinstance(outcome, WorkerError):
            raise outcome
        return outcome

    def stop_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._busy:
                child.kill()
        self.stop_idle()

    def _take(self) -> _Child:
        with self._lock:
            if self._closed:
                raise Unreadable("The file was not read because the worker is closing", "Try again.")
            while self._idle and not self._idle[-1].is_ready:
                self._idle.pop().close()
            child = self._idle.pop() if self._idle else _Child()
            self._busy.add(child)
            return child

    def _give_back(self, child: _Child) -> None:
        with self._lock:
            self._busy.remove(child)
            if child.is_ready and not self._closed:
                self._idle.append(child)
                return
        child.close()
