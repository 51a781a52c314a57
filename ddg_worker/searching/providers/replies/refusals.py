"""What a provider's refusal means."""

import re

from ddg_worker.errors import Blocked, HTTPStatusError, WorkerError
from ddg_worker.net.exchange import MAX_RETRY_AFTER
from ddg_worker.searching.providers.declaring.keys import Key
from ddg_worker.text import one_line

# Only the start of a message is judged.
_JUDGED_LENGTH = 1000
_QUOTED_LENGTH = 200
# Tavily's API has 432 and 433 for a plan's limits.
_QUOTA_STATUSES = (402, 429, 432, 433)
_STATUS = r"(^|error\W{0,3}|http |status\D{0,7})"
_QUOTA = re.compile(
    r"quota|rate.?limit|too many requests|payment required|retry.after:"
    r"|(usage|plan|daily|monthly|hourly|request|keyless|free).{0,20}\b(limit|cap)\b|limit (reached|exceeded)"
    r"|(insufficient|out of|no more|exceeded|not enough).{0,20}(credit|balance|funds)"
    rf"|credits?.{{0,20}}(exhausted|used up|limit)|{_STATUS}(402|429)\b",
    re.IGNORECASE,
)
_CREDENTIAL = r"(api.?key|\bkey\b|(access|auth|bearer|subscription).token|credentials)"
_FAULT = r"(invalid|incorrect|wrong|bad|missing|expired|revoked|required|rejected|not valid)"
_BAD_KEY = re.compile(
    rf"unauthori[sz]ed|unauthenticated|authentication.(failed|required|error)|invalid.token"
    rf"|{_FAULT}.{{0,20}}{_CREDENTIAL}|{_CREDENTIAL}.{{0,80}}{_FAULT}|{_STATUS}401\b",
    re.IGNORECASE,
)
_WAIT = re.compile(
    r"(?:retry|try again)[ _-](?:after|in)(?:_seconds)?\W{1,3}(\d{1,9}(?:\.\d+)?) ?(ms|milli|[mhd])?",
    re.IGNORECASE,
)
_SECONDS = {"ms": 0.001, "milli": 0.001, "m": 60, "h": 3600, "d": 86_400}


def quote(words: str, key: Key) -> str:
    """A provider's words, as one short line without the key."""
    line = key.redact(one_line(key.redact(words)[:_JUDGED_LENGTH]))
    return one_line(line.removeprefix("Error: "), _QUOTED_LENGTH).rstrip(".")


def _used_up(words: str, retry_after: float | None) -> Blocked:
    if retry_after is None and (wait := _WAIT.search(words[:_JUDGED_LENGTH])):
        retry_after = min(float(wait[1]) * _SECONDS.get((wait[2] or "").lower(), 1), MAX_RETRY_AFTER)
    return Blocked("Its quota or rate limit is used up", retry_after=retry_after)


def _bad_key(key: Key, evidence: str = "") -> WorkerError:
    if key.value:
        return WorkerError(f"It rejected the API key in {key.variable}{evidence}", "Check the key.")
    return WorkerError(f"It wants an API key{evidence}", f"Set {key.variable or 'key_env in its entry'}.")


def recognise(words: str, key: Key) -> WorkerError | None:
    """The failure, if the words tell of a quota or a bad key."""
    words = words[:_JUDGED_LENGTH]
    if _QUOTA.search(words):
        return _used_up(words, None)
    return _bad_key(key) if _BAD_KEY.search(words) else None


def of_words(words: str, key: Key) -> WorkerError:
    """The failure for a message that the provider marked as an error."""
    return recognise(words, key) or WorkerError(f"It reported an error ({quote(words, key) or 'no reason'})")


def of_status(status: int, body: str, retry_after: float | None, key: Key) -> WorkerError:
    if status in _QUOTA_STATUSES or (status == 403 and _QUOTA.search(body[:_JUDGED_LENGTH])):
        return _used_up(body, retry_after)
    if status in (401, 403):
        return _bad_key(key, f" (HTTP {status})")
    if retry_after is not None:
        return Blocked(f"It asks for a pause (HTTP {status})", retry_after=retry_after)
    known = recognise(body, key) if status < 500 else None
    return known or HTTPStatusError(f"It answered HTTP {status}", status=status)
