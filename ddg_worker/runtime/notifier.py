"""Progress, which goes to the log and nowhere else."""

import logging
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ddg_worker.errors import WorkerError
from ddg_worker.redaction import redact, redact_address

_log = logging.getLogger("ddg_worker")
_call_id = ContextVar("call_id", default="-")


def outcome_name(error: BaseException) -> str:
    """A short label that holds nothing of the call, such as `address_refused`."""
    if isinstance(error, WorkerError):
        return re.sub(r"(?<=.)(?=[A-Z][a-z])", "_", type(error).__name__).lower()
    return "internal_error" if isinstance(error, Exception) else "cancelled"


class Call:
    def __init__(self, tool: str) -> None:
        self.tool, self.outcome, self.engine = tool, "ok", "-"


class Notifier:
    """Hears each step of a call. Queries and URLs are logged only at debug level."""

    @contextmanager
    def call(self, tool: str, subject: object) -> Iterator[Call]:
        call, start = Call(tool), time.monotonic()
        token = _call_id.set(os.urandom(4).hex())
        if _log.isEnabledFor(logging.DEBUG):
            shown = redact_address(str(subject)) if tool == "fetch_content" else redact(str(subject))
            self.progress("%s %.300r", tool, shown)
        try:
            yield call
        except BaseException as error:
            call.outcome = outcome_name(error)
            self.progress("%r", error)
            raise
        finally:
            self.call_ended(call, time.monotonic() - start)
            _call_id.reset(token)

    def progress(self, message: str, *args: object) -> None:
        _log.debug("id=%s " + message, _call_id.get(), *args)

    def call_ended(self, call: Call, duration: float) -> None:
        line = "id=%s tool=%s outcome=%s engine=%s time=%.0fms"
        _log.info(line, _call_id.get(), call.tool, call.outcome, call.engine, duration * 1000)

    def cache_asked(self, tool: str, *, hit: bool) -> None:
        self.progress("%s cache %s", tool, "hit" if hit else "miss")

    def token_taken(self, tool: str, waited: float) -> None:
        self.progress("%s token after %.2f s", tool, waited)

    def engine_ended(self, engine: str, outcome: str) -> None:
        self.progress("%s: %s", engine, outcome)

    def engine_rests(self, engine: str, reason: str, duration: float) -> None:
        _log.info("%s %s and rests for %.0f s", engine, reason, duration)
