"""Questions through the worker: the whole page is searched, and the reply says how far to trust it."""

import re

import pytest

from ddg_worker.replies import fetch_reply, search_reply
from tests.support import pages
from tests.support.origin import reply

HOURS = "Opening hours: Monday to Friday, 9:15 to 17:45."
IN_PASSING = "The opening of the canal took many years, and the farmers hardly noticed it at all."
FACT = "The mill wheel weighs nine tonnes, and it turns all year."
LABEL = re.compile(r"^\[@(\d+)( view=full)?.*\]\n(.{1,20})", re.MULTILINE)


def with_sidebar(paragraphs, sidebar=HOURS):
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "Shop", "News", "About"))
    return (
        pages.article(*paragraphs) + f'<footer class="site-footer"><ul>{menu}</ul><p>{sidebar}</p></footer>'
    )


@pytest.fixture
def fetch(make_worker, origin):
    worker = make_worker()

    def fetch(body, content_type="text/html; charset=utf-8", **arguments):
        origin.routes["/page"] = reply(body, 200, content_type)
        return worker.fetch(f"{origin.url}/page", **arguments)

    return fetch


@pytest.mark.parametrize(("length", "max_length"), [(40, 150), (40, 2000), (4, 8000)])
@pytest.mark.parametrize(
    "rival", [IN_PASSING, "The opening hours of the mill were long when the farmers still brought barley."]
)
def test_a_match_in_the_main_content_does_not_hide_the_answer_outside_it(fetch, length, max_length, rival):
    body = with_sidebar([*pages.prose(length), rival, *pages.prose(2)])
    assert HOURS not in fetch(body, max_length=50_000).content
    page = fetch(body, query="What are the opening hours?", max_length=max_length + len(rival))
    assert HOURS in page.content
    assert "view=full" in fetch_reply(page, "text").rpartition("\n---\n")[2]
    for offset, is_full, opening in LABEL.findall(page.content):
        there = fetch(body, start_index=int(offset), view="full" if is_full else "main")
        assert there.content.startswith(opening)


def test_the_main_content_is_preferred(fetch):
    body = with_sidebar([*pages.prose(40), FACT, *pages.prose(2)], "Buy a mill poster in our shop today.")
    page = fetch(body, query="How much does the mill wheel weigh?", max_length=2000)
    assert FACT in page.content
    assert "poster" not in page.content
    assert not page.offsets_need


def test_teasers_that_only_repeat_the_query_take_little_room(fetch):
    teasers = "".join(f"<p>Mill wheel number {number} is on sale.</p>" for number in range(30))
    body = with_sidebar([*pages.prose(40), FACT, *pages.prose(2)], teasers)
    content = fetch(body, query="mill wheel", max_length=2000).content
    assert FACT in content
    assert 0 < content.count("on sale") <= 3


def test_a_page_whose_body_is_too_large_to_keep_says_that_only_its_main_content_is_searched(
    make_worker, origin
):
    origin.routes["/page"] = reply(with_sidebar([*pages.prose(20), FACT]) + f"<!--{'x' * 600_000}-->")
    worker = make_worker(cache_mb=1)
    worker.fetch(f"{origin.url}/page")
    page = worker.fetch(f"{origin.url}/page", query="mill wheel", max_length=200)
    assert FACT in page.content
    assert "Only the main content was searched" in page.notes[0]


def test_a_doubtful_answer_is_marked_and_a_good_one_is_not(fetch):
    body = pages.article(*pages.prose(40), FACT)
    good, weak = (
        fetch(body, query=query, max_length=500)
        for query in ("mill wheel weight", "How do I replace the steering wheel airbag of a Toyota Corolla?")
    )
    assert FACT in good.content and FACT in weak.content
    assert [any(note.startswith("Weak match") for note in page.notes) for page in (good, weak)] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("text", "query", "said"),
    [
        (FACT, "물레방아의 무게는 얼마인가요?", "in Korean script and the page is in Latin"),
        (FACT, "Сколько весит mill wheel?", "in Cyrillic script and the page is in Latin"),
        (
            "水车重九吨，全年转动。",
            "How much does the wheel weigh?",
            "in Latin script and the page is in Chinese",
        ),
        (
            "水车重九吨，全年转动。",
            "水車の重さはどれくらいですか",
            "in Japanese script and the page is in Chinese",
        ),
        ("水車の重さは九トンです。", "水車重量", ""),
        ("使用asyncio.gather并发运行任务。", "asyncio.gather", ""),
        (FACT, "Combien pèse la roue à aubes?", ""),
        (FACT, "α wheel", ""),
    ],
)
def test_a_query_in_another_script_is_pointed_out(fetch, text, query, said):
    notes = " ".join(
        fetch(f"{text}\n\n" * 99, "text/plain; charset=utf-8", query=query, max_length=300).notes
    )
    assert said in notes if said else "script" not in notes


def test_read_top_searches_the_whole_page_and_marks_a_weak_match(make_worker, origin):
    origin.routes |= {
        "/duckduckgo/*": reply(pages.duckduckgo([f"{origin.url}/page"])),
        "/page": reply(with_sidebar([*pages.prose(20), IN_PASSING, *pages.prose(2)])),
    }
    good, weak = (
        search_reply(make_worker().search(query, read_top=1), "text")
        for query in ("opening hours", "Which locks of the Panama canal admit container ships?")
    )
    assert HOURS in good and " view=full" in good and "Weak match" not in good
    assert IN_PASSING in weak and "Weak match" in weak


def test_read_top_says_that_a_paywall_cut_a_page_short(make_worker, origin):
    wall = '<div class="paywall"><p>Subscribe to continue reading this article.</p></div>'
    origin.routes |= {
        "/duckduckgo/*": reply(pages.duckduckgo([f"{origin.url}/page"])),
        "/page": reply(pages.article(*pages.prose(2), FACT, wall)),
    }
    assert "A paywall" in search_reply(make_worker().search("mill wheel", read_top=1), "text")


def test_pages_that_are_compared_share_the_budget_and_one_with_no_match_gets_a_note(make_worker, origin):
    facts = [f"Mill wheel number {number} weighs {number} tonnes." for number in range(30)]
    bodies = [[FACT, *facts], ["<h2>Rivers</h2>"], [FACT]]
    for number, body in enumerate(bodies):
        origin.routes[f"/{number}"] = reply(pages.article(*pages.prose(20), *body, *pages.prose(2)))
    first = make_worker().fetch(
        f"{origin.url}/0",
        more_urls=[f"{origin.url}/1", f"{origin.url}/2"],
        query="tonnes weighed",
        max_length=400,
    )
    unrelated, last = first.more
    assert "tonnes" in first.content and FACT in last.content
    assert (unrelated.content, unrelated.notes) == ("", ("No passage matches the query",))
    assert len(first.content + last.content) <= 400
