"""Line numbers, which stand beside code and are no part of it."""

import re
from collections.abc import Iterable

from turbohtml import Element

_GUTTER_NAMES = (
    "linenos lineno linenodiv linenumber line-number line-numbers line-numbers-rows gutter rouge-gutter lnt "
    "ln blob-num hljs-ln-numbers line_numbers code-line-number line-no react-syntax-highlighter-line-number "
    "CodeMirror-linenumber crayon-nums line-num linenum"
)
GUTTER_CLASSES = frozenset(_GUTTER_NAMES.split())
NUMBERS = re.compile(r"[\d\s.:|]*")


def is_gutter(element: Element) -> bool:
    """Whether it holds only line numbers. The same classes also mark listings that have a gutter."""
    classes = (element.attr("class") or "").split()
    return not GUTTER_CLASSES.isdisjoint(classes) and NUMBERS.fullmatch(element.text) is not None


def drop_row_numbers(listing: Element) -> None:
    """Whatever their classes, rows of two cells whose first cells count up are numbered lines."""
    numbers = [
        first
        for row in listing.iter_elements("div", include_self=True)
        if len(row) == 2 and isinstance(first := row[0], Element) and isinstance(row[1], Element)
        if len(first) == 1 and first.text.strip().isdecimal()
    ]
    if counts_up([cell.text for cell in numbers]):
        for cell in numbers:
            cell.extract()


def drop_gutters(listings: Iterable[Element]) -> None:
    """Remove columns of line numbers that stand in a table cell beside their listing."""
    for cell in {listing.closest("td") for listing in listings}:
        before = cell and next((node for node in cell.previous_siblings if isinstance(node, Element)), None)
        if before and before.select_one("pre, br, div") and NUMBERS.fullmatch(before.text):
            numbers = " ".join(before.strings).split()
            if numbers == ["1"] or counts_up(numbers):
                before.extract()


def counts_up(texts: list[str]) -> bool:
    numbers = [int(text) for text in map(str.strip, texts) if text.isdecimal() and len(text) < 10]
    return len(numbers) == len(texts) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
