"""Startpage. Its home page gives a token, `sc`. A block is a redirect to a CAPTCHA, or an Anubis wall."""

from typing import TYPE_CHECKING

from ddg_worker.results import SearchResult
from ddg_worker.searching.engine import ALL_TIME_RANGES, Listing, Query, Traits, result
from ddg_worker.searching.markup import attribute, text_of, with_sites
from ddg_worker.searching.site import Reply, Request, Site

if TYPE_CHECKING:
    from bs4 import Tag

TRAITS = Traits("google", ALL_TIME_RANGES, strict_safe_search=True, scraped=True)

_ORIGIN = "https://www.startpage.com"
_SAFE_SEARCH = {"STRICT": "heavy", "MODERATE": "moderate", "OFF": "none"}


def _search_request(query: Query, token: str) -> Request:
    country, language, _ = query.region
    form = {
        "query": with_sites(query.text, query),
        "sc": token,
        "qadf": _SAFE_SEARCH[query.safe_search],
        "with_date": query.time_range[:1],
        "cat": "web",
        "t": "device",
        "abd": "1",
        "abe": "1",
        "qsr": "all",
        **dict.fromkeys(("language", "lui"), "english"),
    }
    preferences = {
        "disable_family_filter": _SAFE_SEARCH[query.safe_search],
        "search_results_region": f"{language}-{country.upper()}" if country else "all",
    }
    return Request(
        "/sp/search",
        form=form,
        headers={"Origin": _ORIGIN, "Referer": f"{_ORIGIN}/"},
        cookies={"preferences": "N1N".join(f"{name}EEE{value}" for name, value in preferences.items())},
    )


def _is_wall(reply: Reply) -> bool:
    return "/sp/captcha" in reply.location or reply.has("script#anubis_challenge")


def _result(row: "Tag") -> SearchResult | None:
    link = row.find("a", class_="result-link")
    if link is None:
        return None
    return result(
        text_of(link.find("h2")), attribute(link, "href"), text_of(row.find("p", class_="description"))
    )


def parse(reply: Reply, query: Query) -> Listing | Request:
    form = reply.request.form
    if form is None:
        if token := reply.attribute("form#search input[name=sc]", "value"):
            return _search_request(query, token)
        raise reply.block() if _is_wall(reply) else reply.failure()
    page = str(int(form.get("page", 1)) + 1)
    has_next = reply.has(f'input[name=page][value="{page}"]')
    next_form = {**form, "page": page, "segment": "startpage.udog"}
    return reply.listing(
        map(_result, reply.rows("div.result", "a.result-link, a.result-link h2, p.description")),
        blocked=lambda: _is_wall(reply),
        next_page=reply.request._replace(form=next_form) if has_next else None,
    )


SITE = Site("www.startpage.com", TRAITS, lambda _: Request("/", cookies={"preferences": ""}), parse)
