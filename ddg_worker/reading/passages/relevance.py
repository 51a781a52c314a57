"""Measures the signs that a page is about a question, and does not just happen to share words with it."""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ddg_worker.reading.passages.matching import PRODUCT_STEMS, Matches, Variant
from ddg_worker.reading.passages.question import DECISIVE, Form

# A word in this many units is one of the page's subjects.
_SUBJECT = 8
_MAX_WORDS = 12
# A synonym that is trusted this far is as good as the word.
_NEAR_SYNONYM = 0.55


class Relevance(NamedTuple):
    """Amounts are counted in words of the question, and shares are of all its words."""

    asked: float
    # In one unit with its surroundings: as asked or by a synonym, and only as asked.
    together: float
    together_share: float
    together_exact: float
    together_exact_share: float
    # Anywhere on the page, likewise.
    anywhere_share: float
    anywhere_exact_share: float
    missing: float
    # Each word counts by how often the page has it.
    subject_share: float
    # Each word counts by how rare it is in English.
    uncommon_together: float
    uncommon_missing: float
    uncommon_share: float
    page_length: float
    # Pairs of neighbouring words of the question that one unit has.
    pairs: float
    # Whether the question names a product that the page never does.
    lacks_product: bool
    # Whether the page has a name from code that was asked for, or all the question's words together.
    is_certain: bool


def relevance(matches: Matches, page: int, length: int, contexts: Collection[int]) -> Relevance | None:
    """None if nothing matches. `contexts` holds the variants around each of the page's best units."""
    terms = matches.terms

    def amount(variants: Iterable[Variant]) -> float:
        return sum(terms[each.term].specificity * each.trust for each in variants)

    def uncommon(variants: Iterable[Variant]) -> float:
        return sum(uncommonness[each.term] * each.trust for each in variants)

    on_page = sum(1 << bit for bit, each in enumerate(matches.variants) if each.units[page])
    if not contexts or not (anywhere := amount(matches.best(on_page))):
        return None
    uncommonness = [
        term.specificity * rarity for term, rarity in zip(terms, matches.uncommonness, strict=True)
    ]
    asked = sum(term.specificity for term in terms)
    exact = list(matches.best(on_page & matches.exact))
    together = max(amount(matches.best(context)) for context in contexts)
    together_exact = max(amount(matches.best(context & matches.exact)) for context in contexts)
    often = sum(
        terms[each.term].specificity * math.log1p(min(len(each.units[page]), _SUBJECT)) for each in exact
    )
    has_name = any(
        term.specificity == DECISIVE or (term.form is Form.LITERAL and 2 * term.specificity >= asked)
        for term in (terms[each.term] for each in exact)
    )
    has_all = any(_has_all(matches, context) for context in contexts)
    holders = {each.term: each.units[page] for each in exact if terms[each.term].specificity}
    pairs = sum(not units.isdisjoint(holders.get(term + 1, ())) for term, units in holders.items())
    return Relevance(
        asked=math.log1p(min(asked, _MAX_WORDS)),
        together=math.log1p(together),
        together_share=together / asked,
        together_exact=math.log1p(together_exact),
        together_exact_share=together_exact / asked,
        anywhere_share=anywhere / asked,
        anywhere_exact_share=amount(exact) / asked,
        missing=math.log1p(min(max(asked - amount(exact), 0), _MAX_WORDS)),
        subject_share=often / asked / math.log1p(_SUBJECT),
        uncommon_together=math.log1p(max(uncommon(matches.best(context)) for context in contexts)),
        uncommon_missing=math.log1p(max(sum(uncommonness) - uncommon(exact), 0)),
        uncommon_share=uncommon(exact) / sum(uncommonness),
        page_length=math.log10(min(max(length, 1000), 300_000)) - 4,
        pairs=math.log1p(pairs),
        lacks_product=any(term.text in PRODUCT_STEMS and n not in holders for n, term in enumerate(terms)),
        is_certain=has_name or has_all,
    )


def _has_all(matches: Matches, context: int) -> bool:
    """A lone word of a longer question, as in "what do they use it for?", shows nothing."""
    wanted = {number for number, term in enumerate(matches.terms) if term.specificity}
    found = {each.term: each.trust for each in matches.best(context) if each.trust >= _NEAR_SYNONYM}
    is_lone = len(wanted) == 1 < len(matches.terms)
    return wanted <= found.keys() and (len(found) > 1 or not is_lone) and max(found.values()) == 1
