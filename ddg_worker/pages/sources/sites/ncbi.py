"""PubMed's abstracts and PubMed Central's papers, from NCBI's E-utilities."""

import re
from contextlib import suppress
from datetime import date

from turbohtml import Element

from ddg_worker.errors import WorkerError
from ddg_worker.pages.sources import plain
from ddg_worker.pages.sources.sites.api import Api
from ddg_worker.pages.sources.sites.rule import Rule
from ddg_worker.pages.sources.source import Found, Retrieval
from ddg_worker.pages.sources.timing import part_of_time
from ddg_worker.reading.composing.data import parse_xml
from ddg_worker.reading.composing.fields import joined
from ddg_worker.reading.composing.jats import from_jats, text_of
from ddg_worker.reading.composing.page import Composed, compose, labelled, section, tagged, wrapped
from ddg_worker.reading.document import Document, Metadata

_API = Api("NCBI's E-utilities", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils", interval=0.35)
_ABSTRACT_ONLY = "This is the abstract only, not the paper's full text"
_NO_ABSTRACT = "This is the citation only: it has no abstract or full text"
# A page this many times as long as the abstract has the paper.
_PAPER_RATIO = 3


async def _fetched(retrieval: Retrieval, database: str, number: str) -> bytes:
    path = f"/efetch.fcgi?db={database}&id={number}&retmode=xml&tool=ddg-worker"
    return (await _API.get(retrieval, path, "application/xml")).body


async def _abstract(retrieval: Retrieval, match: re.Match[str]) -> Found:
    body = await _fetched(retrieval, "pubmed", match[1])
    return await _API.read(retrieval, len(body), lambda: pubmed_page(body))


async def _paper(retrieval: Retrieval, match: re.Match[str]) -> Found:
    body = await _fetched(retrieval, "pmc", match[1])
    found = await _API.read(retrieval, len(body), lambda: pmc_page(body))
    if {_ABSTRACT_ONLY, _NO_ABSTRACT} & set(found.download.notes):
        # Some publishers let the site show a paper that its API may not give.
        with suppress(WorkerError), part_of_time(retrieval, 0.25):
            page = await plain.get(retrieval)
            if _length(page) > _PAPER_RATIO * _length(found):
                return page
    return found


def _length(found: Found) -> int:
    return len(found.outcome.text) if isinstance(found.outcome, Document) else 0


def pubmed_page(body: bytes) -> Composed | None:
    root = parse_xml(body)
    if root is None or not (title := text_of(root, "ArticleTitle, BookTitle")):
        return None
    authors = joined(
        *(
            joined(
                text_of(each, "ForeName"), text_of(each, "LastName"), text_of(each, "CollectiveName"), by=" "
            )
            for each in root.select("AuthorList > Author")
        )
    )
    central = text_of(root, "PubmedData > ArticleIdList > [IdType=pmc]")
    published = (text_of(root, f"PubDate > {part}") for part in ("Year", "Month", "Day", "MedlineDate"))
    facts = labelled(
        ("Authors", authors),
        (
            "Journal",
            joined(text_of(root, "Journal > Title"), text_of(root, "Volume"), text_of(root, "MedlinePgn")),
        ),
        ("Date", joined(*published, by=" ")),
        ("Type", joined(*(each.text for each in root.select("PublicationType")))),
        ("Retraction", text_of(root, "[RefType=RetractionIn] > RefSource")),
        ("Erratum", text_of(root, "[RefType=ErratumIn] > RefSource")),
        ("DOI", text_of(root, "ELocationID[EIdType=doi], PubmedData > ArticleIdList > [IdType=doi]")),
        ("Full text", central and f"https://pmc.ncbi.nlm.nih.gov/articles/{central}/"),
    )
    abstract = "".join(
        tagged("h3", part.attr("Label") or "") + wrapped("p", from_jats(part))
        for part in root.select("Abstract > AbstractText")
    )
    about = Metadata(title, authors, _day(root.select_one("ArticleDate"), "Year", "Month", "Day"))
    return compose(
        about, [facts, section("Abstract", abstract)], _ABSTRACT_ONLY if abstract else _NO_ABSTRACT
    )


def pmc_page(body: bytes) -> Composed | None:
    root = parse_xml(body)
    article = root if root is None or root.tag == "article" else root.select_one("article")
    if article is None or not (title := text_of(article, "front title-group > article-title")):
        return None
    authors = joined(
        *(
            joined(text_of(each, "given-names"), text_of(each, "surname"), by=" ") or text_of(each, "collab")
            for each in article.select("front contrib[contrib-type=author], [content-type=author] > contrib")
        )
    )
    facts = labelled(
        ("Authors", authors),
        (
            "Journal",
            joined(text_of(article, "front journal-title"), text_of(article, "article-meta > volume")),
        ),
        ("DOI", text_of(article, "front article-id[pub-id-type=doi]")),
    )
    abstract = "".join(map(from_jats, article.select(":scope > front abstract")))
    text, rest = (
        "".join(from_jats(part) for part in article if isinstance(part, Element) and part.tag in tags)
        for tags in (("body",), ("back", "floats-group"))
    )
    days = (_day(each, "year", "month", "day") for each in article.select("article-meta > pub-date"))
    lacks = "Figures are given by their captions" if text else _ABSTRACT_ONLY if abstract else _NO_ABSTRACT
    return compose(
        Metadata(title, authors, min(filter(None, days), default="")), [facts, abstract, text, rest], lacks
    )


def _day(holder: Element | None, *parts: str) -> str:
    with suppress(ValueError, OverflowError):
        return "" if holder is None else date(*(int(text_of(holder, part)) for part in parts)).isoformat()
    return ""


PUBMED = Rule(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/(\d{1,10})/?", _abstract)
PMC = Rule(r"(?:pmc\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pmc)/articles/(?:PMC|pmc)?(\d{1,10})/?", _paper)
