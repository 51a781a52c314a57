"""The JSON API of a SearXNG instance, whose address the operator gives."""

from ddg_worker.errors import HTTPStatusError
from ddg_worker.searching.engine import ALL_TIME_RANGES, Listing, Query, Traits, result
from ddg_worker.searching.markup import as_words, with_sites
from ddg_worker.searching.site import Reply, Request, Site

TRAITS = Traits("searxng", ALL_TIME_RANGES, strict_safe_search=True, categories=("web", "news"))

_SAFE_SEARCH = {"STRICT": "2", "MODERATE": "1", "OFF": "0"}


def request(query: Query) -> Request:
    country, language, _ = query.region
    params = {
        # Besides bangs, it reads :fr as a language and <3 as a timeout.
        "q": with_sites(as_words(query.text, r"!|:\w|<\d"), query),
        "format": "json",
        "pageno": "1",
        "categories": "news" if query.news else "general",
        "safesearch": _SAFE_SEARCH[query.safe_search],
    }
    if country:
        params["language"] = f"{language}-{country.upper()}"
    if query.time_range:
        params["time_range"] = query.time_range
    return Request("/search", params)


def parse(reply: Reply, query: Query) -> Listing:
    if reply.status == 403:
        raise HTTPStatusError(
            "It answered HTTP 403, as it does until json is added to its search.formats", status=403
        )
    found = [
        result(
            item.get("title") or "",
            item.get("url") or "",
            item.get("content") or "",
            (item.get("publishedDate") or "")[:10],
        )
        for item in reply.json["results"]
    ]
    if not found and reply.json.get("unresponsive_engines"):
        raise HTTPStatusError("The engines behind it did not answer", status=reply.status)
    next_page = reply.request.with_params(pageno=str(int(reply.request.params["pageno"]) + 1))
    return reply.listing(found, empty=lambda: not found, next_page=next_page)


SITE = Site("", TRAITS, request, parse)
