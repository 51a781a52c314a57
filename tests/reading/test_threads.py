import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.pages import PARAGRAPHS, STORY, document, site

NAMES = ["ann", "bob_7", "Cy Young", "dee", "eli"]
both_views = pytest.mark.parametrize("full", [False, True])

LAYOUTS = {
    "named boxes": '<div class="message"><div class="side"><a href="/members/{n}">{name}</a>'
    "<div>Joined: 2 May 2011</div><div>Posts: 1{n}</div></div><div class=main><div class=when>{date}</div>"
    '<div class="words"><p>{text}</p></div><a href="/reply">Reply</a></div></div>',
    "a row for the author": '<table><tr><td class=head><a href="/profile/{n}">{name}</a> {date}'
    "</td></tr></table><table><tr><td class=message>{text}</td></tr></table>",
    "a byline below": '<div class="reply"><div class="words"><p>{text}</p></div>'
    '<div class="foot"><a href="/u/{n}">{name}</a>, {date}</div></div>',
    "no markup for the author": '<div class="reply"><div class="x1">{name} · {date}</div>'
    '<div class="words"><p>{text}</p></div></div>',
    "XenForo": '<article class="message" data-author="{name}"><time>{date}</time>'
    '<div class="message-userContent"><article class="message-body">{text}</article></div></article>',
    "phpBB": '<div class="post"><dl class="postprofile"><dd>Joined: 2 May 2011</dd></dl>'
    '<div class="postbody"><p class="author">by <strong>{name}</strong> » {date}</p>'
    '<div class="content">{text}</div></div></div>',
}


def thread(layout, texts=STORY):
    posts = [
        layout.format(n=n, name=name, date=f"{n + 3} March 2024", text=text)
        for n, (name, text) in enumerate(zip(NAMES, texts, strict=False))
    ]
    declared = (
        f'<script type="application/ld+json">{json.dumps({"@type": "DiscussionForumPosting"})}</script>'
    )
    return site(f"<main><h1>North pier to be rebuilt</h1>{''.join(posts)}</main>", head=declared)


def headings(page):
    return [page.text[span.start : span.end] for span in page.spans if span.kind == "heading"]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_each_post_follows_one_line_with_its_author_and_date(layout):
    posts = [f"## {name} · {n + 3} March 2024\n\n{STORY[n]}" for n, name in enumerate(NAMES)]
    assert document(thread(layout)).text == "\n\n".join(["# North pier to be rebuilt", *posts])


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_the_full_view_has_the_same_boundaries(layout):
    assert set(headings(document(thread(layout)))) <= set(headings(document(thread(layout), full=True)))


def test_a_post_of_one_word_is_kept():
    text = document(thread(LAYOUTS["named boxes"], [STORY[0], "No.", STORY[1], "No."])).text
    assert "## bob_7 · 4 March 2024\n\nNo.\n\n" in text
    assert text.endswith("## dee · 6 March 2024\n\nNo.")


def test_a_quoted_member_is_not_taken_for_the_author():
    quote = '<blockquote><a class="username" href="/members/9">zed</a> said: 1 May 2020</blockquote>'
    page = document(thread(LAYOUTS["a byline below"].replace("<p>", f"{quote}<p>")))
    assert headings(page)[1] == "## ann · 3 March 2024"


def test_a_posts_own_headings_rank_below_its_author():
    page = document(thread(LAYOUTS["named boxes"].replace("<p>", "<h2>Steps</h2><p>")))
    assert headings(page)[1:3] == ["## ann · 3 March 2024", "### Steps"]


@both_views
@pytest.mark.parametrize("names", [("votecell", "post-text", "comment-copy"), ("tally", "prose", "words")])
def test_an_answer_keeps_its_score_mark_and_comments(names, full):
    cell, body, remark = names

    def answer(n, kind, score):
        return (
            f'<div class="{kind}"><div class="{cell}"><div class="vote-count">{score}</div></div>'
            f'<div class="{body}"><p>{STORY[n]}</p></div>'
            '<div class="meta">edited 9 May 2024 <a href="/users/0">editor</a></div>'
            f'<div class="meta">answered {n + 1} May 2024 <a href="/users/{n}">{NAMES[n]}</a></div>'
            f'<ul class="comments"><li class="comment"><span class="{remark}">Remark number {n}.</span>'
            ' – <a class="username" href="/users/9">zed</a></li></ul></div>'
        )

    posts = answer(0, "question", 3) + answer(1, "answer accepted-answer", 412) + answer(2, "answer", -7)
    page = document(site(f"<main><h1>North pier to be rebuilt</h1>{posts}</main>"), full=full)
    assert [line for line in headings(page) if " · " in line] == [
        "## ann · 1 May 2024 · score 3",
        "### ↳ zed · reply to ann",
        "## bob_7 · accepted · 2 May 2024 · score 412",
        "### ↳ zed · reply to bob_7",
        "## Cy Young · 3 May 2024 · score -7",
        "### ↳ zed · reply to Cy Young",
    ]
    assert page.text.index(STORY[1]) < page.text.index("Remark number 1") < page.text.index(STORY[2])


def comment(n, replies=""):
    return (
        f'<li class="comment" id="c{n}"><div class="byline"><a href="/u/{n}">{NAMES[n]}</a> '
        f'<time datetime="2024-03-0{n + 1}">2 days ago</time></div>'
        f'<div class="words"><p>{STORY[n]} So I say.</p></div><ol class="replies">{replies}</ol></li>'
    )


TREE = f'<ol class="comments">{comment(0, comment(1, comment(2)) + comment(3))}{comment(4)}</ol>'


@both_views
def test_replies_show_their_depth(full):
    page = document(site(f"<main><h1>North pier to be rebuilt</h1>{TREE}</main>"), full=full)
    assert [line for line in headings(page) if " · " in line] == [
        "## ann · 2024-03-01",
        "### ↳ bob_7 · 2024-03-02 · reply to ann",
        "#### ↳ Cy Young · 2024-03-03 · reply to bob_7 (depth 2)",
        "### ↳ dee · 2024-03-04 · reply to ann",
        "## eli · 2024-03-05",
    ]
    assert page.text[page.anchors["c3"] :].startswith("### ↳ dee")


def test_comments_under_an_article_stay_out_and_are_mentioned():
    page = document(site(f"<article><h1>North pier to be rebuilt</h1>{PARAGRAPHS}</article>{TREE}"))
    assert all(paragraph in page.text for paragraph in STORY)
    assert "So I say" not in page.text
    assert any("comments" in note and "view=full" in note for note in page.notes)


def test_teasers_with_authors_and_dates_are_not_posts():
    teaser = (
        '<div class="topic"><h2><a href="/story/{n}">Story of the day {n}</a></h2>'
        '<div class="meta"><a href="/author/{n}">{name}</a> {date}</div><div class="words">{text}</div></div>'
    )
    assert " · " not in document(thread(teaser).replace("DiscussionForumPosting", "WebPage")).text


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.sampled_from(list(LAYOUTS.values())), st.permutations(STORY), st.integers(2, 5))
def test_no_post_is_lost_or_put_under_another_name(layout, texts, count):
    sections = document(thread(layout, texts[:count])).text.split("\n## ")[1:]
    assert [(part.partition(" · ")[0], part.split("\n")[2]) for part in sections] == list(
        zip(NAMES, texts[:count], strict=False)
    )


def test_a_tooltip_is_not_put_under_an_authors_name():
    tip = '<div class="popover">This answer is not useful</div><div class=main>'
    page = document(thread(LAYOUTS["named boxes"].replace("<div class=main>", tip)), full=True)
    assert "## ann · 3 March 2024" in page.text
    assert "not useful" not in page.text


def test_an_edit_of_one_post_does_not_date_the_thread():
    edited = thread(LAYOUTS["phpBB"], [f"{STORY[0]}<p>Last edited by ann (2024-03-04)</p>", *STORY[1:]])
    stated = '<meta property="article:modified_time" content="2024-03-04"></head>'
    assert not document(edited).metadata.updated
    assert not document(thread(LAYOUTS["phpBB"]).replace("</head>", stated)).metadata.updated


def test_a_menus_item_is_not_taken_for_the_author():
    menu = '<ul class="dropdown"><li><a href="#">Copy Link</a></li></ul><div class="x1">'
    page = document(thread(LAYOUTS["no markup for the author"].replace('<div class="x1">', menu)))
    assert headings(page)[1] == "## ann · 3 March 2024"
