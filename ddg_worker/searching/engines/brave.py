"""Brave's result page. It answers nonsense with loose matches, so no page counts as an empty answer."""

from typing import TYPE_CHECKING

from ddg_worker.results import SearchResult
from ddg_worker.searching.engine import ALL_TIME_RANGES, Listing, Query, Traits, result
from ddg_worker.searching.markup import as_words, attribute, language_header, text_of, with_sites
from ddg_worker.searching.scraping import Reply, Request, Site

if TYPE_CHECKING:
    from bs4 import Tag

TRAITS = Traits("brave", ALL_TIME_RANGES, strict_safe_search=True, scraped=True)


def request(query: Query) -> Request:
    country, language, _ = query.region
    params = {"q": with_sites(as_words(query.text), query), "source": "web"}
    if query.time_range:
        params["tf"] = f"p{query.time_range[0]}"
    cookies = {
        "safesearch": query.safe_search.lower(),
        "country": country or "all",
        "ui_lang": f"{language}-{country}" if country else "en-us",
        "useLocation": "0",
        "summarizer": "0",
    }
    return Request("/search", params, headers=language_header(query), cookies=cookies)


def _result(row: "Tag") -> SearchResult | None:
    # An ad's link is relative, so it yields no result.
    url = attribute(row.find("a", href=True), "href")
    return result(
        text_of(row.find("div", class_="title")), url, text_of(row.select_one(".generic-snippet .content"))
    )


def parse(reply: Reply, query: Query) -> Listing:
    params = reply.request.params
    offset = str(int(params.get("offset", 0)) + 1)
    has_next = reply.page.select_one(f'a[href^="/search"][href*="offset={offset}"]')
    return reply.listing(
        map(_result, reply.page.select("div.snippet[data-type=web]")),
        blocked=lambda: b'page:"/captcha"' in reply.body,
        next_page=reply.request._replace(params={**params, "offset": offset}) if has_next else None,
    )


SITE = Site("search.brave.com", TRAITS, request, parse, redirect_domain="search.brave.com")
