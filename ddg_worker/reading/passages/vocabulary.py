"""Which units hold each word, in a few flat arrays."""

import sys
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain

from ddg_worker.reading.passages.words import parts, stem, words

# Dictionaries exist for only this much text at a time, so even a text of all-new words stays small.
_SHARD_CHARACTERS = 1 << 19
_NOT_INDEXED = frozenset({"the", "a", "an", "of", "to", "is", "and", "be", "that", "are"})
_MAX_SIMILAR = 40


class _Shard:
    def __init__(self, units_by_word: dict[str, list[int]]) -> None:
        units_by_stem: defaultdict[str, list[int]] = defaultdict(list)
        for word, units in units_by_word.items():
            for form in {stem(word), *map(stem, parts(word))} - _NOT_INDEXED:
                units_by_stem[form] += units
        # One string, so that `find` can also look for the start or the end of a word.
        self.stems = "\n" + "\n".join(units_by_stem) + "\n"
        self._places = array("I", accumulate((len(form) + 1 for form in units_by_stem), initial=0))
        self._bounds = array("I", accumulate(map(len, units_by_stem.values()), initial=0))
        self._units = array("I", chain.from_iterable(units_by_stem.values()))
        self.size = sum(map(sys.getsizeof, (self.stems, self._places, self._bounds, self._units)))

    def units(self, form: str) -> Iterable[int]:
        place = self.stems.find(f"\n{form}\n")
        if place < 0:
            return ()
        number = bisect_left(self._places, place)
        return self._units[self._bounds[number] : self._bounds[number + 1]]

    def holding(self, piece: str) -> Iterator[str]:
        place = 0
        for _ in range(_MAX_SIMILAR):
            place = self.stems.find(piece, place)
            if place < 0:
                return
            start = self.stems.rfind("\n", 0, place + 1) + 1
            place = self.stems.find("\n", start)
            yield self.stems[start:place]


class Vocabulary:
    def __init__(self, texts: Iterable[str], check: Callable[[], None]) -> None:
        self._shards: list[_Shard] = []
        units_by_word: defaultdict[str, list[int]] = defaultdict(list)
        length = 0
        for unit, text in enumerate(texts):
            if not unit % 500:
                check()
            for word in set(words(text)):
                units_by_word[word].append(unit)
            length += len(text)
            if length > _SHARD_CHARACTERS:
                self._shards.append(_Shard(units_by_word))
                units_by_word.clear()
                length = 0
        self._shards.append(_Shard(units_by_word))
        self.size = sum(shard.size for shard in self._shards)

    def units(self, form: str) -> set[int]:
        """The units that hold a word with this stem."""
        return set().union(*(shard.units(form) for shard in self._shards))

    def starting_with(self, prefix: str) -> set[str]:
        return {form for shard in self._shards for form in shard.holding("\n" + prefix)}

    def ending_with(self, suffix: str) -> set[str]:
        return {form for shard in self._shards for form in shard.holding(suffix + "\n")}
