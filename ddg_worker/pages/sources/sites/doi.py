"""A paper whose publisher turns robots away, from Crossref's record of its DOI."""

import re
from html import unescape
from typing import Any
from urllib.parse import quote, unquote

from ddg_worker.errors import Unreadable
from ddg_worker.pages.sources.sites.api import Api
from ddg_worker.pages.sources.sites.rule import Rule
from ddg_worker.pages.sources.source import Found, Retrieval
from ddg_worker.reading.composing.fields import joined, list_at, records_at, text_at, texts_at
from ddg_worker.reading.composing.page import Composed, compose, contained, labelled, section, tagged
from ddg_worker.reading.document import Metadata

_API = Api("Crossref's record of the DOI", "https://api.crossref.org", interval=0.2)
_TAG = re.compile(r"</?[a-z][^<>]*>")


async def _get(retrieval: Retrieval, match: re.Match[str]) -> Found:
    doi = unquote(match[1])
    if {".", ".."} & set(doi.split("/")):
        raise Unreadable("The DOI is not valid")
    response = await _API.get(
        retrieval, f"/works/{quote(doi)}/transform/application/vnd.citationstyles.csl+json", "*/*"
    )
    work = await _API.parsed(retrieval, response)
    return await _API.read(retrieval, len(response.body), lambda: work_page(work))


def work_page(work: Any) -> Composed | None:
    if not (title := _line(work, "title")):
        return None
    authors = joined(
        *(
            joined(text_at(each, "given"), text_at(each, "family"), by=" ") or text_at(each, "name")
            for each in records_at(work, "author")
        )
    )
    issued = "-".join(
        part.zfill(2) for day in list_at(work, "issued", "date-parts")[:1] for part in texts_at(day)
    )
    facts = labelled(
        ("Authors", authors),
        (
            "Published in",
            joined(_line(work, "container-title"), text_at(work, "volume"), text_at(work, "page")),
        ),
        ("Date", issued),
        ("Publisher", text_at(work, "publisher")),
        ("Later notices", joined(*(text_at(each, "label") for each in records_at(work, "updated-by")))),
        ("DOI", text_at(work, "DOI")),
    )
    # Its JATS is seldom well formed, and is nearly HTML once its tags lose their prefix.
    markup = text_at(work, "abstract").replace("<jats:title>Abstract</jats:title>", "")
    abstract = contained(
        markup.replace("jats:title>", "h3>").replace("<jats:", "<").replace("</jats:", "</"), 2
    )
    has = "the abstract only" if abstract else "the citation only, with no abstract"
    return compose(
        Metadata(title, authors, issued * (issued.count("-") == 2)),
        [tagged("p", _line(work, "subtitle")), facts, section("Abstract", abstract)],
        f"The publisher's page could not be read. This is {has}, not the paper's full text",
    )


def _line(work: Any, key: str) -> str:
    return unescape(_TAG.sub("", "".join(texts_at(work, key)[:1])))


# Many publishers' own addresses are /doi/ and the DOI.
RULE = Rule(r"(?:(?:dx\.)?doi\.org|[^/]+/doi(?:/(?:abs|full|pdf|epdf))?)/(10\.\d{4,9}(?:/|%2[Ff]).+)", _get)
