"""RSS and Atom, as a list of entries."""

import re
from collections.abc import Callable
from html import escape

import turbohtml

from ddg_worker.reading.document import Document
from ddg_worker.reading.formats import html
from ddg_worker.reading.formats import text as plain_text
from ddg_worker.reading.formats.format import Check, Content, Format
from ddg_worker.reading.html.limits import refuse_dense
from ddg_worker.reading.html.markdown.page import write
from ddg_worker.reading.html.metadata import iso_date, title_line
from ddg_worker.reading.html.parsing import parse
from ddg_worker.reading.sniffing import close_empty_elements, decode, media_type, opening

_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_ROOT = re.compile(r"<(?:rss|feed)[\s>]|<rdf:RDF\s[^>]*purl\.org/rss/")


def accepts(head: bytes, content_type: str, url: str) -> bool:
    return bool(_ROOT.match(opening(head, content_type))) and media_type(content_type) != "text/markdown"


def read(content: Content, check: Check) -> Document:
    if not (listing := as_html(decode(content.body, content.content_type), check)):
        return plain_text.read(content, check)
    page = parse(listing.encode(), "text/html; charset=utf-8", content.url, check, full=True)
    return write(page, range(len(page.layout.blocks)), content.options.links, check)


def as_html(text: str, check: Callable[[], None]) -> str | None:
    """A page that lists the feed's entries, or nothing if this is no feed after all."""
    # Feeds are often not well formed, so the forgiving HTML parser reads them. It knows neither of these.
    markup = close_empty_elements(_CDATA.sub(lambda match: escape(match[1]), text).encode())
    refuse_dense(markup)
    feed = turbohtml.parse(markup, encoding="utf-8", positions=False).feed()
    if feed is None:
        return None
    parts = [f"<title>{_plain(feed.title)}</title><body><p>{_plain(feed.description)}</p>"]
    for entry in feed.entries:
        check()
        title = _plain(entry.title) or "Untitled"
        heading = f'<a href="{escape(entry.link)}">{title}</a>' if entry.link else title
        byline = ", ".join(
            filter(None, (iso_date(entry.published or entry.updated or ""), _plain(entry.author)))
        )
        # Atom content can be binary.
        content = entry.content if isinstance(entry.content, str) else entry.summary or ""
        parts.append(f"<h2>{heading}</h2><p>{byline}</p><div>{_contained(content)}</div>")
    if not feed.entries:
        parts.append("<p>This feed has no entries.</p>")
    return "".join(parts)


def _plain(text: str | None) -> str:
    return escape(title_line(turbohtml.unescape(text or "")))


def _contained(markup: str) -> str:
    """An entry's markup with its tags closed, and its headings ranked below the entry's own."""
    refuse_dense(markup.encode())
    fragment = turbohtml.parse_fragment(markup, positions=False)
    for heading in fragment.select("h1, h2"):
        heading.tag = "h3"
    return fragment.inner_html


FORMAT = Format("feed", accepts, read, child_memory=html.child_memory)
