"""DuckDuckGo's news. The front page gives a token, `vqd`, without which `news.js` does not answer."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta, timezone
from typing import Any
from urllib.parse import parse_qs, urlsplit

from ddg_worker.results import SearchResult
from ddg_worker.searching.engine import Listing, Query, result
from ddg_worker.searching.engines.duckduckgo import SAFE_SEARCH, TRAITS
from ddg_worker.searching.engines.duckduckgo import listing as html_listing
from ddg_worker.searching.markup import as_words, with_sites, without_tags
from ddg_worker.searching.site import Reply, Request, Site


def request(query: Query) -> Request:
    return Request("/", {"q": with_sites(as_words(query.text), query)})


def _news_request(reply: Reply, query: Query) -> Request:
    token = re.search(rb"""vqd=["']?([\w-]+)""", reply.body)
    if token is None or reply.status != 200:
        html_listing(reply, ())  # Raises if the page is the challenge.
        raise reply.failure()
    params = {
        **reply.request.params,
        "vqd": token[1].decode(),
        "o": "json",
        "noamp": "1",
        "l": query.region.duckduckgo or "wt-wt",
        "p": SAFE_SEARCH[query.safe_search],
    }
    if query.time_range:
        params["df"] = query.time_range[0]
    return Request("/news.js", params, headers={"Referer": "https://duckduckgo.com/"}, from_script=True)


def _result(item: Mapping[str, Any], query: Query) -> SearchResult | None:
    date = datetime.fromtimestamp(item["date"], timezone.utc) if item.get("date") else None
    # The news page itself offers no year, so that filter is not left to the engine alone.
    if query.time_range == "year" and date and datetime.now(timezone.utc) - date > timedelta(days=366):
        return None
    excerpt = without_tags(item.get("excerpt") or "")
    return result(without_tags(item["title"]), item["url"], excerpt, date.date().isoformat() if date else "")


def parse(reply: Reply, query: Query) -> Listing | Request:
    if reply.request.path == "/":
        return _news_request(reply, query)
    results = [_result(item, query) for item in reply.json["results"]]
    offset = parse_qs(urlsplit(reply.json.get("next") or "").query).get("s")
    next_page = reply.request.with_params(s=offset[0]) if offset else None
    return reply.listing(results, empty=lambda: reply.json["results"] == [], next_page=next_page)


SITE = Site("duckduckgo.com", TRAITS._replace(categories=("news",)), request, parse)
