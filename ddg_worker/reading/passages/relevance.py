"""Tells a page that is about a question from one that only happens to share a word with it."""

from collections.abc import Iterable

from ddg_worker.reading.passages.matching import Matches
from ddg_worker.reading.passages.question import Form


def is_relevant(matches: Matches, page: int, contexts: Iterable[int]) -> bool:
    """`contexts` holds the sightings around each of the page's best units."""
    clues = matches.clues
    asked = sum(clue.weight for clue in clues if clue.is_telling)
    for context in contexts:
        found = [each for each in matches.best(context) if clues[each.clue].is_telling]
        if any(clues[each.clue].form is Form.LITERAL and clues[each.clue].weight == 1 for each in found):
            return True
        held = sum(clues[each.clue].weight * (1 if each.is_exact else 0.5) for each in found)
        if held and (held >= 0.5 * asked or (held >= 1.5 and held >= 0.25 * asked)):
            return True
    return False
