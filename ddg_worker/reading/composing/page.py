"""A composed page is all content, so it is marked to be read whole."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

import turbohtml

from ddg_worker.reading.document import Metadata
from ddg_worker.reading.html.limits import refuse_dense
from ddg_worker.text import encodable

HTML = "text/html; charset=utf-8"
_OPENING = b"<!doctype html><html data-composed>"
_META_NAMES = {
    "author": "author",
    "published": "article:published_time",
    "updated": "article:modified_time",
    "description": "description",
}
# In a fragment, these would speak for the whole page or swallow the rest of it.
_NOT_CONTENT = "script, style, meta, base, link, title, plaintext"


class Composed(NamedTuple):
    body: bytes
    # What it lacks.
    notes: tuple[str, ...] = ()


def compose(about: Metadata, parts: Iterable[str], *notes: str) -> Composed:
    """`parts` are HTML, and follow the title."""
    metas = [
        f'<meta name="{name}" content="{escape(value)}">'
        for field, name in _META_NAMES.items()
        if (value := getattr(about, field))
    ]
    markup = "".join(
        [tagged("title", about.title), *metas, "<main><article>", tagged("h1", about.title), *parts]
    )
    return Composed(_OPENING + encodable(markup).encode(), tuple(filter(None, notes)))


def is_composed(body: bytes) -> bool:
    return body.startswith(_OPENING)


def wrapped(tag: str, markup: str, anchor: str = "") -> str:
    """Nothing, if there is nothing to put in it."""
    named = f' id="{escape(anchor)}"' if anchor else ""
    return f"<{tag}{named}>{markup}</{tag}>" if markup else ""


def tagged(tag: str, text: str, anchor: str = "") -> str:
    return wrapped(tag, escape(text), anchor)


def section(heading: str, markup: str, rank: int = 2) -> str:
    return tagged(f"h{rank}", heading) + markup if markup else ""


def bullets(items: Iterable[str], tag: str = "ul") -> str:
    """`items` are HTML."""
    return wrapped(tag, "".join(wrapped("li", item) for item in items))


def labelled(*pairs: tuple[str, str]) -> str:
    """A list of those labels that have a value."""
    return bullets(escape(f"{label}: {value}") for label, value in pairs if value)


def link(text: str, target: str) -> str:
    return f'<a href="{escape(target)}">{escape(text)}</a>' if target else escape(text)


def listing(code: str, language: str = "") -> str:
    # A parser drops the line break that follows <pre>.
    return f'<pre data-language="{escape(language)}">\n{escape(code)}</pre>' if code else ""


def paragraphs(text: str) -> str:
    """Plain text, with its line breaks."""
    return "".join(
        wrapped("p", escape(paragraph.strip()).replace("\n", "<br>"))
        for paragraph in text.replace("\r\n", "\n").split("\n\n")
    )


def contained(markup: str, below: int = 1) -> str:
    """Somebody's HTML, with its tags closed and its headings ranked `below` the one that it stands under."""
    markup = encodable(markup)
    refuse_dense(markup.encode())
    fragment = turbohtml.parse_fragment(markup, positions=False).remove(_NOT_CONTENT)
    for heading in fragment.select("h1, h2, h3, h4, h5"):
        heading.tag = f"h{max(int(heading.tag[1]), below + 1)}"
    return wrapped("div", fragment.inner_html)
