"""`more_urls`."""

import asyncio
import json
import threading

import anyio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker import HTTPStatusError
from ddg_worker.pages.several import fair_shares
from ddg_worker.replies import fetch_reply
from tests.support import pages
from tests.support.origin import reply, stall

TEXT = "text/plain; charset=utf-8"


@pytest.fixture
def fetch(make_worker, origin):
    origin.routes |= {
        "/short": reply("A short page.", 200, TEXT),
        "/long/*": reply("word " * 2000, 200, TEXT),
    }

    def fetch(first, *others, settings=(), **arguments):
        more = [f"{origin.url}/{path}" for path in others]
        return make_worker(**dict(settings)).fetch(f"{origin.url}/{first}", more_urls=more, **arguments)

    return fetch


@given(st.lists(st.integers(1, 500), min_size=1, max_size=10), st.integers(10, 2000))
def test_shares_use_the_budget_and_none_that_is_cut_has_less_than_another(needs, budget):
    shares = fair_shares(needs, budget)
    assert sum(shares) == min(budget, sum(needs))
    assert all(share == need or share >= max(shares) - 1 for share, need in zip(shares, needs, strict=True))


def test_what_a_short_page_leaves_goes_to_the_long_ones_and_each_says_how_to_read_on(fetch, origin):
    page = fetch("long/1", "short", "long/2", max_length=1013, start_index=5)
    assert [(each.start_index, len(each.content)) for each in (page, *page.more)] == [
        (5, 500),
        (0, 13),
        (0, 500),
    ]
    text = fetch_reply(page, "text")
    assert f"start_index=505 to see more]\n\n---\n[Next URL: {origin.url}/short]\nTitle: (untitled)\n" in text
    assert "start_index=500 to see more" in text


def test_a_page_that_fails_gets_its_reason_even_if_it_is_the_first(fetch, origin):
    page = fetch("gone", "short", "missing")
    assert fetch_reply(page, "text").count("\nError: 127.0.0.1 answered HTTP 404") == 2
    fields = json.loads(fetch_reply(page, "json"))
    assert fields.keys() == {"url", "error", "more"}
    assert fields["more"][0]["content"] == "A short page."
    assert fields["more"][1] == {"url": f"{origin.url}/missing", "error": page.more[1].error}


def test_the_call_fails_only_if_every_page_does(fetch):
    with pytest.raises(HTTPStatusError, match=r"None of the 2 pages.*/gone: .*404.*/missing: .*404"):
        fetch("gone", "missing")


def test_pages_are_downloaded_side_by_side(fetch, origin):
    all_here = threading.Barrier(5, timeout=20)
    origin.routes["/meet/*"] = lambda exchange: (all_here.wait(), exchange.reply("met", 200, TEXT))
    page = fetch(*(f"meet/{n}" for n in range(5)))
    assert [each.content for each in (page, *page.more)] == ["met"] * 5


def test_a_page_that_stalls_costs_the_others_nothing(fetch, origin):
    origin.routes["/slow"] = stall
    page = fetch("short", "slow", settings={"timeout": 4})
    assert (page.content, "timed out" in page.more[0].error) == ("A short page.", True)


def test_with_a_query_what_two_pages_both_say_is_kept_for_each(fetch, origin):
    origin.routes["/mill/*"] = reply(pages.article(*pages.prose(30), "The mill wheel weighs nine tonnes."))
    page = fetch("mill/1", "mill/2", "long/1", query="How much does the mill wheel weigh?", max_length=900)
    assert ["nine tonnes" in each.content for each in (page, *page.more)] == [True, True, False]
    assert sum(len(each.content) for each in (page, *page.more)) <= 900


def test_find_counts_in_each_page(fetch):
    page = fetch("short", "long/1", find="word", max_length=500)
    assert [each.content.partition("\n")[0] for each in (page, *page.more)] == ["0 matches", "2000 matches"]


def test_further_pages_leave_tokens_for_other_calls(make_worker, origin):
    origin.routes["/*"] = reply("text", 200, TEXT)
    worker = make_worker(fetch_rpm=0.001, fetch_burst=8)
    page = worker.fetch(origin.url, more_urls=[f"{origin.url}/{n}" for n in range(9)])
    assert sum("rate limit" in each.error for each in page.more) == 4
    assert [worker.fetch(f"{origin.url}/other/{n}").content for n in range(2)] == ["text"] * 2


def test_further_pages_leave_threads_for_other_calls(make_worker, origin, dns):
    dns |= {f"site{n}.test": ["127.0.0.1"] for n in range(18)}
    origin.routes |= {"/slow": stall, "/": reply("text", 200, TEXT)}
    slow = [f"http://site{n}.test:{origin.port}/slow" for n in range(18)]

    async def beside_stalls(service):
        await service.warm_up()
        calls = [
            asyncio.ensure_future(service.fetch({"url": origin.url, "more_urls": urls}))
            for urls in (slow[:9], slow[9:])
        ]
        await anyio.wait_all_tasks_blocked()
        page = await service.fetch({"url": f"{origin.url}/?other"})
        for call in calls:
            call.cancel()
        return page

    assert make_worker(timeout=600).call(beside_stalls).content == "text"


def test_a_question_about_the_price_finds_amounts_that_lack_the_word(fetch, origin):
    origin.routes["/shop/*"] = lambda e: e.reply(
        pages.article(*pages.prose(20), f"Oak stool, £{e.path[-2:]}.", *pages.prose(9))
    )
    page = fetch("shop/25", "shop/40", query="What is the price?", max_length=600)
    assert ("£25" in page.content, "£40" in page.more[0].content) == (True, True)


def test_a_refused_urls_password_is_not_repeated(make_worker, origin):
    origin.routes["/"] = reply("text", 200, TEXT)
    page = make_worker().fetch(origin.url, more_urls=[origin.url.replace("//", "//bob:sesame@")])
    assert "is refused" in page.more[0].error
    assert "sesame" not in fetch_reply(page, "text")
