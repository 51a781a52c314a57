"""Grokipedia's undocumented search API."""

from ddg_worker.searching.engine import Listing, Query, Traits, result
from ddg_worker.searching.engines.wikipedia import article_path
from ddg_worker.searching.markup import without_tags
from ddg_worker.searching.site import Reply, Request, Site

TRAITS = Traits("grokipedia", categories=("encyclopedia",))


def request(query: Query) -> Request:
    params = {"query": query.operators.words, "limit": str(query.max_results), "offset": "0"}
    return Request("/api/full-text-search", params)


def parse(reply: Reply, query: Query) -> Listing:
    found = [
        result(
            item["title"].replace("_", " "),
            f"https://grokipedia.com/page/{article_path(item['slug'])}",
            without_tags(item.get("snippet") or ""),
        )
        for item in reply.json["results"]
    ]
    return reply.listing(found, empty=lambda: not found)


SITE = Site("grokipedia.com", TRAITS, request, parse, redirect_domain="grokipedia.com")
