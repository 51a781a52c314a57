"""Bing's result page.

It answers some scripts with a decoy. The home page's cookies, `form`, and leaving out `count` are reported to
make that rarer. In mainland China, `www` redirects to `cn`, whose markup is the same.
"""

import base64
import re
import time
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlsplit

from ddg_worker.results import SearchResult
from ddg_worker.searching.dates import DAYS_IN, iso_date
from ddg_worker.searching.decoys import Decoy, is_decoy
from ddg_worker.searching.engine import ALL_TIME_RANGES, Listing, Query, Traits, result
from ddg_worker.searching.markup import attribute, text_of, with_sites
from ddg_worker.searching.site import Reply, Request, Site

if TYPE_CHECKING:
    from bs4 import Tag

TRAITS = Traits("bing", ALL_TIME_RANGES, strict_safe_search=True, scraped=True)
CHALLENGE = "div.captcha, #turnstile-widget"

_PERIODS = {"day": "ez1", "week": "ez2", "month": "ez3"}
# Naming one of these is reported to draw a decoy every time.
_UNNAMED_COUNTRIES = ("", "us", "cn", "ru")


def request(query: Query) -> Request:
    country, language, _ = query.region
    params = {"q": with_sites(query.text, query), "form": "QBRE", "adlt": query.safe_search.lower()}
    if language:
        params["setlang"] = language
    if country not in _UNNAMED_COUNTRIES:
        params["cc"] = country
    if query.time_range:
        today = int(time.time() // 86_400)
        period = _PERIODS.get(query.time_range, f"ez5_{today - DAYS_IN['year']}_{today}")
        params["filters"] = f'ex1:"{period}"'
    return Request("/search", params)


def _target(url: str) -> str:
    """Nothing for an ad, or for a wrapped link that does not decode."""
    own = re.match(r"(?:https?://(?:\w+\.)?bing\.com)?/(ck/a|aclick)\?", url)
    if own is None:
        return url
    wrapped = re.search(r"[?&]u=a1([\w-]+)", url) if own[1] == "ck/a" else None
    try:
        return _target(base64.urlsafe_b64decode(f"{wrapped[1]}==").decode()) if wrapped else ""
    except ValueError:
        return ""


def _result(row: "Tag") -> SearchResult | None:
    heading = row.find("h2")
    if heading is None:
        return None
    link = heading.find("a") or heading.find_parent("a")
    snippet = text_of(row.find("p"))
    # A date leads the snippet, marked as one or not.
    lead, dot, rest = snippet.partition("·")
    is_dated = dot and (row.find(class_="news_dt") or iso_date(lead) != lead.strip())
    snippet, published = (rest, iso_date(lead)) if is_dated else (snippet, "")
    return result(text_of(heading), _target(attribute(link, "href")), snippet, published)


def parse(reply: Reply, query: Query) -> Listing:
    first = parse_qs(urlsplit(reply.attribute("a.sb_pagN", "href")).query).get("first")
    rows = reply.rows(
        "li.b_algo:not(.b_ad *)", "h2, h2 a, a:has(h2), p, p .news_dt", without=".algoSlug_icon"
    )
    listing = reply.listing(
        map(_result, rows),
        blocked=lambda: reply.has(CHALLENGE),
        empty=lambda: reply.has("li.b_no"),
        next_page=reply.request.with_params(first=first[0]) if first else None,
    )
    if is_decoy(query.text, listing.results):
        raise Decoy("Its results are not about the query", page=reply.body)
    return listing


SITE = Site("www.bing.com", TRAITS, request, parse, redirect_domain="bing.com", home_page_every=30 * 60)
