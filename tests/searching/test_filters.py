import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker import BadArgument, SearchFailed
from ddg_worker.results import SearchResult
from ddg_worker.searching.domains import Domains
from ddg_worker.searching.fusion import Ranking, fuse, identity
from ddg_worker.searching.regions import parse_region
from tests.support import pages


@pytest.mark.parametrize(
    ("spellings", "region"),
    [
        ("us-en en_US EN-us us en usa en_US.UTF-8", ("us", "en", "us-en")),
        ("kr-kr ko-KR kr-ko ko-kr ko KR Korea", ("kr", "ko", "kr-kr")),
        ("jp-jp jp-ja ja-JP ja", ("jp", "ja", "jp-jp")),
        ("uk-en gb-en en-GB en-uk uk", ("gb", "en", "uk-en")),
        ("tw-tzh zh-TW zh-Hant zh-Hant-TW tw-zh", ("tw", "zh", "tw-tzh")),
        ("cn-zh zh-CN zh-Hans zh", ("cn", "zh", "cn-zh")),
        ("ua-uk uk-UA uk-ua", ("ua", "uk", "ua-uk")),
        ("ca-fr fr-CA fr-ca", ("ca", "fr", "ca-fr")),
        ("vi-VN vn-vi vi", ("vn", "vi", "vn-en")),
        ("de-en en-DE", ("de", "en", "de-de")),
        ("ng-en en-NG", ("ng", "en", "")),
        ("wt-wt WT_WT all", ("", "", "")),
    ],
)
def test_regions_are_understood_however_they_are_spelt(spellings, region):
    assert {parse_region(spelling) for spelling in spellings.split()} == {region}


@pytest.mark.parametrize("region", ["xx-yy", "mars", "us-en; x=1", "a-b-c"])
def test_an_unknown_region_is_refused(make_worker, region):
    with pytest.raises(BadArgument, match="us-en"):
        make_worker().search("cats", region=region)


def test_the_operators_region_is_a_default(make_worker, engines):
    worker = make_worker(region="jp-ja")
    for region in ("", "wt-wt"):
        worker.search("cats", region=region)
    assert [request.fields["kl"] for request in engines["duckduckgo"]] == ["jp-jp", "wt-wt"]


@pytest.mark.parametrize(
    "typed",
    [
        "bücher.test",
        "HTTPS://BÜCHER.test:8443/a?b",
        "*.bücher.test",
        ".xn--bcher-kva.test.",
        "site:bücher.test",
    ],
)
def test_domains_are_understood_as_typed(typed):
    domains = Domains.parse([typed], [])
    assert domains.admit("https://shop.xn--bcher-kva.test/")
    assert not any(map(domains.admit, ["https://notbücher.test/", "https://bücher.test.evil.test/"]))


@pytest.mark.parametrize(
    "filters", [{"allowed_domains": ["*"]}, {"allowed_domains": "a.b.test", "blocked_domains": "b.test"}]
)
def test_a_filter_that_cannot_work_is_refused(make_worker, filters):
    with pytest.raises(BadArgument, match="_domains"):
        make_worker().search("cats", **filters)


def test_domains_are_sent_filtered_and_filled_within_a_bound(make_worker, engines):
    def page(exchange):
        n = len(engines["duckduckgo"])
        exchange.reply(
            pages.duckduckgo([f"https://{host}/{n}" for host in ("a.test", "x.a.test", "c.test")], more=True)
        )

    engines["duckduckgo"] = page
    found = make_worker().search("cats", allowed_domains="a.test, b.test", blocked_domains='["x.a.test"]')
    assert engines["duckduckgo"][0].fields["q"] == "cats (site:a.test OR site:b.test) -site:x.a.test"
    assert [result.url for result in found] == pages.links(3, "a.test", start=1)


def test_a_filter_that_removes_everything_says_so(make_worker, engines):
    found = make_worker().search("cats", allowed_domains=["other.test"])
    assert not found
    assert "removed all 10" in found.notes[1]


def test_an_engine_without_a_filter_is_skipped(make_worker, engines):
    found = make_worker(engines="yahoo,brave").search("cats", time_range="year")
    assert found.notes == ("Engine: brave. yahoo has no time_range=year filter",)
    assert not engines["yahoo"]


@pytest.mark.parametrize(
    ("settings", "arguments", "why"),
    [
        ({}, {"time_range": "day"}, "time_range"),
        ({}, {"news": True}, "news"),
        ({"safe_search": "strict"}, {}, "strict"),
    ],
)
def test_a_filter_that_no_engine_has_is_an_error(make_worker, origin, settings, arguments, why):
    with pytest.raises(SearchFailed, match=f"wikipedia has no {why}"):
        make_worker(engines="wikipedia", **settings).search("cats", **arguments)
    assert not origin.seen


def by_query(exchange):
    query = exchange.fields["q"]
    exchange.reply(
        pages.duckduckgo([f"https://a.test/{query}", "https://a.test/all"]), 500 if query == "bad" else 200
    )


def test_more_queries_are_merged_and_a_failed_one_is_named(make_worker, engines):
    engines["duckduckgo"] = by_query
    found = make_worker(engines="duckduckgo").search("a", more_queries=["b", "a", "bad"])
    assert [result.url.rpartition("/")[2] for result in found] == ["all", "a", "b"]
    assert found.notes[1].startswith("The query 'bad' failed")
    assert len(engines["duckduckgo"]) == 3


@pytest.mark.parametrize(
    "other", ["https://a.test/p?id=2", "https://a.test/P?id=1", "https://a.test:8/p?id=1"]
)
def test_different_pages_are_not_folded(other):
    assert (
        identity("https://a.test/p?id=1")
        == identity("http://WWW.a.test/p/?gclid=x&id=1#top")
        != identity(other)
    )


@given(st.lists(st.lists(st.sampled_from(pages.links(6)))))
def test_fusion_keeps_each_url_exactly_once(lists):
    fused = fuse(Ranking(n, [SearchResult("", url) for url in urls]) for n, urls in enumerate(lists))
    assert sorted(result.url for result in fused) == sorted({url for urls in lists for url in urls})
