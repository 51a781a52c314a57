"""A page's title and publication date."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from email.utils import parsedate_tz

import turbohtml
from turbohtml import Element

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.document import Metadata
from ddg_worker.reading.html.declared import Declared

_DATE_NAMES = (
    "article:published_time og:article:published_time og:published_time datepublished "
    "citation_publication_date citation_date dc.date.issued dcterms.issued dcterms.created pubdate "
    "parsely-pub-date publishdate publish-date publish_date publication_date dc.date dcterms.date date"
)
_NUMERIC_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?:[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)(?!\d)|(\d\d)(\d\d)(?!\d))"
)
_JSON_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_MAX_TITLE = 300


def read(
    tree: turbohtml.Document, found: Mapping[str, Sequence[Element]], declared: Declared, url: str
) -> Metadata:
    """`found` has the page's elements of some tags. It is called before any extractor changes the tree."""
    return Metadata(
        title(found["title"], declared.meta, found["h1"]),
        published=published(declared.meta, found["script"], found["time"]),
    )


def title(titles: Sequence[Element], metas: Mapping[str, str], headings: Sequence[Element]) -> str:
    own = next((element.text for element in titles if not element.closest("svg")), "")
    text = title_line(own) or title_line(metas.get("og:title", ""))
    return text or (title_line(headings[0].text).rstrip("¶ ") if headings else "")


def title_line(text: str) -> str:
    return one_line(text)[:_MAX_TITLE].rstrip()


def published(metas: Mapping[str, str], scripts: Sequence[Element], times: Sequence[Element]) -> str:
    return next(filter(None, map(iso_date, _stated_dates(metas, scripts, times))), "")


def _stated_dates(
    metas: Mapping[str, str], scripts: Sequence[Element], times: Sequence[Element]
) -> Iterator[str]:
    """From the most explicit statement to the least."""
    first, *others = _DATE_NAMES.split()
    yield metas.get(first, "")
    for script in scripts:
        if script.attr("type") == "application/ld+json" and (match := _JSON_DATE.search(script.text)):
            yield match[1]
    yield from (metas[name] for name in others if name in metas)
    for time in times[:20]:
        marked = time.matches("[pubdate], [itemprop~=datePublished], .published, .dt-published")
        # A <time> elsewhere may date a comment, an event or a teaser.
        holder = time.closest("article, header, aside, nav, li")
        if (
            marked
            or (holder is not None and holder.find("h1") is not None)
            or _is_sole_article(holder, times)
        ):
            yield time.attr("datetime") or time.text


def _is_sole_article(holder: Element | None, times: Sequence[Element]) -> bool:
    return holder is not None and len(times) <= 2 and holder.tag in ("article", "header")


def iso_date(text: str) -> str:
    """YYYY-MM-DD from a numeric date, a mail-style one or "March 5, 2024"; otherwise nothing."""
    text = text[:80]
    if match := _NUMERIC_DATE.search(text):
        year, month, day = (int(group) for group in match.groups() if group)
    elif parsed := parsedate_tz(text) or parsedate_tz(f"{text.strip()} 00:00"):
        year, month, day = parsed[:3]
    else:
        return ""
    try:
        return date(year, month, day).isoformat() if year > 1900 else ""
    except (ValueError, OverflowError):
        return ""
