"""Web pages."""

import re

from ddg_worker.reading import sniffing
from ddg_worker.reading.formats.format import MEGABYTE, Check, Content, Format, Outcome, in_child
from ddg_worker.reading.html import obstacles
from ddg_worker.reading.html.content.model import Model
from ddg_worker.reading.html.content.selection import choose
from ddg_worker.reading.html.limits import IS_OLD_PARSER
from ddg_worker.reading.html.markdown.page import write
from ddg_worker.reading.html.parsing import parse
from ddg_worker.reading.html.stubs import onward

_TAG = re.compile(
    r"<(?:head|body|title|meta|link|script|style|div|p|h[1-6]|table|main|article|section|ul|pre|a)[\s>]",
    re.IGNORECASE,
)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_LARGE_BYTES = 4 * MEGABYTE
_MANY_ELEMENTS = 25_000
_CHILD_MEMORY = 1536 * MEGABYTE


def accepts(head: bytes, content_type: str, url: str) -> bool:
    media_type, opening = sniffing.media_type(content_type), sniffing.opening(head, content_type)
    if media_type in ("text/html", "application/xhtml+xml"):
        # Many APIs leave their framework's default type on JSON.
        return not _JSON.match(opening)
    if media_type in sniffing.UNTYPED:
        return bool(sniffing.HTML_ROOT.match(opening) or _TAG.match(opening))
    may_be_mistyped = media_type.startswith(sniffing.MEDIA) or media_type.endswith("xml")
    return may_be_mistyped and bool(sniffing.HTML_ROOT.match(opening))


def child_memory(body: bytes) -> int:
    """A heavy page takes hundreds of megabytes, and would hold the GIL for long stretches."""
    # Every element takes at least three bytes.
    is_heavy = len(body) > _LARGE_BYTES or (
        len(body) > 3 * _MANY_ELEMENTS
        and (marks := body.count(b"<")) > _MANY_ELEMENTS
        and marks - body.count(b"</") > _MANY_ELEMENTS
    )
    if is_heavy:
        return _CHILD_MEMORY
    # A few kilobytes of tangled markup can exhaust or crash the old parser.
    return in_child(body) if IS_OLD_PARSER else 0


def read(content: Content, check: Check, model: Model | None = None) -> Outcome:
    """`model` takes the place of the shipped one, for scoring pages which that was trained on."""
    full, links = content.options.full, content.options.links
    page = parse(content.body, content.content_type, content.url, check, full=full)
    obstacles.refuse_challenge(page.tree, page.metadata.title, page.layout)
    if elsewhere := onward(page, content, check):
        return elsewhere
    obstacles.refuse_shell(page.tree, page.layout)
    kept, notes = choose(page, check, full=full, model=model)
    return write(page, kept, links, check, notes)


FORMAT = Format("page", accepts, read, child_memory=child_memory)
