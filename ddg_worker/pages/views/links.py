"""Each link of the page once, main content first."""

import re
import sys
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from ddg_worker.arguments import FetchArguments
from ddg_worker.pages.open_page import OpenPage
from ddg_worker.pages.views.view import Shown, View
from ddg_worker.pages.views.window import check_start
from ddg_worker.reading import notation
from ddg_worker.reading.document import Document
from ddg_worker.reading.folding import folded
from ddg_worker.reading.formats.format import Check, Options
from ddg_worker.reading.links import links_of
from ddg_worker.text import one_line

_MAX_TEXT = 150
_MARKDOWN = re.compile(r"markdown|(?:\.md|\.mdx|/llms(?:-full)?\.txt)$", re.IGNORECASE)
_BRACKETS = str.maketrans("[]", "()")


class _Listing(NamedTuple):
    # One line for each link.
    text: str

    @property
    def size(self) -> int:
        return sys.getsizeof(self.text)


def _list(documents: list[Document], base_url: str, wanted: str, check: Check) -> _Listing:
    # A picture and a headline often share a target, so a link's text is the longest that it has.
    texts: dict[str, list[str]] = {}
    for document in documents:
        for url, text in links_of(document, base_url, check):
            texts.setdefault(url, []).append(text)
    lines = []
    for url, labels in texts.items():
        check()
        fitting = [label for label in labels if wanted in folded(label)] if wanted else labels
        if fitting or wanted in folded(url) or wanted in folded(unquote(url)):
            text = one_line(max(fitting or labels, key=len), _MAX_TEXT).translate(_BRACKETS)
            target = url if url.count("(") == url.count(")") and " " not in url else notation.link_target(url)
            lines.append(f"- [{text}]({target})\n" if text and text != url else f"- {target}\n")
    return _Listing("".join(lines))


async def listing(page: OpenPage, arguments: FetchArguments) -> str:
    async def make() -> _Listing:
        documents = [await page.document(options) for options in dict.fromkeys((page.options, page.full))]
        download = page.version.download
        url = download.base_url or download.url
        is_markdown = _MARKDOWN.search(download.content_type) or _MARKDOWN.search(url)
        base_url, wanted = url if is_markdown else "", folded(arguments.find)
        return await page.compute(documents[-1], lambda check: _list(documents, base_url, wanted, check))

    return (await page.kept(("links", arguments.find), make)).text


async def show(page: OpenPage, arguments: FetchArguments) -> Shown:
    text, start = await listing(page, arguments), arguments.start_index
    check_start(start, len(text) or 1)
    # A window holds whole lines, and at least one: half a URL leads nowhere.
    end = text.rfind("\n", start, start + arguments.max_length) + 1 or text.find("\n", start) + 1
    count = text.count("\n")
    verdict = " that hold the text of find" if arguments.find else ""
    notes = [f"The page has {count} {'link' if count == 1 else 'links'}{verdict}"]
    if arguments.query:
        notes.append("query does not apply to links; filter them with find")
    following = end if end < len(text) else None
    reply = page.reply(
        await page.document(),
        Options(),
        text[start:end],
        *notes,
        form="links",
        start_index=start,
        next_index=following,
    )
    needs = [reply.offsets_need, "view=links", "the same find" * bool(arguments.find)]
    reply = replace(reply, total_length=len(text), offsets_need=" and ".join(filter(None, needs)))
    return Shown(reply, [end] if following else [])


VIEW = View(
    lambda arguments: arguments.view == "links",
    show,
    lambda _: Options(links=True),
    is_paged=True,
    own_text=listing,
)
