import inspect

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker import BadArgument, Worker, arguments
from ddg_worker.arguments import FetchArguments, SearchArguments, fetch_arguments, search_arguments


@pytest.mark.parametrize(
    ("sloppy", "clean"),
    [
        ({"max_results": "5", "read_top": 2.0}, {"max_results": 5, "read_top": 2}),
        ({"max_results": 999, "read_top": -1, "max_length": 0}, {"max_results": 50}),
        ({"max_results": -1, "max_length": "0"}, {}),
        ({"query": '["red cats", "blue dogs"]'}, {"query": "red cats", "more_queries": ("blue dogs",)}),
        ({"query": ["a", "b"], "more_queries": ["c"]}, {"query": "a", "more_queries": ("b", "c")}),
        ({"query": "[1, 2, 3]"}, {"query": "[1, 2, 3]"}),
        ({"query": '["a"] in Python'}, {"query": '["a"] in Python'}),
        ({"max_results": None, "region": "null", "news": "", "time_range": " ", "toolCallId": 1}, {}),
        ({"query": 2027}, {"query": "2027"}),
        ({"query": "null"}, {"query": "null"}),
        ({"query": " a\n\u200bb\x00 "}, {"query": "a b"}),
        ({"time_range": "Week", "news": "TRUE"}, {"time_range": "week", "news": True}),
        ({"allowed_domains": '["a.com", null, "b.com"]'}, {"allowed_domains": ("a.com", "b.com")}),
        ({"blocked_domains": "a.com, b.com,"}, {"blocked_domains": ("a.com", "b.com")}),
        ({"more_queries": "red cats, blue dogs"}, {"more_queries": ("red cats", "blue dogs")}),
        ({"more_queries": '["Paris, Texas", 7]'}, {"more_queries": ("Paris, Texas", "7")}),
    ],
)
def test_sloppy_arguments_are_understood(sloppy, clean):
    assert search_arguments({"query": "cats"} | sloppy) == SearchArguments(**{"query": "cats"} | clean)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"query": " \u200b"}, "query is empty"),
        ({"query": "x" * 500}, "at most 499"),
        ({"max_results": "many"}, "max_results is 'many': expected a number"),
        ({"time_range": "decade"}, "any, day, week, month, year"),
        ({"more_queries": list("abcd")}, "at most 3"),
    ],
)
def test_a_bad_argument_is_named(given, message):
    with pytest.raises(BadArgument, match=message):
        search_arguments({"query": "cats"} | given)


@pytest.mark.parametrize(
    ("method", "parameters", "fields"),
    [(Worker.search, arguments.SEARCH, SearchArguments), (Worker.fetch, arguments.FETCH, FetchArguments)],
)
def test_the_api_has_the_tools_parameters_and_defaults(method, parameters, fields):
    _, required, *optional = inspect.signature(method).parameters.values()
    assert (required.name, *(p.name for p in optional)) == tuple(p.name for p in parameters) == fields._fields
    assert {parameter.name: parameter.default for parameter in optional} == fields._field_defaults


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(FetchArguments._fields), JSON))
def test_any_json_is_read_or_refused(given):
    try:
        read = fetch_arguments({"url": "a.test"} | given)
    except BadArgument:
        return
    assert 1 <= read.max_length <= 200_000
    assert read.view in ("main", "full", "outline", "links", "image")


@pytest.mark.parametrize(
    "given",
    [
        {"url": "https://a.test/", "more_urls": '["https://b.test/1,2", "https://c.test/"]'},
        {"url": "https://a.test/", "more_urls": "https://b.test/1,2, https://c.test/"},
        {"url": "https://a.test/", "more_urls": "https://b.test/1,2,https://c.test/\nhttps://a.test/"},
        {"url": ["https://a.test/", "https://b.test/1,2", "https://c.test/"]},
        {"more_urls": ["https://a.test/", "https://b.test/1,2", "https://c.test/"]},
    ],
)
def test_several_urls_are_understood_however_they_are_sent(given):
    assert fetch_arguments(given) == FetchArguments(
        "https://a.test/", more_urls=("https://b.test/1,2", "https://c.test/")
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"more_urls": list("bcdefghijk")}, "at most 9"),
        ({"more_urls": ["b"], "view": "image"}, "one picture"),
    ],
)
def test_more_urls_has_its_limits(given, message):
    with pytest.raises(BadArgument, match=message):
        fetch_arguments({"url": "a"} | given)
