"""Turns a response's bytes into a document."""

from collections.abc import Callable, Sequence
from typing import Literal

from ddg_worker.errors import Unreadable
from ddg_worker.reading import feeds, formats, obstacles
from ddg_worker.reading.document import Document, Refresh
from ddg_worker.reading.inline import Inline
from ddg_worker.reading.limits import Budget
from ddg_worker.reading.markdown import Writer
from ddg_worker.reading.model import Model, shipped
from ddg_worker.reading.page import Page, parse
from ddg_worker.reading.selection import main_blocks


def _carry_on() -> None:
    pass


def read(
    body: bytes,
    content_type: str,
    url: str,
    *,
    full: bool = False,
    links: bool = False,
    check: Callable[[], None] = _carry_on,
    model: Model | None = None,
) -> Document | Refresh:
    """Read anything but a PDF. `check` is called every so often, and may raise to stop the work.

    `model` takes the place of the shipped one, for scoring pages which that was trained on.
    """
    kind = formats.classify(body, content_type)
    if kind != "html":
        text = formats.decode(body, content_type)
        if not text or text.isspace():
            raise _empty()
        if kind == "feed" and (listing := feeds.as_html(text, check)):
            page = parse(listing.encode(), "text/html; charset=utf-8", url, check, full=True)
            return _write(page, range(len(page.layout.blocks)), "feed", links, check)
        return Document(text, "text")
    page = parse(body, content_type, url, check, full=full)
    obstacles.refuse_challenge(page.tree, page.title, page.layout)
    if refresh := obstacles.refresh(page.metas, page.layout, url, page.base_url):
        return refresh
    obstacles.refuse_shell(page.tree, page.layout)
    kept = range(len(page.layout.blocks)) if full else main_blocks(page, model or shipped(), check)
    return _write(page, kept, "html", links, check)


def _write(
    page: Page, kept: Sequence[int], kind: Literal["html", "feed"], links: bool, check: Callable[[], None]
) -> Document:
    budget = Budget(check)
    writer = Writer(page.layout, page.tables, Inline(page.base_url, budget, links=links), budget)
    text = writer.write(kept)
    if not text:
        raise _empty()
    return Document(text, kind, page.title, page.published, writer.spans, writer.anchors(kept))


def _empty() -> Unreadable:
    return Unreadable("The page is empty: it has no text to read. Check the address, or try another source.")
