"""The API's functions, on one `Worker` for the whole process, made on first use from the environment."""

import atexit
import inspect
import os
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from ddg_worker.worker import Worker

P = ParamSpec("P")
T = TypeVar("T")

_lock = threading.Lock()
_workers: list[Worker] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def _worker() -> Worker:
    with _lock:
        if not _workers:
            _workers.append(Worker())
            atexit.register(_workers[0].close)
        return _workers[0]


def _shared(method: Callable[Concatenate[Worker, P], T]) -> Callable[P, T]:
    @wraps(method)
    def function(*args: P.args, **kwargs: P.kwargs) -> T:
        return method(_worker(), *args, **kwargs)

    if inspect.iscoroutinefunction(method):
        start = function

        @wraps(method)
        async def function(*args: P.args, **kwargs: P.kwargs) -> Any:
            return await start(*args, **kwargs)  # type: ignore[misc]

    function.__module__, function.__qualname__ = __name__, method.__name__
    signature = inspect.signature(method)
    vars(function)["__signature__"] = signature.replace(parameters=list(signature.parameters.values())[1:])
    return function


search = _shared(Worker.search)
fetch = _shared(Worker.fetch)
asearch = _shared(Worker.asearch)
afetch = _shared(Worker.afetch)
