"""Small pages for the reader's tests."""

from pathlib import Path

import pytest

from training.documents import read

URL = "https://example.com/docs/page"
SHARED = Path(__file__).parents[3] / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared data is not beside the repository")

STORY = [
    "The harbour board voted on Tuesday to rebuild the north pier, which storms have closed three times "
    "since the autumn, and to pay for the work from its own reserves.",
    "Engineers found that the timber piles under the outer third of the deck had lost half their section. "
    "They advised against another repair, saying that it would last two winters at most.",
    "Fishing crews will land their catch at the south quay until the spring. Several skippers said that the "
    "longer run to the market would cost them an hour on every trip.",
    "The new pier will stand a metre higher than the old one, on steel piles, and will keep the lamp that "
    "has marked the harbour mouth for more than a century.",
    "Work is due to start in June, once the last of the permits has been granted, and the board expects the "
    "first boats to tie up there again within eighteen months.",
]
PARAGRAPHS = "".join(f"<p>{paragraph}</p>" for paragraph in STORY)


def document(markup, **options):
    return read(markup.encode(), "text/html; charset=utf-8", URL, **options)


def markdown(markup, **options):
    """The whole visible page, with no choice of content."""
    return document(markup, full=True, **options).text


def site(content, head=""):
    """The content amid a menu, a sidebar and a footer."""
    menu = "".join(f'<li class="menu-item"><a href="/s{n}">Section {n}</a></li>' for n in range(12))
    teasers = "".join(f'<li><a href="/t{n}">Popular story number {n} of the week</a></li>' for n in range(6))
    return (
        f"<!doctype html><html><head><title>North pier to be rebuilt | Coast News</title>{head}</head><body>"
        f'<header class="site-header"><nav><ul class="menu">{menu}</ul></nav></header>'
        f'<div class="wrapper">{content}'
        f'<aside class="sidebar"><h3>Most read</h3><ul>{teasers}</ul></aside></div>'
        '<footer class="site-footer"><p>Copyright 2024 Coast News. All rights reserved.</p></footer>'
    )
