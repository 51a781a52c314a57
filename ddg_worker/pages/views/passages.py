"""The passages that answer a query."""

import re
from collections.abc import Sequence

from ddg_worker.arguments import FetchArguments
from ddg_worker.pages.open_page import FROM_FULL_NOTE, OpenPage
from ddg_worker.pages.questions import IndexedPage, doubts, main_indexed, wholly_indexed
from ddg_worker.pages.views import outline
from ddg_worker.pages.views.view import Shown, View
from ddg_worker.reading.passages import Answer, answer_across
from ddg_worker.reading.passages.excerpt import SEPARATOR
from ddg_worker.reading.quoting import defuse

_LABEL = re.compile(r"\[@(\d+)")
_NO_MATCH = "No passage matches the query"
_NO_ROOM = "This page matches, but the others took all of max_length. Raise it, or read this page alone"
_PARTLY_OUTSIDE = (
    "Passages labelled view=full are from outside the main content, and their offsets count with view=full"
)


async def show(page: OpenPage, arguments: FetchArguments) -> Shown:
    return (await show_across([page], arguments))[0]


async def show_across(pages: Sequence[OpenPage], arguments: FetchArguments) -> list[Shown]:
    """A reply for each page. They share `max_length` by merit, and may repeat each other."""
    if not pages:
        return []
    indexed = [await wholly_indexed(await main_indexed(page)) for page in pages]
    indexes = [each.page_index for each in indexed]
    length = sum(len(each.document.text) for each in indexed)
    answers = await pages[0].parser.compute(
        length,
        lambda _: answer_across(indexes, arguments.query, arguments.max_length, comparing=True),
    )
    answered = list(zip(indexed, answers, strict=True))
    if length <= arguments.max_length:
        wholes = [_show_whole(each, answer, arguments.query) for each, answer in answered]
        if sum(len(shown.page.content) for shown in wholes) <= arguments.max_length:
            return wholes
    if len(pages) == 1 and not answers[0].matches:
        notes = doubts(answers[0], arguments.query, indexed[0].document)
        advice = f"{_NO_MATCH}. Try other words, or read from an offset"
        return [await outline.show(pages[0], arguments, advice, *notes)]
    return [await _show_passages(each, answer, arguments.query) for each, answer in answered]


def _show_whole(indexed: IndexedPage, answer: Answer, query: str) -> Shown:
    """All of a short page's main content, and what matches outside it."""
    page, document, _ = indexed
    notes = doubts(answer, query, document)
    if answer.outside:
        content = SEPARATOR.join([f"[@0]\n{defuse(document.text)}", *answer.outside])
        return Shown(page.reply(document, page.options, content, *notes, _PARTLY_OUTSIDE, form="passages"))
    if not answer.matches:
        notes = (f"{_NO_MATCH}; the page is short, so this is all of it", *notes)
    return Shown(page.reply(document, page.options, document.text, *notes))


async def _show_passages(indexed: IndexedPage, answer: Answer, query: str) -> Shown:
    page, document, _ = indexed
    options, notes = page.options, doubts(answer, query, document)
    if not answer.passages:
        is_crowded_out = answer.matches and not answer.is_weak
        notes = (_NO_ROOM,) if is_crowded_out else notes if answer.matches else (_NO_MATCH, *notes)
    elif not answer.main:
        options, notes = page.full, (*notes, FROM_FULL_NOTE)
        document = await page.document(options)
    elif answer.outside:
        notes += (_PARTLY_OUTSIDE,)
    reply = page.reply(document, options, SEPARATOR.join(answer.passages), *notes, form="passages")
    labels = filter(None, map(_LABEL.match, answer.main or answer.outside))
    return Shown(reply, [int(label[1]) for label in labels], options)


VIEW = View(lambda arguments: bool(arguments.query), show, show_across=show_across)
