"""Who wrote each post, when, and how it was received."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise

from turbohtml import Element

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.wording import ISO_DATE, YEAR, date_in
from ddg_worker.reading.html.extractors.thread.post import Post, owner

# From the surest sign of an author to the least sure.
_AUTHORS = (
    "[itemprop~=author] [itemprop=name], a[itemprop~=author], a[rel=author], a.author, .fn, "
    "[class*=username i], [class*=user-name], [class*=user_name], [class*=author-name], "
    "[class*=author_name], [class*=authorName], [class*=nick]",
    "a:is([href*=profil i], [href*=member i], [href*=user i], [href*='/u/'], [href*='/~'], [href*='/@'], "
    "[href*='/people/'], [href*=mitglied], [href*=author], [class*=user i], [class*=author i])"
    ":not([class*=mention])",
    "[class*=author i], [class*=poster i], [class*=autor], [class*=name i], cite",
    "[class*=user i], b, strong",
    "a:not([class*=dropdown] > li > a, [class*=menu] > li > a, [role=menuitem])",
)
_SCORES = (
    "[itemprop=upvoteCount], :is([class*=score i], [class*=vote i], [class*=like i], [class*=points])"
    ":not(.score.likes, .dislikes, [class*=down i], [class*=dislike i], [class*=rep i], [class*=user i])"
)
_ACCEPTED = (
    "[itemprop~=acceptedAnswer], .accepted-answer, .message--solution, .best-answer, .accepted-solution, "
    ".lia-accepted-solution, .ipsComment_solved, .qa-a-list-item-selected, .Accepted, .accepted, .is-accepted"
)
_ACCEPTED_LINE = re.compile(
    r"\W{0,3}(?:accepted(?: answer| solution)?|best answer|solution|marked as (?:answer|solution))", re.I
)
_EDITED = re.compile(r"\W{0,3}(?:last )?(?:edit|modifi|zuletzt|bearbeit)", re.IGNORECASE)
_MEMBER_SINCE = re.compile(
    r"join|regist|since|seit|anmeld|inscri|founded|edit|bearbeit|modifi|last (?:seen|visit|activ)|注册|가입",
    re.I,
)
_PROFILE = re.compile(r"profile|user-?(?:info|details|extras)|signature", re.IGNORECASE)
_BEFORE_NAME = re.compile(
    r"(?:(?:posted|written|submitted|started) )?(?:by|von|par|por|from|author)\b:? ?", re.I
)
_NOT_A_NAME = re.compile(
    r"#?[\d.,: +-]*k?(?: \w+)?|.|[\W\d]*|.*:|re: .*|\(.*|https?:.*"
    r"|quote|reply|report|share(?: .*)?|permalink|profile|pm",
    re.IGNORECASE,
)
_VERB = re.compile(r"(?:posted|published|updated|asked|answered|wrote|date|sent)(?: on| at)?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+−]?\d[\d.,]{0,9}[kK]?(?P<unit> \w{1,12})?")
_MAX_NAME = 40
_MAX_WORDS = 3
_MAX_STRINGS = 12
_CARD = 5


def fill(draft: Draft, posts: Sequence[Post], author: str = "", date: str = "") -> None:
    """`author` and `date` are a platform's selectors."""
    owners: dict[Element, Post | None] = {holder: post for post in posts for holder in post.holders}
    # What a post quotes is not about it.
    owners |= {post.text: None for post in posts if post.text not in post.holders or len(post.holders) > 1}
    first, end = min(post.first for post in posts), max(post.end for post in posts)
    # Strictly wider, since a holder may be inline or have blocks of its own around the posts.
    root = next(
        (box.element for box in outwards(posts[0].body) if box.first < first and box.end >= end),
        draft.page.tree,
    )

    def found(selector: str) -> Iterator[tuple[Post, Element]]:
        for element in root.select(selector) if selector else ():
            draft.check()
            if post := owner(element, owners):
                yield post, element

    for post in posts:
        holder = post.holders[-1]
        post.author = _name(holder.attr("data-author") or holder.attr("author") or "")
        post.has_profile = bool(post.author)
        post.score = _score(holder.attr("data-score") or holder.attr("score") or "")
    for selector in (author, *_AUTHORS):
        if not all(post.author for post in posts):
            for post, element in found(selector):
                if not post.author and not _is_editor(draft, element):
                    post.author = _name_in(element)
                    post.has_profile = bool(post.author) and selector in _AUTHORS[:2]
    for post, element in found(date):
        post.date = post.date or _date_of(element)
    for post, element in found("time, relative-time, .timeago"):
        if not post.date and not _is_about_member(draft, element):
            post.date = _date_of(element)
    for post in posts:
        post.date = post.date or _dated_line(draft, post)
    for post, element in found(_SCORES):
        if not post.score and not _is_about_member(draft, element):
            post.score = _score(_line(element))
    for post, _ in found(_ACCEPTED):
        post.is_accepted = True
    for post in posts:
        lines = [draft.blocks[place].text for place in post.margins]
        post.author = post.author or _plain_name(lines)
        post.is_accepted |= any(map(_ACCEPTED_LINE.fullmatch, lines))
    _forget_buttons(posts)


def _line(element: Element) -> str:
    return one_line(" ".join(islice(element.stripped_strings, _MAX_STRINGS)))


def _name_in(element: Element) -> str:
    if element.tag == "a":
        # An avatar with no picture shows an initial.
        pieces = list(islice(element.strings, _MAX_STRINGS))
        return "" if element.select_one("[class*=avatar]:not(img)") else _name("".join(pieces))
    links = map(_name_in, islice(element.iter_elements(("a",)), _MAX_STRINGS))
    return next(filter(None, chain(links, map(_name, islice(element.stripped_strings, 2)))), "")


def _is_editor(draft: Draft, element: Element) -> bool:
    """Whether it is in a line or a small card that opens with "edited"."""
    boxes = islice(outwards(draft.box_around(element)), 2)
    return any(
        0 < box.end - box.first <= _CARD and _EDITED.match(draft.blocks[box.first].text) for box in boxes
    )


def _plain_name(lines: Sequence[str]) -> str:
    """With no markup to go by: the few words before the date, on its line or the one above."""
    for above, line in pairwise(["", *lines]):
        if date := date_in(line):
            name = _name(line.partition(date)[0].strip(" ·•|,-–—:(")) or _name(above)
            return name if name.count(" ") < _MAX_WORDS and not _VERB.fullmatch(name) else ""
    return ""


def _name(text: str) -> str:
    text = one_line(text[: 4 * _MAX_NAME])
    name = text[match.end() :] if (match := _BEFORE_NAME.match(text)) else text
    return "" if len(name) > _MAX_NAME or _NOT_A_NAME.fullmatch(name) or date_in(name) else name


def _score(text: str) -> str:
    match = _NUMBER.fullmatch(text)
    return "" if not match else text if match["unit"] else f"score {text}"


def _is_about_member(draft: Draft, element: Element) -> bool:
    box = draft.box_around(element)
    if any(_PROFILE.search(around.names) for around in islice(outwards(box), 3)):
        return True
    before = element.previous_sibling
    return before is not None and _MEMBER_SINCE.search(before.text[-20:]) is not None


def _date_of(element: Element) -> str:
    """As it is shown, unless that has no year and the markup has: "2 days ago" ages badly."""
    shown = date_in(_line(element))
    stated = f"{element.attr('datetime')} {element.attr('title')}"
    if YEAR.search(shown):
        return shown
    return match[0] if (match := ISO_DATE.search(stated)) else date_in(stated) or shown


def _dated_line(draft: Draft, post: Post) -> str:
    """The date nearest above the text, or else below it, that is not the day on which its author joined."""
    body = post.body
    own = range(body.first, body.end) if post.text != body.element else ()
    for place in chain(range(body.first - 1, post.first - 1, -1), range(body.end, post.end), own):
        if date := draft.dates.get(place):
            block = draft.blocks[place]
            before = block.text.partition(date)[0] or (draft.blocks[place - 1].text if place else "")
            if not _MEMBER_SINCE.search(before[-20:]) and (
                _VERB.search(before) or not _PROFILE.search(block.box.names)
            ):
                return date
    return ""


def _forget_buttons(posts: Sequence[Post]) -> None:
    """A mark that every post has is a button."""
    if len(posts) > 1 and all(post.is_accepted for post in posts):
        for post in posts:
            post.is_accepted = False
