"""Spends a budget of characters where the chance of an answer per character is greatest."""

import heapq
import re
from collections import defaultdict
from collections.abc import Sequence

from ddg_worker.reading.passages.cutting import LONGEST
from ddg_worker.reading.passages.excerpt import SEPARATOR, Excerpt
from ddg_worker.reading.passages.ranking import Candidate
from ddg_worker.reading.passages.repeats import Repeats
from ddg_worker.reading.passages.units import Role, Units

# Units this much less likely than the best are padding, though room is left. A larger budget asks for more.
_LEAST_CHANCE = 0.004
_USUAL_LENGTH = 8000
# A paragraph that opens with the option or the name that it describes.
_OPTION = re.compile(r" *(?:[-*] )?(?:`|--?[A-Za-z])")
_LEAST_ROOM = 20
# The shares of a sentence's chance that its neighbours get as well.
_RUNS_ON = 0.08
_ANNOUNCED = 0.3
_NEAR = 4
# When choosing widely, what is left of a unit's chance each time that one near it is quoted.
_BESIDE_QUOTED = 0.7


# A page's number, and a unit's.
Place = tuple[int, int]


def choose(
    excerpts: Sequence[Excerpt],
    chances: dict[Place, float],
    leaders: Sequence[Candidate],
    repeats: Repeats,
    max_length: int,
    *,
    widely: bool,
) -> list[list[str]]:
    """Each page's passages. All of them, joined by `SEPARATOR`, fit in `max_length`.

    The `leaders` are quoted first, whatever they cost, and the first of them in part if need be.
    Choosing `widely` favours another place over one more sentence from the same.
    """
    choice = _Choice(excerpts, chances, repeats, max_length, widely)
    best = leaders[0]
    if choice.lead(best.page, best.unit, len(leaders)):
        for done, leader in enumerate(leaders[1:], 1):
            if not repeats.holds(leader.page, leader.unit):
                choice.lead(leader.page, leader.unit, len(leaders) - done)
        choice.fill()
        if any(passages := choice.passages()):
            return passages
    clipped = excerpts[best.page].clipped(best.unit, best.focus, max_length)
    return [[clipped] if page == best.page else [] for page in range(len(excerpts))]


class _Choice:
    def __init__(
        self,
        excerpts: Sequence[Excerpt],
        chances: dict[Place, float],
        repeats: Repeats,
        max_length: int,
        widely: bool,
    ) -> None:
        self._excerpts = excerpts
        self._pages = [excerpt.units for excerpt in excerpts]
        self._least_chance = _LEAST_CHANCE * min(_USUAL_LENGTH / max_length, 1)
        self._chances = _spread(self._pages, chances)
        self._max_length = max_length
        # Every passage is charged for a separator, which the first does not need.
        self._room = max_length + len(SEPARATOR)
        self._taken: list[tuple[int, list[int]]] = []
        self._quoted = repeats
        self._is_wide = widely

    def lead(self, page: int, unit: int, waiting: int) -> bool:
        """Quote a unit: within its share of the room if that can be, and without its context if need be."""
        bundles = self._bundles(page, unit)
        if any(self._take(page, bundle, self._room // waiting) for bundle in bundles):
            return True
        return any(self._take(page, bundle, self._room) for bundle in (bundles[-1], [unit]))

    def fill(self) -> None:
        likely = {place for place, chance in self._chances.items() if chance >= self._least_chance}
        queue = [(-self._offer(*place)[0], *place) for place in likely]
        heapq.heapify(queue)
        while queue and self._room > _LEAST_ROOM:
            promised, page, unit = heapq.heappop(queue)
            worth, bundle = self._offer(page, unit)
            if not worth or self._quoted.holds(page, unit):
                continue
            if worth < -promised:
                heapq.heappush(queue, (-worth, page, unit))
                continue
            self._take(page, bundle, self._room)
            # Its neighbours no longer need a label or a signature of their own.
            for other in range(unit - _NEAR, unit + _NEAR + 1):
                if (page, other) in likely:
                    heapq.heappush(queue, (-self._offer(page, other)[0], page, other))

    def passages(self) -> list[list[str]]:
        """Defusing a line lengthens it, so the last choices may have to go."""
        while True:
            passages = [excerpt.passages() for excerpt in self._excerpts]
            excess = len(SEPARATOR.join(each for page in passages for each in page)) - self._max_length
            if excess <= 0:
                return passages
            while excess > 0 and self._taken:
                page, bundle = self._taken.pop()
                self._excerpts[page].remove(bundle)
                excess -= sum(len(self._pages[page].text_of(unit)) for unit in bundle)

    def _offer(self, page: int, unit: int) -> tuple[float, list[int]]:
        """The chance per character of the fullest bundle that fits, and that bundle."""
        units, excerpt = self._pages[page], self._excerpts[page]
        if units.ends[unit] - units.starts[unit] <= self._room and unit not in excerpt:
            for bundle in self._bundles(page, unit):
                cost = excerpt.add(bundle)
                excerpt.remove(bundle)
                if cost <= self._room:
                    return sum(self._chances.get((page, each), 0) for each in bundle) / max(cost, 1), bundle
        return 0, []

    def _take(self, page: int, bundle: list[int], room: int) -> bool:
        cost = self._excerpts[page].add(bundle)
        if cost > room:
            self._excerpts[page].remove(bundle)
            return False
        self._room -= cost
        self._taken.append((page, bundle))
        for unit in bundle:
            self._quoted.add(page, unit)
        if self._is_wide and bundle:
            self._discount_around(page, bundle[-1])
        return True

    def _discount_around(self, page: int, unit: int) -> None:
        entries = self._pages[page].entries
        for other in range(unit - _NEAR, unit + _NEAR + 1):
            if (page, other) in self._chances and entries[other] == entries[unit]:
                self._chances[page, other] *= _BESIDE_QUOTED

    def _bundles(self, page: int, unit: int) -> list[list[int]]:
        """The ways to quote a unit with the context that it needs, the fullest first."""
        units, excerpt = self._pages[page], self._excerpts[page]
        needed = _with_context(units, unit)
        ways = [needed]
        block = units.block_of(unit)
        if units.roles[unit] == Role.CODE and len(block) > 1:
            length = units.ends[block[-1]] - units.starts[block[0]]
            if length <= self._max_length:
                whole = needed | set(block)
                # Only a long listing is ever quoted in part.
                ways = [whole, needed] if length > self._max_length // 2 else [whole]
        elif units.roles[unit] == Role.ROW:
            # Only whole do a wide row's cells line up with their names.
            header = units.header_of(unit)
            if 2 < len(block) + len(header) <= self._max_length // (LONGEST // 4):
                ways = [needed | {*block, *header}, needed]
        return [[each for each in sorted(way) if each not in excerpt] for way in ways]


def _with_context(units: Units, unit: int) -> set[int]:
    """The unit, and those without which it would mislead."""
    role, entry, block = units.roles[unit], units.entries[unit], units.block_of(unit)
    context = {unit}
    if units.is_definition(entry):
        context.add(units.entry_firsts[entry])
    body = units.entry_bodies[entry]
    if role in (Role.TERM, Role.HEADING) and body < len(units) and units.entries[body] == entry:
        context |= _with_context(units, body)
    if role == Role.ROW:
        context |= {block[0], units.header_of(unit)[0]}
    elif units.roles[block[0]] == Role.FENCE:
        context |= {block[0], block[-1], block[1] if role == Role.FENCE else unit}
    elif role in (Role.PROSE, Role.ITEM) and _OPTION.match(units.text, units.starts[block[0]]):
        context.add(block[0])
    return context


def _spread(pages: Sequence[Units], chances: dict[Place, float]) -> dict[Place, float]:
    """An answer may run on into the next sentence, or into the example that a colon announces."""
    spread = defaultdict(float, chances)
    for (page, unit), chance in chances.items():
        units = pages[page]
        if units.roles[unit] not in (Role.PROSE, Role.ITEM):
            continue
        block = units.block_of(unit)
        for other in (unit - 1, unit + 1):
            if other in block:
                spread[page, other] += chance * _RUNS_ON
        announces = units.text[units.ends[unit] - 1] in ":：" and unit + 1 < len(units)
        if announces and units.entries[unit + 1] == units.entries[unit]:
            spread[page, unit + 1] += chance * _ANNOUNCED
    return spread
