"""Whether a page's markup already has a text."""

import re
from functools import cached_property

from turbohtml import Element, Text

from ddg_worker.reading.html.parsing import Page

_NOT_LETTERS = re.compile(r"[\W_]+")
_SAMPLES = 8
_SAMPLE_LENGTH = 20


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).lower()


def samples(text: str) -> list[str]:
    """Short pieces from all through it."""
    step = max(_SAMPLE_LENGTH, len(text) // _SAMPLES)
    return [text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), step)][:_SAMPLES]


def is_within(text: str, other: str) -> bool:
    pieces = samples(text)
    return 2 * sum([piece in other for piece in pieces]) > len(pieces)


class Shown:
    """Hidden text counts, so that no view changes the answer, and what a style sheet withholds stays so."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def has(self, text: str) -> bool:
        """From the cheapest test to the dearest."""
        if is_within(text, self.visible):
            return True
        return (
            not (bare := letters(text))
            or is_within(bare, self._visible_letters)
            or is_within(bare, self._letters)
        )

    @cached_property
    def visible(self) -> str:
        return " ".join([block.text for block in self._page.layout.blocks])

    @cached_property
    def _visible_letters(self) -> str:
        return letters(self.visible)

    @cached_property
    def _letters(self) -> str:
        pieces = [
            node.data
            for element in self._page.layout.hidden
            for node in element.descendants
            if isinstance(node, Text)
            and not (isinstance(node.parent, Element) and node.parent.tag == "script")
        ]
        return self._visible_letters + letters("".join(pieces))
