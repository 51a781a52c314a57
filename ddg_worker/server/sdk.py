"""Loads only as much of the MCP SDK as a server uses, where Python can."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


def _is_in_sdk(importer: str | None, *_: object) -> bool:
    return (importer or "").partition(".")[0] == "mcp"


@contextmanager
def deferring_sdk_imports() -> Iterator[None]:
    """Any part of the SDK imports all of it: its client, OAuth, and an HTTP stack for each.

    From Python 3.15, the imports that it makes within this block wait until their names are used.
    """
    if sys.version_info >= (3, 15):
        mode, screen = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
        sys.set_lazy_imports_filter(_is_in_sdk)
        sys.set_lazy_imports("all")
        try:
            yield
        finally:
            sys.set_lazy_imports(mode)
            sys.set_lazy_imports_filter(screen)
    else:
        yield
