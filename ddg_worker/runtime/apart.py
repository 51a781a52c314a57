"""Runs one heavy job in a child process, whose memory and interpreter lock are not the server's."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from ddg_worker.errors import TooLarge, Unreadable, WorkerError
from ddg_worker.runtime.deadline import Deadline

T = TypeVar("T")

# What an interpreter needs to start. Keys and tokens stay behind.
_INHERITED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_PROGRAM = """
import gc, pickle, sys, os
gc.disable()
sys.path[:] = sys.argv[1:]
job = pickle.load(sys.stdin.buffer)
from ddg_worker.errors import WorkerError
try:
    outcome = job()
except WorkerError as error:
    outcome = error
pickle.dump(outcome, sys.stdout.buffer)
sys.stdout.flush()
os._exit(0)
"""


def start_python(arguments: Sequence[str]) -> "subprocess.Popen[bytes]":
    """An isolated interpreter on pipes, which sees none of our secrets and writes no file."""
    try:
        return subprocess.Popen(
            [sys.executable, "-I", "-B", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
            # Ctrl-C in a terminal is the parent's to handle.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise Unreadable(
            f"The process that reads this could not start ({error}). Try again later."
        ) from error


def run_apart(job: Callable[[], T], deadline: Deadline) -> T:
    """`job` and its result must be picklable. Blocks."""
    # The child finds modules where we found this package, and never in the current folder.
    home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    paths = [path for path in sys.path if path and os.path.abspath(path) != os.getcwd()]
    with start_python(["-c", _PROGRAM, *paths, home]) as child:
        assert child.stdin and child.stdout
        try:
            with deadline.interrupting(child.kill):
                with child.stdin:
                    pickle.dump(job, child.stdin)
                outcome: T | WorkerError = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            deadline.check()
            raise TooLarge(
                "The page is too large or complex: reading it crashed. Use another source."
            ) from error
        finally:
            child.kill()
    if isinstance(outcome, WorkerError):
        raise outcome
    return outcome
