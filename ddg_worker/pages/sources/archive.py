"""Names the Internet Archive's address for a page that could not be had. It is never fetched unasked."""

import re
from urllib.parse import parse_qsl, urlsplit

from ddg_worker.errors import AddressRefused, Blocked, HTTPStatusError
from ddg_worker.net.policy import Policy
from ddg_worker.net.urls import Url, within
from ddg_worker.pages.sources.source import Retrieval

_GONE = (404, 410, 451, 500, 502, 503, 504)
_PLAIN_FIELDS = ("id", "p", "page", "t", "f")
# A run too long for a word or an article's number, digits mixed with letters, or a telling word.
_SECRET = re.compile(
    r"[a-z0-9]{20}|(?=[a-z]{0,19}\d)(?=\d{0,19}[a-z])[a-z0-9]{8}|[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}|[;=@]"
    r"|/(?:token|key|secret|reset|invite|verify|confirm|session|share|private|auth|webhook|hook|s)s?/",
    re.IGNORECASE,
)
_MAX_LENGTH = 300


async def suggest(retrieval: Retrieval) -> None:
    error, url = retrieval.setback, retrieval.url
    is_lost = isinstance(error, Blocked) or (isinstance(error, HTTPStatusError) and error.status in _GONE)
    # Where private addresses are allowed, any name may be one.
    if is_lost and retrieval.means.policy == Policy() and may_be_shared(url):
        assert isinstance(error, Blocked | HTTPStatusError)
        error.advice += (
            f" The Internet Archive may have an older copy at https://web.archive.org/web/2/{url.href}"
        )


def may_be_shared(url: Url) -> bool:
    """Whether an agent could send it to a third party without giving anything away."""
    try:
        Policy().check_url(url)
    except AddressRefused:
        return False
    parts = urlsplit(url.href)
    fields = parse_qsl(parts.query, keep_blank_values=True)
    return (
        len(url.href) <= _MAX_LENGTH
        and url.address is None
        and parts.port is None
        and not within(url.host, "archive.org")
        and all(name in _PLAIN_FIELDS and re.fullmatch("[0-9]{1,10}", value) for name, value in fields)
        and not _SECRET.search(url.host + parts.path)
    )
