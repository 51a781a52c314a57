"""An article's headline, standfirst, date and byline, where the reply's header does not have them."""

import re
from itertools import islice

from ddg_worker.reading.html.blocks import Block
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.wording import MAX_LINE, YEAR, date_in

_STANDFIRST = re.compile(
    r"standfirst|sub-?_?(?:title|head)|summary|\blead|lede|\bde[c]?k\b|intro|chap[oe]|excerpt|abstract|vorspann"
    r"|teaser|perex|entradilla|description",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"byline|author|autor", re.IGNORECASE)
_CAPTION = re.compile(r"caption|credit|figure|image|photo", re.IGNORECASE)
# In blocks from the headline.
_TEXT_REACH = 40
_ABOVE, _BELOW = 2, 10
_LEAST_STANDFIRST, _MAX_STANDFIRST = 40, 700
_OPENING = 40
# A summary may be a list of a few points.
_WRAPPERS, _MAX_POINTS = 4, 6


def keep_masthead(draft: Draft) -> None:
    headline = draft.headline
    if headline is None or draft.kind == "thread" or draft.kept.find(1, headline, headline + _TEXT_REACH) < 0:
        return
    blocks, about = draft.blocks, draft.page.metadata
    if _letters(blocks[headline].text) not in _letters(about.title) and not _is_site_name(blocks[headline]):
        draft.keep(headline, headline + 1)
    below = [
        place for place in range(headline + 1, min(headline + _TEXT_REACH, len(blocks))) if blocks[place].size
    ]
    for place in below[:_BELOW]:
        if not draft.kept[place] and _is_standfirst(draft, place, below):
            draft.kept[place] = _letters(blocks[place].text) not in _letters(about.description)
    _keep_signature(draft)
    near = [*below[:_BELOW], *range(max(0, headline - _ABOVE), headline)]
    lines = [place for place in near if blocks[place].size <= MAX_LINE]
    if not about.published:
        _keep_first(draft, [place for place in lines if YEAR.search(date_in(blocks[place].text))])
    if not about.author:
        _keep_first(
            draft, [place for place in lines if _BYLINE.search(blocks[place].box.names + blocks[place].lead)]
        )


def _keep_first(draft: Draft, places: list[int]) -> None:
    if places:
        draft.keep(places[0], places[0] + 1)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text[: 2 * _MAX_STANDFIRST].lower()))


def _is_site_name(block: Block) -> bool:
    return block.linked == block.size and block.box.element.closest("article, main") is None


def _is_standfirst(draft: Draft, place: int, below: list[int]) -> bool:
    block = draft.blocks[place]
    if not _LEAST_STANDFIRST <= block.size <= _MAX_STANDFIRST or block.linked * 2 > block.size:
        return False
    boxes = [box for box in islice(outwards(block.box), _WRAPPERS) if box.end - box.first <= _MAX_POINTS]
    names = " ".join([block.lead, *[f"{box.tag} {box.names}" for box in boxes]])
    if _CAPTION.search(names) or _BYLINE.search(names):
        return False
    described = draft.page.declared.meta.get("og:description") or draft.page.declared.meta.get(
        "description", ""
    )
    is_described = block.text[:_OPENING] in described
    is_sentence = block.size > 2 * _LEAST_STANDFIRST and block.text.endswith((".", "。"))
    is_next = place in below[: _WRAPPERS if is_sentence else 1] and not date_in(block.text)
    return is_described or is_next or bool(_STANDFIRST.search(names))


def _keep_signature(draft: Draft) -> None:
    """Many papers name the writer or the agency in a last, short paragraph."""
    last = draft.kept.rfind(1)
    if draft.kinds["article"] > 0 and last + 1 < len(draft.blocks):
        text, line = draft.blocks[last : last + 2]
        is_paragraph = line.box.tag == text.box.tag == "p" and line.box.parent is text.box.parent
        if (
            is_paragraph
            and line.size <= _OPENING
            and not line.linked
            and not line.text.endswith((":", ".", "!"))
        ):
            draft.keep(last + 1, last + 2)
