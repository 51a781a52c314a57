"""Finds a page's prices, and the cards in which it lists things for sale."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from ddg_worker.reading.html.blocks import Block, Box
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.repeats import build, outermost
from ddg_worker.reading.html.content.wording import MAX_LINE, PRICE, has_price

# A pattern that ignores case, or starts with a choice, is many times slower on all of a page's names.
PRICE_NAME = re.compile(r"r(?<=[pP]r)(?:i[cx]|eis|ezz|e[cç]i?o|ijs)")
# How many blocks from a product's name its price may be.
REACH_ABOVE, REACH_BELOW = 12, 70
# The most text in a box that is only about a price.
PRICE_BOX = 250
_DIGIT = re.compile(r"[1-9]")
_WORD = re.compile(r"[^\W\d]{3}")
_LABEL = re.compile(r"[^\W\dA-Z]{3}|[A-Z]{4}|[一-鿿]{2}")
_FREE = re.compile(r"free(?: to \w+)?|kostenlos|gratuit|gratis", re.IGNORECASE)
_MAX_BARE_PRICE = 50
_MAX_CARD = 1500
_LEAST_CARD = 15
_LEAST_NAME = 5
_CARD_DEPTH = 12
_LEAST_CARDS = 3


def prices(draft: Draft) -> list[int]:
    """The short blocks with an amount of money, or with a number in a box that is named for one."""
    return [
        place
        for place, block in enumerate(draft.blocks)
        if block.size <= MAX_LINE and _DIGIT.search(block.text)
        if has_price(block.text) or (block.size <= _MAX_BARE_PRICE and _is_named_price(block))
    ]


def _is_named_price(block: Block) -> bool:
    parent = block.box.parent
    return PRICE_NAME.search(f"{block.box.names} {block.lead} {parent.names if parent else ''}") is not None


def free(draft: Draft) -> list[int]:
    """The lines that say, where a price would stand, that the thing costs nothing."""
    return [
        place
        for place, block in enumerate(draft.blocks)
        if block.size <= _LEAST_CARD and _FREE.fullmatch(block.text) and PRICE_NAME.search(block.box.names)
    ]


def is_bare(block: Block) -> bool:
    """Whether it has no words to say what the amount is for."""
    return _LABEL.search(block.text) is None


def is_link(block: Block) -> bool:
    link = block.box.element.closest("a[href]") or next(
        (mark for style in block.styles for mark in style if mark.tag == "a"), None
    )
    return link is not None and not (link.attr("href") or "#").startswith(("#", "javascript"))


def cards(draft: Draft, priced: Sequence[int], title: int | None) -> list[Box]:
    """Boxes that are built alike, each with a price and a link to elsewhere, in order and not overlapping."""
    alike: defaultdict[tuple[str, str], dict[Box, None]] = defaultdict(dict)
    for place in priced:
        for box in islice(outwards(draft.blocks[place].box), _CARD_DEPTH):
            has_title = title is not None and box.first <= title < box.end
            if box.parent is None or has_title or draft.size(box.first, box.end) > _MAX_CARD:
                break
            alike[build(box), build(box.parent)][box] = None
    found: list[Box] = []
    taken = bytearray(len(draft.blocks))
    # The widest first, so that a card's parts need no look.
    for group in sorted(alike.values(), key=lambda boxes: next(iter(boxes)).index):
        draft.check()
        boxes = [box for box in group if not taken[box.first]]
        linked = [box for box in boxes if _leads_away(draft, box)] if len(boxes) > 1 else []
        if len(linked) >= _LEAST_CARDS or (
            len(linked) > 1 and all(box.element.find("img") for box in linked)
        ):
            found += linked
            for box in linked:
                taken[box.first : box.end] = b"\1" * (box.end - box.first)
    return list(outermost(sorted(found, key=lambda box: box.index)))


def _leads_away(draft: Draft, box: Box) -> bool:
    has_name = any(
        block.size > _LEAST_NAME and _WORD.search(block.text) and not PRICE.match(block.text)
        for block in draft.blocks[box.first : box.end]
    )
    link = box.element.select_one("a[href]:not([href^='#'], [href^=javascript])") or box.element.closest(
        "a[href]"
    )
    size = draft.size(box.first, box.end)
    # A script may do the linking. A colour's swatch has a picture and a price too, but a shorter name.
    return has_name and (
        size > _LEAST_CARD if link else size > 3 * _LEAST_CARD and bool(box.element.find("img"))
    )


def around(draft: Draft, place: int, size: int) -> Box:
    """The widest box around a block that has no more than this much text, or else the block's own."""
    found = draft.blocks[place].box
    for box in outwards(found):
        if draft.size(box.first, box.end) > size:
            break
        found = box
    return found
