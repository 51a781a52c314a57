"""Finds a question's terms in the pages, and weighs each by how rare it is in all of them together."""

import math
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from ddg_worker.reading.passages import synonyms
from ddg_worker.reading.passages.index import Index
from ddg_worker.reading.passages.question import PRODUCTS, Form, QueryTerm
from ddg_worker.reading.passages.units import Role
from ddg_worker.reading.passages.words import stem

# The say that is left to the name of the product that a page is about.
_PRODUCT_WEIGHT = 0.15
PRODUCT_STEMS = frozenset(map(stem, PRODUCTS))

# How far each kind of alternative counts for the word itself.
_LONGER_FORM = 0.6
_COMPOUND = 0.45
_MAX_ALTERNATIVES = 20
# A lone character that is this common costs much time and tells nothing.
_COMMON_CHARACTER = 300
# In a longer text, grammatical endings are not worth a search either.
_LONG_TEXT = 100_000
# An alternative for a term is of no use when it is this common.
_COMMON_ALTERNATIVE = 800


class Variant(NamedTuple):
    """One spelling of a term, or an alternative for it."""

    term: int
    text: str
    # 1 for the term itself.
    trust: float
    weight: float
    # For each page, the units that hold it.
    units: list[set[int]]


class Matches:
    """A set of variants is an integer with a bit for each, so joining two contexts is one `|`."""

    def __init__(self, indexes: Sequence[Index], terms: Sequence[QueryTerm]) -> None:
        self._indexes = indexes
        self.terms = terms = [self._discounted_if_product(term) for term in terms]
        self._unit_count = sum(len(index.units) for index in indexes)
        self.uncommonness = [synonyms.uncommonness(term.text) for term in terms]
        self._joined = self._joined_words()
        self.variants = [each for number in range(len(terms)) for each in self._variants(number)]
        self.exact = sum(1 << bit for bit, each in enumerate(self.variants) if each.trust == 1)
        self._bits_of_term = [0] * len(terms)
        for bit, each in enumerate(self.variants):
            self._bits_of_term[each.term] |= 1 << bit
        self._shares = {0: 0.0}
        self.total = sum(each.weight for each in self.best((1 << len(self.variants)) - 1))

    def best(self, mask: int) -> Iterator[Variant]:
        """The weightiest variant of each term in the set."""
        while mask:
            variant = self.variants[(mask & -mask).bit_length() - 1]
            yield variant
            mask &= ~self._bits_of_term[variant.term]

    def share(self, mask: int) -> float:
        """How much the set holds of all that the pages have of the question, from 0 to 1."""
        share = self._shares.get(mask)
        if share is None:
            variant = self.variants[(mask & -mask).bit_length() - 1]
            rest = self.share(mask & ~self._bits_of_term[variant.term])
            share = self._shares[mask] = variant.weight / self.total + rest
        return share

    def weight_of_all(self, mask: int) -> float:
        """Unlike `share`, it counts every variant of a term."""
        weight = 0.0
        while mask:
            weight += self.variants[(mask & -mask).bit_length() - 1].weight
            mask &= mask - 1
        return weight

    def rarity(self, count: int) -> float:
        # A short page is taken as a sample of a longer one, or none of its words would be rare.
        return math.log((self._unit_count + 20) / (count + 2))

    def _discounted_if_product(self, term: QueryTerm) -> QueryTerm:
        """A page about one thing rarely repeats its name, so that name does not lead to the answer."""
        if term.form is not Form.WORD or term.text not in PRODUCT_STEMS:
            return term
        is_title = all(term.text in index.title_stems for index in self._indexes)
        if not is_title and self._heads_a_section(term.text):
            return term
        return term._replace(weight=term.weight * _PRODUCT_WEIGHT, specificity=min(term.specificity, 0.3))

    def _heads_a_section(self, form: str) -> bool:
        return any(
            index.units.roles[unit] == Role.HEADING and index.units.entries[unit] > 1
            for index in self._indexes
            for unit in index.vocabulary.units(form)
        )

    def _variants(self, number: int) -> list[Variant]:
        term = self.terms[number]
        exact = [self._find(index, term) for index in self._indexes]
        count = sum(map(len, exact))
        rarity = self.rarity(count)
        found = [Variant(number, term.text, 1, term.weight * rarity, exact)] if count else []
        alternatives = []
        for text, trust in self._alternatives(number, is_absent=not count).items():
            units = [index.units_with_stem(text) for index in self._indexes]
            if 0 < (others := sum(map(len, units))) < _COMMON_ALTERNATIVE:
                weight = term.weight * trust * min(rarity, self.rarity(others + count // 2))
                alternatives.append(Variant(number, text, trust, weight, units))
        return sorted(found + alternatives, key=lambda each: (-each.weight, each.text))[:_MAX_ALTERNATIVES]

    def _find(self, index: Index, term: QueryTerm) -> set[int]:
        if term.form is Form.WORD:
            return index.units_with_stem(term.text)
        if term.form is Form.CHARACTERS:
            text = index.units.text
            if not term.specificity and len(text) > _LONG_TEXT:
                return set()
            if len(term.text) == 1 and len(self.terms) > 3 and text.count(term.text) > _COMMON_CHARACTER:
                return set()
            return index.units_with(term.text, whole=False)
        # `pathlib.Path.glob` is documented as `Path.glob`; `-a` is not `-A`.
        spellings = [term.text, ".".join(term.text.split(".")[-2:])]
        if len(term.text) > 3:
            spellings += term.text.lower(), term.text.upper(), term.text.title()
        searches = (index.units_with(spelling, whole=True) for spelling in dict.fromkeys(spellings))
        return next(filter(None, searches), set())

    def _joined_words(self) -> dict[int, dict[str, float]]:
        """What neighbouring words may be written as: "time zone" as `timezone`, or three as an acronym."""
        joined: dict[int, dict[str, float]] = {}
        for (number, first), (_, second) in pairwise(enumerate(self.terms)):
            if first.form is second.form is Form.WORD:
                forms = {first.text + second.text: 1, f"{first.text}e{second.text}": 1}
                joined.setdefault(number, {}).update(forms)
                joined.setdefault(number + 1, {}).update(forms)
        for start in range(len(self.terms)):
            for end in range(start + 3, min(start + 5, len(self.terms)) + 1):
                run = self.terms[start:end]
                initials = "".join(term.text[0] for term in run)
                if all(term.form is Form.WORD for term in run) and self._is_acronym(initials):
                    for number in range(start, end):
                        joined[number][initials] = _LONGER_FORM
        return joined

    def _is_acronym(self, letters: str) -> bool:
        return any(
            letters.upper() in index.units.text_of(min(units))
            for index in self._indexes
            if (units := index.vocabulary.units(letters))
        )

    def _alternatives(self, number: int, *, is_absent: bool) -> dict[str, float]:
        term = self.terms[number]
        if term.form is not Form.WORD:
            return {}
        word = term.text
        trusts: dict[str, float] = {}
        if len(word) > 2 and word.isalpha() and term.specificity:
            for index in self._indexes:
                trusts |= _similar(index, word)
                if is_absent and len(word) > 5:
                    trusts |= _respelt(index, word)
        for form, trust in synonyms.alternatives(word).items():
            trusts[form] = max(trust, trusts.get(form, 0))
        trusts |= self._joined.get(number, {})
        for other in self.terms:
            trusts.pop(other.text, None)
        return trusts


def _similar(index: Index, word: str) -> dict[str, float]:
    """Other forms of the word, in any language that inflects at the end, and names that are built on it."""
    trusts = {}
    if len(word) > 3:
        trusts = dict.fromkeys(
            index.vocabulary.ending_with(word), _LONGER_FORM if len(word) > 5 else _COMPOUND
        )
    root = word[: max(5 if word.isascii() else 4, len(word) - 3)]
    for form in index.vocabulary.starting_with(root):
        if form.startswith(word):
            if len(word) > 3 or len(form) > 5:
                trusts[form] = _LONGER_FORM if len(word) > 4 else _COMPOUND
        elif word.startswith(form) or (not word.isascii() and len(form) - len(root) <= 4):
            trusts[form] = _LONGER_FORM
        elif len(form) - len(root) <= 4 and len(word) > 7:
            trusts[form] = _COMPOUND
    return {form: trust for form, trust in trusts.items() if form.isalpha()}


def _respelt(index: Index, word: str) -> dict[str, float]:
    """What a misspelt word may have been meant as."""
    near = index.vocabulary.starting_with(word[:3]) | index.vocabulary.ending_with(word[-4:])
    return dict.fromkeys(get_close_matches(word, sorted(near), n=2, cutoff=0.87), _LONGER_FORM)
