"""Brave's result page. It answers nonsense with loose matches, so no page counts as an empty answer."""

from typing import TYPE_CHECKING

from ddg_worker.results import SearchResult
from ddg_worker.searching.engine import ALL_TIME_RANGES, Listing, Query, Traits, result
from ddg_worker.searching.markup import as_words, attribute, text_of, with_sites
from ddg_worker.searching.regions import BRAVE_COUNTRIES
from ddg_worker.searching.site import Reply, Request, Site

if TYPE_CHECKING:
    from bs4 import Tag

TRAITS = Traits("brave", ALL_TIME_RANGES, strict_safe_search=True, scraped=True)

_PARTS = "a:has(div.title), div.title, .generic-snippet .content"
# The languages of its menus. A browser would never send another.
_INTERFACES = ("ca", "de-de", "en-ca", "en-gb", "en-us", "es", "fr-ca", "fr-fr", "ja-jp", "pt-br", "sq-al")


def request(query: Query) -> Request:
    country, language, _ = query.region
    params = {"q": with_sites(as_words(query.text), query), "source": "web"}
    if query.time_range:
        params["tf"] = f"p{query.time_range[0]}"
    cookies = {
        "safesearch": query.safe_search.lower(),
        "country": country if country in BRAVE_COUNTRIES else "all",
        "ui_lang": next((ui for ui in (f"{language}-{country}", language) if ui in _INTERFACES), "en-us"),
        "useLocation": "0",
        "summarizer": "0",
    }
    return Request("/search", params, cookies=cookies)


def _result(row: "Tag") -> SearchResult | None:
    # An ad's link is relative, so it yields no result.
    url = attribute(row.find("a", href=True), "href")
    return result(text_of(row.find("div", class_="title")), url, text_of(row.find(class_="content")))


def parse(reply: Reply, query: Query) -> Listing:
    offset = str(int(reply.request.params.get("offset", 0)) + 1)
    has_next = reply.has(f'a[href^="/search"][href*="offset={offset}"]')
    return reply.listing(
        map(_result, reply.rows("div.snippet[data-type=web]", _PARTS, without=".site-name-wrapper")),
        blocked=lambda: b'page:"/captcha"' in reply.body,
        next_page=reply.request.with_params(offset=offset) if has_next else None,
    )


SITE = Site("search.brave.com", TRAITS, request, parse, redirect_domain="search.brave.com")
