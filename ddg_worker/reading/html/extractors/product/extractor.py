"""Recognises a product's page, and finds its name and its own price."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ddg_worker.reading.html.blocks import Box
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.declared import Item, listed
from ddg_worker.reading.html.extractors.product import offers, showing
from ddg_worker.reading.html.extractors.product.offers import REACH_ABOVE, REACH_BELOW

_TYPES = ("Product", "ProductGroup", "IndividualProduct", "Vehicle", "Car", "Book")
_NOT_A_PRICE = re.compile(r"shipping|delivery|versand|livraison|orders? (?:over|of)|/mo|per month", re.I)
_WORD = re.compile(r"\w+")
_AMOUNT = re.compile(r"\d{1,3}(?:[., '’]\d{3})+(?!\d)|\d{1,12}")
# Log odds.
_POSSIBLE = -4.5
_LIKELY = -2.5
_DOUBT = 3.0
_FEW_CARDS = 5
_MOST = 0.75
# Sizes.
_FIRST_WINDOW = 5000
_LEAST_NAME = 30
_MAX_TAG = 45
# In blocks: how much nearer a price must be if the markup does not call it one.
_UNNAMED = 20


def extract(draft: Draft) -> None:
    if draft.is_whole or draft.kind:
        return
    declared = draft.page.declared
    odds = draft.kinds["product"]
    may_be_marked = odds > _LIKELY or " offers" in draft.names or "rice" in draft.names
    everything = draft.declared(*_TYPES, may_be_marked=may_be_marked)
    named = _named_in_title(draft, everything)
    products = named or (everything if len(everything) == 1 else [])
    is_declared = bool(products) or declared.meta.get("og:type", "").endswith(("product", "item"))
    if not is_declared and odds < _LIKELY and not _has_named_price(draft, odds):
        return
    offer = next(_offers(draft, products), {}) if is_declared else {}
    amount = str(offer.get("price") or offer.get("lowPrice") or "")
    priced = offers.prices(draft)
    title = _name(draft, products, priced)
    cards = offers.cards(draft, priced, title)
    in_cards = {place for card in cards for place in range(card.first, card.end)}
    own = [place for place in priced if place not in in_cards]
    price = _price(draft, title, own if amount else _possible(draft, own), amount, is_declared)
    if price is None and is_declared and _are_own_offers(draft, cards, title, amount):
        cards, in_cards = [], set()
        price = _price(draft, title, own := priced, amount, is_declared)
    if price is None and not (amount and (named or not everything)):
        # What is sold out may have no price. The goods offered in its place are still not the page's own.
        if odds > max(0, draft.kinds["listing"] + _DOUBT) and len(cards) > _FEW_CARDS:
            draft.kind = "product"
            showing.keep_specifications(draft, title or 0, in_cards)
            showing.drop_advertised(draft, cards, (title or 0) + 1)
        return
    # A category's page has a stray price too, and may declare itself a product. Its cards are its content.
    is_category = len(cards) > _FEW_CARDS and draft.kinds["listing"] > odds - _DOUBT / 2
    is_tag = price is not None and draft.blocks[price].size <= _MAX_TAG
    is_likely = is_declared or (is_tag and odds > max(_LIKELY, draft.kinds["article"] - _DOUBT))
    if (named and amount and price is not None) or (is_likely and not is_category):
        draft.kind = "product"
        showing.keep_specifications(draft, title or 0, in_cards)
    if title is not None:
        draft.keep(title, title + 1)
    if price is not None:
        showing.keep_offer(draft, price if title is None else title, price, own, in_cards)
    if draft.kind:
        showing.drop_advertised(draft, cards, max(title or 0, price or 0) + 1)
        showing.drop_strays(draft, own, title, price)
    if price is None:
        showing.state(draft, title, offer, amount)
    elif draft.kind or draft.kept_size(0, price) > _FIRST_WINDOW:
        showing.lift(draft, title, price)


def _possible(draft: Draft, priced: Sequence[int]) -> list[int]:
    """With no declared amount to go by: a bare price that links elsewhere is another thing's."""
    blocks = draft.blocks
    own = [place for place in priced if not (offers.is_bare(blocks[place]) and offers.is_link(blocks[place]))]
    return sorted([*own, *offers.free(draft)]) if draft.kinds["product"] > 0 else own


def _has_named_price(draft: Draft, odds: float) -> bool:
    """Whether some box is named as a price: anywhere on a possible product's page, or by any headline."""
    if odds > _POSSIBLE:
        return offers.PRICE_NAME.search(draft.names) is not None
    lines = draft.blocks[draft.headline : draft.headline + REACH_ABOVE] if draft.headline is not None else []
    return offers.PRICE_NAME.search(" ".join([line.box.names + line.lead for line in lines])) is not None


def _are_own_offers(draft: Draft, cards: Sequence[Box], title: int | None, amount: str) -> bool:
    """Whether the cards are the forms in which this product is sold: few, with the declared price first."""
    first = [block.text for card in cards[:_FEW_CARDS] for block in draft.blocks[card.first : card.end]]
    is_near = bool(cards) and title is not None and 0 < cards[0].first - title <= REACH_BELOW
    return is_near and any(_has_amount(text, amount) for text in first)


def _has_amount(text: str, amount: str) -> bool:
    return bool(whole := _whole(amount)) and whole in map(_whole, _AMOUNT.findall(text))


def _named_in_title(draft: Draft, products: Sequence[Item]) -> list[Item]:
    """The declared products that the page is named after, and not those that it only lists."""
    if not products:
        return []
    headline = "" if draft.headline is None else draft.blocks[draft.headline].text
    title = set(_WORD.findall(f"{draft.page.metadata.title} {headline[:300]}".lower()))
    names = [set(_WORD.findall(str(product.get("name", ""))[:300].lower())) for product in products]
    return [
        product
        for product, name in zip(products, names, strict=True)
        if len(name & title) >= _MOST * len(name) and (name or len(products) == 1)
    ]


def _offers(draft: Draft, products: Sequence[Item]) -> Iterator[dict[str, Any]]:
    declared = draft.page.declared
    for product in products:
        for offer in map(declared.resolved, listed(product.get("offers"))):
            if isinstance(offer, dict) and _whole(offer.get("price") or offer.get("lowPrice")):
                yield offer
    for prefix in ("product", "og"):
        if _whole(amount := declared.meta.get(f"{prefix}:price:amount")):
            yield {"price": amount, "priceCurrency": declared.meta.get(f"{prefix}:price:currency")}


def _whole(amount: object) -> str:
    """The digits before the decimal mark, if the amount is not nothing."""
    text = str(amount)[:30] if isinstance(amount, (str, int, float)) else ""
    match = _AMOUNT.search(text) if text.strip("0., ") else None
    return re.sub(r"\D", "", match[0]) if match else ""


def _name(draft: Draft, products: Sequence[Item], priced: Sequence[int]) -> int | None:
    """The headline, unless that is far from every price and a line that repeats the title is not."""

    def has_price(place: int) -> bool:
        return any(-REACH_ABOVE <= price - place <= REACH_BELOW for price in priced)

    headline = draft.headline
    if headline is not None and has_price(headline):
        # A selling point below the name may repeat more of the title than the name does.
        above = range(headline, max(-1, headline - REACH_ABOVE), -1)
        return next(
            (
                place
                for place in above
                if draft.blocks[place].box.tag == "h1"
                and draft.blocks[headline].text.lower() in draft.blocks[place].text.lower()
            ),
            headline,
        )
    title = f"{draft.page.metadata.title} {products[0].get('name', '') if products else ''}"[:600].lower()
    near = {place for price in priced for place in range(max(0, price - REACH_ABOVE), price)}
    lines = [
        place
        for place in sorted(near)
        if draft.blocks[place].text.lower() in title and draft.prose(place, place + 1) > 3
    ]
    return max(lines, key=lambda place: draft.blocks[place].size, default=headline)


def _price(draft: Draft, title: int | None, own: Sequence[int], amount: str, is_declared: bool) -> int | None:
    """The price nearest to the name. One that agrees with the declared amount may be further off."""
    blocks = draft.blocks

    def distance(place: int) -> int:
        return place - (title or 0) if place >= (title or 0) else 3 * ((title or 0) - place)

    def is_named(place: int) -> bool:
        names = [box.names for box in islice(outwards(blocks[place].box), 3)]
        return bool(offers.PRICE_NAME.search(f"{names} {blocks[place].lead}"))

    if agreeing := [place for place in own if _has_amount(blocks[place].text, amount)]:
        return min(agreeing, key=distance)
    if title is None:
        return next((place for place in own if is_named(place)), None) if is_declared else None
    is_likely = is_declared or draft.kinds["product"] > max(_LIKELY, draft.kinds["article"] - 1)
    near = [place for place in own if -REACH_ABOVE <= place - title <= REACH_BELOW * (1 + 2 * is_likely)]
    ranked = [
        (
            distance(place)
            + _UNNAMED * (not is_named(place))
            + REACH_BELOW * _is_for_something_else(draft, place, title),
            place,
        )
        for place in near
        if is_named(place) or (is_likely and distance(place) <= REACH_BELOW)
    ]
    return min(ranked)[1] if ranked else None


def _is_for_something_else(draft: Draft, price: int, title: int) -> bool:
    """Delivery, an instalment, or an accessory that has a picture and a name of its own."""
    box = offers.around(draft, price, offers.PRICE_BOX)
    is_apart = not box.first <= title < box.end and box.first < price
    is_accessory = (
        is_apart and draft.size(box.first, price) > _LEAST_NAME and box.element.find("img") is not None
    )
    return is_accessory or _NOT_A_PRICE.search(draft.blocks[price].text) is not None
