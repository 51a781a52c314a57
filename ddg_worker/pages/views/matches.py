"""The places where the visible page has some exact text."""

from ddg_worker.arguments import FetchArguments
from ddg_worker.pages.open_page import OpenPage
from ddg_worker.pages.views.view import Shown, View
from ddg_worker.pages.views.window import check_start
from ddg_worker.reading.formats.format import Options
from ddg_worker.reading.matches import Finder


async def show(page: OpenPage, arguments: FetchArguments) -> Shown:
    document, start = await page.document(), arguments.start_index
    check_start(start, len(document.text))
    finder = await page.derived(Finder)
    found = await page.compute(
        document, lambda check: finder.find(arguments.find, start, arguments.max_length, check)
    )
    notes = []
    if not found.total:
        notes.append(
            "The text is nowhere on the visible page. For other wordings, pass query in place of find"
        )
    elif not found.offsets:
        notes.append("Every match comes before this start_index")
    elif len(found.offsets) < found.total:
        notes.append(
            f"Matches {found.skipped + 1} to {found.skipped + len(found.offsets)} are shown, in page order"
        )
    # Where every view is the same, its offsets need no view.
    options = page.options._replace(full="full" in document.varies_with)
    reply = page.reply(
        document, options, found.text, *notes, form="matches", start_index=start, next_index=found.following
    )
    return Shown(reply, [*filter(None, [found.following]), *found.offsets])


VIEW = View(
    lambda arguments: bool(arguments.find),
    show,
    lambda arguments: Options(full=True, links=arguments.links),
    is_paged=True,
)
