"""Wikipedia's full-text search API, in the region's language."""

from urllib.parse import quote

from ddg_worker.searching.engine import Listing, Query, Traits, result
from ddg_worker.searching.markup import api_headers, without_tags
from ddg_worker.searching.scraping import Reply, Request, Site

TRAITS = Traits("wikipedia", encyclopedia=True)

_MAX_QUERY_LENGTH = 300  # The API refuses more.


def request(query: Query) -> Request:
    params = {"action": "query", "list": "search", "format": "json"}
    params |= {"srsearch": query.text[:_MAX_QUERY_LENGTH], "srlimit": str(query.max_results)}
    host = f"{query.region.language or 'en'}.wikipedia.org"
    return Request("/w/api.php", params, headers=api_headers(), host=host)


def article_path(title: str) -> str:
    return quote(title.replace(" ", "_"), safe="/:(),!*@$;", errors="replace")


def parse(reply: Reply, query: Query) -> Listing:
    if isinstance(reply.json, list):  # The OpenSearch form: query, titles, descriptions, URLs.
        _, titles, descriptions, links = reply.json
        found = list(map(result, titles, links, descriptions))
    else:
        wiki = f"https://{reply.request.host}/wiki/"
        found = [
            result(item["title"], wiki + article_path(item["title"]), without_tags(item.get("snippet", "")))
            for item in reply.json["query"]["search"]
        ]
    return reply.listing(found, empty=lambda: not found)


SITE = Site("en.wikipedia.org", TRAITS, request, parse, redirect_domain="wikipedia.org")
