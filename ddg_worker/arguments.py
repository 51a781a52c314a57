"""The tools' parameters: one table that yields their schemas, their flags and the reading of sloppy input."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ddg_worker import values
from ddg_worker.errors import BadArgument
from ddg_worker.text import encodable, one_line, quoted

MAX_QUERY_LENGTH = 499  # DuckDuckGo's limit
MAX_EXTRA_QUERIES = 3
MAX_DOMAINS = 100


class SearchArguments(NamedTuple):
    query: str
    max_results: int | None = None
    region: str = ""
    time_range: str = "any"
    allowed_domains: tuple[str, ...] = ()
    blocked_domains: tuple[str, ...] = ()
    more_queries: tuple[str, ...] = ()
    news: bool = False
    read_top: int = 0
    max_length: int = 8000


class FetchArguments(NamedTuple):
    url: str
    start_index: int = 0
    max_length: int = 8000
    backend: str | None = None
    query: str = ""
    view: str = "main"
    links: bool = False


class Parameter(NamedTuple):
    name: str
    type: Literal["string", "integer", "boolean", "array"]
    read: Callable[[object], object]
    description: str
    choices: tuple[str, ...] = ()


def _integer(value: object) -> int:
    return int(values.number(value))


def _count(least: int, most: int) -> Callable[[object], int]:
    return lambda value: min(max(_integer(value), least), most)


def _url(value: object) -> str:
    # Pasting can bring invisible marks along. Those inside a URL are left for the policy to judge.
    return encodable(values.text(value)).strip(" \u200b\u200e\u200f\u202a\u202c\u2060\ufeff")


def _query(value: object) -> str:
    query = one_line(values.text(value))
    if len(query) > MAX_QUERY_LENGTH:
        raise ValueError(f"at most {MAX_QUERY_LENGTH} characters, not {len(query)}; shorten it to key words")
    return query


def _queries(value: object) -> tuple[str, ...]:
    listed = values.items(value)
    if isinstance(value, str) and listed == [value.strip()]:
        listed = re.split(r"[\n,]", value)
    queries = tuple(dict.fromkeys(filter(None, map(_query, listed))))
    if len(queries) > MAX_EXTRA_QUERIES:
        raise ValueError(f"a list of at most {MAX_EXTRA_QUERIES} queries; send the rest in another call")
    return queries


def _domains(value: object) -> tuple[str, ...]:
    if len(domains := values.words(value)) > MAX_DOMAINS:
        raise ValueError(f"at most {MAX_DOMAINS} domains")
    return domains


def _options(name: str, description: str, *choices: str, **aliases: str) -> Parameter:
    return Parameter(name, "string", values.choice(*choices, **aliases), description, choices)


_LENGTH = _count(1, 200_000)
_PERIODS = ("day", "week", "month", "year")

SEARCH = (
    Parameter("query", "string", _query, "What to search for."),
    Parameter("max_results", "integer", _count(1, 50), "How many results, 1 to 50."),
    Parameter(
        "region", "string", values.text, "Country and language, such as us-en or kr-kr; wt-wt for none."
    ),
    _options(
        "time_range", "Only results this recent.", "any", *_PERIODS, all="any", **{p[0]: p for p in _PERIODS}
    ),
    Parameter("allowed_domains", "array", _domains, "Only these domains and their subdomains."),
    Parameter("blocked_domains", "array", _domains, "Never these domains or their subdomains."),
    Parameter("more_queries", "array", _queries, "Up to 3 further queries, searched too and merged."),
    Parameter("news", "boolean", values.boolean, "Search news articles, with dates."),
    Parameter(
        "read_top",
        "integer",
        _count(0, 5),
        "Also read the first N results (at most 5) and quote the passages that answer the query.",
    ),
    Parameter("max_length", "integer", _LENGTH, "Characters of quoted passages, for all pages together."),
)

FETCH = (
    Parameter("url", "string", _url, "The page. A #fragment starts there."),
    Parameter("start_index", "integer", _integer, "Character offset to start at, as a reply gives it."),
    Parameter("max_length", "integer", _LENGTH, "Most characters to return, up to 200000."),
    Parameter(
        "backend",
        "string",
        values.backend,
        "HTTP client. curl looks like Chrome; auto retries a block with the other.",
        ("auto", "requests", "curl"),
    ),
    Parameter("query", "string", _query, "A question or key words: return only the passages that answer it."),
    _options(
        "view",
        "main content, full visible page, or outline of headings with offsets.",
        "main",
        "full",
        "outline",
        "image",
    ),
    Parameter("links", "boolean", values.boolean, "Keep the target of every link."),
)


def _read(parameters: Sequence[Parameter], given: Mapping[str, object]) -> dict[str, Any]:
    required = parameters[0]
    read = {}
    for parameter in parameters:
        value = given.get(parameter.name)
        # Some hosts send a missing value as the text "null", which is also a fair thing to look up.
        spelt_null = parameter.name != "query" and value in ("null", "None", "undefined")
        if not (values.is_unset(value) or spelt_null or value in ([], ())):
            try:
                read[parameter.name] = parameter.read(value)
            except ValueError as error:
                raise BadArgument(f"{parameter.name} is {quoted(value)}: expected {error}") from None
    if not read.get(required.name):
        raise BadArgument(f"{required.name} is empty or missing", f"Call again with a {required.name}.")
    return read


def search_arguments(given: Mapping[str, object]) -> SearchArguments:
    return SearchArguments(**_read(SEARCH, given))


def fetch_arguments(given: Mapping[str, object]) -> FetchArguments:
    return FetchArguments(**_read(FETCH, given))
