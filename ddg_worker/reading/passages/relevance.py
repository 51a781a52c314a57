"""Tells a page that is about a question from one that only happens to share a word with it."""

from collections.abc import Iterable
from typing import NamedTuple

from ddg_worker.reading.passages.matching import Matches, Variant
from ddg_worker.reading.passages.question import DECISIVE

# A short word that so many of a page's units hold says little about any one of them.
_COMMON_SHARE = 0.03
_FEW_UNITS = 8
_SHORT_WORD = 5


class Relevance(NamedTuple):
    anywhere: float
    is_weak: bool


def relevance(matches: Matches, page: int, unit_count: int, contexts: Iterable[int]) -> Relevance:
    found = (each for each in matches.variants if each.units[page])
    anywhere = sum(matches.terms[each.term].specificity for each in found)
    return Relevance(anywhere, not is_relevant(matches, page, unit_count, contexts))


def is_relevant(matches: Matches, page: int, unit_count: int, contexts: Iterable[int]) -> bool:
    """`contexts` holds the variants around each of the page's best units. Amounts are counted in words."""
    terms = matches.terms
    asked = sum(term.specificity for term in terms)

    def amount(variants: Iterable[Variant]) -> float:
        return sum(terms[each.term].specificity * each.trust for each in variants)

    on_page = sum(1 << bit for bit, each in enumerate(matches.variants) if each.units[page])
    anywhere = amount(matches.best(on_page))
    for context in contexts:
        found = [each for each in matches.best(context) if terms[each.term].specificity]
        together = amount(found)
        if any(terms[each.term].specificity == DECISIVE and each.trust == 1 for each in found):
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
