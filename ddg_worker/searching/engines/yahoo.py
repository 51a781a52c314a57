"""Yahoo, which alternates between two layouts.

A first request is redirected through a pixel that sets a cookie. A block is an empty body, a redirect that
leads nowhere or in a loop, the consent page, or the 500 that a client without that cookie gets. Nothing marks
an empty answer.
"""

import re
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, unquote, urlsplit

from ddg_worker.results import SearchResult
from ddg_worker.searching.engine import Listing, Query, Traits, result
from ddg_worker.searching.markup import attribute, text_of, with_sites
from ddg_worker.searching.site import Reply, Request, Site

if TYPE_CHECKING:
    from bs4 import Tag

TRAITS = Traits("bing", ("day", "week", "month"), strict_safe_search=True, scraped=True)

_SAFE_SEARCH = {"STRICT": "r", "MODERATE": "i", "OFF": "p"}
_COUNTRY_HOSTS = {"gb": "uk"} | {
    country: country for country in re.findall(r"\w+", "ar br ca cl co de es fr hk in it mx pe ph sg th tw")
}
_CHINESE = {"cn": "zh_chs", "sg": "zh_chs"}


def request(query: Query) -> Request:
    country, language, _ = query.region
    if language == "zh":
        language = _CHINESE.get(country, "zh_cht")
    params = {"p": with_sites(query.text, query)}
    if query.time_range:
        params["btf"] = query.time_range[0]
    only_language = f"&fl=1&vl=lang_{language}" if language else ""
    return Request(
        "/search",
        params,
        cookies={"sB": f"v=1&vm={_SAFE_SEARCH[query.safe_search]}{only_language}&pn=10&rw=new&userset=1"},
        host=f"{_COUNTRY_HOSTS[country]}.search.yahoo.com" if country in _COUNTRY_HOSTS else "",
    )


def _target(url: str) -> str:
    wrapped = re.match(r"https?://(?:[\w-]+\.)*search\.yahoo\.com/(?:.*?/)?RU=([^/]*)", url)
    return unquote(wrapped[1]) if wrapped else url


def _result(row: "Tag") -> SearchResult | None:
    link = row.find("a")
    url = _target(attribute(link, "href"))
    if link is None or re.match(r"https?://(\w+\.)?bing\.com/aclick", url):
        return None
    # Where the heading holds the link, its text starts with a breadcrumb.
    title = text_of(link.find("h3")) or attribute(link, "aria-label") or text_of(link)
    snippet = row.find(class_="compText")
    is_own = snippet is not None and snippet.find_parent(class_="algo-sr") is row  # Rows may nest.
    return result(title, url, text_of(snippet) if is_own else "")


def _is_empty(reply: Reply) -> bool:
    outbound = re.compile(r"(https?:)?//(?!([\w-]+\.)*yahoo\.com(/|$))")
    targets = (_target(link.attr("href") or "") for link in reply.page.select("#web a"))
    return reply.has("#web") and not any(map(outbound.match, targets))


def _is_block(reply: Reply) -> bool:
    is_blank = reply.status == 200 and not reply.body.strip()
    return bool(reply.location) or is_blank or reply.status == 500 or reply.has("form.consent-form")


def parse(reply: Reply, query: Query) -> Listing:
    offered = parse_qs(urlsplit(reply.attribute("a.next", "href")).query)
    paging: dict[str, str] = {name: offered[name][0] for name in ("b", "pz") if name in offered}
    # Before the rows are cut, which takes links out of the page.
    is_empty = _is_empty(reply)
    return reply.listing(
        map(_result, reply.rows(".algo-sr", ".compTitle a[href], .compTitle a h3, .compText")),
        blocked=lambda: _is_block(reply),
        empty=lambda: is_empty,
        next_page=reply.request.with_params(**paging) if paging else None,
    )


SITE = Site("search.yahoo.com", TRAITS, request, parse, redirect_domain="yahoo.com", blocks_by_loop=True)
