"""DuckDuckGo's lite page, which is gated apart from the html one. A result is a run of table rows."""

from typing import TYPE_CHECKING

from ddg_worker.searching.engine import Listing, Query
from ddg_worker.searching.engines.duckduckgo import TRAITS, form_request, listing, organic
from ddg_worker.searching.site import Reply, Site

if TYPE_CHECKING:
    from bs4 import Tag


def parse(reply: Reply, query: Query) -> Listing:
    pairs: list[tuple[Tag, Tag | None]] = []
    # In document order, so that a result with no snippet cannot take its neighbour's.
    for element in reply.rows(":is(a.result-link, .result-snippet):not(tr.result-sponsored *)"):
        if element.name == "a":
            pairs.append((element, None))
        elif pairs:
            pairs[-1] = (pairs[-1][0], element)
    return listing(reply, (organic(link, snippet) for link, snippet in pairs))


SITE = Site("lite.duckduckgo.com", TRAITS, lambda query: form_request(query, "lite"), parse)
