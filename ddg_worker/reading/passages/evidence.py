"""Picks one page's candidate units, and measures the signs that each holds the answer."""

import math
import re
from collections import Counter, defaultdict
from heapq import nlargest
from itertools import pairwise

from ddg_worker.reading.passages.matching import Matches
from ddg_worker.reading.passages.question import Form
from ddg_worker.reading.passages.units import Role, Units
from ddg_worker.reading.passages.words import words

FEATURES = (
    "own", "own_exact", "own_named", "own_placed", "own_count", "rarest", "previous", "next",
    "with_previous", "with_next", "window", "block", "block_placed", "entry", "entry_placed",
    "name", "name_precision", "name_literal", "path", "summary", "lead_summary", "lead_entry", "lead_name",
    "literal", "phrase", "closeness", "opening", "length", "is_lead", "is_block_start", "depth_in_entry",
    "in_definition", "is_heading", "is_term", "is_code", "is_row", "is_item", "is_pointer", "wanted_kind",
    "position", "no_match",
)  # fmt: skip

# A line of a table of contents, an index or a list of links.
_POINTER = re.compile(r"\]\(\w+:|\. ?\. ?\.\s*\d+$|^\W*See (?:also )?\S")
# What a kind of question is answered with.
_KINDS = [
    (re.compile(asked, re.IGNORECASE), re.compile(given))
    for asked, given in (
        (r"\bdefaults?\b|기본", r"[Dd]efault|기본"),
        (
            r"\bwhen (?:was|did|were)\b|\b(?:year|date|century|decade)\b|언제|[何哪]一?[年時]",
            r"\d{4}|\d+(?:th|年|년)",
        ),
        (r"percent|proportion|\brate\b", r"\d ?%|percent"),
        (
            r"\bhow (?:many|much|long|large|big|old|far)\b|\b(?:maximum|minimum)\b|몇|얼마|多少|[幾几]",
            r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|hundred|thousand|million)\b",
        ),
        (r"\b(?:exception|error|raised?)\b", r"Error|[Rr]aise|[Ee]xception"),
        (r"\bwhy\b|왜", r"because|due to|\bsince\b|reason|in order to|때문"),
        (r"^what (?:is|are) (?:an? |the )?\S+(?: \S+)?$", r"\b(?:is|are) (?:an?|the)\b"),
    )
]


class Evidence:
    def __init__(self, units: Units, matches: Matches, page: int, query: str) -> None:
        self._units = units
        self._matches = matches
        self._wanted = [given for asked, given in _KINDS if asked.search(query)]
        self._literals = 0
        self.own: defaultdict[int, int] = defaultdict(int)
        for bit, sighting in enumerate(matches.sightings):
            mask = 1 << bit
            for unit in sighting.units[page]:
                self.own[unit] |= mask
            if matches.clues[sighting.clue].form is Form.LITERAL:
                self._literals |= mask
        self._blocks: defaultdict[int, int] = defaultdict(int)
        self._entries: defaultdict[int, int] = defaultdict(int)
        self._names: defaultdict[int, int] = defaultdict(int)
        for unit, mask in self.own.items():
            entry = units.entries[unit]
            self._blocks[units.blocks[unit]] |= mask
            self._entries[entry] |= mask
            if unit < units.entry_bodies[entry]:
                self._names[entry] |= mask
        self._paths = {0: 0}
        self._of_entry: dict[int, tuple[float, ...]] = {}
        self._page = page

    def context(self, unit: int) -> int:
        """The sightings in the unit's block, its neighbours, and the names that it stands under."""
        units = self._units
        nearby = self._blocks[units.blocks[unit]] if len(units.block_of(unit)) < 12 else self.own[unit]
        return nearby | self._beside(unit, -1) | self._beside(unit, 1) | self._path(units.entries[unit])

    def candidates(self, count: int) -> list[int]:
        """The units that are worth measuring: the best by a rough score, and those around them."""
        units, share, own = self._units, self._matches.share, self.own
        names, blocks = self._names, self._blocks

        def rough(unit: int) -> float:
            named = own[unit] | names[units.entries[unit]]
            return share(own[unit]) + share(named) + share(named | blocks[units.blocks[unit]])

        def rough_entry(entry: int) -> float:
            spread = 1 + units.entry_lengths[entry] / 4000
            return share(names[entry]) + share(self._entries[entry]) / spread

        seeds = nlargest(count, sorted(own), key=rough)
        found = set(seeds)
        for rank, unit in enumerate(seeds[: count // 2]):
            reach = 3 if rank < count // 8 else 1
            found.update(
                other
                for other in range(max(unit - reach, 0), min(unit + reach + 1, len(units)))
                if units.entries[other] == units.entries[unit]
                and (
                    abs(other - unit) == 1 or units.blocks[other] == units.blocks[unit] or units.entries[unit]
                )
            )
        for rank, entry in enumerate(
            nlargest(count // 3, sorted(self._entries.keys() - {0}), key=rough_entry)
        ):
            first = units.entry_firsts[entry]
            last = units.entry_bodies[entry] + (count // 4 if rank < 2 else 2)
            found.update(unit for unit in range(first, min(last, len(units))) if units.entries[unit] == entry)
        return sorted(unit for unit in found if units.roles[unit] != Role.FENCE)

    def features(self, unit: int) -> tuple[float, ...]:
        """In the order of `FEATURES`."""
        units, share = self._units, self._matches.share
        text, role, entry = units.text_of(unit), units.roles[unit], units.entries[unit]
        own, previous, following = self.own[unit], self._beside(unit, -1), self._beside(unit, 1)
        name, path, block = self._names[entry], self._path(entry), self._blocks[units.blocks[unit]]
        in_block = units.block_of(unit)
        block_spread = 1 + (units.ends[in_block[-1]] - units.starts[in_block[0]]) / 4000
        entry_score, entry_placed, precision, summary = self._entry(entry)
        depth = max(unit - units.entry_bodies[entry], 0) if entry else 20
        is_lead = depth == 0
        best = list(self._matches.best(own))
        return (
            share(own),
            share(own & self._matches.exact),
            share(own | name),
            share(own | path),
            len(best) / len(self._matches.clues),
            max((each.weight for each in best), default=0) / self._matches.total,
            share(previous),
            share(following),
            share(own | previous | name),
            share(own | following | name),
            share(own | previous | following | self._beside(unit, -2) | path),
            share(block) / block_spread,
            share(block | path) / block_spread,
            entry_score,
            entry_placed,
            share(name),
            precision,
            share(name & self._literals),
            share(path),
            summary,
            is_lead * summary,
            is_lead * entry_score,
            is_lead * precision,
            share(own & self._literals),
            *self._word_order(text, own),
            math.log(len(text) + 10) / 5,
            is_lead,
            unit == in_block[0],
            math.log1p(min(depth, 20)) / 3,
            units.is_definition(entry),
            role == Role.HEADING,
            role == Role.TERM,
            role == Role.CODE,
            role in (Role.ROW, Role.HEADER),
            role == Role.ITEM,
            _POINTER.search(text) is not None,
            any(given.search(text) for given in self._wanted),
            unit / len(units),
            not own,
        )

    def _beside(self, unit: int, step: int) -> int:
        units, other = self._units, unit + step
        if not 0 <= other < len(units) or units.entries[other] != units.entries[unit]:
            return 0
        # Neighbouring rows and items are about other things, as is the next paragraph's second sentence.
        if units.blocks[other] != units.blocks[unit] and (
            abs(step) > 1 or units.roles[other] in (Role.ROW, Role.ITEM)
        ):
            return 0
        return self.own[other]

    def _path(self, entry: int) -> int:
        if entry not in self._paths:
            self._paths[entry] = self._names[entry] | self._path(self._units.entry_parents[entry])
        return self._paths[entry]

    def _entry(self, entry: int) -> tuple[float, ...]:
        """Its BM25 score, its share with its path, how much of its name is asked for, its summary's share."""
        if entry not in self._of_entry:
            self._of_entry[entry] = self._measure_entry(entry) if entry else (0, 0, 0, 0)
        return self._of_entry[entry]

    def _measure_entry(self, entry: int) -> tuple[float, ...]:
        units, matches = self._units, self._matches
        first, body, length = units.entry_firsts[entry], units.entry_bodies[entry], units.entry_lengths[entry]
        counts: Counter[int] = Counter()
        for unit in range(first, min(first + 60, len(units))):
            if units.entries[unit] != entry:
                break
            if mask := self.own.get(unit):
                counts.update(each.clue for each in matches.best(mask))
        damping = 0.5 + length / 1500
        score = sum(
            each.weight * counts[each.clue] / (counts[each.clue] + damping)
            for each in matches.best(self._entries[entry])
        )
        placed = matches.share(self._entries[entry] | self._path(entry)) / (1 + length / 6000)
        precision = 0.0
        if self._names[entry]:
            # A signature's parameters are not its name.
            name = units.text_of(first).partition("(")[0].lower()
            asked = sum(len(each.text) for each in matches.best(self._names[entry]) if each.text[:-1] in name)
            precision = min(asked / (sum(map(len, words(name))) or len(name) or 1), 1)
        summary = matches.share(self._names[entry] | self._beside(body - 1, 1))
        return 2 * score / matches.total, placed, precision, summary

    def _word_order(self, text: str, mask: int) -> tuple[float, float, float]:
        """The shares of clues that stand side by side as asked, close together, and at the very start."""
        text = text.lower()
        places = sorted(
            (place, each.clue, len(each.text), each.weight / self._matches.total)
            for each in self._matches.best(mask)
            # A stem's last letter may differ from the word's.
            if (place := text.find(each.text.lower().removesuffix("i"))) >= 0
        )
        phrase = closeness = 0.0
        for (place, clue, length, weight), (next_place, next_clue, _, next_weight) in pairwise(places):
            gap = max(next_place - place - length, 0)
            closeness += min(weight, next_weight) / (1 + gap / 20)
            if 0 < next_clue - clue <= 2 and gap < 10:
                phrase += (weight + next_weight) / 2
        return phrase, closeness, sum(weight for place, _, _, weight in places if place < 20)
