"""Baidu, in its desktop and mobile layouts. A result's link is opaque, so the target is read from `mu`.

A block is a redirect to `wappass`, which is not followed, or a small page titled "security verification".
"""

import json
import re
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from ddg_worker.results import SearchResult
from ddg_worker.searching.dates import DAYS_IN, iso_date
from ddg_worker.searching.engine import ALL_TIME_RANGES, Listing, Query, Traits, result
from ddg_worker.searching.markup import attribute, text_of, with_one_site
from ddg_worker.searching.site import Reply, Request, Site

if TYPE_CHECKING:
    from bs4 import Tag

TRAITS = Traits("baidu", ALL_TIME_RANGES, scraped=True)

_AD = "[data-tuiguang], .ec-tuiguang"
# A `result-op` is one of Baidu's own cards.
_ROWS = f"div:is(.result.c-container, .c-result):not(.result-op, {_AD}, :has({_AD}))"
_PARTS = "h3, [class*=summary-text], .c-abstract, [class*=prefix-time]"
_PLACEHOLDER = r"https?://(?:nourl\.ubs|recommend_list)\.baidu\.com"
_PAGE_SIZE = 10


def request(query: Query) -> Request:
    params = {"wd": with_one_site(query), "ie": "utf-8", "pn": "0"}
    if query.time_range:
        now = int(time.time())
        params["gpc"] = f"stf={now - DAYS_IN[query.time_range] * 86_400},{now}|stftype=1"
    return Request("/s", params, headers={"Accept-Language": "zh-CN,zh;q=0.9"})


def _target(row: "Tag") -> str:
    with suppress(ValueError, LookupError, TypeError):
        return attribute(row, "mu") or str(json.loads(attribute(row, "data-log"))["mu"])
    return ""


def _result(row: "Tag") -> SearchResult | None:
    url, heading = _target(row), row.find("h3")
    if heading is None or re.match(_PLACEHOLDER, url):
        return None
    snippet = row.find(class_=re.compile("summary-text|^c-abstract$"))
    shown = text_of(row.find(class_=re.compile("prefix-time")))
    return result(text_of(heading), url, text_of(snippet), iso_date(shown))


def _is_block(reply: Reply) -> bool:
    return (
        "//wappass.baidu.com" in reply.location
        or reply.title == "百度安全验证"
        or reply.has('body > a[href*="//wappass.baidu.com/static/captcha"]')
    )


def parse(reply: Reply, query: Query) -> Listing:
    start = str(int(reply.request.params.get("pn", 0)) + _PAGE_SIZE)
    return reply.listing(
        map(_result, reply.rows(_ROWS, _PARTS)),
        blocked=lambda: _is_block(reply),
        empty=lambda: reply.has("div.nors"),
        # No capture has its page links. A page with nothing new ends the paging.
        next_page=reply.request.with_params(pn=start),
    )


SITE = Site("www.baidu.com", TRAITS, request, parse)
