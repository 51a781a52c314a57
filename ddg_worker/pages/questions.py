"""Asks a question of whole pages, for the passages view and for `read_top`."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from ddg_worker.errors import TooLarge, Unreadable
from ddg_worker.pages.open_page import OpenPage
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Check
from ddg_worker.reading.passages import Answer, Index, PageIndex
from ddg_worker.reading.passages.outside import outside_of
from ddg_worker.reading.passages.scripts import LATIN, differing_scripts

_WEAK_MATCH = "Weak match: little of the query stands together on this page, so this may not answer it"
_MAIN_ONLY = "Only the main content was searched: the rest of the page was too large to keep or to read"
# So few Latin words that match well are a name, which a page in any script may have.
_WORDS_IN_A_NAME = 3


class IndexedPage(NamedTuple):
    page: OpenPage
    document: Document
    page_index: PageIndex


async def main_indexed(page: OpenPage) -> IndexedPage:
    document = await page.document()
    index = await _index(page, document, page.options, lambda check: Index(document, check))
    return IndexedPage(page, document, PageIndex(index))


async def wholly_indexed(indexed: IndexedPage) -> IndexedPage:
    """With what the page has outside its main content, too."""
    page, main, index = indexed
    if page.full == page.options:
        return indexed
    if not (full := await _full(page)):
        page.notes = tuple(dict.fromkeys((*page.notes, _MAIN_ONLY)))
        return indexed
    if full.text == main.text:
        return indexed
    outside = await _index(
        page, full, ("outside", page.options), lambda check: Index(outside_of(main, full, check), check)
    )
    return indexed._replace(page_index=index._replace(outside=outside))


async def _full(page: OpenPage) -> Document | None:
    try:
        return await page.document(page.full) if page.version.can_give(page.full) else None
    except (TooLarge, Unreadable):
        return None


async def _index(page: OpenPage, document: Document, key: Hashable, make: Callable[[Check], Index]) -> Index:
    """It is kept without the text, which may be too large for the cache when the index is not."""
    # A file that is read again may give other text, if time cut its reading short.
    key = (Index, key, hash(document.text))
    kept = await page.kept(key, lambda: page.compute(document, lambda check: make(check).over("")))
    return kept.over(document.text)


def doubts(answer: Answer, query: str, document: Document) -> tuple[str, ...]:
    """The notes that say why a page's answer may be none."""
    notes = (_WEAK_MATCH,) if answer.is_weak else ()
    if not (scripts := differing_scripts(query, document.text)):
        return notes
    asked, written = scripts
    if asked == LATIN and answer.matches and not answer.is_weak and len(query.split()) <= _WORDS_IN_A_NAME:
        return notes
    return (
        *notes,
        f"The query is in {asked} script and the page is in {written} script. "
        "Words are matched, not translated, so ask in the page's language",
    )
