"""Real responses of each engine give what their index expects."""

import pytest

from ddg_worker import SearchFailed
from tests.support import pages
from tests.support.origin import in_turn, reply
from tests.support.shared import DATA, index_of, needs_shared

CAPTURES = [row for row in index_of("engines") if row["engine"] != "bing" and row["kind"] != "token"]


@needs_shared
@pytest.mark.parametrize("capture", CAPTURES, ids=lambda capture: capture["file"])
def test_capture(make_worker, engines, origin, capture):
    name = capture["engine"].replace("_html", "").replace("_", "-")
    page = reply((DATA / "engines" / capture["file"]).read_bytes(), capture["status"] or 200)
    engines[name] = in_turn(page, reply("", 500))
    origin.routes["/startpage/"] = reply(pages.startpage([]))
    origin.routes["/duckduckgo-news/"] = reply((DATA / "engines/duckduckgo_news/vqd_page.html").read_bytes())
    worker = make_worker(engines=name, search_backend="requests")
    if capture["kind"] == "blocked":
        with pytest.raises(SearchFailed, match=f"{name} is blocked"):
            worker.search("anything")
        return
    found = worker.search("anything", max_results=50, news=name == "duckduckgo-news")
    assert [{"title": result.title, "url": result.url} for result in found] == capture["expected"]
    if found and capture["file"] != "wikipedia/opensearch.json":
        assert sum(bool(result.snippet) for result in found) >= 0.8 * len(found)
