"""Mojeek. A block is a 403 page, or a 200 that loads a CAPTCHA."""

from datetime import date, timedelta
from typing import TYPE_CHECKING

from ddg_worker.results import SearchResult
from ddg_worker.searching.engine import ALL_TIME_RANGES, Listing, Query, Traits, result
from ddg_worker.searching.markup import attribute, text_of, with_sites
from ddg_worker.searching.scraping import Reply, Request, Site

if TYPE_CHECKING:
    from bs4 import Tag

TRAITS = Traits("mojeek", ALL_TIME_RANGES, strict_safe_search=True, scraped=True)

_DAYS = {"day": 1, "week": 7, "month": 31, "year": 365}


def request(query: Query) -> Request:
    # It has no moderate level, and no OR. Sending s=0 on the first page draws a 403.
    params = {
        "q": with_sites(query.text, query, most_allowed=1),
        "safe": str(int(query.safe_search != "OFF")),
    }
    if query.time_range:
        params["since"] = f"{date.today() - timedelta(days=_DAYS[query.time_range]):%Y%m%d}"
    country, language, _ = query.region
    return Request("/search", params, cookies={"arc": "uk" if country == "gb" else country, "lb": language})


def _result(row: "Tag") -> SearchResult | None:
    link = row.select_one("h2 > a")
    return result(text_of(link), attribute(link, "href"), text_of(row.find("p", class_="s")))


def parse(reply: Reply, query: Query) -> Listing:
    page, params = reply.page, reply.request.params
    start = str(int(params.get("s", 1)) + 10)
    has_next = page.select_one(f'.pagination a[href$="s={start}"]')
    return reply.listing(
        map(_result, page.select("ul.results-standard > li")),
        blocked=lambda: page.select_one('script[src*="altcha"]') or text_of(page.title).startswith("403"),
        next_page=reply.request._replace(params={**params, "s": start}) if has_next else None,
    )


SITE = Site("www.mojeek.com", TRAITS, request, parse, redirect_domain="mojeek.com")
