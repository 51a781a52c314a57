"""Finds posts on any site: boxes of prose that are built alike, with dated lines between them."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise
from statistics import median_low

from turbohtml import Element

from ddg_worker.reading.html.blocks import HEADINGS, Box
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.repeats import COMMENT, build, outermost
from ddg_worker.reading.html.extractors.thread.post import Post

_POST_NAME = re.compile(r"omment|essage|[rR]epl[yi]|nswer|msg|[tT]hread|[fF]orum|[tT]opic")
_NOT_TEXT = re.compile(
    r"signature|\bsig\b|footer|profile|user-?(?:info|details)|sidebar|quote\b", re.IGNORECASE
)
_REPLIES = re.compile(r"repl|child|nest|thread|sub|comments|indent", re.IGNORECASE)
_COMMENT_LIST = re.compile(r"(?:comments|replies|comment[_-]?list)(?:[_-]list)?(?: |$)", re.IGNORECASE)
_TEXTS = "[itemprop=text], [class*=copy], [class*=text], [class*=body], [class*=content]"
_NEVER_TEXT = frozenset({*HEADINGS, "pre", "ul", "ol", "dt", "button", "figure", "nav", "th"})
_LEAST_PROSE = 60
_LEAST_COMMENT = 8
_MAX_PARTS = 8
# Shares: of the page's prose, of the best candidate's, and of a candidate's boxes.
_SOME = 0.08
_MOST = 0.75
_FEW = 0.2
_TRIES = 4


def candidates(draft: Draft, is_forum: bool) -> Iterator[list[Post]]:
    """The likeliest series of posts first. On what may be a forum, they need no dates."""
    if not is_forum and not (_has_named_series(draft) and _has_dated_series(draft)):
        return
    written = _written_before(draft)
    alike = defaultdict(list)
    for box in draft.boxes:
        if box.end > box.first and box.tag not in _NEVER_TEXT:
            alike[build(box)].append(box)
    draft.check()
    least = max(_LEAST_PROSE, _SOME * written[-1])
    sizes = {
        key: size
        for key, boxes in alike.items()
        if len(boxes) > 1
        and (size := sum([written[box.end] - written[box.first] for box in boxes])) > least
        and not _NOT_TEXT.search(key)
        and _stand_apart(draft, boxes, is_forum)
    }
    for _ in range(min(_TRIES, len(sizes))):
        draft.check()
        key = _innermost(draft, sizes, alike)
        del sizes[key]
        yield _posts(draft, alike[key])


def _has_named_series(draft: Draft) -> bool:
    """Whether boxes that are built alike, and named as posts may be, hold a fair share of the prose."""
    if draft.is_whole:
        return _POST_NAME.search(draft.names) is not None
    least = _SOME * draft.prose(0, len(draft.blocks))
    starts = [series[0] for series in draft.series if draft.prose(series[0].first, series[-1].end) > least]
    # The model sees a plain list as one thing.
    starts += [
        box for box in draft.boxes if box.tag in ("ol", "ul") and draft.prose(box.first, box.end) > least
    ]
    return any(_POST_NAME.search(box.names) for start in starts for box in islice(outwards(start), 4))


def _has_dated_series(draft: Draft) -> bool:
    """Whether dated lines that are built alike have a fair share of the page's prose between them."""
    series = defaultdict(list)
    for place in draft.dates:
        series[build(draft.blocks[place].box)].append(place)
    least = _SOME / 2 * draft.prose(0, len(draft.blocks))
    return any(draft.prose(places[0] + 1, places[-1]) > least for places in series.values())


def _written_before(draft: Draft) -> list[int]:
    """A running total of the prose that someone may have written: not dates, and not labels that repeat."""
    counts = Counter([block.text for block in draft.blocks])
    sizes = [block.size - block.linked if counts[block.text] == 1 else 0 for block in draft.blocks]
    for place in draft.dates:
        sizes[place] = 0
    return [0, *accumulate(sizes)]


def _stand_apart(draft: Draft, boxes: Sequence[Box], is_forum: bool) -> bool:
    gaps = [(before.end, box.first) for before, box in pairwise(boxes)]
    if sum([first >= end for first, end in gaps]) > _FEW * len(gaps):
        return False
    return is_forum or _dated_gaps(draft, boxes) > len(gaps) / 2


def _dated_gaps(draft: Draft, boxes: Sequence[Box]) -> int:
    dated = list(draft.dates)
    return sum([bisect_left(dated, one.end) < bisect_left(dated, two.first) for one, two in pairwise(boxes)])


def _innermost(draft: Draft, sizes: dict[str, int], alike: dict[str, list[Box]]) -> str:
    """Of the boxes that hold most of the prose, those that leave the dates outside, and then the smallest."""
    dated = {
        key: size for key, size in sizes.items() if _dated_gaps(draft, alike[key]) * 2 > len(alike[key]) - 1
    }
    least = _MOST * max((dated or sizes).values())
    near = [key for key, size in (dated or sizes).items() if size >= least]

    def rank(key: str) -> tuple[bool, float]:
        boxes = alike[key]
        # What a smaller box leaves out must be mostly labels, which the prose does not count.
        labels = sum([draft.size(box.first, box.end) for box in boxes]) - sizes[key]
        return boxes[0].tag != "p", sizes[key] - 2 * labels

    return max(reversed(near), key=rank)


def _posts(draft: Draft, boxes: Sequence[Box]) -> list[Post]:
    bodies = list(outermost(boxes))
    chains = []
    for number, body in enumerate(bodies):
        first = bodies[number - 1].end if number else 0
        end = bodies[number + 1].first if number + 1 < len(bodies) else len(draft.blocks)
        chains.append(list(_within(body, first, end)))
    # The first and last would otherwise take in the page around them.
    usual = median_low([len(chain) for chain in chains[1:]] or [1])
    tops = [chain[: usual + 1][-1] for chain in chains]
    posts = [
        Post(body.element, body, [top.element], top.first, top.end)
        for body, top in zip(bodies, tops, strict=True)
    ]
    _widen_parents(posts, tops)
    _join_headers(draft, posts, tops)
    _set_depths(posts)
    return [
        one for post, top in zip(posts, tops, strict=True) for one in (post, *_comments(draft, post, top))
    ]


def _comments(draft: Draft, post: Post, top: Box) -> list[Post]:
    """The remarks under an answer, which are built more simply than it is."""
    found = []
    below = [box for box in draft.boxes[post.body.last + 1 : top.last + 1] if _is_comment(draft, box)]
    for box in outermost(below):
        parts = [part for part in box.element.select(_TEXTS) if part.tag == "span" or part in draft.box_of]
        least = _MOST * draft.prose(box.first, box.end) / 2
        texts = [part for part in parts[:_MAX_PARTS] if len(part.text.strip()) > least]
        text = min(texts, key=lambda part: len(part.text), default=box.element)
        found.append(Post(text, draft.box_around(text), [box.element], box.first, box.end, post.depth + 1))
    post.end = found[0].first if found else post.end
    return found


def _is_comment(draft: Draft, box: Box) -> bool:
    in_list = box.tag == "li" and box.parent is not None and _COMMENT_LIST.search(box.parent.names)
    is_named = in_list or (COMMENT.search(box.names) and box.element.find("a"))
    return bool(is_named) and draft.prose(box.first, box.end) > _LEAST_COMMENT


def _within(body: Box, first: int, end: int) -> Iterator[Box]:
    """The body and the boxes around it that hold no other post's."""
    for box in outwards(body):
        if box.first < first or box.end > end:
            return
        yield box


def _widen_parents(posts: Sequence[Post], tops: Sequence[Box]) -> None:
    """A post's box may hold its replies too. It is built like the box of one that has none."""
    builds = {build(box) for post in posts for box in _within(post.body, post.first, post.end) if box.names}
    end = 0
    for post, top in zip(posts, tops, strict=True):
        box = top.parent
        if box and end <= box.first < post.first and box.end > post.end and build(box) in builds:
            post.holders, post.first = [box.element], box.first
        end = post.end


def _join_headers(draft: Draft, posts: Sequence[Post], tops: Sequence[Box]) -> None:
    """Older pages put a post's author in a row of its own, above the row that has the text."""
    if sum([post.first == post.body.first for post in posts]) * 2 <= len(posts):
        return
    gaps = [post.first - before.end for before, post in pairwise(posts)]
    reach = median_low(gaps) if gaps else 0
    end = 0
    for post, top in zip(posts, tops, strict=True):
        first = max(end, post.first - reach)
        rows: dict[Element, None] = {}
        for block in draft.blocks[first : post.first]:
            *_, row = block.box, *_within(block.box, end, top.first)
            if row.end <= top.first:
                rows[row.element] = None
        post.holders, post.first, end = [*rows, *post.holders], first, post.end


def _set_depths(posts: Sequence[Post]) -> None:
    """A post is a reply if it lies deeper than the one before, inside a list or a box named for replies."""
    levels = [
        sum(1 for box in outwards(post.body) if box.tag == "li" or _REPLIES.search(box.names))
        for post in posts
    ]
    # An opening post is often built differently from all the rest.
    levels[0] = max(levels[0], min(levels[1:], default=0))
    open_levels: list[int] = []
    for post, level in zip(posts, levels, strict=True):
        while open_levels and open_levels[-1] >= level:
            open_levels.pop()
        post.depth = len(open_levels)
        open_levels.append(level)
