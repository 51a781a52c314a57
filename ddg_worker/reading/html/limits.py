"""Bounds on the time and memory that one page can take."""

import re
from collections.abc import Callable

import turbohtml

from ddg_worker.errors import TooLarge

MAX_ELEMENTS = 320_000
_FEW_TAGS = 100_000
_FORMATTING = re.compile(rb"<(/?)(?:[bisu]|big|code|em|font|nobr|small|strike|strong|tt)[\s>]", re.IGNORECASE)
_MAX_REOPENED = 16
_PARSED_PER_READ = 6
_MAX_ADDED_CHARACTERS = 16_000_000
_CHECK_EVERY = 500
_NEXT_STEP = "Look for a version that is split into pages, or for its data as a text file."

# Python 3.10 is held on a turbohtml from before these were fixed.
IS_OLD_PARSER = tuple(map(int, re.findall(r"\d+", turbohtml.__version__)[:3])) < (1, 16, 5)
_ROOT_TAGS = re.compile(rb"<(?:html|body)\s[^<>]*", re.IGNORECASE)
_COPIED_TAGS = re.compile(rb"<selectedcontent", re.IGNORECASE)
_MAX_MERGED_BYTES = 5_000_000
_MAX_COPIES = 100
_MAX_STRAY_TAGS = 4000
_NESTING_LIMIT = 510


def refuse_dense(body: bytes) -> None:
    """Count start tags before parsing, since the parser cannot be stopped."""
    if IS_OLD_PARSER:
        _refuse_quadratic(body)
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


def _refuse_quadratic(body: bytes) -> None:
    """The old parser copies all that came before at each <body>, and at each stray tag in a table's text."""
    roots = _ROOT_TAGS.findall(body)
    stray = 2 * body.count(b"</") - body.count(b"<")
    if (
        len(roots) * sum(map(len, roots)) > _MAX_MERGED_BYTES
        or stray > _MAX_STRAY_TAGS
        or len(_COPIED_TAGS.findall(body)) > _MAX_COPIES
    ):
        raise TooLarge("The page's markup is too tangled to read on Python 3.10", _NEXT_STEP)


def refuse_cut_short(tree: turbohtml.Document) -> None:
    """The old parser silently drops all that follows a table whose cells are at its limit of nesting."""
    rows = tree.select("tr") if IS_OLD_PARSER else ()
    if rows and sum(1 for _ in rows[-1].ancestors) >= _NESTING_LIMIT:
        raise TooLarge("The page's elements are nested too deeply to read on Python 3.10", _NEXT_STEP)


def refuse_many(elements: int) -> None:
    if elements > MAX_ELEMENTS:
        raise TooLarge(f"The page has more than {MAX_ELEMENTS:,} elements, too many to read", _NEXT_STEP)


class Budget:
    """Counts the text that writing adds, since link targets and spanned cells can repeat without end."""

    def __init__(self, check: Callable[[], None]) -> None:
        self.check = check
        self._steps = 0
        self._characters = 0

    def spend(self, characters: int = 0) -> None:
        """Take one small step of work."""
        self._steps += 1
        self._characters += characters
        if not self._steps % _CHECK_EVERY:
            self.check()
        if self._characters > _MAX_ADDED_CHARACTERS:
            raise TooLarge("The page's links and tables make too much text to read", _NEXT_STEP)
