"""Mojeek. A block is a 403 page, or a 200 that loads a CAPTCHA."""

from datetime import date, timedelta
from typing import TYPE_CHECKING

from ddg_worker.results import SearchResult
from ddg_worker.searching.dates import DAYS_IN
from ddg_worker.searching.engine import ALL_TIME_RANGES, Listing, Query, Traits, result
from ddg_worker.searching.markup import attribute, text_of, with_sites
from ddg_worker.searching.site import Reply, Request, Site

if TYPE_CHECKING:
    from bs4 import Tag

TRAITS = Traits("mojeek", ALL_TIME_RANGES, strict_safe_search=True, scraped=True)


def request(query: Query) -> Request:
    # It has no moderate level, and no OR. Sending s=0 on the first page draws a 403.
    params = {
        "q": with_sites(query.text, query, most_allowed=1),
        "safe": str(int(query.safe_search != "OFF")),
    }
    if query.time_range:
        params["since"] = f"{date.today() - timedelta(days=DAYS_IN[query.time_range]):%Y%m%d}"
    country, language, _ = query.region
    return Request("/search", params, cookies={"arc": "uk" if country == "gb" else country, "lb": language})


def _result(row: "Tag") -> SearchResult | None:
    link = row.find("a")
    return result(text_of(link), attribute(link, "href"), text_of(row.find("p", class_="s")))


def parse(reply: Reply, query: Query) -> Listing:
    start = str(int(reply.request.params.get("s", 1)) + 10)
    has_next = reply.has(f'.pagination a[href$="s={start}"]')
    return reply.listing(
        map(_result, reply.rows("ul.results-standard > li", "h2 > a, p.s")),
        blocked=lambda: reply.has('script[src*="altcha"]') or reply.title.startswith("403"),
        next_page=reply.request.with_params(s=start) if has_next else None,
    )


SITE = Site("www.mojeek.com", TRAITS, request, parse, redirect_domain="mojeek.com")
