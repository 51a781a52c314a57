"""Remembers what has been quoted, so that nothing is said twice."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ddg_worker.reading.passages.units import Units
from ddg_worker.reading.passages.words import UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_REPEATED_SHARE = 0.6


class Repeats:
    def __init__(self, pages: Sequence[Units], groups: Sequence[int]) -> None:
        """Pages in different groups may repeat each other."""
        self._pages = pages
        self._groups = groups
        self._texts: set[tuple[int, int, str]] = set()
        self._shingles: list[set[tuple[str, ...]]] = [set() for _ in pages]

    def add(self, page: int, unit: int) -> None:
        self._texts.add(self._key(page, unit))
        if self._groups.count(self._groups[page]) > 1:
            self._shingles[page] |= _shingles(self._pages[page].text_of(unit))

    def holds(self, page: int, unit: int) -> bool:
        """Whether its entry has given the same text, or another page nearly the same with the same numbers.

        Within one page, similar sentences in different entries are about different things.
        """
        if self._key(page, unit) in self._texts:
            return True
        fellows = (other for other, group in enumerate(self._groups) if group == self._groups[page])
        others = [seen for other in fellows if other != page and (seen := self._shingles[other])]
        own = _shingles(self._pages[page].text_of(unit)) if others else set()
        numbers = {shingle for shingle in own if len(shingle) == 1}
        return any(numbers <= seen and len(own & seen) >= _REPEATED_SHARE * len(own) for seen in others)

    def _key(self, page: int, unit: int) -> tuple[int, int, str]:
        return page, self._pages[page].entries[unit], self._pages[page].text_of(unit)


def _shingles(text: str) -> set[tuple[str, ...]]:
    """Its pairs of words, and its numbers."""
    found = ["", *_WORD.findall(text.lower())]
    return {*pairwise(found), *((word,) for word in found if word.isdigit())}
