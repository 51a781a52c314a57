"""A post on X, whose page is a shell behind a login, from the API that embeds posts in other pages."""

import re
from typing import Any
from urllib.parse import urlencode

import turbohtml

from ddg_worker.pages.sources.sites.api import Api
from ddg_worker.pages.sources.sites.rule import Rule
from ddg_worker.pages.sources.source import Found, Retrieval
from ddg_worker.reading.composing.fields import joined, text_at
from ddg_worker.reading.composing.page import Composed, compose, contained
from ddg_worker.reading.document import Metadata
from ddg_worker.reading.html.metadata import iso_date

_API = Api("X's oEmbed API", "https://publish.twitter.com")


async def _get(retrieval: Retrieval, match: re.Match[str]) -> Found:
    query = urlencode({"url": f"https://twitter.com/{match[1]}/status/{match[2]}", "omit_script": "true"})
    response = await _API.get(retrieval, f"/oembed?{query}")
    embedding = await _API.parsed(retrieval, response)
    return await _API.read(retrieval, len(response.body), lambda: post_page(embedding))


def post_page(embedding: Any) -> Composed | None:
    """The post is a quotation's paragraph, and its date the link that ends the quotation."""
    quotation = turbohtml.parse_fragment(contained(text_at(embedding, "html")), positions=False)
    if not (texts := quotation.select("p")):
        return None
    handle = text_at(embedding, "author_url").rstrip("/").rpartition("/")[2]
    author = joined(text_at(embedding, "author_name"), handle and f"(@{handle})", by=" ")
    day = "".join(iso_date(link.text) for link in quotation.select("blockquote > a")[-1:])
    return compose(
        Metadata(joined("Post", author, by=" by "), author, day),
        [text.html for text in texts],
        "A long post is cut short there, and its pictures, quoted post and replies are left out",
    )


RULE = Rule(
    r"(?:mobile\.)?(?:x|twitter)\.com/(\w{1,20})(?:/web)?/status(?:es)?/(\d{1,20})(?:/(?:(?:photo|video)/\d)?)?",
    _get,
)
