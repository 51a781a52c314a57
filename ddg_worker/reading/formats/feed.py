"""RSS and Atom, as a list of entries."""

import re
from collections.abc import Callable
from dataclasses import replace
from html import escape

import turbohtml
from turbohtml import Element

from ddg_worker.reading.composing.page import contained
from ddg_worker.reading.document import Document, Metadata
from ddg_worker.reading.formats import html
from ddg_worker.reading.formats import text as plain_text
from ddg_worker.reading.formats.format import Check, Content, Format
from ddg_worker.reading.html.dates import iso_date
from ddg_worker.reading.html.limits import refuse_dense
from ddg_worker.reading.html.markdown.page import write
from ddg_worker.reading.html.metadata import title_line
from ddg_worker.reading.html.parsing import parse
from ddg_worker.reading.sniffing import close_empty_elements, decode, media_type, opening

_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_ROOT = re.compile(r"<(?:rss|feed)[\s>]|<rdf:RDF\s[^>]*purl\.org/rss/")
_MARKUP = re.compile(r"</(?:p|a|div|li|b|i|em|strong|span)>|<br ?/?>|<img ")
_SUMMARIES = ("media:description", "itunes:summary", "itunes:subtitle")


def accepts(head: bytes, content_type: str, url: str) -> bool:
    return bool(_ROOT.match(opening(head, content_type))) and media_type(content_type) != "text/markdown"


def read(content: Content, check: Check) -> Document:
    if not (listing := as_html(decode(content.body, content.content_type), check)):
        return plain_text.read(content, check)
    page = parse(listing.encode(), "text/html; charset=utf-8", content.url, check, full=True)
    document = write(page, range(len(page.layout.blocks)), content.options.links, check)
    # Any date or author would be an entry's.
    return replace(document, metadata=Metadata(document.metadata.title))


def as_html(text: str, check: Callable[[], None]) -> str | None:
    """A page that lists the feed's entries, or nothing if this is no feed after all."""
    # Feeds are often not well formed, so the forgiving HTML parser reads them. It knows neither of these.
    markup = close_empty_elements(_CDATA.sub(lambda match: escape(match[1]), text).encode())
    refuse_dense(markup)
    tree = turbohtml.parse(markup, encoding="utf-8", positions=False)
    for construct in tree.select("feed :is(title, subtitle, summary, content)"):
        check()
        _as_escaped_html(construct)
    if (feed := tree.feed()) is None:
        return None
    # The library reads no enclosures and no extensions. RDF, which has none, lists entries in its own order.
    elements = tree.select("entry" if feed.type == "atom" else "item")
    if feed.type == "rdf" or len(elements) != len(feed.entries):
        elements = [Element("item")] * len(feed.entries)
    parts = [f"<title>{_plain(feed.title)}</title><body><p>{_plain(feed.description)}</p>"]
    for entry, element in zip(feed.entries, elements, strict=True):
        check()
        title = _plain(entry.title) or "Untitled"
        files, link = _files(element), escape(entry.link or "")
        heading = f'<a href="{link}">{title}</a>' if link and f'"{link}"' not in files else title
        author = entry.author or _extension(element, "itunes:author")
        byline = ", ".join(filter(None, (iso_date(entry.published or entry.updated or ""), _plain(author))))
        # Atom content can be binary.
        content = (isinstance(entry.content, str) and entry.content) or entry.summary or _summary(element)
        parts.append(f"<h2>{heading}</h2><p>{byline}</p>{contained(content, below=2)}{files}")
    if not feed.entries:
        parts.append("<p>This feed has no entries.</p>")
    return "".join(parts)


def _as_escaped_html(construct: Element) -> None:
    """Atom's text is plain, HTML or XHTML. Make a title's plain and any other HTML, as they are in RSS."""
    kind, text = (construct.attr("type") or "").lower(), construct.text
    if construct.tag in ("title", "subtitle"):
        if "html" in kind:
            refuse_dense(text.encode())
            text = turbohtml.parse_fragment(text, positions=False).text
        construct.text = escape(text) if kind else text
    elif "xhtml" in kind:
        construct.text = construct.inner_html
    elif kind in ("", "text", "text/plain") and not construct.find():
        construct.text = _text_as_html(text, is_certain=bool(kind))
    else:
        return
    construct.attrs["type"] = "text" if construct.tag in ("title", "subtitle") else "html"


def _text_as_html(text: str, *, is_certain: bool) -> str:
    """Many feeds put HTML where they declare no type."""
    if not is_certain and _MARKUP.search(text):
        return text
    return escape(text.strip()).replace("\n\n", "<p>")


def _extension(entry: Element, tag: str) -> str:
    return next((element.text for element in entry.iter_elements(tag)), "")


def _summary(entry: Element) -> str:
    text = next(filter(None, (_extension(entry, tag).strip() for tag in _SUMMARIES)), "")
    return _text_as_html(text, is_certain=False).replace("\n", "<br>")


def _files(entry: Element) -> str:
    """A link to each file that the entry encloses."""
    types = {
        file.attr("url") or file.attr("href"): file.attr("type") or ""
        for file in entry.iter_elements(("enclosure", "link", "media:content"))
        if file.tag == "enclosure"
        or file.attr("rel") == "enclosure"
        or (file.tag != "link" and (file.attr("type") or "").startswith(("audio/", "video/")))
    }
    return "".join(
        f'<p><a href="{escape(url)}">Enclosure{f" ({_plain(kind)})" if kind else ""}</a></p>'
        for url, kind in types.items()
        if url
    )


def _plain(text: str | None) -> str:
    return escape(title_line(turbohtml.unescape(text or "")))


FORMAT = Format("feed", accepts, read, child_memory=html.child_memory)
