"""What each engine is sent, and what is made of its replies."""

import json
import time

import pytest

from ddg_worker import SearchFailed
from tests.searching.conftest import PAGES
from tests.support import pages
from tests.support.origin import Origin, in_turn, redirect, reply


@pytest.mark.parametrize(
    ("name", "fields", "cookie"),
    [
        ("duckduckgo", {"q": "cats", "kl": "de-de", "df": "w", "kp": "1"}, "kl=de-de"),
        ("duckduckgo-lite", {"q": "cats", "kl": "de-de", "df": "w", "kp": "1"}, "df=w"),
        ("yahoo", {"p": "cats", "btf": "w"}, "vm=r&fl=1&vl=lang_de"),
        ("bing", {"q": "cats", "adlt": "strict", "cc": "de", "setlang": "de", "filters": 'ex1:"ez2"'}, ""),
        ("brave", {"q": "cats", "tf": "pw"}, "safesearch=strict; country=de"),
        ("startpage", {"query": "cats", "sc": "token", "with_date": "w", "qadf": "heavy"}, "regionEEEde-DE"),
        ("mojeek", {"q": "cats", "safe": "1"}, "arc=de; lb=de"),
        ("searxng", {"q": "cats", "time_range": "week", "safesearch": "2", "language": "de-DE"}, ""),
    ],
)
def test_filters_are_translated(make_worker, engines, name, fields, cookie):
    found = make_worker(engines=name, safe_search="strict").search("cats", region="de_DE", time_range="WEEK")
    assert [result.url for result in found] == pages.links(10, f"{name}.test")
    assert all(result.snippet and result.engine == name for result in found)
    sent = engines[name][-1]
    assert fields.items() <= sent.fields.items()
    assert cookie in sent.headers.get("Cookie", "")


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("duckduckgo", ("vqd", "4-1")),
        ("duckduckgo-lite", ("s", "10")),
        ("yahoo", ("b", "8")),
        ("bing", ("first", "11")),
        ("baidu", ("pn", "10")),
        ("naver", ("start", "16")),
        ("brave", ("offset", "1")),
        ("startpage", ("page", "2")),
        ("mojeek", ("s", "11")),
        ("searxng", ("pageno", "2")),
    ],
)
def test_a_further_page_is_read_only_for_more_than_ten(make_worker, engines, name, field):
    def paged(exchange):
        is_second = field in exchange.fields.items()
        exchange.reply(PAGES[name](pages.links(7, start=6 * is_second), more=not is_second))

    engines[name] = paged
    worker = make_worker(engines=name)
    assert len(worker.search("cats")) == 7
    assert [result.url for result in worker.search("cats", max_results=12)] == pages.links(12)


@pytest.mark.parametrize("name", [*PAGES, "bing-news", "duckduckgo-news", "wikipedia", "grokipedia"])
@pytest.mark.parametrize(
    ("route", "outcome"),
    [
        (reply(pages.UNKNOWN_MARKUP), "unrecognised"),
        (reply('{"results": 3, "query": []}'), "unrecognised"),
        (reply("Slow down", 429), "blocked"),
        (reply("Oops", 502), "HTTP 502"),
    ],
)
def test_a_failure_is_never_an_empty_answer(make_worker, engines, name, route, outcome):
    engines[name] = route
    with pytest.raises(SearchFailed, match=outcome):
        make_worker(engines=name).search("cats", news=name.endswith("news"))


@pytest.mark.parametrize(
    ("name", "route"),
    [
        ("duckduckgo", reply(pages.DDG_CHALLENGE)),
        ("duckduckgo", reply("Wait", 202)),
        ("duckduckgo-lite", reply("")),
        ("duckduckgo", reply(pages.DDG_CHALLENGE + pages.DDG_EMPTY, 202)),
        ("duckduckgo-news", reply(pages.DDG_CHALLENGE)),
        ("yahoo", reply("")),
        ("yahoo", reply("Oops", 500)),
        ("yahoo", reply('<form class="consent-form"></form>')),
        ("yahoo", redirect("/yahoo/_bv/v.gif", 307)),
        ("bing", reply(pages.BING_CHALLENGE)),
        ("bing-news", reply(pages.BING_CHALLENGE)),
        ("baidu", reply("<title>百度安全验证</title>")),
        ("naver", reply("검색 서비스 이용이 제한되었습니다", 403)),
        ("brave", reply('<script>page:"/captcha"</script>')),
        ("startpage", redirect("/sp/captcha?x")),
        ("startpage", reply('<script id="anubis_challenge">{}</script>')),
        ("mojeek", reply('<title>Captcha</title><script src="/altcha.js"></script>')),
    ],
)
def test_each_engines_block_is_known(make_worker, engines, name, route):
    engines[name] = route
    with pytest.raises(SearchFailed, match=f"{name} is blocked; next try in"):
        make_worker(engines=name).search("cats", news=name.endswith("news"))


@pytest.mark.parametrize(
    ("name", "route"),
    [
        ("duckduckgo", reply(pages.DDG_EMPTY)),
        ("duckduckgo", reply(pages.DDG_EMPTY, 202)),
        ("duckduckgo-lite", reply(pages.DDG_EMPTY, 202)),
        ("duckduckgo-news", in_turn(reply("vqd=4-77&"), reply(pages.news([])))),
        ("yahoo", reply(pages.yahoo([]))),
        ("bing", reply(pages.BING_EMPTY)),
        ("bing-news", reply(pages.BING_EMPTY)),
        ("baidu", reply('<div class="nors">抱歉</div>')),
        ("naver", reply('<div class="api_noresult_wrap">없습니다</div>')),
        ("searxng", reply(pages.searxng([]))),
    ],
)
def test_an_engines_own_empty_page_is_an_answer(make_worker, engines, name, route):
    engines[name] = route
    assert len(make_worker(engines=[name, "brave"]).search("cats", news=name.endswith("news"))) == 0
    assert not engines["brave"]


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("yahoo", '<div id="web"><div class="renamed"><a href="https://example.com/">A</a></div></div>'),
        ("searxng", json.dumps({"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]})),
        ("duckduckgo", "<div>" * 30_000),
        ("duckduckgo", pages.duckduckgo(pages.links(5000))),
    ],
    ids=["yahoo", "searxng", "deep", "endless"],
)
def test_what_only_looks_empty_is_a_failure(make_worker, engines, name, page):
    engines[name] = reply(page)
    with pytest.raises(SearchFailed):
        make_worker(engines=name).search("cats")


def test_links_are_unwrapped_once_and_ads_dropped_before_counting(make_worker, engines):
    wrapped = "//duckduckgo.com/l/?uddg={}&rut=1".format
    ad, plus = (
        wrapped("https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad"),
        wrapped("https%3A%2F%2Fa.test%2Fc%252B%252B"),
    )
    engines["duckduckgo"] = reply(pages.duckduckgo([ad, "javascript:x", plus, "https://a.test/jquery.js"]))
    found = make_worker().search("cats", max_results=2)
    assert [result.url for result in found] == ["https://a.test/c%2B%2B", "https://a.test/jquery.js"]


def test_a_tag_named_in_an_attribute_hides_no_result(make_worker, engines):
    engines["duckduckgo"] = reply('<input value="the <script> tag">' + pages.duckduckgo(pages.links(2)))
    assert len(make_worker(engines="duckduckgo").search("the <script> tag")) == 2


def test_a_lite_result_with_no_snippet_does_not_take_the_next_ones(make_worker, engines):
    engines["duckduckgo-lite"] = reply(
        pages.lite(pages.links(2)).replace("<td class='result-snippet'>Lite 1", "")
    )
    assert [result.snippet for result in make_worker(engines="duckduckgo-lite").search("x")] == ["", "Lite 2"]


@pytest.mark.parametrize(
    ("query", "sent"), [("!g cats", "'!g' cats"), ("\\cats", "'\\cats'"), ("a&b=c!", "a&b=c!")]
)
def test_commands_are_searched_as_words(make_worker, engines, backend, query, sent):
    make_worker(search_backend=backend).search(query)
    (request,) = engines["duckduckgo"]
    assert (request.fields["q"], request.headers["Content-Type"]) == (
        sent,
        "application/x-www-form-urlencoded",
    )


def test_yahoos_cookie_is_kept_but_no_filter_cookie_is(make_worker, engines, origin):
    results = reply(pages.yahoo(pages.links(1)), Set_Cookie="sB=vl=lang_de; Path=/")
    engines["yahoo"] = lambda e: (results if "YBV" in e.headers["Cookie"] else redirect("/yahoo/pixel"))(e)
    origin.routes["/yahoo/pixel"] = redirect("/yahoo/search", 307, Set_Cookie="YBV=v0.2; Path=/")
    worker = make_worker(engines="yahoo")
    assert worker.search("a", region="de-de")
    assert worker.search("b")
    assert len(engines["yahoo"]) == 4
    assert "lang_de" not in engines["yahoo"][-1].headers["Cookie"]


def test_an_engine_may_not_redirect_off_its_domain(make_worker, engines):
    with Origin(host="127.0.0.1") as elsewhere:
        engines["yahoo"] = redirect(f"http://localhost:{elsewhere.port}/")
        with pytest.raises(SearchFailed):
            make_worker(engines="yahoo").search("cats")
    assert not elsewhere.seen


@pytest.mark.parametrize(("region", "language"), [("wt-wt", "en"), ("kr-kr", "ko"), ("tw-tzh", "zh")])
def test_wikipedia_gets_a_language_and_an_honest_name(make_worker, engines, region, language):
    engines["wikipedia"] = reply(pages.wikipedia("C++ (what?)"))
    found = make_worker(engines="wikipedia").search("cats", region=region)
    assert found[0].url == f"https://{language}.wikipedia.org/wiki/C%2B%2B_(what%3F)"
    assert engines["wikipedia"][0].headers["User-Agent"].startswith("ddg-worker/")


@pytest.mark.parametrize("name", ["wikipedia", "grokipedia", "searxng"])
def test_an_api_is_told_the_operators_contact(make_worker, engines, name):
    engines["grokipedia"] = reply(pages.grokipedia("Cat"))
    assert make_worker(engines=name, contact="ops@example.com").search("cats")[0].snippet
    assert engines[name][0].headers["User-Agent"].endswith("ops@example.com)")


def test_nested_yahoo_rows_keep_their_own_titles_and_snippets(make_worker, engines):
    row = '<section class=algo-sr><div class=compTitle><h3><a href="https://a.test/{0}" aria-label={0}>x</a>'
    engines["yahoo"] = reply(
        f'{row.format("A")}</h3></div>{row.format("B")}</h3></div><p class="compText">Of B'
    )
    found = make_worker(engines="yahoo").search("cats")
    assert [(result.title, result.snippet) for result in found] == [("A", ""), ("B", "Of B")]


def test_news_reads_a_token_and_gives_dates(make_worker, engines):
    engines["duckduckgo-news"] = in_turn(
        reply('<script>vqd="4-77"</script>'), reply(pages.news(pages.links(1)))
    )
    found = make_worker().search("cats", news=True, time_range="day")
    assert (found[0].published, found[0].snippet) == ("2026-09-21", "A b")
    assert {"vqd": "4-77", "df": "d", "q": "cats"}.items() <= engines["duckduckgo-news"][1].fields.items()
    assert [seen.headers["Sec-Fetch-Mode"] for seen in engines["duckduckgo-news"]] == ["navigate", "cors"]
    assert found.notes == ("Engine: duckduckgo-news",)


def test_news_older_than_a_year_is_dropped_when_a_year_is_asked(make_worker, engines):
    items = [
        json.loads(pages.news([url], date))["results"][0]
        for url, date in zip(pages.links(2), (1, time.time()), strict=True)
    ]
    engines["duckduckgo-news"] = in_turn(reply("vqd=4-77&"), reply(json.dumps({"results": items})))
    assert [r.url for r in make_worker().search("cats", news=True, time_range="year")] == pages.links(
        1, start=1
    )
