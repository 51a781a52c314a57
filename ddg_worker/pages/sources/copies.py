"""Gets a copy of a page's text from another address, and reads it in the page's name."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from ddg_worker.errors import Unreadable
from ddg_worker.net import urls
from ddg_worker.net.exchange import Response
from ddg_worker.pages.download import Download
from ddg_worker.pages.sources.source import Found, Retrieval
from ddg_worker.pages.statuses import status_error
from ddg_worker.reading import sniffing
from ddg_worker.reading.composing.page import HTML, Composed
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import HEAD_BYTES, Check
from ddg_worker.reading.plain_text import heading_title, spans_of

T = TypeVar("T")

_MAX_TITLE = 300


async def request(retrieval: Retrieval, address: str, headers: Mapping[str, str] | None = None) -> Response:
    """The reply, whatever its status."""
    visit = retrieval.visit(urls.parse(address))
    visit.headers = {**visit.headers, **(headers or {})}
    return await retrieval.send(visit, "requests" if retrieval.backend == "auto" else retrieval.backend)


async def file_at(retrieval: Retrieval, address: str, accept: str = "*/*") -> Response:
    """A file that is not a page. Sites that scripts build answer every unknown address with their shell."""
    response = await request(retrieval, address, {"Accept": accept})
    if error := status_error(response):
        raise error
    content_type = response.header("content-type")
    kind, opening = (
        sniffing.media_type(content_type),
        sniffing.opening(response.body[:HEAD_BYTES], content_type),
    )
    if kind != "text/plain" and (
        opening[:1] == "<" if kind == "text/html" else sniffing.HTML_ROOT.match(opening)
    ):
        raise Unreadable(f"{response.url.host} answered with a page instead of the file")
    return response


async def compute(retrieval: Retrieval, size: int, job: Callable[[Check], T]) -> T:
    return await retrieval.means.parser.compute(size, lambda deadline: job(deadline.check))


async def read_composed(retrieval: Retrieval, page: Download, composed: Composed, origin: str) -> Found:
    """`page` has the address that the reply names."""
    notes = (f"The text comes from {origin}", *composed.notes)
    return await retrieval.read(page._replace(content_type=HTML, body=composed.body, notes=notes))


async def read_file(retrieval: Retrieval, download: Download, title: str = "") -> Found:
    """Text has no title or anchors of its own, where the page that it stands for had both."""
    download, document = await retrieval.read(download, settled=True)
    if isinstance(document, Document) and not document.metadata.title:
        text = replace(document, metadata=document.metadata._replace(title=title))
        is_markdown = sniffing.media_type(download.content_type) == "text/markdown" and not text.anchors
        document = (
            await compute(retrieval, len(text.text), lambda check: _headed(text, check))
            if is_markdown
            else text
        )
    return Found(download, document)


def _headed(document: Document, check: Check) -> Document:
    """With an anchor for each heading as GitHub spells it, and the first as the title if it has none."""
    anchors: dict[str, int] = {}
    title = document.metadata.title
    for span in spans_of(document, check):
        if span.kind == "heading":
            heading = heading_title(document.text[span.start : span.end], _MAX_TITLE)
            anchors.setdefault(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-"), span.start)
            title = title or heading
    return replace(document, anchors=anchors, metadata=document.metadata._replace(title=title))
