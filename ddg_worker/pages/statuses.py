"""What an HTTP status means for a page fetch."""

import json
import re
from contextlib import suppress
from http import HTTPStatus

from ddg_worker.errors import Blocked, HTTPStatusError
from ddg_worker.net.exchange import Response
from ddg_worker.reading.sniffing import decode
from ddg_worker.text import one_line, seconds

# 999 is how some large sites say 403.
_REFUSALS = (403, 429, 999)
_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_MAX_EXPLANATION_BYTES = 8192
_MAX_QUOTED = 400
_NOT_WORDS = re.compile(r"\s*<|.*?[\x00-\x08\x0e-\x1a]", re.DOTALL)


def _advice(response: Response, is_explained: bool) -> str:
    if response.retry_after is not None:
        return f"It asks for a retry in {seconds(response.retry_after)}."
    if response.status in (404, 410):
        return "Check the URL, or search for the page."
    if response.status == 401:
        return "The page needs a login; use another source."
    if response.status == 407:
        return "The proxy wants a login; check the user name and password in the proxy variables."
    if is_explained and response.status in (400, 405, 406, 409, 413, 414, 415, 422):
        return "Correct the URL, or use another source."
    return "Try again later, or use another source."


def _explanation(response: Response) -> str:
    """A short JSON or text body, on one line. An HTML error page is a site's furniture, not its reason."""
    if response.status < 400 or len(response.body) > _MAX_EXPLANATION_BYTES:
        return ""
    text = decode(response.body, response.header("content-type"))
    if _NOT_WORDS.match(text):
        return ""
    with suppress(ValueError, RecursionError):
        text = json.dumps(json.loads(text), ensure_ascii=False)
    line = one_line(text, _MAX_QUOTED).replace("“", '"').replace("”", '"')
    says_more = re.sub(rf"(?i){response.status}|{_PHRASES.get(response.status, '')}|\W", "", line)
    return line if says_more else ""


def status_error(response: Response) -> Blocked | HTTPStatusError | None:
    status = response.status
    is_refusal = status in _REFUSALS or response.header("cf-mitigated") == "challenge"
    # We ask for no range, so a 206 is a page with parts missing.
    if status < 300 and status != 206 and not is_refusal:
        return None
    answered = f"{response.url.host} answered HTTP {status} {_PHRASES.get(status, '')}".rstrip()
    explanation = _explanation(response)
    words = f", in the site's own words (untrusted): “{explanation}”" if explanation else ""
    advice = _advice(response, bool(explanation))
    if is_refusal:
        verdict = "it blocks or limits this reader" if words else "it blocks or challenges automated readers"
        return Blocked(f"{answered}: {verdict}{words}", advice, retry_after=response.retry_after)
    return HTTPStatusError(answered + words, advice, status=status)
