"""Cookies, kept by the redirect loop so that the backends need keep none."""

import re
import threading
from collections.abc import Mapping
from email.message import Message
from http.client import HTTPResponse
from http.cookiejar import CookieJar
from typing import cast
from urllib.request import Request

from ddg_worker.net.exchange import Response
from ddg_worker.net.urls import Url

_MAX_COOKIES = 50
_SENDABLE = re.compile(r"[ -~]{1,4096}")


class _SetCookies(Message):
    def info(self) -> Message:
        return self


class Jar:
    """`fixed` cookies belong to one request: they override the jar's, and their names are never stored."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._cookies = CookieJar()

    def header(self, url: Url, fixed: Mapping[str, str]) -> str:
        pairs = [f"{name}={value}" for name, value in fixed.items() if value]
        with self._lock:
            if len(self._cookies):
                request = Request(url.href)
                self._cookies.add_cookie_header(request)
                pairs.append(request.get_header("Cookie", ""))
        return "; ".join(filter(None, pairs))

    def store(self, response: Response, fixed: Mapping[str, str]) -> None:
        offered = _SetCookies()
        for name, value in response.headers:
            if (
                name == "set-cookie"
                and _SENDABLE.fullmatch(value)
                and value.split("=")[0].strip() not in fixed
            ):
                offered["Set-Cookie"] = value
        if offered:
            with self._lock:
                if len(self._cookies) > _MAX_COOKIES:
                    self._cookies.clear()
                self._cookies.extract_cookies(cast(HTTPResponse, offered), Request(response.url.href))
