"""DuckDuckGo's script-free page. The lite page shares its form, links and challenge.

A block is usually a 202 with a picture puzzle, but may be a 200, a 403 or an empty body. A further page must
post back the Next form whole: asking without its `vqd` gets the client flagged.
"""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.parse import unquote

from ddg_worker.results import SearchResult
from ddg_worker.searching.engine import ALL_TIME_RANGES, Listing, Query, Traits, result
from ddg_worker.searching.markup import as_words, attribute, text_of, with_sites
from ddg_worker.searching.site import Reply, Request, Site

if TYPE_CHECKING:
    from bs4 import Tag

TRAITS = Traits("bing", ALL_TIME_RANGES, strict_safe_search=True, scraped=True)
SAFE_SEARCH = {"STRICT": "1", "MODERATE": "-1", "OFF": "-2"}

_OWN_LINK = r"(?:(?:https?:)?//(?:\w+\.)?duckduckgo\.com)?"


def form_request(query: Query, edition: str) -> Request:
    origin = f"https://{edition}.duckduckgo.com"
    region, period = query.region.duckduckgo, query.time_range[:1]
    form = {"q": with_sites(as_words(query.text), query), "b": "", "kl": region or "wt-wt", "df": period}
    return Request(
        f"/{edition}/",
        form=form | {"kp": SAFE_SEARCH[query.safe_search]},
        # What a browser sends when it submits the page's own form.
        headers={
            "Origin": origin,
            "Referer": f"{origin}/{edition}/",
            "Sec-Fetch-Dest": "document",
            "Sec-Fetch-Mode": "navigate",
            "Sec-Fetch-Site": "same-origin",
            "Sec-Fetch-User": "?1",
        },
        cookies={"kl": region, "df": period, "kp": ""},
    )


def organic(link: "Tag | None", snippet: "Tag | None", published: str = "") -> SearchResult | None:
    url = attribute(link, "href")
    if wrapped := re.match(_OWN_LINK + r"/l/?\?(?:.*&)?uddg=([^&]*)", url):
        url = unquote(wrapped[1])
    is_ad = re.match(_OWN_LINK + r"/y\.js", url)
    return None if is_ad else result(text_of(link), url, text_of(snippet), published)


def listing(reply: Reply, results: Iterable[SearchResult | None]) -> Listing:
    return reply.listing(
        results,
        blocked=lambda: (
            reply.has("form#challenge-form, [class*=anomaly-modal]")
            or (reply.status == 200 and not reply.body.strip())
        ),
        empty=lambda: reply.has(".no-results__message, .result--no-result"),
        empty_statuses=(200, 202),
        next_page=_next_page(reply),
    )


def _next_page(reply: Reply) -> Request | None:
    form = reply.page.select_one("form:has(input[type=submit][value^=Next])")
    if form is None:
        return None
    fields = {f.attr("name") or "": f.attr("value") or "" for f in form.select("input[type=hidden][name]")}
    filters = {
        name: value for name, value in (reply.request.form or {}).items() if name in ("kl", "df", "kp")
    }
    return reply.request._replace(form=fields | filters)


def _result(row: "Tag") -> SearchResult | None:
    stamp = re.search(r"(\d{4}-\d\d-\d\d)T\d\d:", text_of(row.find("span")))
    return organic(
        row.find("a", class_="result__a"), row.find(class_="result__snippet"), stamp[1] if stamp else ""
    )


def parse(reply: Reply, query: Query) -> Listing:
    parts = "a.result__a, .result__snippet, .result__extras__url > span:not(.result__icon)"
    return listing(reply, map(_result, reply.rows("div.result:not(.result--ad):has(a.result__a)", parts)))


SITE = Site("html.duckduckgo.com", TRAITS, lambda query: form_request(query, "html"), parse)
