"""Wikipedia's full-text search API, in the language of the query's letters, or else of the region."""

import re
from urllib.parse import quote

from ddg_worker.searching.alphabets import language_of
from ddg_worker.searching.engine import Listing, Query, Traits, result
from ddg_worker.searching.markup import without_tags
from ddg_worker.searching.site import Reply, Request, Site

TRAITS = Traits("wikipedia", categories=("encyclopedia",))

_MAX_QUERY_LENGTH = 300  # The API refuses more.


def _host(query: Query) -> str:
    sites = (*query.domains.sites, *query.operators.domains.sites)
    named = [site for site in sites if re.fullmatch(r"[a-z]{2,3}\.wikipedia\.org", site)]
    host = f"{language_of(query.operators.words, query.region.language or 'en')}.wikipedia.org"
    return named[0] if named and host not in named else host


def request(query: Query) -> Request:
    params = {"action": "query", "list": "search", "format": "json"}
    params |= {"srsearch": query.operators.words[:_MAX_QUERY_LENGTH], "srlimit": str(query.max_results)}
    host = _host(query)
    return Request("/w/api.php", params, host=host)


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
