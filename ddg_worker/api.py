"""`search` and `fetch` on one `Worker` for the whole process, made on first use from the environment."""

import atexit
import inspect
import os
import threading
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from ddg_worker.worker import Worker

P = ParamSpec("P")
T = TypeVar("T")

_lock = threading.Lock()
# By process id, because a forked child has none of its parent's threads.
_workers: dict[int, Worker] = {}


def _worker() -> Worker:
    with _lock:
        if os.getpid() not in _workers:
            _workers[os.getpid()] = Worker()
        return _workers[os.getpid()]


@atexit.register
def _close() -> None:
    if worker := _workers.get(os.getpid()):
        worker.close()


def _shared(method: Callable[Concatenate[Worker, P], T]) -> Callable[P, T]:
    @wraps(method)
    def function(*args: P.args, **kwargs: P.kwargs) -> T:
        return method(_worker(), *args, **kwargs)

    function.__module__, function.__qualname__ = __name__, method.__name__
    signature = inspect.signature(method)
    vars(function)["__signature__"] = signature.replace(parameters=list(signature.parameters.values())[1:])
    return function


search = _shared(Worker.search)
fetch = _shared(Worker.fetch)
