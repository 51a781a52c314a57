"""The headings, with their offsets."""

import re

from ddg_worker.arguments import FetchArguments
from ddg_worker.pages.open_page import OpenPage
from ddg_worker.pages.views.view import Shown, View
from ddg_worker.reading.headings import outline

_OFFSET = re.compile(r"\(@(\d+)")


async def show(page: OpenPage, arguments: FetchArguments, *notes: str) -> Shown:
    document = await page.document()
    headings = await page.compute(document, lambda check: outline(document, arguments.max_length, check))
    if not headings:
        notes += ("The page has no headings; read it from start_index=0",)
    reply = page.reply(document, page.options, headings, *notes, form="outline")
    return Shown(reply, [int(offset) for offset in _OFFSET.findall(headings)])


VIEW = View(lambda arguments: arguments.view == "outline", show)
