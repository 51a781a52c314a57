"""Tries the browser on a page of our own, with no request to anyone."""

import time

import anyio

from ddg_worker.browser.interception import Answer, Request
from ddg_worker.browser.renderer import Renderer
from ddg_worker.errors import Unreadable
from ddg_worker.settings import Settings

_PAGE = b"<body><script>document.body.append('Built', ' by a script')</script>"
_PATIENCE = 30.0


async def _serve(_: Request) -> Answer:
    return Answer(200, [("content-type", "text/html")], _PAGE)


async def _try(settings: Settings) -> str:
    renderer = Renderer(settings)
    try:
        with anyio.move_on_after(_PATIENCE):
            rendering = await renderer.render("http://trial.invalid/", _serve, time.monotonic() + _PATIENCE)
            if "Built by a script" in rendering.html:
                return renderer.version
    finally:
        renderer.close()
    raise Unreadable("The browser started, but did not run a page's script", "Check DDG_BROWSER.")


def try_browser(settings: Settings) -> str:
    """The browser's name and version. Blocks, and raises a `WorkerError` if it does not work."""
    return anyio.run(_try, settings)
