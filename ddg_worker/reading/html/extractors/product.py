"""A product's name, price, availability, rating and specifications, and not those advertised beside it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import Any

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.html.blocks import Box
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.wording import MAX_LINE
from ddg_worker.reading.html.declared import Item, listed
from ddg_worker.reading.html.extractors import offers

_TYPES = ("Product", "ProductGroup", "IndividualProduct", "Vehicle", "Car", "Book")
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
    r"(?:related|similar|recommended|sponsored|compare(?: with)?(?: similar)?|recently viewed) (?:products|items)"
    r"|you (?:may|might) also|(?:customers|people|shoppers) (?:who|also|ultimately)|frequently bought|products related"
    r"|ähnliche (?:produkte|artikel)|kunden kauften|produits similaires|vous aimerez|productos relacionados",
    re.IGNORECASE,
)
_LETTERS = re.compile(r"[^\W\d]{3}")
_NOT_A_PRICE = re.compile(r"shipping|delivery|versand|livraison|orders? (?:over|of)|/mo|per month", re.I)
_WORD = re.compile(r"\w+")
_AMOUNT = re.compile(r"\d{1,3}(?:[., '’]\d{3})+(?!\d)|\d{1,12}")
# Log odds.
_POSSIBLE = -4.5
_LIKELY = -2.5
_DOUBT = 3.0
_FEW_CARDS = 5
_MOST = 0.75
# In blocks from the name.
_REACH_ABOVE, _REACH_BELOW = 12, 70
# Sizes.
_PRICE_BOX = 250
_BUYING_BOX = 3000
_NEAR_TOP = 1000
_FIRST_WINDOW = 5000
_MAX_LABEL_LINES = 4
_MAX_SPECIFICATIONS = 6000


def extract(draft: Draft) -> None:
    if draft.is_whole or draft.kind:
        return
    declared = draft.page.declared
    everything = declared.of_type(*_TYPES)
    named = _named_in_title(draft, everything)
    products = named or (everything if len(everything) == 1 else [])
    is_declared = bool(products) or declared.meta.get("og:type", "").endswith(("product", "item"))
    odds = draft.kinds["product"]
    if not is_declared and odds < (_POSSIBLE if offers.PRICE_NAME.search(draft.names) else _LIKELY):
        return
    offer = next(_offers(draft, products), {}) if is_declared else {}
    amount = str(offer.get("price") or offer.get("lowPrice") or "")
    priced = offers.prices(draft)
    title = _name(draft, products, priced)
    cards = offers.cards(draft, priced, title)
    in_cards = {place for card in cards for place in range(card.first, card.end)}
    own = [place for place in priced if place not in in_cards]
    price = _price(draft, title, own, amount, is_declared)
    if price is None and not (amount and (named or not everything)):
        return
    # A category's page has a stray price too, and may declare itself a product. Its cards are its content.
    is_category = len(cards) > _FEW_CARDS and draft.kinds["listing"] > odds - _DOUBT / 2
    is_likely = is_declared or odds > max(_LIKELY, draft.kinds["article"] - _DOUBT)
    if (named and amount and price is not None) or (is_likely and not is_category):
        draft.kind = "product"
        _keep_specifications(draft, title or 0, in_cards)
    if title is not None:
        draft.keep(title, title + 1)
    if price is not None:
        _keep_offer(draft, price if title is None else title, price, own, in_cards)
    if draft.kind:
        _drop_advertised(draft, cards, max(title or 0, price or 0) + 1)
    if price is None:
        _state(draft, title, offer, amount)
    elif draft.kind or draft.kept_size(0, price) > _FIRST_WINDOW:
        _lift(draft, title, price)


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
        return any(-_REACH_ABOVE <= price - place <= _REACH_BELOW for price in priced)

    headline = draft.headline
    if headline is not None and has_price(headline):
        return headline
    title = f"{draft.page.metadata.title} {products[0].get('name', '') if products else ''}"[:600].lower()
    near = {place for price in priced for place in range(max(0, price - _REACH_ABOVE), price)}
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

    whole = _whole(amount)
    if agreeing := [
        place for place in own if whole in map(_whole, _AMOUNT.findall(blocks[place].text)) and whole
    ]:
        return min(agreeing, key=distance)
    if title is None:
        return next((place for place in own if is_named(place)), None) if is_declared else None
    is_likely = is_declared or draft.kinds["product"] > max(_LIKELY, draft.kinds["article"] - 1)
    near = [place for place in own if -_REACH_ABOVE <= place - title <= _REACH_BELOW * (1 + 2 * is_likely)]
    ranked = [
        (
            distance(place)
            + _REACH_BELOW * (not is_named(place))
            + _REACH_BELOW * bool(_NOT_A_PRICE.search(blocks[place].text)),
            place,
        )
        for place in near
        if is_named(place) or (is_likely and distance(place) <= _REACH_BELOW)
    ]
    return min(ranked)[1] if ranked else None


def _keep_offer(draft: Draft, title: int, price: int, own: Sequence[int], in_cards: set[int]) -> None:
    """The price with what stands around it, and the other facts near it or the name."""
    blocks = draft.blocks
    draft.keep(price, price + 1)
    close, wide = _around(draft, price, _PRICE_BOX), _around(draft, price, _BUYING_BOX)
    region = {*range(max(wide.first, min(title, price) - _REACH_ABOVE), wide.end)}
    region.update(range(title, title + _REACH_ABOVE), range(max(title, price - _REACH_BELOW), price + _REACH_ABOVE))
    seen = {blocks[price].text}
    others = set(own) - {price}
    for place in sorted(place for place in region - in_cards if place < len(blocks)):
        block = blocks[place]
        if block.text in seen or block.size > MAX_LINE:
            continue
        is_beside = close.first <= place < close.end and not block.linked and block.box.tag != "button"
        if place in others and not is_beside:
            _keep_other_price(draft, place, is_near=title < place < price + _REACH_ABOVE)
        elif is_beside or _FACT.search(block.text) or (not block.linked and _FACT_NAME.search(block.box.names + block.lead)):
            draft.keep(place, place + 1)
        seen.add(block.text)


def _keep_other_price(draft: Draft, place: int, *, is_near: bool) -> None:
    """An amount misleads without the words that say what it is for, so a bare one must be near the price."""
    label = _around(draft, place, _PRICE_BOX // 3)
    lines = draft.blocks[label.first : label.end]
    if len(lines) <= _MAX_LABEL_LINES and any(_LETTERS.search(line.text) for line in lines):
        draft.keep(label.first, label.end)
    elif is_near and PRICE.search(draft.blocks[place].text):
        draft.keep(place, place + 1)


def _around(draft: Draft, place: int, size: int) -> Box:
    """The widest box around a block that has no more than this much text, or else the block's own."""
    found = draft.blocks[place].box
    for box in outwards(found):
        if draft.size(box.first, box.end) > size:
            break
        found = box
    return found


def _keep_specifications(draft: Draft, title: int, in_cards: set[int]) -> None:
    end = 0
    for box in draft.boxes:
        is_grid = box.tag == "dl" or box in draft.page.tables
        if box.first > title and box.first >= end and (is_grid or _SPECIFICATIONS.search(box.names)):
            size = draft.size(box.first, box.end)
            is_plain = size <= _MAX_SPECIFICATIONS and draft.prose(box.first, box.end) * 4 > 3 * size
            if (
                is_plain
                and in_cards.isdisjoint(range(box.first, box.end))
                and not box.element.closest("footer, nav")
            ):
                draft.keep(box.first, end := box.end)


def _lift(draft: Draft, title: int | None, price: int) -> None:
    """A style sheet often puts at the top what the markup has far down. Move the name and price there."""
    place = 0 if title is None else title + 1
    if title is not None and draft.kept_size(0, title) > _NEAR_TOP:
        draft.add(0, draft.blocks[title].text, "h1")
        place = 0
    if draft.kept_size(place, price) > _NEAR_TOP // 4:
        close = _around(draft, price, _PRICE_BOX)
        lines = range(close.first, close.end) if close.end - close.first <= _REACH_ABOVE else [price]
        for line in lines:
            if draft.kept[line] and line != title:
                draft.move(line, place)


def _drop_advertised(draft: Draft, cards: Sequence[Box], start: int) -> None:
    """Cards of other products, and the sections that are headed as being about them."""
    for card in cards:
        draft.drop(card.first, card.end)
    end = start
    for place, block in enumerate(draft.blocks[start:], start):
        if place >= end and block.box.tag in HEADINGS and _OTHERS.match(block.text):
            *_, section = block.box, *takewhile(lambda box: box.first == place, outwards(block.box))
            rank = HEADINGS[block.box.tag]
            rest = range(place + 1, section.end)
            end = next((at for at in rest if HEADINGS.get(draft.blocks[at].box.tag, 9) <= rank), section.end)
            draft.drop(place, end)


def _state(draft: Draft, title: int | None, offer: dict[str, Any], amount: str) -> None:
    """The page shows no price of its own until its scripts run, but declares one."""
    facts = [amount, offer.get("priceCurrency"), str(offer.get("availability") or "").rpartition("/")[2]]
    words = [one_line(fact[:40]) if isinstance(fact, str) else "" for fact in facts]
    line = ", ".join(filter(None, [" ".join(words[:2]).strip(), words[2]]))
    is_near = title is not None and draft.kept_size(0, title) <= _NEAR_TOP
    lowest = "" if offer.get("price") else "from "
    draft.add((title or 0) + 1 if is_near else 0, f"Price in the page's data: {lowest}{line}")
