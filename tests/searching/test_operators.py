"""`site:` and `-site:` in a query bind, whatever the engine makes of them."""

import pytest

from ddg_worker import SearchFailed
from ddg_worker.searching.engine import Query
from ddg_worker.searching.operators import read_operators
from tests.support import pages
from tests.support.origin import reply

URLS = {
    "a": "https://a.test/",
    "docs": "https://www.a.test/Docs/intro",
    "old": "https://a.test/docs-old",
    "sub": "https://sub.a.test/docs.html",
    "b": "https://b.example/a.test",
    "c": "https://nota.test/",
}
ALL = " ".join(URLS)


@pytest.mark.parametrize(
    ("text", "admitted", "words"),
    [
        ("cats site:a.test", "a docs old sub", "cats"),
        ("SITE:https://A.test/ cats", "a docs old sub", "cats"),
        ('cats site:"a.test"', "a docs old sub", "cats"),
        ("cats site：*.a.test.", "a docs old sub", "cats"),
        ("cats site:.example", "b", "cats"),
        ("cats site:a.test/docs", "docs sub", "cats"),
        ("cats site:a.test/docs*", "docs old sub", "cats"),
        ("cats site:a.test/*/intro", "docs", "cats"),
        ("cats site:a.test -site:a.test/docs/", "a old", "cats"),
        ("cats -site:a.test -site:b.example", "c", "cats"),
        ("cats NOT site:a.test", "b c", "cats"),
        ("cats -(site:a.test OR site:b.example) dogs", "c", "cats dogs"),
        ("cats (site:sub.a.test OR site:b.example)", "sub b", "cats"),
        ("site:sub.a.test|site:b.example cats OR dogs", "sub b", "cats OR dogs"),
        ("site:sub.a.test, site:b.example cats", "sub b", "cats"),
        ('"big cats" site:b.example "dogs"', "b", '"big cats" "dogs"'),
        ('5" nails site:b.example', "b", '5" nails'),
        ('"use site:a.test to narrow"', ALL, None),
        ("website:a.test on-site:a.test site: a.test site:", ALL, None),
        ("site:<domain> syntax", ALL, None),
        ("site:b.example", "b", None),
    ],
)
def test_operators_are_read_as_people_type_them(text, admitted, words):
    assert [name for name, url in URLS.items() if Query(text).admits(url)] == admitted.split()
    assert read_operators(text).words == (words or text)


def test_an_engine_is_sent_the_operator_and_held_to_it(make_worker, engines):
    engines["duckduckgo"] = reply(pages.duckduckgo(URLS.values()))
    found = make_worker().search("cats site:a.test/docs", blocked_domains=["sub.a.test"])
    assert [result.url for result in found] == [URLS["docs"]]
    assert found.notes[1] == "The domain filter removed 5 of the results"
    assert engines["duckduckgo"][0].fields["q"] == "cats site:a.test/docs -site:sub.a.test"


def test_each_of_several_queries_has_its_own_operators(make_worker, engines):
    engines["duckduckgo"] = reply(pages.duckduckgo(URLS.values()))
    found = make_worker().search("cats site:b.example", more_queries=["cats site:nota.test"])
    assert [result.url for result in found] == [URLS["b"], URLS["c"]]


def test_an_operator_that_removes_everything_is_named(make_worker, engines):
    assert "Loosen site: in the query" in make_worker().search("cats site:other.test").notes[1]


@pytest.mark.parametrize("operator", ["site:a.test", "-site:wikipedia.org"])
def test_the_encyclopedia_does_not_answer_for_another_site(make_worker, engines, operator):
    engines["duckduckgo"] = reply("", 429)
    with pytest.raises(SearchFailed, match="duckduckgo is blocked"):
        make_worker(engines="duckduckgo,wikipedia").search(f"cats {operator}")


def test_the_encyclopedia_gets_the_words_and_the_edition(make_worker, engines):
    found = make_worker(engines="wikipedia").search("cats site:de.wikipedia.org")
    assert found[0].url == "https://de.wikipedia.org/wiki/Cat"
    assert engines["wikipedia"][0].fields["srsearch"] == "cats"
