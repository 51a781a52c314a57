"""Tells a thread from the comments under an article."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise, starmap

from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.wording import date_in
from ddg_worker.reading.html.extractors.thread import bylines, platforms, structure
from ddg_worker.reading.html.extractors.thread.post import Post
from ddg_worker.reading.html.extractors.thread.showing import show, titles_of

_COMMENTS = re.compile(r"[ck]omment|disqus|responses", re.IGNORECASE)
_FORUM_PATH = re.compile(
    r"[^/]/(?:[^?]{0,200}/)?(?:forums?|(?:show|view)?(?:threads?|topic)|discussions?|boards"
    r"|comments|questions|issues)[/.?]"
)
_OWN_CONTENT = ("NewsArticle", "BlogPosting", "Recipe", "Product")
# Log odds.
_SURE_FORUM, _POSSIBLE_FORUM = 0.0, -1.2
# With more text than this above them, posts are about something else: the page's own content.
_ARTICLE_SIZE = 400
_OUTWEIGH = 4
_WRAPPERS = 7
_OPENING_LINES = 5
_COUNT = re.compile(r".|\D{0,12}[ #]\d[\d,.]{0,9}|[\d,.]{1,9}k?(?: \w{1,20})?")


def extract(draft: Draft) -> None:
    for platform, posts in platforms.recognised(draft):
        if not platform.is_forum and _follow_article(draft, posts, is_forum=False):
            _leave_out(draft, posts)
            return
        bylines.fill(draft, posts, platform.author, platform.date)
        show(draft, posts)
        _keep_extras(draft, platform.extras)
        return
    odds = draft.kinds.get("forum", _SURE_FORUM)
    may_be_marked = odds > _POSSIBLE_FORUM or "Answer" in draft.names or " text " in draft.names
    is_declared = bool(draft.declared("DiscussionForumPosting", "QAPage", may_be_marked=may_be_marked))
    is_forum = is_declared or odds > _SURE_FORUM
    has_path = _FORUM_PATH.search(draft.page.base_url) is not None
    may_be_forum = is_forum or has_path or odds > _POSSIBLE_FORUM
    for found in structure.candidates(draft, may_be_forum):
        comments = _comments_among(found)
        # An article may be built like the comments under it.
        posts = comments if comments and not may_be_forum else found
        if _follow_article(draft, posts, is_forum or (has_path and not _is_declared_article(draft))):
            if comments:
                _leave_out(draft, comments)
            return
        bylines.fill(draft, found)
        if not is_forum and _are_teasers(draft, found):
            return
        if _are_signed(found, may_be_forum):
            show(draft, found)
            return


def _comments_among(posts: Sequence[Post]) -> list[Post]:
    """Those that share the last one's section of comments, if it is in one."""
    sections = [box for box in outwards(posts[-1].body) if _COMMENTS.search(box.names) and box.tag != "body"]
    if not sections:
        return []
    inside = [post for post in posts if post.body.first >= sections[-1].first]
    if len(inside) > 1:
        return inside
    return [
        post
        for post in posts
        if any(_COMMENTS.search(box.names) for box in islice(outwards(post.body), _WRAPPERS))
    ]


def _is_declared_article(draft: Draft) -> bool:
    declared = draft.page.declared
    return bool(declared.of_type("Article", *_OWN_CONTENT)) or "article:published_time" in declared.meta


def _follow_article(draft: Draft, posts: Sequence[Post], is_forum: bool) -> bool:
    if is_forum or draft.is_whole:
        return False
    first, end = posts[0].first, posts[-1].end
    above = draft.kept_size(min(draft.headline or 0, first), first)
    if above and draft.page.declared.of_type(*_OWN_CONTENT):
        return True
    return above > _ARTICLE_SIZE and draft.kept_size(first, end) < _OUTWEIGH * above


def _are_signed(posts: Sequence[Post], may_be_forum: bool) -> bool:
    half = len(posts) / 2
    if len(posts) < 2 or sum([bool(post.author) for post in posts]) <= half:
        return False
    is_dated = sum([bool(post.date) for post in posts]) > half
    has_profiles = sum([post.has_profile for post in posts]) > half
    take_turns = len({post.author for post in posts}) > 1
    return has_profiles or (is_dated and take_turns and (may_be_forum or bool(_comments_among(posts))))


def _are_teasers(draft: Draft, posts: Sequence[Post]) -> bool:
    """Teasers and releases have authors and dates too, but each also has a title of its own."""
    bodies = [(post.body.first, post.body.end) for post in posts]
    if sum(starmap(draft.prose, bodies)) * 2 < sum(starmap(draft.size, bodies)):
        return True
    # A list may quote someone in each entry, amid much else.
    between = sum([draft.kept_size(one.body.end, two.body.first) for one, two in pairwise(posts)])
    if not draft.is_whole and between > 2 * sum(starmap(draft.size, bodies)):
        return True
    return len({_title(draft, post) for post in posts} - {""}) > max(1, len(posts) / 2)


def _title(draft: Draft, post: Post) -> str:
    """Its heading, or else the link that it opens with, unless that is its author, date or number."""
    for title in titles_of(draft, post).values():
        return title
    lines = [block for block in draft.blocks[post.first : post.body.first] if block.size][:_OPENING_LINES]
    links = [block.text for block in lines if block.linked * 2 > block.size and not date_in(block.text)]
    return next((text for text in links if post.author not in text and not _COUNT.fullmatch(text)), "")


def _keep_extras(draft: Draft, selector: str) -> None:
    previous = ""
    for element in draft.page.tree.select(selector) if selector else ():
        box = draft.box_around(element)
        is_own = box.element == element or box.end - box.first == 1
        if is_own and box.end > box.first and draft.blocks[box.first].text != previous:
            previous = draft.blocks[box.first].text
            draft.keep(box.first, box.end)


def _leave_out(draft: Draft, posts: Sequence[Post]) -> None:
    first, end = posts[0].first, max(post.end for post in posts)
    # With nothing above them, they are all that the page has.
    if draft.kept_size(0, first):
        for post in posts:
            draft.drop(post.first, post.end)
        # A list may quote someone in each entry. Then the entries' names stand between the posts.
        if not any(draft.kept[at] and draft.blocks[at].box.tag in ("h2", "h3") for at in range(first, end)):
            draft.drop(first, end)
        draft.has_noted_comments = True
        count = "1 comment" if len(posts) == 1 else f"{len(posts):,} comments"
        draft.notes.append(f"The page also has {count} by readers; read with view=full")
