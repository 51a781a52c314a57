"""An engine's failure as the predicate of a sentence whose subject is the engine."""

import re
from urllib.parse import quote, quote_plus

from ddg_worker.errors import Blocked, Overloaded, TimedOut, Unrecognised, WorkerError
from ddg_worker.searching.decoys import Decoy
from ddg_worker.searching.engine import Traits

# A cause quotes a server or a library in brackets, and they may repeat the request.
_QUOTATION = re.compile(r" \((?!HTTP \d+\)$).*")


def _predicate(error: WorkerError, traits: Traits) -> str:
    if isinstance(error, Blocked):
        return f"is blocked: {error.clause}" if traits.paid else "is blocked"
    if isinstance(error, Decoy):
        return "sent results that are not about the query"
    if isinstance(error, Unrecognised):
        return "sent an unrecognised reply"
    if isinstance(error, TimedOut):
        return "timed out without answering"
    if isinstance(error, Overloaded):
        return "has too many searches waiting"
    return f"failed: {error.clause}"


def for_caller(error: WorkerError, traits: Traits, query: str) -> str:
    """With what the engine said, but for the query itself."""
    spellings = "|".join(map(re.escape, (query, quote(query), quote_plus(query))))
    return _QUOTATION.sub(
        lambda said: re.sub(rf"(?<!\w)(?:{spellings})(?!\w)", "…", said[0]), _predicate(error, traits)
    )


def for_everyone(error: WorkerError, traits: Traits) -> str:
    """For the log and for other callers: with nothing that the engine said."""
    return _QUOTATION.sub("", _predicate(error, traits))
