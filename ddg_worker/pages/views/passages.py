"""The passages that answer a query."""

import re

from ddg_worker.arguments import FetchArguments
from ddg_worker.pages.open_page import FROM_FULL_NOTE, OpenPage
from ddg_worker.pages.views import outline
from ddg_worker.pages.views.view import Shown, View
from ddg_worker.reading.formats.format import Options
from ddg_worker.reading.passages import Index, answer

_LABEL = re.compile(r"^\[@(\d+)", re.MULTILINE)
_NO_MATCH = "No passage matches the query"


async def show(page: OpenPage, arguments: FetchArguments) -> Shown:
    budget = arguments.max_length
    for options in dict.fromkeys((page.options, page.full)):
        if passages := await _answer(page, options, arguments):
            document = await page.document(options)
            notes = () if options == page.options else (FROM_FULL_NOTE,)
            if len(document.text) <= budget:
                return Shown(page.reply(document, options, document.text, *notes))
            reply = page.reply(document, options, passages, *notes, form="passages")
            return Shown(reply, [int(offset) for offset in _LABEL.findall(passages)], options)
    document = await page.document()
    if len(document.text) <= budget:
        note = f"{_NO_MATCH}; the page is short, so this is all of it"
        return Shown(page.reply(document, page.options, document.text, note))
    return await outline.show(page, arguments, f"{_NO_MATCH}. Try other words, or read from an offset")


async def _answer(page: OpenPage, options: Options, arguments: FetchArguments) -> str:
    document, index = await page.document(options), await page.derived(Index, options)
    return await page.compute(document, lambda _: answer(index, arguments.query, arguments.max_length))


VIEW = View(lambda arguments: bool(arguments.query), show)
