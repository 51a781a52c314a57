"""Cookies by RFC 6265, kept by the redirect loop so that the backends need keep none.

http.cookiejar drops a cookie for one attribute that it dislikes, and trims bytes off a UTF-8 value.
"""

import math
import re
import threading
import time
from collections.abc import Mapping
from http.cookiejar import http2time  # type: ignore[attr-defined]
from typing import NamedTuple
from urllib.parse import urlsplit

from ddg_worker.net.exchange import Response
from ddg_worker.net.urls import Url, within

# Chrome's limits, for one site and for one name with its value.
_MAX_COOKIES = 180
_MAX_BYTES = 4096
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


class _Cookie(NamedTuple):
    name: str
    domain: str
    path: str
    reaches_subdomains: bool
    value: str
    is_secure: bool
    expiry: float

    def goes_to(self, url: Url, path: str) -> bool:
        return (
            (within(url.host, self.domain) if self.reaches_subdomains else url.host == self.domain)
            and (path == self.path or path.startswith(self.path.removesuffix("/") + "/"))
            and (url.scheme == "https" or not self.is_secure)
            and time.time() < self.expiry
        )


def _pair(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    return name.strip(" \t"), value.strip(" \t")


def _expiry(attributes: Mapping[str, str]) -> float:
    if re.fullmatch("-?[0-9]+", max_age := attributes.get("max-age", "")):
        return time.time() + float(max_age)
    try:
        expires = http2time(attributes.get("expires", "")[:60])
    except (ValueError, OverflowError):
        expires = None
    return math.inf if expires is None else float(expires)


def _parse(line: str, url: Url) -> _Cookie | None:
    first, *rest = line.split(";")
    name, value = _pair(first if "=" in first else f"={first}")
    if not 0 < len(name + value) <= _MAX_BYTES or _CONTROL.search(first):
        return None
    attributes = {key.lower(): text for key, text in map(_pair, rest)}
    domain = attributes.get("domain", "").lower().removeprefix(".")
    is_shared = url.address is None and "." in domain and within(url.host, domain)
    if not is_shared and domain not in ("", url.host):
        return None
    if not (path := attributes.get("path", "")).startswith("/"):
        path = urlsplit(url.href).path.rpartition("/")[0] or "/"
    return _Cookie(
        name, domain or url.host, path, is_shared, value, "secure" in attributes, _expiry(attributes)
    )


class Jar:
    """`fixed` cookies belong to one request: they override the jar's, and their names are never stored."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._cookies: dict[tuple[str, str, str], _Cookie] = {}

    def header(self, url: Url, fixed: Mapping[str, str]) -> str:
        pairs = [f"{name}={value}" for name, value in fixed.items() if value]
        with self._lock:
            kept = sorted(self._cookies.values(), key=lambda cookie: -len(cookie.path))
        for cookie in kept:
            if cookie.name not in fixed and cookie.goes_to(url, urlsplit(url.href).path):
                pairs.append(f"{cookie.name}={cookie.value}" if cookie.name else cookie.value)
        return "; ".join(pairs)

    def store(self, response: Response, fixed: Mapping[str, str]) -> None:
        for name, line in response.headers:
            if name == "set-cookie" and (cookie := _parse(line, response.url)) and cookie.name not in fixed:
                with self._lock:
                    self._cookies[cookie.name, cookie.domain, cookie.path] = cookie
                    if len(self._cookies) > _MAX_COOKIES:
                        del self._cookies[next(iter(self._cookies))]
