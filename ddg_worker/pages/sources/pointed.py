"""What a page with next to no text points to: a frame, a Markdown twin, an API description or DocC's JSON."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ddg_worker.errors import NeedsScripts, Unreadable, WorkerError
from ddg_worker.net import urls
from ddg_worker.pages.download import Download
from ddg_worker.pages.sources import copies, plain
from ddg_worker.pages.sources.source import Found, Retrieval
from ddg_worker.pages.sources.timing import part_of_time
from ddg_worker.reading.composing import docc, openapi
from ddg_worker.reading.composing.data import parse_json
from ddg_worker.reading.composing.page import Composed
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Check, Elsewhere, Outcome, Pointer
from ddg_worker.reading.html import api_viewers
from ddg_worker.reading.html.pointers import absolute
from ddg_worker.reading.sniffing import decode
from ddg_worker.text import one_line

MAX_FOLLOWED = 6
_PLACES = {"frame": "frame", "markdown": "Markdown source", "api": "API description", "docc": "DocC data"}
_MAX_ADDRESS = 300


async def get(retrieval: Retrieval) -> Found | None:
    found = retrieval.setback
    if not (isinstance(found, Found) and isinstance(found.outcome, Elsewhere)):
        return None
    reason = "DDG_SITE_RULES is off"
    if retrieval.means.settings.site_rules:
        try:
            with part_of_time(retrieval):
                return await _Search(retrieval).follow(found.download, found.outcome)
        except WorkerError as error:
            reason = error.clause
    return Found(*await read_itself(retrieval.read, found.download, found.outcome, reason))


async def read_itself(
    read: Callable[..., Awaitable[tuple[Download, Outcome]]],
    page: Download,
    elsewhere: Elsewhere,
    reason: str,
) -> tuple[Download, Outcome]:
    """The little that the page has, with the place that was not read and the `reason`."""
    unread = f"{_named(elsewhere.pointers[0])} was not read: {reason}"
    page = page._replace(notes=(*page.notes, f"This is not all of the page. Its {unread}"))
    if fallback := elsewhere.fallback:
        return await read(page._replace(body=fallback.body, content_type=fallback.content_type))
    try:
        download, outcome = await read(page, settled=True)
    except NeedsScripts as error:
        raise NeedsScripts(f"{error.cause}. Its {unread}", error.advice) from error
    except Unreadable as error:
        raise Unreadable(
            f"The page has no text of its own, and its {unread}", "Use another source."
        ) from error
    if isinstance(outcome, Document):
        # The reader has its own note on a frame, which would name the place again.
        notes = tuple(note for note in outcome.notes if not note.endswith(elsewhere.pointers[0].target))
        outcome = replace(outcome, notes=notes)
    return download, outcome


class _Search:
    """Follows pointers, and theirs, but none twice and only so many in all."""

    def __init__(self, retrieval: Retrieval) -> None:
        self._retrieval = retrieval
        self._followed: set[tuple[str, str]] = {("frame", retrieval.url.href)}

    async def follow(self, page: Download, elsewhere: Elsewhere) -> Found:
        download, document = await self._first(page, elsewhere.pointers)
        assert isinstance(document, Document)
        if elsewhere.pointers[0].kind == "frame" and elsewhere.own_size:
            if 0 < len(document.text) <= elsewhere.own_size:
                raise Unreadable("It says less than the page around it")
            download = download._replace(
                notes=(*download.notes, "The few words around the frame are left out")
            )
        about = document.metadata._replace(title=document.metadata.title or elsewhere.title)
        return Found(download, replace(document, metadata=about))

    async def _first(self, page: Download, pointers: Sequence[Pointer]) -> Found:
        """Raises the likeliest pointer's error if none can be read."""
        try:
            return await self._one(page, pointers[0])
        except WorkerError:
            for pointer in pointers[1:]:
                with suppress(WorkerError):
                    return await self._one(page, pointer)
            raise

    async def _one(self, page: Download, pointer: Pointer) -> Found:
        place = (pointer.kind, pointer.target)
        if place in self._followed or len(self._followed) > MAX_FOLLOWED:
            raise Unreadable("It leads round in a loop, or through too many other pages")
        self._followed.add(place)
        reader = {"frame": self._frame, "markdown": self._markdown}.get(pointer.kind, self._description)
        download, document = await reader(page, pointer)
        return Found(download._replace(notes=(*download.notes, *pointer.notes)), document)

    async def _frame(self, page: Download, pointer: Pointer) -> Found:
        frame, outcome = await plain.page_at(self._retrieval, urls.parse(pointer.target))
        download = page._replace(content_type=frame.content_type, body=frame.body, base_url=frame.url)
        if isinstance(outcome, Elsewhere):
            return await self.follow(download, outcome)
        notes = (f"The text comes from the page's {_named(pointer)}", *frame.notes)
        return Found(download._replace(notes=notes), outcome)

    async def _markdown(self, page: Download, pointer: Pointer) -> Found:
        response = await copies.file_at(
            self._retrieval, pointer.target, "text/markdown, text/plain;q=0.9, */*;q=0.1"
        )
        is_negotiated = pointer.target == page.url.partition("#")[0]
        if is_negotiated and "markdown" not in response.header("content-type"):
            raise Unreadable("The site has none")
        content_type = "text/markdown;" + response.header("content-type").partition(";")[2]
        notes = (f"The text comes from the page's {_named(pointer)}",)
        twin = page._replace(
            content_type=content_type, body=response.body, base_url=response.url.href, notes=notes
        )
        return await copies.read_file(self._retrieval, twin)

    async def _description(self, page: Download, pointer: Pointer) -> Found:
        response = await copies.file_at(self._retrieval, pointer.target, "application/json, */*;q=0.8")
        job = partial(
            _interpret, pointer, response.body, response.header("content-type"), page.base_url or page.url
        )
        made = await copies.compute(self._retrieval, len(response.body), job)
        if isinstance(made, Composed):
            return await copies.read_composed(self._retrieval, page, made, f"the page's {_named(pointer)}")
        if not made:
            raise Unreadable("It is not in a form that is known here")
        return await self._first(page, made)


def _interpret(
    pointer: Pointer, body: bytes, content_type: str, url: str, check: Check
) -> Composed | Sequence[Pointer] | None:
    """In place of a description there may be a viewer's script or configuration, which holds or names one."""
    if pointer.kind == "docc":
        return docc.article(parse_json(body), check)
    text = decode(body, content_type)
    if description := openapi.parse_description(text, check) or api_viewers.description_in(text, check):
        return openapi.reference(description, check)
    return absolute(api_viewers.in_script(text, url), url)


def _named(pointer: Pointer) -> str:
    return f"{_PLACES[pointer.kind]} at {one_line(pointer.target, _MAX_ADDRESS)}"
