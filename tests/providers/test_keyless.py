"""The presets that need no key, and arguments that are lists."""

import json

import pytest

from tests.providers.stand_in import StandIn, said
from tests.providers.support import KEY

TEXT = {"type": "string"}


def test_parallel_gets_an_objective_and_a_list_and_its_excerpts_are_read(make_worker, origin):
    origin.routes["/parallel/mcp"] = parallel = StandIn("web_search", {"type": "object"})
    row = {"url": "https://a.test/", "title": "T", "publish_date": "2026-01-02", "excerpts": ["One.", "Two."]}
    parallel.search = lambda _: said(json.dumps({"results": [row]}))
    (found,) = make_worker(engines="parallel").search("cats")
    assert (found.snippet, found.published) == ("One. Two.", "2026-01-02")
    assert parallel.calls == [{"objective": "cats", "search_queries": ["cats"]}]
    assert not any("Authorization" in seen.headers for seen in origin.seen)


@pytest.mark.parametrize(("key", "fields"), [("", {"profile": "free"}), (KEY, {})])
def test_you_uses_its_free_profile_only_without_a_key(make_worker, origin, key, fields):
    origin.routes["/you/mcp"] = StandIn("you-search")
    assert make_worker(engines="you", YDC_API_KEY=key).search("cats")
    assert {name: value for name, value in origin.seen[-1].fields.items() if name == "profile"} == fields
    assert origin.seen[-1].headers["Authorization"] == (f"Bearer {key}" if key else None)


def test_you_gets_its_filters_where_it_wants_them(make_worker, origin):
    origin.routes["/you/mcp"] = you = StandIn("you-search")
    worker = make_worker(engines="you")
    worker.search("a", time_range="week", blocked_domains=["b.test"], region="vi-VN")
    worker.search("a site:example.com", blocked_domains=["b.test"])
    worker.search("a", allowed_domains=["example.com"], blocked_domains=["b.test"], region="tw-tzh")
    usual = {"query": "a", "count": 10, "extraction": "none", "safesearch": "moderate"}
    assert you.calls == [
        usual | {"freshness": "week", "exclude_domains": ["b.test"]},
        usual | {"query": "a site:example.com"},
        usual,
    ]
    assert [meta.get("com.you.com/search") for meta in you.metas] == [
        {"language": "VI"},
        None,
        {"country": "TW", "language": "ZH-HANT", "include_domains": ["example.com"]},
    ]


def test_exa_gets_an_objective_if_its_schema_has_one(make_worker, origin):
    schema = {"type": "object", "properties": {"query": TEXT, "objective": TEXT}}
    origin.routes["/exa/mcp"] = exa = StandIn("web_search_exa", schema)
    make_worker(engines="exa").search("cats")
    assert exa.calls == [{"query": "cats", "objective": "cats", "numResults": 10}]


@pytest.mark.parametrize(
    ("properties", "fields", "sent"),
    [
        ({"queries": {"type": "array"}}, {}, {"queries": ["q"]}),
        ({"asks": {"type": "array"}}, {"query_param": "asks"}, {"asks": ["q"]}),
        ({}, {"query_param": "asks", "query_is_list": True}, {"asks": ["q"]}),
        (
            {"objective": TEXT, "search_queries": {"type": "array"}},
            {},
            {"objective": "q", "search_queries": ["q"]},
        ),
    ],
)
def test_a_custom_provider_may_take_a_list(hosted, stand_in, properties, fields, sent):
    stand_in.tools[0]["inputSchema"] = {"type": "object", "properties": properties}
    hosted(**fields).search("q")
    assert stand_in.calls == [sent]
