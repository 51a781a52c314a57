"""Tells a page that is about a question from one that only happens to share a word with it."""

from collections.abc import Iterable

from ddg_worker.reading.passages.matching import Matches, Sighting
from ddg_worker.reading.passages.question import DECISIVE

# A short word that so many of a page's units hold says little about any one of them.
_COMMON_SHARE = 0.03
_FEW_UNITS = 8
_SHORT_WORD = 5


def is_relevant(matches: Matches, page: int, unit_count: int, contexts: Iterable[int]) -> bool:
    """`contexts` holds the sightings around each of the page's best units. Amounts are counted in words."""
    clues = matches.clues
    asked = sum(clue.telling for clue in clues)

    def amount(sightings: Iterable[Sighting]) -> float:
        return sum(clues[each.clue].telling * each.trust for each in sightings)

    on_page = sum(1 << bit for bit, each in enumerate(matches.sightings) if each.units[page])
    anywhere = amount(matches.best(on_page))
    for context in contexts:
        found = [each for each in matches.best(context) if clues[each.clue].telling]
        together = amount(found)
        if any(clues[each.clue].telling == DECISIVE and each.trust == 1 for each in found):
            return True
        if len(found) == 1 and asked > 1.5:
            is_rare = len(found[0].units[page]) <= max(_COMMON_SHARE * unit_count, _FEW_UNITS)
            if (
                (is_rare or len(found[0].text) > _SHORT_WORD) and together >= 0.5 * asked
            ) or anywhere >= 0.8 * asked:
                return True
        elif found and (together + anywhere >= asked or together >= max(2, 0.27 * asked)):
            return True
    return False
