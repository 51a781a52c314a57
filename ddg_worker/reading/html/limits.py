"""Bounds on the time and memory that one page can take."""

import re
from collections.abc import Callable

from ddg_worker.errors import TooLarge

MAX_ELEMENTS = 320_000
_FEW_TAGS = 100_000
_FORMATTING = re.compile(rb"<(/?)(?:[bisu]|big|code|em|font|nobr|small|strike|strong|tt)[\s>]", re.IGNORECASE)
_MAX_REOPENED = 16
_PARSED_PER_READ = 6
_MAX_ADDED_CHARACTERS = 16_000_000
_CHECK_EVERY = 500
_NEXT_STEP = "Look for a version that is split into pages, or for its data as a text file."


def refuse_dense(body: bytes) -> None:
    """Count start tags before parsing, since the parser cannot be stopped."""
    tags = body.count(b"<") if len(body) > len("<p>") * _FEW_TAGS else 0
    if tags <= _FEW_TAGS:
        return
    # A stray end tag can make an element too.
    elements = max(tags - body.count(b"</"), tags // 2)
    refuse_many(elements)
    # The parser reopens unclosed formatting in every paragraph. Such elements cost only the parser's memory.
    slashes = _FORMATTING.findall(body)
    unclosed = len(slashes) - 2 * slashes.count(b"/")
    refuse_many(elements * min(unclosed, _MAX_REOPENED) // _PARSED_PER_READ)


def refuse_many(elements: int) -> None:
    if elements > MAX_ELEMENTS:
        raise TooLarge(f"The page has more than {MAX_ELEMENTS:,} elements, too many to read", _NEXT_STEP)


class Budget:
    """Counts the text that writing adds, since link targets and spanned cells can repeat without end."""

    def __init__(self, check: Callable[[], None]) -> None:
        self._check = check
        self._steps = 0
        self._characters = 0

    def spend(self, characters: int = 0) -> None:
        """Take one small step of work."""
        self._steps += 1
        self._characters += characters
        if not self._steps % _CHECK_EVERY:
            self._check()
        if self._characters > _MAX_ADDED_CHARACTERS:
            raise TooLarge("The page's links and tables make too much text to read", _NEXT_STEP)
