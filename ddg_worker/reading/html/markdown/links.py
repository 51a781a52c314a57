"""The links of a page, as a list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ada_url import join_url
from turbohtml import Element

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.document import Link
from ddg_worker.reading.html.limits import Budget
from ddg_worker.reading.html.parsing import Page

_SEQUELS = {"next": "Next page", "prev": "Previous page", "previous": "Previous page"}
_MAX_TEXT = 200


def links_of(page: Page, kept: Sequence[int], budget: Budget) -> list[Link]:
    """Each web address in the kept blocks, once, with the first text that the page has for it."""
    texts: dict[str, str] = {}
    for reference, text in _references(page, kept):
        try:
            url = join_url(page.base_url, reference)
        except ValueError:
            continue
        budget.spend(len(url))
        if url.startswith(("http:", "https:")) and not texts.get(url):
            texts[url] = one_line(text)[:_MAX_TEXT].rstrip()
    return [Link(url, text) for url, text in texts.items()]


def _references(page: Page, kept: Sequence[int]) -> Iterator[tuple[str, str]]:
    blocks = page.layout.blocks
    is_whole = len(kept) == len(blocks)
    chosen = set(kept)
    shown: defaultdict[Element, list[str]] = defaultdict(list)
    for index in kept:
        linked = set()
        for part, style in zip(blocks[index].parts, blocks[index].styles, strict=True):
            for mark in style:
                if mark.tag == "a":
                    shown[mark].append(part if mark in linked else f" {part}")
                    linked.add(mark)
    for link, index in page.layout.links:
        href = (link.attr("href") or "").strip()
        # One with no text is in no block, and belongs to the blocks around it.
        is_amid = index in chosen and (index - 1 in chosen or not blocks[index].parts)
        if href not in ("", "#") and (is_whole or link in shown or is_amid):
            yield href, "".join(shown.get(link, ())).strip() or _label(link)
    if page.layout.with_menus:
        for link in page.tree.select("head link[rel][href]"):
            for relation in (link.attr("rel") or "").lower().split():
                if relation in _SEQUELS:
                    yield link.attr("href") or "", link.attr("title") or _SEQUELS[relation]


def _label(link: Element) -> str:
    image, named = link.select_one("[alt]:not([alt=''])"), link.select_one("[aria-label], [title]")
    labels = (
        link.attr("aria-label"),
        image.attr("alt") if image else "",
        link.attr("title"),
        (named.attr("aria-label") or named.attr("title")) if named else "",
        "" if link.select_one("style, script") else link.text,
    )
    return next(filter(None, labels), "")
