"""Finds posts by the markup of the software that many sites run."""

from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element

from ddg_worker.reading.html.blocks import Box
from ddg_worker.reading.html.content.draft import Draft
from ddg_worker.reading.html.extractors.thread.post import Post


class Platform(NamedTuple):
    # Part of some box's names on each of its pages.
    sign: str
    # The rest are selectors.
    post: str
    text: str
    author: str = ""
    date: str = ""
    # What else the reader needs: a story's link, an issue's state, a count of the comments not shown.
    extras: str = ""
    # Whether a post inside another is a reply to it. Elsewhere that is only an unclosed tag.
    nests: bool = False
    # Whether it serves only discussions, and never the comments under an article.
    is_forum: bool = True


_PLATFORMS = {
    "Stack Exchange": Platform(
        " votecell ",
        ".question, .answer, .comment, [itemprop=comment]",
        ".js-post-body, .post-text, .comment-copy, [itemprop=comment] [itemprop=text]",
        ".comment-user, .post-signature:last-child .user-details > a, .user-details[itemprop=author] > a",
        ".comment-date, .post-signature:last-child .user-action-time",
        ".post-taglist, .js-post-notice, #answers-header h2, .js-show-link:not(.dno)",
        nests=True,
    ),
    "GitHub": Platform(
        " react-issue-body",
        ".react-issue-body, .react-issue-comment",
        "[data-testid=markdown-body]",
        "[data-testid=issue-body-header-author], a[data-testid=avatar-link]",
        extras="[data-testid=header-state], [data-testid=issue-labels], [data-testid*=load-more]",
    ),
    "GitHub's pull requests and discussions": Platform(
        " timeline-comment",
        ".timeline-comment, .review-comment, .discussion-nested-comment-timeline-item",
        ".comment-body:not(.js-preview-body)",
        "a.author",
        extras=".gh-header-meta, .ajax-pagination-form, .js-resolvable-timeline-thread-container > summary",
        nests=True,
    ),
    "Hacker News": Platform(
        " athing ", ".fatitem, .comtr", ".commtext, .toptext, .titleline", ".hnuser", ".age"
    ),
    "Reddit's old pages": Platform(
        " commentarea ",
        ".thing.link, .thing.comment",
        ".usertext-body",
        ".tagline .author",
        extras=".thing.link p.title, .morecomments, .deepthread",
        nests=True,
    ),
    "Reddit": Platform(
        "-post-rtjson-content",
        "shreddit-post, shreddit-comment",
        "[id$=-post-rtjson-content], [id$=-comment-rtjson-content]",
        nests=True,
    ),
    "Discourse": Platform(" crawler-post", ".crawler-post", ".post", ".creator"),
    "XenForo": Platform(" message-userContent", ".message", ".message-body", nests=True),
    "XenForo 1": Platform(" messageText ", "li.message", ".messageText"),
    "phpBB": Platform(" postprofile", "div.post", ".postbody .content", ".author strong", "p.author"),
    "vBulletin": Platform(" postcontent ", "li.postcontainer, li.postbit", ".postcontent", date=".date"),
    "Invision": Platform(
        " cPost_contentWrap", "article.cPost", "[data-role=commentContent]", ".cAuthorPane_author"
    ),
    "Invision 5": Platform(
        " ipsEntry__post", "article.ipsEntry", "[data-role=commentContent]", ".ipsUsername"
    ),
    "Vanilla": Platform(" userContent", ".ItemDiscussion, .ItemComment", ".Message"),
    "WordPress": Platform(
        " comment-",
        ":is(.comment-list, .commentlist, .wp-block-comment-template) :is(.comment, .review)",
        ".comment-content, .comment-text, .wp-block-comment-content",
        ".fn, .wp-block-comment-author-name",
        nests=True,
        is_forum=False,
    ),
}
# Hacker News shows depth by the width of a spacer.
_SPACER_WIDTH = 40


def recognised(draft: Draft) -> Iterator[tuple[Platform, list[Post]]]:
    for platform in _PLATFORMS.values():
        if platform.sign in draft.names and (posts := _posts(draft, platform)):
            yield platform, posts


def _posts(draft: Draft, platform: Platform) -> list[Post]:
    posts: dict[Element, Post] = {}
    for text in draft.page.tree.select(platform.text):
        draft.check()
        holder = text.closest(platform.post)
        body = draft.box_around(text)
        if holder is None or holder in posts or not _is_shown(text, body, holder):
            continue
        around = draft.box_of.get(holder, body)
        post = posts[holder] = Post(text, body, [holder], around.first, around.end)
        outer = holder.parent.closest(platform.post) if isinstance(holder.parent, Element) else None
        if platform.nests and outer in posts:
            post.depth = posts[outer].depth + 1
            posts[outer].end = min(posts[outer].end, post.first)
        elif platform.sign == " athing ":
            post.depth = _indent(holder)
    return list(posts.values())


def _is_shown(text: Element, body: Box, holder: Element) -> bool:
    """Hidden text has no box, and neither has an inline element, which is then in a box of its own post."""
    return body.element == text or (text.tag == "span" and holder in (body.element, *body.element.ancestors))


def _indent(row: Element) -> int:
    spacer = row.select_one("td.ind img")
    width = (spacer.attr("width") or "")[:5] if spacer else ""
    return int(width) // _SPACER_WIDTH if width.isdecimal() else 0
