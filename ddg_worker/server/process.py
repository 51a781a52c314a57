"""The life of a serving process: start, warm up, and stop on a signal."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TYPE_CHECKING

import anyio

from ddg_worker.searching.scraping import SiteEngine
from ddg_worker.server.sdk import deferring_sdk_imports
from ddg_worker.service import Service
from ddg_worker.settings import Settings

if TYPE_CHECKING:
    from ddg_worker.server.tools import ToolServer

_log = logging.getLogger(__name__)

# A client lists the tools first. Loading the rest waits for that, or for this long.
_WARM_UP_DELAY = 1.0
_LISTING_TIME = 0.02
# The event loop gives up the GIL at every system call, and by default waits 5 ms for a parser to yield.
_SWITCH_INTERVAL = 0.001
# A usual page makes fewer, and frees them all, so it is read without a collection.
_YOUNG_OBJECTS = 20_000


def serve(settings: Settings) -> None:
    """Serve until input ends, or until SIGTERM or Ctrl-C and the end of the calls then in flight."""
    sys.setswitchinterval(_SWITCH_INTERVAL)
    if settings.transport == ("stdio",):
        service = Service(settings)
        with _loading_sdk(service):
            from ddg_worker.server.stdio import serve_stdio
        anyio.run(_run, service, serve_stdio, _WARM_UP_DELAY)
    else:
        from ddg_worker.server.metrics import Metrics

        metrics = Metrics()
        service = Service(settings, metrics)
        metrics.watch(service)
        with _loading_sdk(service):
            from ddg_worker.server.http import listen, serve_http
        anyio.run(_run, service, partial(serve_http, metrics, listen(settings)), 0)


def _loading_sdk(service: Service) -> AbstractContextManager[None]:
    """A provider needs the SDK's client too, and all its loggers made, so that they can be silenced."""
    has_provider = not all(isinstance(monitored.engine, SiteEngine) for monitored in service.engines)
    return nullcontext() if has_provider else deferring_sdk_imports()


async def _run(service: Service, transport: Callable[["ToolServer"], Awaitable[None]], delay: float) -> None:
    from ddg_worker.server.tools import ToolServer

    tools, loop = ToolServer(service), asyncio.get_running_loop()

    def begin_to_stop() -> None:
        _log.debug("Stopping once the calls in flight have ended")
        tools.stopping.set()

    def stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second one ends the process at once.
        loop.call_soon_threadsafe(begin_to_stop)

    async def warm_up() -> None:
        with anyio.move_on_after(delay):
            await tools.listed.wait()
            await anyio.sleep(_LISTING_TIME)
        await service.warm_up()
        gc.freeze()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)
    # What has been imported lives for good, so the collector need not walk it.
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    gc.enable()
    async with service.running(), anyio.create_task_group() as tasks:
        tasks.start_soon(warm_up)
        await transport(tools)
        tasks.cancel_scope.cancel()
