"""The author, dates and description in a reply's header."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker.reading.html.dates import iso_date, mentions
from tests.reading.pages import PARAGRAPHS, STORY, document, site
from training.documents import read

HEADLINE = "<h1>North pier to be rebuilt</h1>"


def about(lines="", head="", after=""):
    return document(site(f"<article>{HEADLINE}{lines}{PARAGRAPHS}</article>{after}", head)).metadata


def json_ld(*items):
    return f'<script type="application/ld+json">{json.dumps({"@graph": items})}</script>'


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-15T23:00:00-08:00",
        "20240315",
        "Fri, 15 Mar 2024 10:00:00 GMT",
        "Fri Mar 15 10:00:00 +0000 2024",
        "March 15th, 2024",
        "15. März 2024",
        "15.3.2024",
        "3/15/2024",
        "15/03/2024",
        "15-Mar-2024",
        "vendredi 15 mars 2024",
        "15 de marzo de 2024",
        "15 марта 2024 г.",
        "2024年3月15日",
        "2024. 3. 15.",
        "2024. március 15.",
        "15 tháng 3 năm 2024",
    ],
)
def test_a_date_is_read_as_people_write_it(text):
    assert iso_date(text) == "2024-03-15"


@pytest.mark.parametrize(
    "text", ["03/04/2024", "March 2024", "2024-02-30", "1970-01-01", "15 boats 2024", ""]
)
def test_what_is_not_one_date_is_none(text):
    assert iso_date(text) == ""


@given(st.text("0123456789 -./,:年月日Mayde", max_size=30), st.booleans())
def test_any_line_gives_only_real_dates(text, day_first):
    assert all(date.fromisoformat(found.date) for found in mentions(text, day_first=day_first))


def test_declared_data_fills_the_header():
    article = {"@type": "NewsArticle", "author": [{"@id": "#a"}, {"name": "Bo Li"}]}
    article |= {"datePublished": "2024-03-05", "dateModified": "2024-04-01", "description": "A &amp; B agree"}
    head = json_ld(article, {"@id": "#a", "name": "By Ann Lee"})
    assert about(head=head)[1:] == ("Ann Lee, Bo Li", "2024-03-05", "2024-04-01", "A & B agree")


def test_an_address_is_no_author():
    head = (
        meta("author", "https://social.test/ann") + meta("dc.creator", "Lee, A") + meta("dc.creator", "Li, B")
    )
    assert about(head=head).author == "Lee, A; Li, B"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("<p>By Ann Lee, March 5, 2024</p>", ("Ann Lee", "2024-03-05", "")),
        (
            "<p>Von Ann Lee | 05.03.2024, aktualisiert am 01.04.2024</p>",
            ("Ann Lee", "2024-03-05", "2024-04-01"),
        ),
        (
            '<p><a rel=author href=/a>Ann Lee</a> <time datetime="2024-03-05">today</time>',
            ("Ann Lee", "2024-03-05", ""),
        ),
        ("<p>Last updated 1 April 2024</p>", ("", "", "2024-04-01")),
        ("<p>입력 2024.03.05 수정 2024.04.01</p>", ("", "2024-03-05", "2024-04-01")),
        ("<p>Deadline: 5 March 2024</p><p>By the way, this is no name.</p>", ("", "", "")),
        ("<p>The pier first closed on 5 March 2024 after a storm.</p>", ("", "", "")),
    ],
)
def test_the_lines_under_the_headline_fill_the_header(lines, expected):
    assert about(lines)[1:4] == expected


def test_what_the_page_shows_outranks_what_it_declares():
    head = meta("author", "Coast News") + meta("article:published_time", "2019-01-01")
    assert about("<p>By Ann Lee | Published 5 March 2024</p>", head)[1:3] == ("Ann Lee", "2024-03-05")


@pytest.mark.parametrize(
    "markup",
    [
        '<aside><a href=/a>Nets</a> <time class=published datetime="2016-09-02">2 Sep 2016</time></aside>',
        '<div class="comments"><p>Posted on 2 September 2016</p></div>',
        '<div itemscope itemtype="Comment"><meta itemprop=datePublished content=2016-09-02>',
        json_ld({"@type": "BlogPosting", "headline": "Nets", "url": "/nets", "datePublished": "2016-09-02"}),
    ],
)
def test_a_neighbours_date_is_never_the_pages(markup):
    assert about(after=markup).published == ""


def test_a_list_of_dated_entries_has_no_date():
    entries = "".join(f"<div class=entry><p class=date>{day} May 2024<p>Notes</div>" for day in (9, 8))
    assert about(entries).published == ""


def test_a_labelled_date_under_the_text_counts():
    assert about(after="<p>This page was last edited on 1 April 2024.</p>").updated == "2024-04-01"


def test_the_address_gives_a_date_that_nothing_else_does():
    page = read(PARAGRAPHS.encode(), "text/html", "https://example.com/2024/03/05/pier")
    assert page.metadata.published == "2024-03-05"


def test_a_description_that_the_text_repeats_is_dropped():
    assert about(head=meta("description", f"{STORY[0][:120]}...")).description == ""
