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
        ({"max_results": 999, "read_top": -1, "max_length": 0}, {"max_results": 50, "max_length": 1}),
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
    assert read.view in ("main", "full", "outline")
