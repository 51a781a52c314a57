"""What a view is."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from ddg_worker.arguments import FetchArguments
from ddg_worker.pages.open_page import OpenPage
from ddg_worker.reading.formats.format import Options
from ddg_worker.results import Page


class Shown(NamedTuple):
    page: Page
    # The offsets that it gives out, which are remembered in case the page changes.
    offsets: Sequence[int] = ()
    # How their text was read, if not as the call asked.
    options: Options | None = None


def _as_asked(arguments: FetchArguments) -> Options:
    return Options(arguments.view == "full", arguments.links)


class View(NamedTuple):
    applies: Callable[[FetchArguments], bool]
    show: Callable[[OpenPage, FetchArguments], Awaitable[Shown]]
    # How the download is read for it.
    options: Callable[[FetchArguments], Options] = _as_asked
    # Whether it reads on from `start_index`.
    is_paged: bool = False
    # What its offsets count in, if that is not the document's text.
    own_text: Callable[[OpenPage, FetchArguments], Awaitable[str]] | None = None
    # Shares `max_length` among several pages, if it has a better way than equal parts.
    show_across: Callable[[Sequence[OpenPage], FetchArguments], Awaitable[list[Shown]]] | None = None
