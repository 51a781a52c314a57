"""What is kept of a document so that further questions are quick."""

import copy
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import islice

from ddg_worker.reading.document import Document
from ddg_worker.reading.html.content.wording import PRICE
from ddg_worker.reading.passages.units import Units
from ddg_worker.reading.passages.vocabulary import Vocabulary
from ddg_worker.reading.passages.words import stem, words

_LINK_TARGET = re.compile(r"\]\(\w+:[^\s)\]]*\)")
# What occurs more often than this tells little, so the search gives up on the rest.
_MAX_OCCURRENCES = 1500
_CHARACTERS_PER_OCCURRENCE = 1000
# In a longer text, which is mostly data, searching for a number costs far less than indexing them all.
_MAX_WITH_NUMBERS = 500_000
_MAX_NUMBERS = 100_000
_ABOUT_PRICE = frozenset(map(stem, ("price", "cost")))


class Index:
    """Immutable once built, and so safe to share between threads."""

    def __init__(self, document: Document, check: Callable[[], None] = lambda: None) -> None:
        self.units = units = Units(document, check)
        texts = (_LINK_TARGET.sub("", units.text_of(unit)) for unit in range(len(units)))
        self._has_numbers = len(document.text) < _MAX_WITH_NUMBERS
        self.vocabulary = Vocabulary(texts, check, with_numbers=self._has_numbers)
        self.title_stems = frozenset(map(stem, words(document.metadata.title[:300])))
        # In bytes, beside the document's own size: the two share one text.
        self.size = units.size + self.vocabulary.size

    def over(self, text: str) -> "Index":
        """A twin that reads from `text`. Over "", it can be kept without keeping the document's text."""
        twin = copy.copy(self)
        twin.units = copy.copy(self.units)
        twin.units.text = text
        return twin

    def units_with_stem(self, form: str) -> set[int]:
        if form in _ABOUT_PRICE:
            # Shops show a price without the word.
            return self.vocabulary.units(form) | self._holding(
                PRICE.finditer(self.units.text, 0, _MAX_WITH_NUMBERS)
            )
        if self._has_numbers or not form.isdigit():
            return self.vocabulary.units(form)
        return self._holding(re.finditer(rf"{form}(?<!\d{form})(?!\d)", self.units.text))

    def _holding(self, matches: Iterator[re.Match[str]]) -> set[int]:
        starts = self.units.starts
        places = (
            (bisect_right(starts, each.start()) - 1, each.start()) for each in islice(matches, _MAX_NUMBERS)
        )
        return {unit for unit, place in places if unit >= 0 and place < self.units.ends[unit]}

    def units_with(self, literal: str, *, whole: bool) -> set[int]:
        """Search the text itself, for what is not made of words: operators, flags, unspaced scripts."""
        text, starts, ends = self.units.text, self.units.starts, self.units.ends
        found = set()
        position = 0
        for _ in range(max(_MAX_OCCURRENCES, len(text) // _CHARACTERS_PER_OCCURRENCE)):
            start = text.find(literal, position)
            if start < 0:
                break
            position = start + len(literal)
            unit = bisect_right(starts, start) - 1
            if unit < 0 or start >= ends[unit]:
                continue
            if not whole or not (
                _runs_on(literal[0], text[start - 1 : start], literal)
                or _runs_on(literal[-1], text[position : position + 1], literal)
            ):
                found.add(unit)
                position = ends[unit]
        return found


def _runs_on(edge: str, neighbour: str, literal: str) -> bool:
    """Whether the neighbour makes the literal a part of a longer name, flag or operator."""
    if not neighbour or not neighbour.isascii():
        return False
    in_name = neighbour.isalnum() or neighbour == "_"
    if edge.isalnum() or edge == "_":
        return in_name or (neighbour == "-" and "-" in literal)
    if edge == "-" and literal[-1].isalnum():
        return in_name or neighbour == "-"
    return neighbour in "<>=|&*+-/#@~$" and not any(map(str.isalnum, literal))
