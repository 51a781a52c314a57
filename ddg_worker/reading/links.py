"""The links of a document whose text is all that there is of it: Markdown, data, a sitemap."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from ada_url import join_url

from ddg_worker.reading.document import Document, Link

_LINK = re.compile(
    r"""\[(?P<text>[^\[\]\n]{0,300})\]"""
    r"""\(<?(?P<target>(?:[^\s()<>]|\([^\s()]{0,200}\)){1,2000})>?(?: "[^"\n]*")?\)"""
    r"""|https?://(?:[^\s()<>"'`|\\\[\]{}，。）]|\([^\s()]{0,200}\)){1,2000}"""
)


def links_of(document: Document, base_url: str, check: Callable[[], None]) -> Iterator[Link]:
    """With no `base_url`, relative targets are passed over: in source code, `a[i](x)` is no link."""
    if document.links is not None:
        yield from document.links
        return
    for match in _LINK.finditer(document.text):
        check()
        target = match["target"] or match[0].rstrip(".,;:!?*")
        with suppress(ValueError):
            url = join_url(base_url or "about:blank", target.replace("&amp;", "&"))
            if url.startswith(("http:", "https:")):
                yield Link(url, match["text"] or "")
