"""Where an article, a thread or a list goes on, if it is split into pages."""

import re
from itertools import chain, islice

from turbohtml import Element

from ddg_worker.reading.html.content.draft import Draft

# A blog's next post and a manual's next chapter are marked as "next" too, but have no page number.
_NUMBERED = re.compile(
    r"(?<![a-z])(?<!comment-)(?:page[ds]?|pagina|seite|pg|start|offset)(?:[-_/=]|%3D)?\d{1,6}(?![\w-])|[?&]p=\d\d?(?!\d)",
    re.IGNORECASE,
)
_ENDING = re.compile(r"(?:[-_/,](?:page[-/]?|p)?\d\d?)?(?:/|\.\w{3,5})?$")
_SUFFIX = re.compile(r"[-_/,]p?\d\d?(?:/|\.\w{3,5})?")
# A pattern that starts with plain letters is many times quicker on all of a page's names.
_PAGER = re.compile(r"ag(?<=[pP]ag)(?:in|er|e-?_?(?:[nN]av|[lL]inks|[nN]umbers))")
_NEXT = re.compile(
    r"\W{0,3}(?:next|weiter|nächste|suivant|siguiente|下一页|下一頁|次へ|次のページ|다음)|[›>»→]$", re.I
)
_NEXT_PAGE = re.compile(r"next page|nächste seite|page suivante|下一页|下一頁|次のページ", re.IGNORECASE)
_REACH = 12
_MAX_LINE = 80
_MAX_LINKS = 40


def next_page(draft: Draft) -> str:
    here = draft.page.base_url.partition("#")[0]
    for link in chain(filter(_is_marked_next, draft.page.links), _closing_links(draft), _pager_links(draft)):
        address = draft.address(link.attr("href") or "")
        if address and address.partition("#")[0] != here and _is_next_page(draft, link, address):
            return address
    return ""


def _is_next_page(draft: Draft, link: Element, address: str) -> bool:
    """The lists of other stories beside an article have pages too, at addresses unlike its own."""
    for own in (draft.page.base_url, draft.page.declared.meta.get("og:url", "")):
        path = own.partition("//")[2].partition("/")[2].partition("?")[0].partition("#")[0]
        stem = _ENDING.sub("", path[-200:])
        if (
            stem
            and stem in address
            and (_NUMBERED.search(address) or _SUFFIX.fullmatch(address.partition(stem)[2]))
        ):
            return True
    is_own = (
        link.tag == "link" or draft.kind in ("thread", "list") or link.closest("article:has(h1)") is not None
    )
    return bool((is_own and _NUMBERED.search(address)) or _NEXT_PAGE.match(link.text.strip()))


def _is_marked_next(link: Element) -> bool:
    return "next" in (link.attr("rel") or "")


def _closing_links(draft: Draft) -> list[Element]:
    """The links by the end of the kept text that say that they lead to what is next."""
    last = draft.kept.rfind(1)
    start = 0 if draft.is_whole else max(0, last - _REACH)
    lines = [
        block for block in draft.blocks[start : last + _REACH] if block.linked and block.size < _MAX_LINE
    ]
    links = [mark for block in lines for style in block.styles for mark in style[:1] if mark.tag == "a"]
    return [link for link in links if _is_marked_next(link) or _NEXT_PAGE.match(link.text.strip())]


def _pager_links(draft: Draft) -> list[Element]:
    """The links to the next page in a row of page numbers that stands by the kept text."""
    signs = set(_PAGER.findall(draft.names))
    for box in [box for box in draft.named(*signs) if _PAGER.search(box.names)]:
        is_near = draft.kept.find(1, max(0, box.first - _REACH), box.end) >= 0
        if is_near and box.end - box.first <= _MAX_LINKS and "omment" not in box.names:
            links = {
                link.text.strip(): link for link in islice(box.element.iter_elements(("a",)), _MAX_LINKS)
            }
            numbers = [text for text in islice(box.element.stripped_strings, _MAX_LINKS) if text.isdecimal()]
            current = next((text for text in numbers if text not in links), "")[:6]
            following = str(int(current) + 1) if current else None
            if found := [
                link
                for text, link in links.items()
                if text == following or _NEXT.match(text) or _is_marked_next(link)
            ]:
                return found
    return []
