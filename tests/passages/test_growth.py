"""Memory grows no faster than the text, whatever the text is."""

import tracemalloc

import pytest

from ddg_worker.reading import passages
from ddg_worker.reading.headings import outline
from ddg_worker.reading.passages import Index, answer
from tests.passages.pages import ask, text_page
from tests.support.origin import reply

RUNS = [*'=-~^*+"#`|\t ,a1', "pub ", "**a", "](a:", "é\u0301"]


@pytest.mark.parametrize("run", RUNS)
def test_a_long_run_under_a_title_takes_little_memory(run):
    page = text_page(f"Title\n{run * (200_000 // len(run))}\n\nThe comet returns.\n")
    ask(text_page("comet"), "comet")  # loads the tables
    tracemalloc.start()
    try:
        assert "comet" in answer(Index(page), "comet", 500)
        outline(page, 500)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 * len(page.text)


def test_a_long_underline_still_makes_a_heading():
    assert outline(text_page("Title\n" + "=" * 5000), 100) == "- Title (@0)"


def test_the_numbers_of_a_large_file_are_found_with_their_header():
    rows = "".join(f"{number},north station,{number * 7}\n" for number in range(25_000))
    found = ask(text_page(f"id,place,riders\n{rows}"), "riders for id 21234", 400)
    assert "id,place,riders\n" in found and "\n21234,north station,148638" in found


def test_a_text_too_large_for_the_cache_is_indexed_once(make_worker, origin, monkeypatch):
    """One emoji makes each of its characters take four bytes."""
    origin.routes["/log"] = reply(
        "😀 The comet returns.\n\n" + "Nothing happened today.\n" * 12_000, 200, "text/plain"
    )
    built, build = [], passages.Index.__init__
    monkeypatch.setattr(passages.Index, "__init__", lambda *given: built.append(build(*given)))
    worker = make_worker(cache_mb=1)
    for query in ("comet", "when does the comet return"):
        assert "comet" in worker.fetch(f"{origin.url}/log", query=query).content
    assert len(built) == len(origin.requests_to("/log")) == 1
