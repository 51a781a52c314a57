import pytest

from ddg_worker import SearchFailed
from ddg_worker.results import SearchResult
from ddg_worker.searching.decoys import is_decoy
from tests.support import pages
from tests.support.origin import reply


@pytest.mark.parametrize(
    ("query", "title", "verdict"),
    [
        ("python asyncio", "Ghost stories", True),
        ("python asyncio", "Welcome to Python", True),
        ("python asyncio", "AsyncIO in PYTHON", False),
        ("how does the programming work", "Programs at work", False),
        ("crème brûlée", "Creme Brulee", False),
        ("cats OR dogs", "All about dogs", False),
        ('cats -dogs -"big birds" site:pets.test filetype:pdf', "Cats", False),
        ("std::vector", "std::vector", False),
        ("서울 날씨", "서울의 날씨는", False),
        ("서울 날씨", "서울 호텔", True),
        ("异步编程", "Python异步编程入门", False),
        ("异步编程", "永劫无间官网", True),
        ("2026 C#", "Anything", False),
    ],
)
def test_results_must_hold_two_of_the_querys_terms(query, title, verdict):
    assert is_decoy(query, [SearchResult(title, url) for url in pages.links(5)]) is verdict


def test_three_in_ten_are_enough_and_two_results_are_not_judged():
    good, bad = SearchResult("", "https://a.test/%63ats"), SearchResult("Dogs", "https://a.test/")
    assert not is_decoy("cats", [bad] * 7 + [good] * 3)
    assert is_decoy("cats", [bad] * 8 + [good] * 3)
    assert not is_decoy("cats", [bad] * 2)


def test_a_decoy_is_a_failure_and_neither_a_block_nor_an_empty_answer(make_worker, engines):
    found = make_worker(engines="bing,brave").search("sqlite journal")
    assert found.notes == ("Engine: brave. bing sent results that are not about the query",)
    worker = make_worker(engines="bing")
    with pytest.raises(SearchFailed, match=r"not about the query\. If the query is misspelt"):
        worker.search("sqlite journal")
    assert worker.search("cats")


def test_a_decoy_as_a_further_page_adds_nothing(make_worker, engines):
    first = pages.bing(pages.links(10), more=True)
    second = reply(pages.bing(pages.links(10, start=10)).replace("cats", "ghosts"))
    engines["bing"] = lambda exchange: (second if "first" in exchange.fields else reply(first))(exchange)
    found = make_worker(engines="bing").search("cats", max_results=20)
    assert len(found) == 10 and "not about the query" in found.notes[1]
