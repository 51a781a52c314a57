"""Remembers what stood at the offsets that replies gave out, so that paging survives a change of the page."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from cachetools import LRUCache

_REMEMBERED = 8192
_CONTEXT = 160
_RESUMED = "The page has changed since the last call. This resumes at the same text, which has a new offset"
_LOST = (
    "The page has changed since the last call, so this may repeat or skip text. "
    "To be sure of all of it, read again from start_index=0"
)


class Bookmark(NamedTuple):
    serial: int
    # Of the whole text.
    digest: int
    before: str = ""
    after: str = ""
    # Two versions gave out this offset for different places, and a caller may mean either.
    is_ambiguous: bool = False

    def place_in(self, text: str, offset: int) -> tuple[int, tuple[str, ...]]:
        """Where its offset now is, and the note that says so."""
        if hash(text) == self.digest:
            return offset, (_LOST,) if self.is_ambiguous else ()
        for before, after in ((self.before, self.after), ("", self.after), (self.before, "")):
            start = text.find(before + after) if before + after else -1
            if start >= 0 and text.find(before + after, start + 1) < 0 and start + len(before) < len(text):
                return start + len(before), (_LOST if self.is_ambiguous else _RESUMED,)
        return offset, (_LOST,)


class Bookmarks:
    """A `page` here is anything that names one text: a URL with the options that it was read with."""

    def __init__(self) -> None:
        self._marks: LRUCache[Hashable, Bookmark] = LRUCache(_REMEMBERED)

    def mark(self, page: Hashable, serial: int, text: str, offsets: Iterable[int]) -> None:
        # For the offsets that a caller works out for itself.
        self._marks[page, None] = whole = Bookmark(serial, hash(text))
        for offset in offsets:
            before, after = text[max(0, offset - _CONTEXT) : offset], text[offset : offset + _CONTEXT]
            earlier = self._marks.get((page, offset))
            differs = earlier is not None and (earlier.is_ambiguous or earlier.after != after)
            self._marks[page, offset] = whole._replace(before=before, after=after, is_ambiguous=differs)

    def take(self, page: Hashable, offset: int) -> Bookmark | None:
        mark = self._marks.get((page, offset))
        if mark and mark.is_ambiguous:
            self._marks[page, offset] = mark._replace(is_ambiguous=False)
        return mark or self._marks.get((page, None))
