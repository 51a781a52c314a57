"""Bing, Baidu and Naver, and what follows from a region or a query's alphabet."""

import time

import pytest

from ddg_worker import SearchFailed
from ddg_worker.searching.dates import iso_date
from ddg_worker.service import Service
from tests.support import pages
from tests.support.origin import redirect, reply


def listed(worker):
    return {checkup.engine for checkup in worker.call(Service.check_engines)}


@pytest.mark.parametrize(
    ("regions", "added"),
    [
        ("cn-zh zh_CN.UTF-8 China cn en-CN zh-Hans-CN", {"baidu"}),
        ("kr-kr ko-KR korea South_Korea KR", {"naver"}),
        ("wt-wt zh chinese zh-Hans ko korean tw-tzh hk-tzh us-kr", set()),
    ],
)
def test_only_the_operators_country_adds_its_engine(make_worker, regions, added):
    for region in regions.split():
        names = {engine.name for engine in make_worker(region=region).service.engines}
        assert names & {"baidu", "naver"} == added, region


def test_a_list_that_is_given_is_kept_and_the_doctor_tries_each(make_worker, engines):
    default = make_worker().settings.engines
    assert listed(make_worker(region="cn-zh", engines=default)) == set(default)
    assert listed(make_worker(region="cn-zh")) == {*default, "baidu"}


@pytest.mark.parametrize(("query", "region"), [("서울", "kr-kr"), ("北京", "cn-zh")])
def test_neither_a_script_nor_a_calls_region_reaches_them(make_worker, origin, query, region):
    with pytest.raises(SearchFailed):
        make_worker().search(query, region=region)
    assert not origin.requests_to(("/baidu", "/naver"))


@pytest.mark.parametrize(("name", "news"), [("baidu", False), ("naver", False), ("bing-news", True)])
def test_strict_safe_search_skips_those_without_it(make_worker, origin, name, news):
    with pytest.raises(SearchFailed, match=f"{name} has no strict safe search"):
        make_worker(engines=name, safe_search="strict").search("cats", news=news)
    assert not origin.seen


def test_bings_home_page_is_visited_once_for_its_cookies(make_worker, engines, origin):
    origin.routes["/bing/"] = reply("Home", Set_Cookie="MUID=1; Path=/")
    worker = make_worker(engines="bing", region="cn-zh")
    assert worker.search("cats") and worker.search("cats cats", time_range="year")
    _, first, second = engines["bing"]
    assert first.fields == {"q": "cats", "form": "QBRE", "adlt": "moderate", "setlang": "zh"}
    assert second.headers["Cookie"] == "MUID=1"
    start, end = map(int, second.fields["filters"].strip('"').split("_")[1:])
    assert end - start == 365


def test_bing_searches_even_if_its_home_page_fails(make_worker, engines, origin):
    origin.routes["/bing/"] = reply("", 404)
    assert make_worker(engines="bing").search("cats")


def test_bings_links_are_unwrapped_and_its_dates_set_apart(make_worker, engines):
    extra = (
        '<li class="b_algo"><a href="https://a.test/around"><h2>Cats around</h2></a>'
        "<p>2019年7月2日 · A · B</p></li>"
        '<li class="b_algo"><h2><a href="https://www.bing.com/ck/a?u=a1_w">Cats undecodable</a></h2></li>'
        '<li class="b_algo"><h2><a href="https://www.bing.com/aclick?u=x">Cats ad</a></h2></li>'
        '<li class="b_ad"><ul><li class="b_algo"><h2><a href="https://ad.test/">Cats</a></h2></li></ul></li>'
    )
    engines["bing"] = reply(pages.bing(["https://a.test/?é=1", "javascript:x"]) + extra)
    first, second = make_worker(engines="bing").search("cats")
    assert (first.url, first.snippet, first.published) == ("https://a.test/?é=1", "On cats", "2025-07-16")
    assert (second.snippet, second.published) == ("A · B", "2019-07-02")
    assert (second.url, second.title) == ("https://a.test/around", "Cats around")


def test_news_falls_back_on_bing(make_worker, engines):
    engines["duckduckgo-news"] = reply("", 429)
    found = make_worker().search("cats", news=True, time_range="week", region="cn-zh")
    assert found.notes[0].startswith("Engine: bing-news. duckduckgo-news is blocked")
    (sent,) = engines["bing-news"]
    assert {"q": "cats", "qft": 'interval="8"', "mkt": "en-HK"}.items() <= sent.fields.items()
    assert sent.headers["Sec-Fetch-Mode"] == "cors"


@pytest.mark.parametrize(("region", "published"), [("wt-wt", "2026-07-09"), ("uk-en", "2026-09-07")])
def test_a_news_date_is_read_as_its_market_writes_it(make_worker, engines, region, published):
    assert make_worker(engines="bing").search("cats", news=True, region=region)[0].published == published


def test_baidu_drops_its_cards_and_ads_and_reads_both_layouts(make_worker, engines):
    extra = (
        '<div class="result-op result c-container" mu="https://card.test/"><h3>Card</h3></div>'
        '<div class="result c-container" mu="https://ad.test/"><h3>Ad</h3><i data-tuiguang="1"></i></div>'
        '<div class="result c-container" mu="http://nourl.ubs.baidu.com/1"><h3>None</h3></div>'
        '<div class="result c-container"><h3><a href="http://www.baidu.com/link?url=x">Opaque</a></h3></div>'
        """<div class="c-result" data-log='{"mu": "https://mobile.test/"}'><h3>移动</h3></div>"""
    )
    engines["baidu"] = reply(pages.baidu(pages.links(1)) + extra)
    found = make_worker(engines="baidu").search("猫", time_range="day", blocked_domains=["x.test"])
    assert [(r.url, r.published) for r in found] == [
        (*pages.links(1), "2024-09-05"),
        ("https://mobile.test/", ""),
    ]
    (sent,) = engines["baidu"]
    since, until = map(int, sent.fields["gpc"].removeprefix("stf=").removesuffix("|stftype=1").split(","))
    assert (until - since, sent.fields["wd"]) == (86_400, "猫") and until <= time.time()


def test_baidus_redirect_to_its_puzzle_is_a_block_and_is_not_followed(make_worker, engines, origin):
    engines["baidu"] = redirect(f"{origin.url}//wappass.baidu.com/static/captcha/")
    with pytest.raises(SearchFailed, match="baidu is blocked"):
        make_worker(engines="baidu").search("cats")
    assert origin.seen == engines["baidu"]


@pytest.mark.parametrize(
    ("page", "tab", "published"), [(pages.naver, "web", "2025-12-11"), (pages.naver_news, "news", "5시간 전")]
)
def test_naver_gives_clean_titles_snippets_and_dates(make_worker, engines, page, tab, published):
    engines["naver"] = reply(page(["https://ader.naver.com/v1/x", "https://a.test/"]))
    (found,) = make_worker(engines="naver").search("고양이", news=tab == "news", time_range="month")
    assert (found.title, found.snippet, found.published) == ("제목 2", "고양이 이야기", published)
    assert engines["naver"][0].fields == {"query": "고양이", "where": tab, "start": "1", "nso": "p:1m"}


@pytest.mark.parametrize("shown", ["3 days ago", "13/13/2026", "Foo 1, 2026", ""])
def test_what_is_no_whole_date_stays_as_shown(shown):
    assert iso_date(shown) == shown


@pytest.mark.parametrize(
    ("query", "region", "language"),
    [
        ("서울", "", "ko"),
        ("kubernetes ingress 설정", "de-de", "ko"),
        ("東京", "", "zh"),
        ("東京", "jp-jp", "ja"),
        ("東京の天気", "cn-zh", "ja"),
        ("Москва", "", "ru"),
        ("Київ", "ua-uk", "uk"),
        ("10 μm", "", "en"),
        ("how to pronounce 猫 in pinyin", "", "en"),
        ("Katzen", "de-de", "de"),
    ],
)
def test_wikipedia_is_asked_in_the_querys_script(make_worker, engines, query, region, language):
    found = make_worker(engines="wikipedia").search(query, region=region)
    assert found[0].url.startswith(f"https://{language}.wikipedia.org/")


@pytest.mark.parametrize(
    ("region", "cookies"),
    [
        ("kr-kr", "country=kr; ui_lang=en-us"),
        ("vi-VN", "country=all; ui_lang=en-us"),
        ("mx-es", "country=mx; ui_lang=es;"),
        ("jp-jp", "country=jp; ui_lang=ja-jp"),
    ],
)
def test_brave_is_sent_only_what_is_on_its_lists(make_worker, engines, region, cookies):
    make_worker(engines="brave").search("cats", region=region)
    assert cookies in engines["brave"][0].headers["Cookie"]
