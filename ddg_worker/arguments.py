"""The tools' parameters: one table that yields their schemas, their flags and the reading of sloppy input."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from ddg_worker import values
from ddg_worker.errors import BadArgument
from ddg_worker.text import encodable, one_line, quoted

MAX_QUERY_LENGTH = 499  # DuckDuckGo's limit
MAX_EXTRA_QUERIES = 3
MAX_EXTRA_URLS = 9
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
    find: str = ""
    more_urls: tuple[str, ...] = ()


class Parameter(NamedTuple):
    name: str
    type: Literal["string", "integer", "boolean", "array"]
    read: Callable[[object], object]
    description: str
    choices: tuple[str, ...] = ()


def _integer(value: object) -> int:
    return int(values.number(value))


def _count(most: int) -> Callable[[object], int | None]:
    """Models send 0 or -1 for "no preference"."""
    return lambda value: min(count, most) if (count := _integer(value)) > 0 else None


def _url(value: object) -> str:
    # Pasting can bring invisible marks along. Those inside a URL are left for the policy to judge.
    return encodable(values.text(value)).strip(" \u200b\u200e\u200f\u202a\u202c\u2060\ufeff")


def _several(
    value: object, read: Callable[[object], str], separator: str, most: int, noun: str
) -> tuple[str, ...]:
    """Distinct items, from a list or from one string that `separator` parts."""
    listed = values.items(value)
    if isinstance(value, str) and listed == [value.strip()]:
        listed = re.split(separator, value)
    items = tuple(dict.fromkeys(filter(None, map(read, listed))))
    if len(items) > most:
        raise ValueError(f"a list of at most {most} {noun}; send the rest in another call")
    return items


def _urls(value: object) -> tuple[str, ...]:
    return _several(value, _url, r"[,;]?\s+|[,;](?=https?://)", MAX_EXTRA_URLS, "URLs")


def _exact_text(value: object) -> str:
    if len(text := encodable(values.text(value))) > MAX_QUERY_LENGTH:
        raise ValueError(f"at most {MAX_QUERY_LENGTH} characters, not {len(text)}; look for a part of it")
    return text


def _query(value: object) -> str:
    query = one_line(values.text(value))
    if len(query) > MAX_QUERY_LENGTH:
        raise ValueError(f"at most {MAX_QUERY_LENGTH} characters, not {len(query)}; shorten it to key words")
    return query


def _queries(value: object) -> tuple[str, ...]:
    return _several(value, _query, r"[\n,]", MAX_EXTRA_QUERIES, "queries")


def _domains(value: object) -> tuple[str, ...]:
    if len(domains := values.words(value)) > MAX_DOMAINS:
        raise ValueError(f"at most {MAX_DOMAINS} domains")
    return domains


def _options(name: str, description: str, *choices: str, **aliases: str) -> Parameter:
    return Parameter(name, "string", values.choice(*choices, **aliases), description, choices)


_LENGTH = _count(200_000)
_PERIODS = ("day", "week", "month", "year")

SEARCH = (
    Parameter("query", "string", _query, "Key words or a question. site:example.com works."),
    Parameter("max_results", "integer", _count(50), "How many results, 1 to 50."),
    Parameter("region", "string", values.text, "Country and language, such as us-en or kr-kr."),
    _options(
        "time_range", "Only results this recent.", "any", *_PERIODS, all="any", **{p[0]: p for p in _PERIODS}
    ),
    Parameter("allowed_domains", "array", _domains, "Only these domains and their subdomains."),
    Parameter("blocked_domains", "array", _domains, "Never these domains or their subdomains."),
    Parameter("more_queries", "array", _queries, "Up to 3 other wordings, searched too and merged."),
    Parameter("news", "boolean", values.boolean, "Search news articles, with dates."),
    Parameter(
        "read_top",
        "integer",
        _count(5),
        "Also read the first N results (at most 5) and quote the passages that answer the query.",
    ),
    Parameter("max_length", "integer", _LENGTH, "Characters of quoted passages, for all pages together."),
)

FETCH = (
    Parameter(
        "url", "string", _url, "The page or file. With no query or find, #anchor or #page=3 starts there."
    ),
    Parameter("start_index", "integer", _integer, "To read on in url: an offset that a reply gave."),
    Parameter(
        "max_length", "integer", _LENGTH, "Characters to return, for all pages together; up to 200000."
    ),
    Parameter(
        "backend",
        "string",
        values.choice("auto", "requests", "curl", "browser", httpx="requests", curl_cffi="curl"),
        "Leave unset. browser runs a page's scripts, if the operator has set one.",
        ("auto", "requests", "curl", "browser"),
    ),
    Parameter(
        "query",
        "string",
        _query,
        "A question, in words that the page would use. Returns its best-matching passages, from anywhere.",
    ),
    _options(
        "view",
        "main: the content. full: with menus, sidebars and comments. outline: headings with offsets. "
        "links: every link, to walk a site. image: see a picture, or a PDF's #page=N.",
        "main",
        "full",
        "outline",
        "links",
        "image",
    ),
    Parameter("links", "boolean", values.boolean, "Keep links' URLs inline in the text."),
    Parameter(
        "find",
        "string",
        _exact_text,
        "Exact text, such as an error code, a version or a name; any case, no patterns. Returns how "
        "often the whole page has it, with each line. With view=links, filters them.",
    ),
    Parameter(
        "more_urls",
        "array",
        _urls,
        "Up to 9 more URLs, read side by side with the same query, find and view.",
    ),
)


def _read(parameters: Sequence[Parameter], given: Mapping[str, object]) -> dict[str, Any]:
    required = parameters[0]
    read = {}
    for parameter in parameters:
        value = given.get(parameter.name)
        # Some hosts send a missing value as the text "null", which is also a fair thing to look up.
        spelt_null = parameter.name not in ("query", "find") and value in ("null", "None", "undefined")
        if not (values.is_unset(value) or spelt_null or value in ([], ())):
            try:
                read[parameter.name] = parameter.read(value)
            except ValueError as error:
                raise BadArgument(f"{parameter.name} is {quoted(value)}: expected {error}") from None
    if not read.get(required.name):
        raise BadArgument(f"{required.name} is empty or missing", f"Call again with a {required.name}.")
    return {name: value for name, value in read.items() if value is not None}


def _strings(value: object) -> list[str]:
    """The items, if `value` is a list of strings or one written as JSON."""
    value = values.decoded_list(value)
    is_strings = isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
    return values.items(value) if is_strings else []


def _spread(given: Mapping[str, object], one: str, more: str) -> Mapping[str, object]:
    """Models put a list where one value goes, or leave it out and give only the list."""
    with suppress(ValueError):
        if listed := _strings(given.get(one)):
            return {**given, one: listed[0], more: [*listed[1:], *values.items(given.get(more))]}
    if values.is_unset(given.get(one)) and (listed := _strings(given.get(more))):
        return {**given, one: listed[0], more: listed[1:]}
    return given


def search_arguments(given: Mapping[str, object]) -> SearchArguments:
    return SearchArguments(**_read(SEARCH, _spread(given, "query", "more_queries")))


def fetch_arguments(given: Mapping[str, object]) -> FetchArguments:
    if questions := _strings(given.get("query")):
        given = {**given, "query": " ".join(questions)}
    read = FetchArguments(**_read(FETCH, _spread(given, "url", "more_urls")))
    if read.more_urls and read.view == "image":
        raise BadArgument(
            "view=image shows one picture a call, so it takes no more_urls", "Call once for each URL."
        )
    return read._replace(more_urls=tuple(url for url in read.more_urls if url != read.url))
