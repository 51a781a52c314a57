"""A scholarly paper's authors and PDF, found by the citation tags that publishers and archives write."""

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.html.content.draft import Draft
from ddg_worker.reading.html.content.repeats import outermost

_REACH = 80
_MAX_AUTHORS = 200
_MAX_SIZE = 3000
_MAX_NAME = 100


def extract(draft: Draft) -> None:
    declared = draft.page.declared
    if "citation_title" not in declared.meta:
        return
    title = draft.headline or 0
    _drop_tools(draft, title)
    # Tags have "Vaswani, Ashish" where the page has "Ashish Vaswani".
    authors = declared.metas.get("citation_author", [])[:_MAX_AUTHORS]
    more = " and others" * (len(authors) == _MAX_AUTHORS)
    surnames = {words[-1] for author in authors if (words := author.partition(",")[0].split())}
    lines = []
    for place, block in enumerate(draft.blocks[title : title + _REACH], title):
        if block.size < _MAX_SIZE and (named := {name for name in surnames if name in block.text}):
            surnames -= named
            lines.append(place)
    end = min(title + 1, len(draft.blocks))
    if len(lines) == 1:
        draft.keep(lines[0], end := lines[0] + 1)
    elif lines and not draft.is_whole:
        # A line for each author, with its links and marks, would fill the first window.
        draft.add(end, "Authors: " + "; ".join([one_line(author[:_MAX_NAME]) for author in authors]) + more)
    if address := draft.address(declared.meta.get("citation_pdf_url", "")):
        draft.add(end, f"PDF: {address}")


def _drop_tools(draft: Draft, title: int) -> None:
    """Tabs of switches under an abstract are the archive's own services."""
    for box in outermost(draft.named("tablist")):
        is_small = draft.kept_size(box.first, box.end) < draft.kept_size(0, box.first)
        if box.first > title and is_small and box.element.select_one("input[type=checkbox]"):
            draft.drop(box.first, box.end)
