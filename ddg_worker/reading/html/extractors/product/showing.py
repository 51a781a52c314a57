"""Keeps a product's facts, puts its price near the top, and drops other products."""

import re
from collections.abc import Sequence
from typing import Any

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.html.blocks import HEADINGS, Box
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.wording import MAX_LINE, PRICE
from ddg_worker.reading.html.extractors.product.offers import (
    PRICE_BOX,
    REACH_ABOVE,
    REACH_BELOW,
    around,
    is_bare,
)

_FACT = re.compile(
    r"\b(?:in|out of) stock|sold out|(?:un)?availab|pre-?order|lieferbar|auf lager|verfügbar|ausverkauft"
    r"|en stock|disponib|épuisé|agotado|voorraad|в наличии|在庫|有货|缺货|품절"
    r"|\d ?(?:out of|of|von|sur|/) ?5\b|\d\)? (?:customer )?(?:reviews?|ratings?|stars?|bewertung|avis|opini)"
    r"|^(?:sku|model|brand|condition|isbn|ean|mpn|item|colou?r|size)\b.{0,12}[:#]",
    re.IGNORECASE,
)
_FACT_NAME = re.compile(r"stock|availab|rating|sku|brand", re.IGNORECASE)
_SPECIFICATIONS = re.compile(
    r"spec(?:s|ifi|-|_|\b)|attributes|c(?:h?ara|ara)[ck]teri|product.?(?:detail|overview|feature|param|propert)s?"
    r"(?:\b|_)|tech.?(?:nical)?.?(?:data|detail)",
    re.IGNORECASE,
)
_OTHERS = re.compile(
    r"(?:related|similar|recommended|sponsored|compare(?: with)?(?: similar)?|recently viewed) "
    r"(?:products|items)|you (?:may|might) also|(?:customers|people|shoppers) (?:who|also|ultimately)"
    r"|frequently bought|products related|ähnliche (?:produkte|artikel)|kunden kauften"
    r"|produits similaires|vous aimerez|productos relacionados",
    re.IGNORECASE,
)
_LETTERS = re.compile(r"[^\W\d]{3}")
# Sizes.
_BUYING_BOX = 3000
_NEAR_TOP = 1000
_MAX_LABEL_LINES = 4
_MAX_SPECIFICATIONS = 6000


def keep_offer(draft: Draft, title: int, price: int, own: Sequence[int], in_cards: set[int]) -> None:
    """The price with what stands around it, and the other facts near it or the name."""
    blocks = draft.blocks
    draft.keep(price, price + 1)
    close, wide = around(draft, price, PRICE_BOX), around(draft, price, _BUYING_BOX)
    region = {*range(max(wide.first, min(title, price) - REACH_ABOVE), wide.end)}
    region.update(
        range(title, title + REACH_ABOVE), range(max(title, price - REACH_BELOW), price + REACH_ABOVE)
    )
    seen = {blocks[price].text}
    others = set(own) - {price}
    for place in sorted(place for place in region - in_cards if place < len(blocks)):
        block = blocks[place]
        if block.text in seen or block.size > MAX_LINE:
            continue
        is_beside = close.first <= place < close.end and not block.linked and block.box.tag != "button"
        if place in others and not is_beside:
            _keep_other_price(draft, place, is_near=title < place < price + REACH_ABOVE)
        elif (
            is_beside
            or _FACT.search(block.text)
            or (not block.linked and _FACT_NAME.search(block.box.names + block.lead))
        ):
            draft.keep(place, place + 1)
        seen.add(block.text)


def _keep_other_price(draft: Draft, place: int, *, is_near: bool) -> None:
    """An amount misleads without the words that say what it is for, so a bare one must be near the price."""
    label = around(draft, place, PRICE_BOX // 3)
    lines = draft.blocks[label.first : label.end]
    if len(lines) <= _MAX_LABEL_LINES and any(_LETTERS.search(line.text) for line in lines):
        draft.keep(label.first, label.end)
    elif is_near and PRICE.search(draft.blocks[place].text):
        draft.keep(place, place + 1)


def keep_specifications(draft: Draft, title: int, in_cards: set[int]) -> None:
    end = 0
    for box in draft.boxes:
        is_grid = box.tag == "dl" or box in draft.page.tables
        is_open = box.first > title and box.first >= end and box.end > box.first + 1
        if is_open and (is_grid or _SPECIFICATIONS.search(box.names)):
            size = draft.size(box.first, box.end)
            is_plain = size <= _MAX_SPECIFICATIONS and draft.prose(box.first, box.end) * 4 > 3 * size
            if (
                is_plain
                and in_cards.isdisjoint(range(box.first, box.end))
                and not box.element.closest("footer, nav")
            ):
                draft.keep(box.first, end := box.end)


def lift(draft: Draft, title: int | None, price: int) -> None:
    """A style sheet often puts at the top what the markup has far down. Move the name and price there."""
    place = 0 if title is None else title + 1
    if title is not None and draft.kept_size(0, title) > _NEAR_TOP:
        draft.add(0, draft.blocks[title].text, "h1")
        draft.drop(title, title + 1)
        place = 0
    if draft.kept_size(place, price) > _NEAR_TOP // 4:
        close = around(draft, price, PRICE_BOX)
        lines = range(close.first, close.end) if close.end - close.first <= REACH_ABOVE else [price]
        for line in lines:
            if draft.kept[line] and line != title:
                draft.move(line, place)


def drop_advertised(draft: Draft, cards: Sequence[Box], start: int) -> None:
    """Cards of other products, and the sections that are headed as being about them."""
    for card in cards:
        draft.drop(card.first, card.end)
    end = start
    for place, block in enumerate(draft.blocks[start:], start):
        if place >= end and block.box.tag in HEADINGS and _OTHERS.match(block.text):
            section = [block.box, *[box for box in outwards(block.box) if box.first == place]][-1]
            rank = HEADINGS[block.box.tag]
            rest = range(place + 1, section.end)
            end = next((at for at in rest if HEADINGS.get(draft.blocks[at].box.tag, 9) <= rank), section.end)
            draft.drop(place, end)


def drop_strays(draft: Draft, priced: Sequence[int], title: int | None, price: int | None) -> None:
    """A bare amount whose name is left out would pass for the product's price."""
    for place in priced:
        block = draft.blocks[place]
        if draft.kept[place] and is_bare(block) and block.box.tag not in ("td", "th"):
            close = around(draft, place, PRICE_BOX)
            is_own = price is not None and (close.first <= price < close.end or place == price)
            is_by_name = title is not None and abs(place - title) <= 2 * REACH_ABOVE
            if not (is_own or is_by_name or _is_labelled(draft, place)):
                draft.drop(place, place + 1)


def _is_labelled(draft: Draft, place: int) -> bool:
    """By the line above it, or by one in the same small box."""
    label = around(draft, place, PRICE_BOX // 3)
    lines = range(max(0, min(label.first, place - 1)), label.end)
    return any(draft.kept[line] and not is_bare(draft.blocks[line]) for line in lines)


def state(draft: Draft, title: int | None, offer: dict[str, Any], amount: str) -> None:
    """The page shows no price of its own until its scripts run, but declares one."""
    facts = [amount, offer.get("priceCurrency"), str(offer.get("availability") or "").rpartition("/")[2]]
    words = [one_line(fact[:40]) if isinstance(fact, str) else "" for fact in facts]
    line = ", ".join(filter(None, [" ".join(words[:2]).strip(), words[2]]))
    is_near = title is not None and draft.kept_size(0, title) <= _NEAR_TOP
    lowest = "" if offer.get("price") else "from "
    draft.add((title or 0) + 1 if is_near else 0, f"Price in the page's data: {lowest}{line}")
