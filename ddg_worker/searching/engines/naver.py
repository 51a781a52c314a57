"""Naver's web and news tabs. A link's own text ends in a hidden "opens a new window". A block is a 403."""

import re
from typing import TYPE_CHECKING

from ddg_worker.results import SearchResult
from ddg_worker.searching.dates import iso_date
from ddg_worker.searching.engine import ALL_TIME_RANGES, Listing, Query, Traits, result
from ddg_worker.searching.markup import attribute, text_of, with_one_site
from ddg_worker.searching.site import Reply, Request, Site

if TYPE_CHECKING:
    from bs4 import Tag

TRAITS = Traits("naver", ALL_TIME_RANGES, categories=("web", "news"), scraped=True)

_TITLE, _BODY = "sds-comps-text-type-headline1", "sds-comps-text-type-body1"
_BYLINE = "sds-comps-profile-info-subtext"
_ROWS = {"web": ".fds-web-doc-root", "news": f".fds-news-item-list-tab > :has(.{_TITLE})"}
_PARTS = f"a:has(.{_TITLE}), .{_TITLE}, .{_BODY}, .{_BYLINE}"
_PAGE_SIZES = {"web": 15, "news": 10}
_AD = r"https?://(?:ader|adcr)\.naver\.com/"
# A date, or an age such as "5시간 전". A byline may also name a printed page.
_WHEN = r"\s*(?:\d{4}\.\d\d?\.\d\d?\.?|\d+\w{1,2} 전)\s*"


def request(query: Query) -> Request:
    params = {"query": with_one_site(query), "where": _tab(query), "start": "1"}
    if query.time_range:
        params["nso"] = f"p:1{query.time_range[0]}"
    return Request("/search.naver", params)


def _tab(query: Query) -> str:
    return "news" if query.news else "web"


def _result(row: "Tag") -> SearchResult | None:
    title, body = row.find(class_=_TITLE), row.find(class_=_BODY)
    url = attribute(title.find_parent("a"), "href") if title else ""
    if re.match(_AD, url):
        return None
    # They lead the snippet with a date or a file's size, and would fuse with it.
    labels = [label.extract() for label in body.find_all(class_=_BODY)] if body else []
    # Further down, a story's row has the bylines of related ones.
    bylines = row.find_all(class_=[_BYLINE, _TITLE])
    own = bylines[: bylines.index(title)] if title else []
    shown = next((text for text in map(text_of, [*labels, *own]) if re.fullmatch(_WHEN, text)), "")
    return result(text_of(title), url, text_of(body), iso_date(shown))


def parse(reply: Reply, query: Query) -> Listing:
    start = str(int(reply.request.params.get("start", 1)) + _PAGE_SIZES[_tab(query)])
    return reply.listing(
        map(_result, reply.rows(_ROWS[_tab(query)], _PARTS)),
        empty=lambda: reply.has(".api_noresult_wrap"),
        next_page=reply.request.with_params(start=start),
    )


SITE = Site("search.naver.com", TRAITS, request, parse, redirect_domain="search.naver.com")
