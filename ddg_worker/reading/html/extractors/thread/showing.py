"""Keeps what each author wrote, under a heading that stands for the profile and buttons around it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from ddg_worker.reading.characters import one_line, weight
from ddg_worker.reading.composing.thread import ACCEPTED, TOP_RANK, heading
from ddg_worker.reading.html.blocks import HEADINGS, Box
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.extractors.thread.post import Post

_TITLE_START = 40
_STRAY_PROSE = 80
_LABEL = 15
_BYLINE = re.compile(r"author|user-?name|byline", re.IGNORECASE)
_RANK = re.compile(r"user|rank|member", re.IGNORECASE)
_TOOLTIP = re.compile("tooltip|popover")
_LAYOUT_TAGS = frozenset({"li", "dd", "dt", "blockquote"})


def show(draft: Draft, posts: Sequence[Post]) -> None:
    draft.kind = "thread"
    # What a thread declares as its last change is the opening post's, and later posts belie it.
    draft.page.metadata = draft.page.metadata._replace(updated="")
    title = _title(draft, posts[0].body.first)
    if not draft.is_whole:
        _choose(draft, posts)
        _choose_around(draft, posts, title)
    _flatten(draft, posts)
    above: list[Post] = []
    for post in posts:
        del above[post.depth :]
        if draft.is_whole:
            _drop_tooltips(draft, post)
        else:
            _trim(draft, post)
        marks = (post.score, ACCEPTED * post.is_accepted)
        rank = min(TOP_RANK + post.depth, len(HEADINGS))
        draft.add(
            post.first if title is None else max(post.first, title + 1),
            heading(post.author, post.date, marks, post.depth, above[-1].author if above else ""),
            f"h{rank}",
        )
        draft.demote_headings(post.body, rank)
        above.append(post)


def _drop_tooltips(draft: Draft, post: Post) -> None:
    """Under its heading, "This answer is not useful" would read as the author's words."""
    for place in post.margins:
        if _TOOLTIP.search(draft.blocks[place].box.names):
            draft.kept[place] = False


def _choose(draft: Draft, posts: Sequence[Post]) -> None:
    blocks, kept = draft.blocks, draft.kept
    counts = Counter([block.text for block in blocks])
    for post in posts:
        draft.check()
        titles = titles_of(draft, post)
        for place in range(post.first, post.end):
            block = blocks[place]
            is_prose = kept[place] and _is_prose(draft, place)
            is_title = place in titles and not block.text.lower().startswith(("re:", "aw:"))
            kept[place] = counts[block.text] == 1 and bool(is_prose or is_title)
    for post in posts:
        draft.keep(post.body.first, post.body.end)


def _title(draft: Draft, end: int) -> int | None:
    """The longest line above the posts that the page's title repeats, preferably at its start."""
    title = draft.page.metadata.title.lower()
    found = []
    for place, block in enumerate(draft.blocks[:end]):
        text = block.text[:_TITLE_START].lower()
        if block.size * 4 > min(len(title), _TITLE_START) and text in title:
            bonus = 2 * (block.box.tag in HEADINGS) + _TITLE_START // 2 * title.startswith(text)
            found.append((len(text) + bonus, place))
    headline = draft.headline
    return max(found)[1] if found else headline if headline is not None and headline < end else None


def _choose_around(draft: Draft, posts: Sequence[Post], title: int | None) -> None:
    """A forum's rules and its other threads read like posts. An opening post may be built like no other."""
    first, end = posts[0].first, max(post.end for post in posts)
    start = 0 if title is None else title + 1
    around = next(box for box in outwards(posts[0].body) if box.end >= end)
    draft.drop(0, start)
    draft.drop(around.end, len(draft.blocks))
    opening = [place for place in range(start, first) if draft.kept[place] and _is_prose(draft, place)]
    if opening:
        for place in range(start, first):
            if place in draft.dates or _BYLINE.search(
                f"{draft.blocks[place].box.names} {draft.blocks[place].lead}"
            ):
                draft.keep(place, place + 1)
    for place in [*range(start, start if opening else first), *range(end, around.end)]:
        block = draft.blocks[place]
        draft.kept[place] &= block.size > 2 * block.linked + _LABEL and block.box.tag not in ("td", "th")
    if title is not None:
        draft.keep(title, title + 1)
        for box in outwards(draft.blocks[title].box):
            draft.page.tables.pop(box, None)


def _is_prose(draft: Draft, place: int) -> bool:
    return draft.prose(place, place + 1) > _STRAY_PROSE and place not in draft.dates


def _flatten(draft: Draft, posts: Sequence[Post]) -> None:
    """Lists, quotations and tables that only lay posts out would indent them or squeeze them into cells."""
    seen: set[Box] = set()
    for post in posts:
        for box in outwards(post.body):
            if box in seen:
                break
            seen.add(box)
            draft.page.tables.pop(box, None)
            if box.tag in _LAYOUT_TAGS:
                box.tag = "div"


def _trim(draft: Draft, post: Post) -> None:
    """A short comment shares its line with the byline that its heading repeats."""
    if post.text == post.body.element or post.body.end == post.body.first or not post.author:
        return
    place = post.body.first
    block, own = draft.blocks[place], one_line(post.text.text)
    if (
        own
        and block.text.startswith(own)
        and post.author in one_line(" ".join(b.text for b in draft.blocks[place : post.body.end]))[len(own) :]
    ):
        lengths = accumulate([len("".join(part.split())) for part in block.parts])
        letters = len("".join(own.split()))
        count = next(
            (count for count, length in enumerate(lengths, 1) if length >= letters), len(block.parts)
        )
        draft.blocks[place] = replace(
            block,
            text=own,
            size=weight(own),
            linked=0,
            parts=block.parts[:count],
            styles=block.styles[:count],
        )
        draft.drop(place + 1, post.body.end)


def titles_of(draft: Draft, post: Post) -> dict[int, str]:
    """The headings above its text that are not its author or its date."""
    return {
        place: block.text
        for place, block in enumerate(draft.blocks[post.first : post.body.first], post.first)
        if block.box.tag in HEADINGS
        and not _RANK.search(block.box.names)
        and not (post.author and post.author in block.text)
        and place not in draft.dates
    }
