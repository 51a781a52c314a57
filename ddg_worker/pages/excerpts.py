"""The part of a page that a fetch asks for: a window, the passages that answer a query, or the outline."""

from dataclasses import replace
from urllib.parse import unquote

from ddg_worker.arguments import FetchArguments
from ddg_worker.errors import BadArgument
from ddg_worker.pages.library import Library, Source, View
from ddg_worker.reading.document import Document
from ddg_worker.reading.outline import outline
from ddg_worker.reading.passages import answer
from ddg_worker.reading.window import window_end
from ddg_worker.results import Page
from ddg_worker.text import quoted

_LONG_PAGE_NOTE = 'Pass query="..." for just the passages that answer it, or view=outline for the headings'
_FROM_FULL_NOTE = "This is not in the main content, so it comes from the full page"


def view_of(arguments: FetchArguments) -> View:
    return View(arguments.view == "full", arguments.links)


class Excerpts:
    def __init__(self, library: Library, source: Source, arguments: FetchArguments) -> None:
        self._library, self._source, self._arguments = library, source, arguments
        self._view = view_of(arguments)
        # What the asked view lacks is looked for in the full page.
        self._views = dict.fromkeys(
            [self._view, self._view._replace(full=True)] if source.body else [self._view]
        )

    async def page(self, fragment: str) -> Page:
        document = await self._library.document(self._source, self._view)
        if self._arguments.query:
            return await self._passages(document)
        if self._arguments.view == "outline":
            return await self._outline(document)
        if fragment and self._arguments.start_index == 0:
            return await self._from_anchor(document, fragment)
        return self._window(document, self._view, self._arguments.start_index)

    def _whole(self, document: Document, view: View, *notes: str) -> Page:
        needs = ["view=full"] * view.full + ["links=true"] * view.links
        return Page(
            self._source.url,
            document.title,
            document.published,
            document.text,
            len(document.text),
            notes=(_FROM_FULL_NOTE, *notes) if view != self._view else notes,
            offsets_need=" and ".join(needs),
        )

    def _window(self, document: Document, view: View, start: int, *notes: str) -> Page:
        total = len(document.text)
        if not 0 <= start < total:
            raise BadArgument(
                f"start_index {start} is out of range: this view of the page has {total} characters. "
                f"Pass one from 0 to {total - 1}."
            )
        end = window_end(document, start, self._arguments.max_length)
        if start == 0 and end < total:
            notes += (_LONG_PAGE_NOTE,)
        whole = self._whole(document, view, *notes)
        return replace(
            whole,
            content=document.text[start:end],
            start_index=start,
            next_index=end if end < total else None,
        )

    async def _from_anchor(self, asked: Document, fragment: str) -> Page:
        name = unquote(fragment)
        if asked.kind == "pdf":  # as in #page=3&zoom=100
            name = next((part for part in name.lower().split("&") if part.startswith("page=")), name)
        for view in self._views:
            document = asked if view == self._view else await self._library.document(self._source, view)
            start = document.anchors.get(fragment, document.anchors.get(name))
            if start is not None and start < len(document.text):
                return self._window(document, view, start, f"Started at the anchor {quoted('#' + name)}")
        return self._window(
            asked, self._view, 0, f"The anchor {quoted('#' + name)} was not found; reading from the top"
        )

    async def _passages(self, asked: Document) -> Page:
        budget = self._arguments.max_length
        for view in self._views:
            document = asked if view == self._view else await self._library.document(self._source, view)
            if passages := await self._answer(document, view):
                whole = self._whole(document, view)
                return (
                    whole
                    if len(document.text) <= budget
                    else replace(whole, content=passages, form="passages")
                )
        no_match = "No passage matches the query"
        if len(asked.text) <= budget:
            return self._whole(asked, self._view, f"{no_match}; the page is short, so this is all of it")
        return await self._outline(asked, f"{no_match}. Try other words, or read from an offset")

    async def _answer(self, document: Document, view: View) -> str:
        index = await self._library.index(self._source, view, document)
        query, budget = self._arguments.query, self._arguments.max_length
        return await self._library.compute(len(document.text), lambda _: answer(index, query, budget))

    async def _outline(self, document: Document, *notes: str) -> Page:
        budget = self._arguments.max_length
        headings = await self._library.compute(
            len(document.text), lambda deadline: outline(document, budget, deadline.check)
        )
        if not headings:
            notes += ("The page has no headings; read it from start_index=0",)
        return replace(self._whole(document, self._view, *notes), content=headings, form="outline")
