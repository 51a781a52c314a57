"""Lists of things, such as results, releases and goods: each entry keeps its name, date and price."""

import re
from collections.abc import Sequence

from ddg_worker.reading.html.blocks import HEADINGS, Block, Box
from ddg_worker.reading.html.content.draft import Draft
from ddg_worker.reading.html.content.repeats import build
from ddg_worker.reading.html.content.wording import MAX_LINE, PRICE, date_in
from ddg_worker.reading.html.extractors import offers

_RATING = re.compile(r"\d ?(?:out of|/) ?5\b|sold out|out of stock", re.IGNORECASE)
_TITLE_NAME = re.compile(r"title|name|head|bold", re.IGNORECASE)
_LEAST_GOODS = 4
# Shares: of the kept text that a list must hold, and of its entries that must have some.
_SUBSTANCE = 0.5
_MANY = 0.4
# An entry's name and date are among its first blocks, or its last.
_HEAD, _FOOT = 12, 3


def extract(draft: Draft) -> None:
    if draft.is_whole or draft.kind:
        return
    kept = draft.kept_size(0, len(draft.blocks))
    for series in draft.series:
        draft.check()
        sizes = [draft.kept_size(box.first, box.end) for box in series]
        if sum(sizes) > _SUBSTANCE * kept and sum(map(bool, sizes)) >= max(2, _MANY * len(series)):
            _complete(draft, series)
    if draft.kinds["listing"] > draft.kinds["article"] - 1 and offers.PRICE_NAME.search(draft.names):
        _keep_goods(draft, kept)


def _keep_goods(draft: Draft, kept: int) -> None:
    """The model takes cards of goods for advertisements, even on a page that has little else."""
    priced = offers.prices(draft)
    cards = offers.cards(draft, priced, draft.headline)
    outside = kept - sum([draft.kept_size(card.first, card.end) for card in cards])
    if len(cards) >= _LEAST_GOODS and 2 * sum([draft.size(card.first, card.end) for card in cards]) > outside:
        draft.kind = "list"
        in_cards = {place for card in cards for place in range(card.first, card.end)}
        for place in in_cards.intersection(priced):
            draft.keep(place, place + 1)
        for card in cards:
            _keep_name(draft, card, by_length=True)


def _complete(draft: Draft, series: Sequence[Box]) -> None:
    """A list that the model took for the page's content has no entry without a name, and none missing."""
    blocks, kept = draft.blocks, draft.kept
    builds = {
        build(blocks[place].box) for box in series for place in range(box.first, box.end) if kept[place]
    }
    # The sections of an article are built alike too, but have no dates or prices of their own.
    facts = [_facts(draft, box) for box in series]
    if sum(map(bool, facts)) * 2 <= len(series):
        return
    draft.kind = "list"
    for box, places in zip(series, facts, strict=True):
        if not any(kept[box.first : box.end]):
            places += [place for place in range(box.first, box.end) if build(blocks[place].box) in builds]
        for place in places:
            draft.keep(place, place + 1)
        _keep_name(draft, box, by_length=False)


def _facts(draft: Draft, entry: Box) -> list[int]:
    """Each of its dates, prices and ratings once. Of two copies, one that is kept already."""
    middle = min(entry.end, entry.first + _HEAD)
    edges = [*range(entry.first, middle), *range(max(middle, entry.end - _FOOT), entry.end)]
    places = sorted(edges, key=lambda place: (draft.kept[place], -place))
    return list(
        {draft.blocks[place].text: place for place in places if _is_fact(draft.blocks[place])}.values()
    )


def _is_fact(block: Block) -> bool:
    text = block.text
    return block.size <= MAX_LINE // 2 and bool(date_in(text) or PRICE.search(text) or _RATING.search(text))


def _keep_name(draft: Draft, entry: Box, *, by_length: bool) -> None:
    """Its first heading and, above that, what looks most like a title: its longest link, or its first."""
    blocks = draft.blocks
    head = [place for place in range(entry.first, min(entry.end, entry.first + _HEAD)) if blocks[place].size]
    heading = next((place for place in head if blocks[place].box.tag in HEADINGS), entry.end)
    if heading < entry.end:
        draft.keep(heading, heading + 1)
        if blocks[heading].linked or by_length:
            return
    above = [place for place in head if place < heading and not _is_fact(blocks[place])]
    links = [place for place in above if blocks[place].linked * 2 > blocks[place].size]
    named = [
        place for place in links or above if _TITLE_NAME.search(blocks[place].box.names + blocks[place].lead)
    ]
    if names := named or links or (above if heading == entry.end else []):
        name = max(names, key=lambda place: blocks[place].size)
        draft.keep(name, name + 1)
