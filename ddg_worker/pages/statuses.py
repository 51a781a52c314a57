"""What an HTTP status means for a page fetch."""

from http import HTTPStatus

from ddg_worker.errors import Blocked, HTTPStatusError
from ddg_worker.net.exchange import Response
from ddg_worker.text import seconds

# 999 is how some large sites say 403.
_REFUSALS = (403, 429, 999)
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def _advice(response: Response) -> str:
    if response.retry_after is not None:
        return f"It asks for a retry in {seconds(response.retry_after)}."
    if response.status in (404, 410):
        return "Check the URL, or search for the page."
    if response.status == 401:
        return "The page needs a login; use another source."
    if response.status == 407:
        return "The proxy wants a login; check the user name and password in the proxy variables."
    return "Try again later, or use another source."


def status_error(response: Response) -> Blocked | HTTPStatusError | None:
    status = response.status
    answered = f"{response.url.host} answered HTTP {status} {_PHRASES.get(status, '')}".rstrip()
    if status in _REFUSALS or response.header("cf-mitigated") == "challenge":
        cause = f"{answered}: it blocks or challenges automated readers"
        return Blocked(f"{cause}. {_advice(response)}", response.retry_after)
    # We ask for no range, so a 206 is a page with parts missing.
    if status >= 300 or status == 206:
        return HTTPStatusError(f"{answered}. {_advice(response)}", status)
    return None
