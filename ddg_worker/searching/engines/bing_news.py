"""The fragments that Bing's news page loads. Its block and empty marks are assumed to be the web's."""

from typing import TYPE_CHECKING

from ddg_worker.results import SearchResult
from ddg_worker.searching.dates import iso_date
from ddg_worker.searching.engine import Listing, Query, Traits, result
from ddg_worker.searching.engines.bing import CHALLENGE
from ddg_worker.searching.markup import attribute, text_of, with_sites
from ddg_worker.searching.site import Reply, Request, Site

if TYPE_CHECKING:
    from bs4 import Tag

_INTERVALS = {"day": "7", "week": "8", "month": "9"}
_PAGE_SIZE = 10

TRAITS = Traits("bing", tuple(_INTERVALS), categories=("news",), scraped=True)


def _market(query: Query) -> str:
    country, language, _ = query.region
    if country == "cn":  # Mainland China has no news.
        return "en-HK"
    return f"{language}-{country.upper()}" if country else "en-US"


def request(query: Query) -> Request:
    params = {"q": with_sites(query.text, query), "InfiniteScroll": "1", "first": "1", "SFX": "0"}
    params |= {"form": "PTFTNR", "mkt": _market(query)}
    if query.time_range:
        params["qft"] = f'interval="{_INTERVALS[query.time_range]}"'
    headers = {"Referer": "https://www.bing.com/news/search"}
    return Request("/news/infinitescrollajax", params, headers=headers, from_script=True)


def _result(row: "Tag", query: Query) -> SearchResult | None:
    link = row.find("a", class_="title")
    shown = attribute(row.find("span", attrs={"aria-label": True}), "aria-label")
    published = iso_date(shown, month_first=_market(query).endswith(("US", "PH")))
    return result(text_of(link), attribute(link, "href"), text_of(row.find(class_="snippet")), published)


def parse(reply: Reply, query: Query) -> Listing:
    page = int(reply.request.params.get("SFX", 0)) + 1
    return reply.listing(
        (_result(row, query) for row in reply.rows("div.newsitem", "a.title, .snippet, span[aria-label]")),
        blocked=lambda: reply.has(CHALLENGE),
        empty=lambda: reply.has("li.b_no"),
        # Past the end, the last page repeats, which ends the paging.
        next_page=reply.request.with_params(first=str(page * _PAGE_SIZE + 1), SFX=str(page)),
    )


SITE = Site("www.bing.com", TRAITS, request, parse, redirect_domain="bing.com")
