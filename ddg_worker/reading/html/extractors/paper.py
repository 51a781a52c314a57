"""A scholarly paper's authors and PDF, found by the citation tags that publishers and archives write."""

from ddg_worker.reading.html.content.draft import Draft

_REACH = 80
_MAX_AUTHORS = 200
_MAX_SIZE = 3000


def extract(draft: Draft) -> None:
    declared = draft.page.declared
    if "citation_title" not in declared.meta:
        return
    title = draft.headline or 0
    # Tags have "Vaswani, Ashish" where the page has "Ashish Vaswani".
    authors = declared.metas.get("citation_author", [])[:_MAX_AUTHORS]
    surnames = {words[-1] for author in authors if (words := author.partition(",")[0].split())}
    end = title + 1
    for place, block in enumerate(draft.blocks[title : title + _REACH], title):
        if block.size < _MAX_SIZE and (named := {name for name in surnames if name in block.text}):
            surnames -= named
            draft.keep(place, end := place + 1)
            if not surnames:
                break
    if address := draft.address(declared.meta.get("citation_pdf_url", "")):
        draft.add(min(end, len(draft.blocks)), f"PDF: {address}")
