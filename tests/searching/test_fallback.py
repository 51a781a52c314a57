from concurrent.futures import ThreadPoolExecutor

import pytest

from ddg_worker import Overloaded, SearchFailed
from tests.support import pages
from tests.support.origin import reply, reset

BLOCK = reply(pages.DDG_CHALLENGE, 202)


def at_once(search, count):
    with ThreadPoolExecutor(count) as threads:
        return [threads.submit(search, f"query {number}") for number in range(count)]


def test_a_healthy_search_costs_one_request_and_its_repeat_none(make_worker, engines, origin):
    worker = make_worker()
    assert worker.search("cats") == worker.search(" cats ")
    assert len(origin.seen) == 1


@pytest.mark.parametrize(
    ("route", "note"),
    [
        (BLOCK, "duckduckgo is blocked; next try in"),
        (reply(pages.UNKNOWN_MARKUP), "duckduckgo sent an unrecognised reply"),
        (reset, "duckduckgo failed: the connection"),
    ],
)
def test_the_next_engine_answers_and_the_reply_says_why(make_worker, engines, route, note):
    engines["duckduckgo"] = route
    found = make_worker().search("cats")
    assert found.notes[0].startswith(f"Engine: duckduckgo-lite. {note}")
    assert not engines["yahoo"]


@pytest.mark.parametrize(
    ("route", "most"), [(BLOCK, 2), (reply("", 429, Retry_After=99), 1), (reply("", 500), 3)]
)
def test_ten_searches_leave_a_troubled_engine_alone(make_worker, engines, route, most):
    engines["duckduckgo"] = route
    worker = make_worker()
    assert all(worker.search(f"query {number}") for number in range(10))
    assert len(engines["duckduckgo"]) <= most


def test_when_none_can_answer_the_error_says_why_and_when_and_nothing_is_sent(make_worker, engines, origin):
    engines["duckduckgo"], engines["yahoo"] = BLOCK, reply("", 429, Retry_After=500)
    worker = make_worker(engines="duckduckgo,yahoo", search_burst=1, search_rpm=0.01)
    for _ in range(2):
        with pytest.raises(
            SearchFailed, match=r"duckduckgo is blocked.*yahoo is blocked.*Try again in 1?\d s"
        ):
            worker.search("cats")
    assert len(origin.seen) == 3


def test_a_failed_further_page_keeps_the_results_and_is_neither_cached_nor_held_against(make_worker, engines):
    first = reply(pages.duckduckgo(pages.links(10), more=True))
    engines["duckduckgo"] = lambda exchange: (BLOCK if "s" in exchange.fields else first)(exchange)
    worker = make_worker(search_backend="curl")
    for _ in range(2):
        found = worker.search("cats", max_results=20)
        assert (len(found), found.notes[0]) == (10, "Engine: duckduckgo")
        assert "further page" in found.notes[1]
    assert len(engines["duckduckgo"]) == 4


def test_searches_waiting_for_a_turn_move_on_when_the_engine_blocks(make_worker, engines):
    engines["duckduckgo"] = BLOCK
    worker = make_worker(
        engines="duckduckgo,searxng", engine_interval=100, timeout=3000, search_backend="curl"
    )
    assert all(future.result(60) for future in at_once(worker.search, 4))
    assert len(engines["duckduckgo"]) == 1


@pytest.mark.parametrize("limit", [{"search_burst": 1, "search_rpm": 1}, {"engine_interval": 60}])
def test_a_search_that_would_wait_too_long_is_refused_with_a_time(make_worker, engines, limit):
    worker = make_worker(engines="duckduckgo,wikipedia", **limit)
    worker.search("first")
    with pytest.raises(Overloaded, match=r"Retry in [56]\d s"):
        worker.search("second")


def test_an_encyclopedia_is_the_last_resort_says_so_and_is_not_cached(make_worker, engines):
    worker = make_worker(engines="wikipedia,duckduckgo")
    assert worker.search("dogs").notes == ("Engine: duckduckgo",)
    engines["duckduckgo"] = BLOCK
    assert all("encyclopedia" in worker.search("cats").notes[1] for _ in range(2))
    assert len(engines["wikipedia"]) == 2
    engines["wikipedia"] = reply(pages.wikipedia())
    with pytest.raises(SearchFailed, match="duckduckgo is blocked"):
        worker.search("cats")


def test_merge_fuses_rankings_with_one_vote_an_index(make_worker, engines):
    bing, both = "https://a.test/bing", "https://www.a.test/both/?utm_source=x"
    engines["duckduckgo"] = reply(pages.duckduckgo([bing, both]))
    engines["duckduckgo-lite"], engines["yahoo"] = reply(pages.lite([bing])), reply(pages.yahoo([bing]))
    engines["brave"] = reply(pages.brave(["https://a.test/brave", "http://a.test/both"]))
    engines["bing"] = reply(pages.bing([bing]))
    found = make_worker(search_mode="merge").search("cats")
    assert [r.url for r in found] == [both, bing, "https://a.test/brave", "https://en.wikipedia.org/wiki/Cat"]
    assert found.notes == ("Engine: duckduckgo, duckduckgo-lite, yahoo, bing, brave, wikipedia",)
