"""Apple's documentation, whose pages are shells that draw DocC's JSON."""

import re

from ddg_worker.errors import Unreadable
from ddg_worker.pages.sources import copies
from ddg_worker.pages.sources.sites.rule import Rule, page_of
from ddg_worker.pages.sources.source import Found, Retrieval
from ddg_worker.reading.composing import docc
from ddg_worker.reading.composing.data import parse_json


async def _get(retrieval: Retrieval, match: re.Match[str]) -> Found:
    address = f"https://developer.apple.com/tutorials/data/{match[1].rstrip('/')}.json"
    body = (await copies.file_at(retrieval, address, "application/json")).body
    composed = await copies.compute(retrieval, len(body), lambda check: docc.article(parse_json(body), check))
    if not composed:
        raise Unreadable("The page's data is not DocC's")
    return await copies.read_composed(
        retrieval, page_of(retrieval), composed, f"the page's DocC data at {address}"
    )


RULE = Rule(
    r"developer\.apple\.com/((?:documentation/|design/human-interface-guidelines|tutorials/(?!data/)).*)",
    _get,
)
