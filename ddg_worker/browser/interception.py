"""Answers each request of a page in the browser, which can send none itself."""

import base64
import re
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import anyio

from ddg_worker.browser.connection import Connection, Message
from ddg_worker.errors import WorkerError

MAX_REQUESTS = 200
MAX_BYTES = 64 << 20
_AT_ONCE = 4
# No pictures, fonts, media, beacons or endless streams.
_SENT = ("Document", "Script", "XHR", "Fetch", "Preflight", "Other")
# The browser is never a way past a challenge, so it gets none of their scripts.
_UNWANTED = re.compile(
    r"/favicon\.ico$|/cdn-cgi/challenge-platform/|/\.within\.website/|/recaptcha/(?:api|enterprise)|_Incapsula_Resource"
    r"|^https?://[^/]*\b(?:challenges\.cloudflare|hcaptcha|captcha-delivery|awswaf|arkoselabs)\.com/"
)
# Our client frames and compresses for itself, and has undone both in what it hands back.
_FRAMING = (
    "content-encoding",
    "content-length",
    "transfer-encoding",
    "connection",
    "accept-encoding",
    "host",
)


class Request(NamedTuple):
    url: str
    method: str
    headers: dict[str, str]
    body: bytes | None
    # Whether its answer becomes the page itself.
    is_page: bool


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


# Makes one hop, and raises a `WorkerError` if it cannot.
Send = Callable[[Request], Awaitable[Answer]]


class Interception:
    def __init__(
        self, connection: Connection, send: Send, page_frame: str, stop: Callable[[Exception], None]
    ) -> None:
        """`stop` is told why the page itself could not be had."""
        self._connection, self._send, self._page_frame, self._stop = connection, send, page_frame, stop
        self._turns = anyio.Semaphore(_AT_ONCE)
        self._bytes = 0
        self.made = self.open = self.failed = 0
        self.was_capped = False

    async def answer(self, paused: Message) -> None:
        self.open += 1
        try:
            answer = await self._answer(paused)
        finally:
            self.open -= 1
        if answer is None:
            refuse(self._connection, paused)
            return
        self._connection.tell(
            "Fetch.fulfillRequest",
            requestId=paused["requestId"],
            responseCode=answer.status,
            responsePhrase="OK",  # Without one, a status that the browser does not know is refused.
            responseHeaders=[
                {"name": name, "value": value} for name, value in answer.headers if name not in _FRAMING
            ],
            body=base64.b64encode(answer.body).decode(),
        )

    async def _answer(self, paused: Message) -> Answer | None:
        kind, asked = paused["resourceType"], paused["request"]
        if kind == "Stylesheet":
            # The reader has no use for one, but an app may wait for it to load.
            return Answer(200, [("content-type", "text/css"), ("access-control-allow-origin", "*")], b"")
        is_page = kind == "Document" and paused.get("frameId") == self._page_frame
        if not is_page and (kind not in _SENT or _UNWANTED.search(asked["url"])):
            return None
        async with self._turns:
            if self.made >= MAX_REQUESTS or self._bytes >= MAX_BYTES:
                self.was_capped = True
                return None
            self.made += 1
            try:
                answer = await self._send(_request(asked, is_page))
            except Exception as error:
                if is_page or not isinstance(error, WorkerError):
                    self._stop(error)
                self.failed += 1
                return None
        self._bytes += len(answer.body)
        return answer


def refuse(connection: Connection, paused: Message) -> None:
    # Unlike the other reasons, this one leaves the page as it is if the request was a navigation.
    connection.tell("Fetch.failRequest", requestId=paused["requestId"], errorReason="Aborted")


def _request(asked: Message, is_page: bool) -> Request:
    headers = {name: value for name, value in asked["headers"].items() if name.lower() not in _FRAMING}
    body = b"".join(base64.b64decode(part.get("bytes", "")) for part in asked.get("postDataEntries", ()))
    url = asked["url"] + asked.get("urlFragment", "")
    return Request(url, asked["method"], headers, body if asked.get("hasPostData") else None, is_page)
