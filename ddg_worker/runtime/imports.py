"""Imports that were kept out of the start, made from pool threads."""

import threading
from importlib import import_module

# Two threads that import packages with cycles can each see the other's half-made modules.
_lock = threading.Lock()


def import_late(*modules: str) -> None:
    for module in modules:
        with _lock:
            import_module(module)
