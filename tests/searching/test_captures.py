"""Real responses of each engine give what their index expects."""

import pytest

from ddg_worker import SearchFailed
from ddg_worker.text import one_line
from tests.support import pages
from tests.support.origin import in_turn, reply
from tests.support.shared import DATA, index_of, needs_shared

CAPTURES = [
    row | {"file": f"{folder}/{row['file']}"}
    for folder in ("engines", "engines-more")
    for row in index_of(folder)
    if row["kind"] != "token"
]


@needs_shared
@pytest.mark.parametrize("capture", CAPTURES, ids=lambda capture: capture["file"])
def test_capture(make_worker, engines, origin, capture):
    name = capture["engine"].replace("_html", "").replace("_", "-")
    page = reply((DATA / capture["file"]).read_bytes(), capture["status"] or 200)
    engines[name] = in_turn(page, reply("", 500))
    origin.routes["/bing/"] = reply("")
    origin.routes["/startpage/"] = reply(pages.startpage([]))
    origin.routes["/duckduckgo-news/"] = reply((DATA / "engines/duckduckgo_news/vqd_page.html").read_bytes())
    worker = make_worker(engines=name, search_backend="requests")
    query = capture["query"] if name == "bing" else "anything"
    news = "news" in capture["file"]
    if failure := {"blocked": "is blocked", "decoy": "sent results that are not about"}.get(capture["kind"]):
        with pytest.raises(SearchFailed, match=f"{name} {failure}"):
            worker.search(query, news=news)
        return
    found = worker.search(query, max_results=50, news=news)
    assert [(r.title, r.url) for r in found] == [
        (one_line(e["title"]), e["url"]) for e in capture["expected"]
    ]
    if found and capture["file"] != "engines/wikipedia/opensearch.json":
        assert sum(bool(result.snippet) for result in found) >= 0.8 * len(found)
