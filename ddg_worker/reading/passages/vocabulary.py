"""Which units hold each word, in a few flat arrays."""

import sys
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain, filterfalse, takewhile

from ddg_worker.reading.passages.words import parts, stem, words

# Dictionaries exist for only this much text at a time, so even a text of all-new words stays small.
_SHARD_CHARACTERS = 1 << 19
_NOT_INDEXED = frozenset({"the", "a", "an", "of", "to", "is", "and", "be", "that", "are"})
_MAX_SIMILAR = 40


class _Shard:
    def __init__(self, units_by_word: dict[str, list[int]], with_numbers: bool) -> None:
        units_by_stem: defaultdict[str, list[int]] = defaultdict(list)
        for word, units in units_by_word.items():
            units_by_stem[stem(word)] += units
            for part in parts(word):
                if with_numbers or not part.isdigit():
                    units_by_stem[stem(part)] += units
        forms = sorted(units_by_stem.keys() - _NOT_INDEXED)
        lists = [units_by_stem[form] for form in forms]
        # One string takes far less memory than many, and `find` can look for the ends of words in it.
        self._stems = "\n".join([*forms, ""])
        self._places = array("I", accumulate((len(form) + 1 for form in forms), initial=0))
        self._bounds = array("I", accumulate(map(len, lists), initial=0))
        self._units = array("I", chain.from_iterable(lists))
        self._numbers = range(len(forms))
        self.size = sum(map(sys.getsizeof, (self._stems, self._places, self._bounds, self._units)))

    def units(self, form: str) -> Iterable[int]:
        number = bisect_left(self._numbers, form, key=self._stem)
        if number not in self._numbers or self._stem(number) != form:
            return ()
        return self._units[self._bounds[number] : self._bounds[number + 1]]

    def starting_with(self, prefix: str) -> Iterator[str]:
        first = bisect_left(self._numbers, prefix, key=self._stem)
        following = map(self._stem, self._numbers[first : first + _MAX_SIMILAR])
        return takewhile(lambda form: form.startswith(prefix), following)

    def ending_with(self, suffix: str) -> Iterator[str]:
        place = 0
        for _ in range(_MAX_SIMILAR):
            place = self._stems.find(suffix + "\n", place) + 1
            if not place:
                return
            yield self._stem(bisect_left(self._places, place) - 1)

    def _stem(self, number: int) -> str:
        return self._stems[self._places[number] : self._places[number + 1] - 1]


class Vocabulary:
    def __init__(self, texts: Iterable[str], check: Callable[[], None], *, with_numbers: bool) -> None:
        self._shards: list[_Shard] = []
        units_by_word: defaultdict[str, list[int]] = defaultdict(list)
        length = 0
        for unit, text in enumerate(texts):
            if not unit % 500:
                check()
            found = words(text)
            for word in set(found if with_numbers else filterfalse(str.isdigit, found)):
                units_by_word[word].append(unit)
            length += len(text)
            if length > _SHARD_CHARACTERS:
                self._shards.append(_Shard(units_by_word, with_numbers))
                units_by_word.clear()
                length = 0
        self._shards.append(_Shard(units_by_word, with_numbers))
        self.size = sum(shard.size for shard in self._shards)

    def units(self, form: str) -> set[int]:
        """The units that hold a word with this stem."""
        return set().union(*(shard.units(form) for shard in self._shards))

    def starting_with(self, prefix: str) -> set[str]:
        return {form for shard in self._shards for form in shard.starting_with(prefix)}

    def ending_with(self, suffix: str) -> set[str]:
        return {form for shard in self._shards for form in shard.ending_with(suffix)}
