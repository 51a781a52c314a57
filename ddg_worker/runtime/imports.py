"""Imports that were kept out of the start, made from pool threads."""

import os
import threading
from importlib import import_module

# Two threads that import packages with cycles can each see the other's half-made modules.
_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def import_late(*modules: str) -> None:
    for module in modules:
        with _lock:
            import_module(module)
