import pytest

from ddg_worker.errors import WorkerError
from ddg_worker.searching.domains import Domains
from ddg_worker.searching.engine import Query
from ddg_worker.searching.providers.declaring.declaration import Declaration
from ddg_worker.searching.providers.declaring.presets import PRESETS
from ddg_worker.searching.providers.reaching.tool import Tool
from ddg_worker.searching.regions import parse_region

FULL = Query("q", 50, parse_region("jp-jp"), "OFF", "week", domains=Domains(("a.com",), ("b.a.com",)))
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def arguments(declaration, query, **schema):
    return Tool(declaration, {declaration.tool: schema}).arguments(query)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "tavily",
            {"max_results": 20, "time_range": "week", "country": "Japan"}
            | {"include_domains": ["a.com"], "exclude_domains": ["b.a.com"]},
        ),
        ("exa", {"numResults": 50}),
        (
            "perplexity",
            {"max_results": 20, "search_recency_filter": "week", "country": "JP"}
            | {"search_domain_filter": ["a.com"]},
        ),
        (
            "brave-api",
            {"query": "q site:a.com -site:b.a.com", "count": 20, "freshness": "pw", "safesearch": "off"}
            | {"country": "JP", "search_lang": "jp", "text_decorations": False},
        ),
        ("duckduckgo-npm", {"query": "q site:a.com -site:b.a.com", "count": 20, "safeSearch": "off"}),
    ],
)
def test_a_preset_passes_the_filters_that_it_has(name, expected):
    assert arguments(PRESETS[name], FULL) == {"query": "q", **expected}


def test_a_count_is_raised_to_the_least_that_is_accepted():
    assert arguments(PRESETS["tavily"], Query("q", 2)) == {"query": "q", "max_results": 5}


def test_blocked_domains_alone_are_signed():
    query = Query("q", domains=Domains(blocked=("b.com",)))
    assert arguments(PRESETS["perplexity"], query)["search_domain_filter"] == ["-b.com"]


@pytest.mark.parametrize(
    ("text", "sent"),
    [("w " * 60, "w " * 49 + "w"), ("x" * 499, "x" * 400), ("x" + "😀" * 300, "x" + "😀" * 199)],
)
def test_a_long_query_is_cut_to_what_is_accepted(text, sent):
    assert arguments(PRESETS["brave-api"], FULL._replace(text=text))["query"] == sent


def test_the_servers_schema_can_drop_a_hint_but_not_a_filter():
    properties = {"query": TEXT, "country": {"enum": ["US"]}, "count": {"maximum": 7}}
    sent = arguments(PRESETS["brave-api"], FULL, properties=properties, additionalProperties=False)
    assert (sent["count"], sent["freshness"]) == (7, "pw")
    assert not sent.keys() & {"country", "search_lang"}


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ({"properties": {"lang": TEXT, "q": TEXT, "numResults": NUMBER}}, {"q": "q", "numResults": 10}),
        ({"properties": {"lang": TEXT, "topic": TEXT}, "required": ["topic"]}, {"topic": "q"}),
        (
            {"properties": {"ask": TEXT, "top_k": {"anyOf": [{"type": "null"}, NUMBER | {"maximum": 3}]}}},
            {"ask": "q", "top_k": 3},
        ),
    ],
)
def test_a_custom_tools_parameters_are_read_from_its_schema(schema, expected):
    assert arguments(Declaration("mine", "find"), Query("q"), **schema) == expected


def test_parameters_that_are_not_plain_must_be_named():
    properties = {"a": TEXT, "b": TEXT, "c": NUMBER}
    with pytest.raises(WorkerError, match=r"query_param.*a, b, c"):
        arguments(Declaration("mine", "find"), Query("q"), properties=properties)
    declaration = Declaration(
        "mine", "find", query_param="b", count_param="c", extra_arguments={"a": "fixed"}
    )
    assert arguments(declaration, Query("q"), properties=properties) == {"a": "fixed", "b": "q", "c": 10}
