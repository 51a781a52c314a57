"""Picks the few units of a page that are worth a close look."""

from heapq import nlargest

from ddg_worker.reading.passages.page_matches import PageMatches
from ddg_worker.reading.passages.units import Role

_POOL_PER_SEED = 30


def shortlist(on_page: PageMatches, count: int) -> list[int]:
    """The units that are worth measuring: the best by a rough score, and those around them."""
    units, share, own = on_page.units, on_page.matches.share, on_page.own
    names, blocks = on_page.names, on_page.blocks

    def rough(unit: int) -> float:
        named = own[unit] | names[units.entries[unit]]
        return share(own[unit]) + share(named) + share(named | blocks[units.blocks[unit]])

    def rough_entry(entry: int) -> float:
        spread = 1 + units.entry_lengths[entry] / 4000
        return share(names[entry]) + share(on_page.entries[entry]) / spread

    pool = sorted(own)
    if len(pool) > _POOL_PER_SEED * count:
        pool = sorted(pool, key=lambda unit: -share(own[unit]))[: _POOL_PER_SEED * count]
    seeds = nlargest(count, pool, key=rough)
    found = set(seeds)
    for rank, unit in enumerate(seeds[: count // 2]):
        reach = 3 if rank < count // 8 else 1
        found.update(
            other for other in range(unit - reach, unit + reach + 1) if _explains(on_page, other, unit)
        )
    for rank, entry in enumerate(nlargest(count // 2, sorted(on_page.entries.keys() - {0}), key=rough_entry)):
        first, body = units.entry_firsts[entry], units.entry_bodies[entry]
        # Under a heading that matches, or in a definition, a sentence may answer without repeating a word.
        if names[entry] or units.is_definition(entry):
            last = min(body + (count // 4 if rank < 2 else 2), len(units))
            found.update(unit for unit in range(first, last) if units.entries[unit] == entry)
    return sorted(
        unit
        for unit in found
        if units.roles[unit] != Role.FENCE and (own[unit] or units.roles[unit] != Role.HEADING)
    )


def _explains(on_page: PageMatches, other: int, unit: int) -> bool:
    """Whether a unit near a match may be part of the same answer."""
    units, entry = on_page.units, on_page.units.entries[unit]
    if not 0 <= other < len(units) or units.entries[other] != entry:
        return False
    if units.blocks[other] == units.blocks[unit] or units.is_definition(entry):
        return True
    if on_page.names[entry] and units.is_part(entry):
        return True
    # An example and the sentence that leads to it.
    return abs(other - unit) == 1 and units.roles[max(other, unit)] in (Role.CODE, Role.FENCE)
