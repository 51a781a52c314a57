"""Chooses what a reply has of a page: the model guesses, and extractors amend its guess."""

from collections.abc import Callable

from ddg_worker.reading.html.content import companions, omissions
from ddg_worker.reading.html.content.consent import drop_consent
from ddg_worker.reading.html.content.draft import Draft
from ddg_worker.reading.html.content.guess import guess
from ddg_worker.reading.html.content.masthead import keep_masthead
from ddg_worker.reading.html.content.model import Model, shipped
from ddg_worker.reading.html.extractors.registry import EXTRACTORS
from ddg_worker.reading.html.parsing import Page


def choose(
    page: Page, check: Callable[[], None], *, full: bool, model: Model | None = None
) -> tuple[list[int], tuple[str, ...]]:
    """The blocks to write, and notes on what they lack. Added blocks join the page's layout."""
    draft = Draft(page, check) if full else guess(page, model or shipped(), check)
    if not draft.is_whole:
        companions.keep_paragraphs(draft)
        companions.keep_headings(draft)
    for extract in EXTRACTORS:
        check()
        extract(draft)
    if not draft.is_whole:
        keep_masthead(draft)
        companions.keep_pairs(draft)
        drop_consent(draft)
    check()
    notes = (*draft.notes, *omissions.notes(draft))
    return draft.finish(), notes
