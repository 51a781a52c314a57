"""Drops what libraries log while they work for a provider, and nothing else of theirs.

They log headers and bodies, where a provider may echo its key. Masking would not do: pydantic's errors cut
a value short, and half a key matches no pattern.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LIBRARIES = ("mcp", "client", "httpx2", "httpcore2")
_muted = ContextVar("muted", default=False)


def _may_log(_: logging.LogRecord) -> bool:
    return not _muted.get()


def watch_loggers() -> None:
    """Call once the libraries are imported: a filter on a logger does not cover those below it."""
    for name, logger in logging.root.manager.loggerDict.copy().items():
        if name.partition(".")[0] in _LIBRARIES and isinstance(logger, logging.Logger):
            logger.addFilter(_may_log)


@contextmanager
def muted() -> Iterator[None]:
    """Covers the tasks that are started inside it too."""
    token = _muted.set(True)
    try:
        yield
    finally:
        _muted.reset(token)
