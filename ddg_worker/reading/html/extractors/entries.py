"""Lists of things, such as results, releases and goods: each entry keeps its name, date and price."""

import re
from collections import Counter
from collections.abc import Sequence

from ddg_worker.reading.html.blocks import HEADINGS, Block, Box
from ddg_worker.reading.html.content.draft import Draft
from ddg_worker.reading.html.content.repeats import build, outermost
from ddg_worker.reading.html.content.wording import MAX_LINE, date_in, has_price
from ddg_worker.reading.html.extractors.product import offers

_RATING = re.compile(r"\d ?(?:out of|/) ?5\b|sold out|out of stock")
_TITLE_NAME = re.compile(r"title|name|head|bold", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_WORDS = re.compile(r"[^\W\d]|\d\.\d+\.\d")
_CHOICES = "input[type=checkbox], input[type=radio], select"
_LEAST_GOODS = 4
_LEAST_TEASERS = 6
_LITTLE_TEXT = 3000
# Log odds.
_DOUBT = 2.5
_SAMPLE = 4
_RANK = 2
_COPIES = 3
# Shares: of the kept text that a list must hold, and of its entries that must have some.
_SUBSTANCE = 0.5
_MANY = 0.4
# An entry's name and date are among its first blocks, or its last.
_HEAD, _FOOT = 14, 3


def extract(draft: Draft) -> None:
    if draft.is_whole or draft.kind:
        return
    kept = draft.kept_size(0, len(draft.blocks))
    end = 0
    for series in draft.series:
        # The parts of a list's entries are built alike too.
        if series[0].first >= end and _is_content(draft, series, kept) and _has_facts(draft, series):
            _complete(draft, series)
            end = series[-1].end
    may_be_list = draft.kinds["listing"] > draft.kinds["article"] - _DOUBT
    if may_be_list and (draft.kinds["listing"] > 0 or offers.PRICE_NAME.search(draft.names)):
        _keep_goods(draft, kept)
    if (
        may_be_list
        and not draft.kind
        and kept < _LITTLE_TEXT
        and "article" not in draft.page.declared.meta.get("og:type", "")
    ):
        _keep_overlooked(draft, kept)


def _keep_overlooked(draft: Draft, kept: int) -> None:
    """Results and teasers are clutter beside an article, but not on a page that has little else."""
    for series in draft.series:
        is_long = (
            len(series) >= _LEAST_TEASERS and sum([draft.size(box.first, box.end) for box in series]) > kept
        )
        if is_long and not series[0].element.closest("aside, nav, footer") and _has_facts(draft, series):
            _complete(draft, series)
            return


def _is_content(draft: Draft, series: Sequence[Box], kept: int) -> bool:
    if draft.size(series[0].first, series[-1].end) <= _SUBSTANCE * kept:
        return False
    draft.check()
    sizes = [draft.kept_size(box.first, box.end) for box in series]
    return sum(sizes) > _SUBSTANCE * kept and sum(map(bool, sizes)) >= max(2, _MANY * len(series))


def _has_facts(draft: Draft, series: Sequence[Box]) -> bool:
    """The sections of an article are built alike too, but have no dates or prices of their own."""
    sample = series[:: len(series) // _SAMPLE + 1]
    return sum([bool(_facts(draft, box)) for box in sample]) * 2 > len(sample)


def _keep_goods(draft: Draft, kept: int) -> None:
    """The model takes cards of goods for advertisements, even on a page that has little else."""
    priced = offers.prices(draft)
    if len(priced) < _LEAST_GOODS:
        return
    cards = offers.cards(draft, priced, draft.headline)
    outside = kept - sum([draft.kept_size(card.first, card.end) for card in cards])
    if len(cards) < _LEAST_GOODS:
        return
    # A shop's essay on a category follows the goods, and an article's advertisements follow its opening.
    come_first = len(cards) >= 2 * _LEAST_GOODS and draft.kept_size(0, cards[0].first) * 10 < outside
    if come_first or 2 * sum([draft.size(card.first, card.end) for card in cards]) > outside:
        cards = _without_copies(draft, cards)
        draft.kind = "list"
        in_cards = {place for card in cards for place in range(card.first, card.end)}
        for place in in_cards.intersection(priced):
            draft.keep(place, place + 1)
        _keep_names(draft, cards)
        _drop_filters(draft, cards[0].first)


def _complete(draft: Draft, series: Sequence[Box]) -> None:
    """A list that the model took for the page's content has no entry missing, and none without its facts."""
    blocks, kept = draft.blocks, draft.kept
    draft.kind = "list"
    series = _without_copies(draft, series)
    builds = {
        build(blocks[place].box) for box in series for place in range(box.first, box.end) if kept[place]
    }
    for box in series:
        draft.check()
        places = _facts(draft, box)
        if not any(kept[box.first : box.end]):
            places += [place for place in range(box.first, box.end) if build(blocks[place].box) in builds]
        for place in places:
            draft.keep(place, place + 1)
    _keep_names(draft, series)
    _drop_filters(draft, series[0].first)


def _drop_filters(draft: Draft, end: int) -> None:
    """Brands and price bands to tick would fill the first window, and read as if they were on offer."""
    for box in outermost([box for box in draft.named("ilter", "acet") if box.end <= end]):
        has_headline = draft.headline is not None and box.first <= draft.headline < box.end
        if not has_headline and draft.kept_size(box.first, box.end) and box.element.select_one(_CHOICES):
            draft.drop(box.first, box.end)


def _without_copies(draft: Draft, entries: Sequence[Box]) -> list[Box]:
    """Pages repeat an entry for other screen sizes. A copy that the model dropped stays dropped."""
    texts = [{block.text for block in draft.blocks[box.first : box.end]} for box in entries]
    return [
        box
        for box, own, before in zip(entries, texts, [set(), *texts], strict=False)
        if not own <= before or any(draft.kept[box.first : box.end])
    ]


def _facts(draft: Draft, entry: Box) -> list[int]:
    """Each of its dates, prices and ratings once. Of two copies, one that is kept already."""
    middle = min(entry.end, entry.first + _HEAD)
    for places in (range(entry.first, middle), range(max(middle, entry.end - _FOOT), entry.end)):
        facts = [place for place in places if _is_fact(draft.blocks[place])]
        if facts:
            facts.sort(key=lambda place: (draft.kept[place], -place))
            return list({draft.blocks[place].text: place for place in facts}.values())
    return []


def _is_fact(block: Block) -> bool:
    text = block.text
    if block.size > MAX_LINE // 2 or not _DIGIT.search(text):
        return False
    return bool(has_price(text) or date_in(text) or _RATING.search(text.lower()))


def _keep_names(draft: Draft, entries: Sequence[Box]) -> None:
    """An entry's name is a line near its top that no other has: a heading if possible, or else a link."""
    blocks = draft.blocks
    heads = [range(box.first, min(box.end, box.first + _HEAD)) for box in entries]
    counts = Counter([text for head in heads for text in {blocks[place].text for place in head}])
    for entry, head in zip(entries, heads, strict=True):
        own = [
            place
            for place in head
            if _WORDS.search(blocks[place].text) and counts[blocks[place].text] * 2 <= len(heads)
        ]
        # An author or a category recurs, and a name seldom does.
        rare = [at for at in own if counts[blocks[at].text] <= _COPIES or blocks[at].box.tag in HEADINGS]
        own = own if all(_is_fact(blocks[place]) for place in rare) else rare
        # What the model kept is the entry's text, and the name comes before that.
        text = next((place for place in own if draft.kept[place] and not _is_fact(blocks[place])), head.stop)
        lines = [place for place in own if place <= text or blocks[place].box.tag in HEADINGS]
        if lines:
            name = max(lines, key=lambda place: (_merit(blocks[place], place < text), draft.kept[place]))
            _put_first(draft, entry, name)


def _put_first(draft: Draft, entry: Box, name: int) -> None:
    """A date or a price above an entry's name would seem to belong to the entry before."""
    draft.keep(name, name + 1)
    block = draft.blocks[name]
    if block.size > MAX_LINE or block.box.element.closest("table") or _is_fact(block):
        return
    has_sections = any(
        draft.kept[place] and draft.blocks[place].box.tag in HEADINGS for place in range(name + 1, entry.end)
    )
    if block.box.tag in HEADINGS:
        # With another heading above it, the box is a row or a column of entries.
        is_second = any(other.box.tag == block.box.tag for other in draft.blocks[entry.first : name])
        if draft.kept_size(entry.first, name) and not is_second:
            draft.move(name, entry.first, block.box.tag)
    elif has_sections:
        draft.demote_headings(entry, _RANK)
        draft.move(name, entry.first, f"h{_RANK}")
    elif draft.kept_size(entry.first, name) and entry.tag != "li":
        draft.move(name, entry.first)


def _merit(block: Block, is_above: bool) -> tuple[bool, bool, bool, bool, int]:
    is_link = block.linked * 2 > block.size
    is_named = _TITLE_NAME.search(block.box.names + block.lead) is not None
    is_heading = block.box.tag in HEADINGS
    return (
        not _is_fact(block) or is_heading,
        is_heading,
        is_link and is_above,
        is_named,
        min(block.size, MAX_LINE),
    )
