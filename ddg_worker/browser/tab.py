"""One page in a fresh context: loaded, left to settle, and copied out as HTML."""

import asyncio
import time
from contextlib import suppress
from typing import Any, NamedTuple

import anyio

from ddg_worker.browser.connection import CommandFailed, Connection, Message
from ddg_worker.browser.interception import Interception, Send
from ddg_worker.errors import TooLarge, Unreadable

_QUIET_SECONDS = 0.4
_POLL_SECONDS = 0.05
# How long a page with little text is waited for, if it looks as though more is coming.
_THIN_PATIENCE = 4.0
_UNRESPONSIVE_AFTER = 1.0

# Counts the short timers that are still to fire, since a page may build itself in one.
_WATCH_TIMERS = """(() => {
  const pending = new Set(), {setTimeout: set, clearTimeout: clear} = window;
  window.setTimeout = (job, delay, ...rest) => {
    const timer = set(job, delay, ...rest);
    if (delay > 100 && delay <= 3500) { pending.add(timer); set(() => pending.delete(timer), delay); }
    return timer;
  };
  window.clearTimeout = timer => { pending.delete(timer); clear(timer); };
  Object.defineProperty(window, Symbol.for("timers"), {value: pending});
})()"""
_STATE = """(() => {
  const text = document.body?.innerText.trim() ?? "";
  const waits = window[Symbol.for("timers")]?.size > 0 || /\\b(loading|please wait)\\W*$/im.test(text);
  // Their text is in shadow roots, which innerText leaves out.
  const components = !text && [...document.querySelectorAll("*")].some(node => node.shadowRoot);
  return {
    loaded: document.readyState == "complete" && location.href != "about:blank",
    text: text.length + text.slice(0, 2000) + text.slice(-2000),
    thin: text.length < 500 && (waits || !(text || components)),
  };
})()"""
# The scripts have run, so neither they nor what stands in for them is the page. Its own frames are.
_TIDY = """(() => {
  for (const frame of document.querySelectorAll("iframe, frame")) {
    const body = frame.contentDocument?.body;
    if (!body?.innerText.trim() || !frame.checkVisibility()) continue;
    for (const link of body.querySelectorAll("a[href]")) link.setAttribute("href", link.href);
    const holder = document.createElement("div");
    holder.append(...document.importNode(body, true).childNodes);
    frame.replaceWith(holder);
  }
  const spent = "noscript, script:not([type*='ld+json'], [type*=tex]), meta[http-equiv=refresh i]";
  for (const node of document.querySelectorAll(spent)) node.remove();
  return {size: document.documentElement.outerHTML.length, url: location.href};
})()"""


class Rendering(NamedTuple):
    html: str
    # Where the page's own scripts say that it is, which its links are relative to.
    location: str
    notes: tuple[str, ...]


class Tab:
    def __init__(self, connection: Connection, context: str, send: Send, max_characters: int) -> None:
        self._connection, self._context, self._send = connection, context, send
        self._max_characters = max_characters
        self._session = ""
        self._requests: Interception | None = None
        self._paused: asyncio.Queue[Message] = asyncio.Queue()
        self._failure: Exception | None = None

    async def render(self, url: str, settle_by: float) -> Rendering:
        """Raises whatever kept the page itself from being had."""
        ask, tell = self._connection.ask, self._connection.tell
        tell("Browser.setDownloadBehavior", behavior="deny", browserContextId=self._context)
        target = (await ask("Target.createTarget", url="about:blank", browserContextId=self._context))[
            "targetId"
        ]
        self._session = (await ask("Target.attachToTarget", targetId=target, flatten=True))["sessionId"]
        tell("Page.enable", self._session)
        tell("Inspector.enable", self._session)
        await ask("Page.addScriptToEvaluateOnNewDocument", self._session, source=_WATCH_TIMERS)
        async with anyio.create_task_group() as self._tasks:
            self._requests = requests = Interception(self._connection, self._send, target, self._stop)
            self._tasks.start_soon(self._answer_all, requests)
            try:
                tell("Page.navigate", self._session, url=url)
                is_settled = await self._settle(requests, settle_by)
                rendering = await self._copy(_notes(requests, is_settled))
            except Exception as error:  # Kept out of the group, which would wrap it.
                self._stop(error)
            finally:
                self._requests = None
                self._tasks.cancel_scope.cancel()
        if self._failure:
            raise self._failure
        return rendering

    def takes(self, event: Message) -> bool:
        method = event["method"]
        if method == "Fetch.requestPaused" and self._requests:
            self._paused.put_nowait(event["params"])
        elif method == "Page.javascriptDialogOpening":
            self._connection.tell("Page.handleJavaScriptDialog", event["sessionId"], accept=False)
        elif (
            method == "Inspector.targetCrashed" and self._requests and event.get("sessionId") == self._session
        ):
            self._stop(
                TooLarge("The page crashed the browser, or took all its memory", "Use another source.")
            )
        else:
            return False
        return True

    async def _answer_all(self, requests: Interception) -> None:
        while True:
            self._tasks.start_soon(requests.answer, await self._paused.get())

    def _stop(self, error: Exception) -> None:
        self._failure = self._failure or error
        self._tasks.cancel_scope.cancel()

    async def _evaluate(self, script: str) -> Any:
        """None if the page is too busy to answer, or is between two documents."""
        with anyio.move_on_after(_UNRESPONSIVE_AFTER), suppress(CommandFailed):
            reply = await self._connection.ask(
                "Runtime.evaluate", self._session, expression=script, returnByValue=True
            )
            return reply["result"].get("value")
        return None

    async def _settle(self, requests: Interception, settle_by: float) -> bool:
        """Wait until the page has loaded and has, for a moment, asked for nothing and changed no text."""
        last, quiet_since = None, time.monotonic()
        while time.monotonic() < settle_by:
            state, now = await self._evaluate(_STATE), time.monotonic()
            is_idle = isinstance(state, dict) and state.get("loaded") and not requests.open
            if not is_idle or last != (state.get("text"), requests.made):
                last, quiet_since = (state.get("text"), requests.made) if is_idle else None, now
            elif now - quiet_since >= (_THIN_PATIENCE if state.get("thin") else _QUIET_SECONDS):
                return True
            await anyio.sleep(_POLL_SECONDS)
        return False

    async def _copy(self, notes: tuple[str, ...]) -> Rendering:
        if not isinstance(facts := await self._evaluate(_TIDY), dict):
            # A script that never ends holds the page's only thread.
            self._connection.tell("Emulation.setScriptExecutionDisabled", self._session, value=True)
            self._connection.tell("Runtime.terminateExecution", self._session)
            await anyio.sleep(_POLL_SECONDS)
            facts = await self._evaluate(_TIDY) or await self._evaluate(_TIDY)
        if not isinstance(facts, dict) or facts.get("url") == "about:blank":
            raise Unreadable(
                "The page did not load in the browser in time", "Try again later, or use another source."
            )
        html = ""
        if isinstance(facts.get("size"), int) and facts["size"] <= self._max_characters:
            ask = self._connection.ask
            root = (await ask("DOM.getDocument", self._session, depth=0))["root"]["nodeId"]
            html = (await ask("DOM.getOuterHTML", self._session, nodeId=root, includeShadowDOM=True))[
                "outerHTML"
            ]
        if not 0 < len(html) <= self._max_characters:
            raise TooLarge("The page's scripts built more than DDG_MAX_PAGE_MB allows", "Use another source.")
        return Rendering(html, str(facts.get("url")), notes)


def _notes(requests: Interception, is_settled: bool) -> tuple[str, ...]:
    doubts = []
    if not is_settled:
        doubts.append("it had not settled when time ran out")
    if requests.was_capped:
        doubts.append("it asked for more than one page may load")
    if requests.failed:
        doubts.append(f"{requests.failed} of its requests failed or were refused")
    if doubts:
        return (f"This was rendered in a browser and may be incomplete: {', and '.join(doubts)}",)
    return ("This was rendered in a browser",)
