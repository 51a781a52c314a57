"""The browser's life: it starts on first use, stops when idle, and is started again if it dies."""

import asyncio
import threading
import time

import anyio

from ddg_worker.browser.connection import CommandFailed, Connection, Disconnected, Message
from ddg_worker.browser.interception import Send, refuse
from ddg_worker.browser.process import BrowserProcess
from ddg_worker.browser.tab import Rendering, Tab
from ddg_worker.errors import BadSetting, Unreadable
from ddg_worker.settings import MEGABYTE, Settings

IDLE_SECONDS = 60.0
# The most that a page is given to settle, and the share of a call's time that is kept for reading it.
MAX_SETTLING_SECONDS = 10.0
_SHARE_FOR_SETTLING = 0.6
_ANSWERS_WITHIN = 15.0


class Renderer:
    """Shows one page at a time, so that every request that the browser pauses is that page's."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._turn = anyio.Lock()
        self._running: tuple[BrowserProcess, Connection] | None = None
        self._tab: Tab | None = None
        self._idle_timer: asyncio.TimerHandle | None = None
        self.version = ""

    async def render(self, url: str, send: Send, end: float) -> Rendering:
        async with self._turn:
            if self._idle_timer:
                self._idle_timer.cancel()
            try:
                return await self._render(url, send, end)
            except (Disconnected, CommandFailed) as error:
                self._retire()
                raise Unreadable(
                    "The browser stopped while showing the page", "Try again, or use another source."
                ) from error
            finally:
                self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._retire)

    def close(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        if process := self._disconnect():
            process.close()

    async def _render(self, url: str, send: Send, end: float) -> Rendering:
        connection, context = await self._new_context()
        self._tab = Tab(connection, context, send, int(self._settings.max_page_mb * MEGABYTE))
        now = time.monotonic()
        try:
            return await self._tab.render(
                url, now + min(MAX_SETTLING_SECONDS, (end - now) * _SHARE_FOR_SETTLING)
            )
        finally:
            self._tab = None
            connection.tell("Target.disposeBrowserContext", browserContextId=context)

    async def _new_context(self) -> tuple[Connection, str]:
        for _ in range(2 if self._running else 1):
            connection = self._running[1] if self._running else self._start()
            try:
                with anyio.fail_after(_ANSWERS_WITHIN):
                    # On the browser, not on a page, which would miss shared and service workers.
                    await connection.ask("Fetch.enable")
                    self.version = self.version or (await connection.ask("Browser.getVersion"))["product"]
                    return connection, (await connection.ask("Target.createBrowserContext"))[
                        "browserContextId"
                    ]
            except (Disconnected, TimeoutError):
                self._retire()
        advice = "The operator can check that DDG_BROWSER names Chromium, Chrome or Edge"
        if self._settings.browser_sandbox:
            advice += (
                ", and set DDG_BROWSER_SANDBOX=off where the system allows no sandbox, as in most containers"
            )
        raise BadSetting("The browser did not start", f"{advice}.")

    def _start(self) -> Connection:
        process = BrowserProcess(self._settings)

        def hear(event: Message) -> None:
            is_taken = self._tab is not None and self._tab.takes(event)
            if not is_taken and event["method"] == "Fetch.requestPaused":
                refuse(connection, event["params"])

        connection = Connection(process.commands, process.messages, hear)
        self._running = process, connection
        return connection

    def _disconnect(self) -> BrowserProcess | None:
        if not self._running:
            return None
        (process, connection), self._running = self._running, None
        connection.close()
        return process

    def _retire(self) -> None:
        """Removing a profile takes too long for the event loop. The thread is waited for at exit."""
        if process := self._disconnect():
            threading.Thread(target=process.close, name="ddg-browser").start()
