"""Where on one page a question's terms were found. Every value is a set of variants: see `Matches`."""

from collections import defaultdict

from ddg_worker.reading.passages.matching import Matches
from ddg_worker.reading.passages.units import Role, Units

# The two ends of a longer block are not each other's context.
_SHORT_BLOCK = 12


class PageMatches:
    def __init__(self, units: Units, matches: Matches, page: int) -> None:
        self.units = units
        self.matches = matches
        # By unit, by block, by entry, and in each entry's name alone.
        self.own: defaultdict[int, int] = defaultdict(int)
        self.blocks: defaultdict[int, int] = defaultdict(int)
        self.entries: defaultdict[int, int] = defaultdict(int)
        self.names: defaultdict[int, int] = defaultdict(int)
        # By unit: the terms that the page has there for the first time.
        self.introduced: defaultdict[int, int] = defaultdict(int)
        self._paths = {0: 0}
        for bit, variant in enumerate(matches.variants):
            mask = 1 << bit
            for unit in variant.units[page]:
                self.own[unit] |= mask
            if variant.trust == 1 and variant.units[page]:
                self.introduced[min(variant.units[page])] |= mask
        for unit, mask in self.own.items():
            entry = units.entries[unit]
            self.blocks[units.blocks[unit]] |= mask
            self.entries[entry] |= mask
            if unit < units.entry_bodies[entry]:
                self.names[entry] |= mask

    def context(self, unit: int) -> int:
        """The variants in the unit's block, its neighbours, and the names that it stands under."""
        units = self.units
        nearby = (
            self.blocks[units.blocks[unit]] if len(units.block_of(unit)) < _SHORT_BLOCK else self.own[unit]
        )
        return nearby | self.beside(unit, -1) | self.beside(unit, 1) | self.path(units.entries[unit])

    def beside(self, unit: int, step: int) -> int:
        units, other = self.units, unit + step
        if not 0 <= other < len(units) or units.entries[other] != units.entries[unit]:
            return 0
        # Neighbouring rows and items are about other things, as is the next paragraph's second sentence.
        if units.blocks[other] != units.blocks[unit] and (
            abs(step) > 1 or units.roles[other] in (Role.ROW, Role.ITEM)
        ):
            return 0
        return self.own[other]

    def run(self, unit: int, count: int) -> list[int]:
        """The variants in each of so many units after it in its entry, or before it if that is negative."""
        entries = self.units.entries
        if self.units.roles[unit] == Role.ROW:
            return []
        others = (
            range(max(unit + count, 0), unit)
            if count < 0
            else range(unit + 1, min(unit + count + 1, len(entries)))
        )
        return [self.own.get(other, 0) for other in others if entries[other] == entries[unit]]

    def path(self, entry: int) -> int:
        if entry not in self._paths:
            self._paths[entry] = self.names[entry] | self.path(self.units.entry_parents[entry])
        return self._paths[entry]
