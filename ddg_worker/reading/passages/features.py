"""Measures the signs that a unit holds the answer."""

import math
import re
from collections import Counter
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from ddg_worker.reading.passages.answer_kinds import AnswerKind
from ddg_worker.reading.passages.matching import Variant
from ddg_worker.reading.passages.page_matches import PageMatches
from ddg_worker.reading.passages.question import Form
from ddg_worker.reading.passages.units import Role
from ddg_worker.reading.passages.words import words


class Features(NamedTuple):
    """Unless it says otherwise, each is the share of the question that is found in some stretch of text."""

    own: float
    own_squared: float
    own_exact: float
    # With the name of its entry, and with all the names that it stands under.
    own_named: float
    own_placed: float
    # Counting every synonym that is there, each word by how rare it is in English, and the weightiest alone.
    own_related: float
    own_uncommon: float
    rarest: float
    # In the words that the page has here for the first time.
    introduced: float
    previous: float
    with_previous: float
    with_following: float
    with_three_previous: float
    window: float
    # Within five units, and summed over the ten that follow, since an explanation opens with its answer.
    around: float
    after: float
    block_placed: float
    entry_score: float
    entry_placed: float
    name: float
    name_literal: float
    # How much of the name is asked for.
    name_precision: float
    path: float
    # The name with the sentence after it, which is the entry's lead.
    summary: float
    # A lead speaks for its whole entry. These are 0 for any other unit.
    lead_peak: float
    lead_literal: float
    # These two reach the two units after the lead as well. The second is how often the page calls the name.
    early_placed: float
    early_calls: float
    # In terms that stand side by side as they were asked, close together, or at the very start.
    phrase: float
    closeness: float
    opening: float
    # The rest describe the unit.
    density: float
    length: float
    depth_in_entry: float
    position: float
    is_lead: bool
    leads_definition: bool
    opens_block: bool
    in_definition: bool
    is_heading: bool
    is_term: bool
    is_code: bool
    is_row: bool
    is_pointer: bool
    is_aside: bool
    is_wanted_kind: bool
    listing: float
    naming: float


class _EntryMeasures(NamedTuple):
    score: float = 0
    placed: float = 0
    precision: float = 0
    summary: float = 0
    peak: float = 0
    calls: float = 0


# A line of a table of contents, an index or a list of links.
_POINTER = re.compile(r"\]\(\w+:|\. ?\. ?\.\s*\d+$|^\W*See (?:also )?\S")
_ASIDE = re.compile(
    r"^\W*(?:(?:New|Changed|Added) in|Availability|Examples?\b|For example)|[Dd]eprecated|[Oo]bsolete"
)
_DEEP = 20
_EARLY = 3
_AROUND = 5
_AFTER = 10
# How far from a definition its calls are counted, in characters.
_CALLS_WITHIN = 100_000


class FeatureReader:
    def __init__(self, on_page: PageMatches, query: str) -> None:
        self._on_page = on_page
        self._units = on_page.units
        self._matches = matches = on_page.matches
        self._wanted = AnswerKind(query)
        self._literals = sum(
            1 << bit
            for bit, each in enumerate(matches.variants)
            if matches.terms[each.term].form is Form.LITERAL
        )
        self._of_entry: dict[int, _EntryMeasures] = {}

    def features(self, unit: int) -> Features:
        on_page, units, matches, share = self._on_page, self._units, self._matches, self._matches.share
        text, role, entry = units.text_of(unit), units.roles[unit], units.entries[unit]
        own, previous, following = on_page.own[unit], on_page.beside(unit, -1), on_page.beside(unit, 1)
        earlier = previous | on_page.beside(unit, -2)
        name, path, block = on_page.names[entry], on_page.path(entry), on_page.blocks[units.blocks[unit]]
        in_block = units.block_of(unit)
        block_spread = 1 + (units.ends[in_block[-1]] - units.starts[in_block[0]]) / 4000
        measures = self._entry(entry)
        depth = unit - units.entry_bodies[entry] if self._units.is_part(entry) else _DEEP
        is_lead, is_early = depth == 0, 0 <= depth < _EARLY
        later = on_page.run(unit, _AFTER)
        best = list(matches.best(own))
        phrase, closeness, opening = self._word_order(text, best)
        return Features(
            own=share(own),
            own_squared=share(own | name) ** 2,
            own_exact=share(own & matches.exact),
            own_named=share(own | name),
            own_placed=share(own | path),
            own_related=math.log1p(matches.weight_of_all(own) / matches.total),
            own_uncommon=sum(each.weight * matches.uncommonness[each.term] for each in best) / matches.total,
            rarest=max((each.weight for each in best), default=0) / matches.total,
            introduced=share(on_page.introduced.get(unit, 0)),
            previous=share(previous),
            with_previous=share(own | previous | name),
            with_following=share(own | following | name),
            with_three_previous=share(own | earlier | on_page.beside(unit, -3)),
            window=share(own | earlier | following | path),
            around=share(reduce(or_, on_page.run(unit, -_AROUND) + later[:_AROUND], own | name)),
            after=sum(share(mask) / distance for distance, mask in enumerate(later, 2) if mask),
            block_placed=share(block | path) / block_spread,
            entry_score=measures.score,
            entry_placed=measures.placed,
            name=share(name),
            name_literal=share(name & self._literals),
            name_precision=measures.precision,
            path=share(path),
            summary=measures.summary,
            lead_peak=is_lead * measures.peak,
            lead_literal=is_lead * share(name & self._literals),
            early_placed=is_early * measures.placed,
            early_calls=is_early * measures.calls,
            phrase=phrase,
            closeness=closeness,
            opening=opening,
            density=min(2 * sum(len(each.text) for each in best) / (len(text) + 20), 1),
            length=math.log(len(text) + 10) / 5,
            depth_in_entry=math.log1p(min(max(depth, 0), _DEEP)) / 3,
            position=unit / len(units),
            is_lead=is_lead,
            leads_definition=is_lead and units.is_definition(entry),
            opens_block=unit == in_block[0],
            in_definition=units.is_definition(entry),
            is_heading=role == Role.HEADING,
            is_term=role == Role.TERM,
            is_code=role == Role.CODE and not self._wanted.is_code,
            is_row=role in (Role.ROW, Role.HEADER),
            is_pointer=_POINTER.search(text) is not None or ("\t" in text and self._is_at_page_edge(unit)),
            is_aside=not self._wanted.is_code and _ASIDE.search(text) is not None,
            is_wanted_kind=self._wanted.fits(text) or (role == Role.CODE and self._wanted.is_code),
            listing=self._wanted.listing(text),
            naming=self._wanted.naming(text),
        )

    def _is_at_page_edge(self, unit: int) -> bool:
        """Where a PDF has its running heads and feet."""
        page_of = self._units.page_of
        return page_of(max(unit - 1, 0)) != page_of(min(unit + 1, len(self._units) - 1))

    def _entry(self, entry: int) -> _EntryMeasures:
        if entry not in self._of_entry:
            self._of_entry[entry] = (
                self._measure_entry(entry) if self._units.is_part(entry) else _EntryMeasures()
            )
        return self._of_entry[entry]

    def _measure_entry(self, entry: int) -> _EntryMeasures:
        on_page, units, matches = self._on_page, self._units, self._matches
        first, body, length = units.entry_firsts[entry], units.entry_bodies[entry], units.entry_lengths[entry]
        counts: Counter[int] = Counter()
        peak = 0.0
        for unit in range(first, min(first + 60, len(units))):
            if units.entries[unit] != entry:
                break
            if mask := on_page.own.get(unit):
                counts.update(each.term for each in matches.best(mask))
                peak = max(peak, matches.share(mask))
        # BM25, with a unit for an occurrence.
        damping = 0.5 + length / 1500
        score = sum(
            each.weight * counts[each.term] / (counts[each.term] + damping)
            for each in matches.best(on_page.entries[entry])
        )
        placed = matches.share(on_page.entries[entry] | on_page.path(entry)) / (1 + length / 6000)
        precision = 0.0
        if on_page.names[entry]:
            # A signature's parameters are not its name.
            name = units.text_of(first).partition("(")[0].lower()
            asked = sum(
                len(each.text) for each in matches.best(on_page.names[entry]) if each.text[:-1] in name
            )
            precision = min(asked / (sum(map(len, words(name))) or len(name) or 1), 1)
        summary = matches.share(on_page.names[entry] | on_page.beside(body - 1, 1))
        return _EntryMeasures(2 * score / matches.total, placed, precision, summary, peak, self._calls(entry))

    def _calls(self, entry: int) -> float:
        units, first = self._units, self._units.entry_firsts[entry]
        name = words(units.text_of(first).partition("(")[0])[-1:] if units.is_definition(entry) else None
        if not name:
            return 0
        start = max(units.starts[first] - _CALLS_WITHIN, 0)
        return math.log1p(units.text.count(f"{name[0]}(", start, start + 2 * _CALLS_WITHIN)) / 3

    def _word_order(self, text: str, variants: list[Variant]) -> tuple[float, float, float]:
        text = text.lower()
        places = sorted(
            (place, each.term, len(each.text), each.weight / self._matches.total)
            for each in variants
            # A stem's last letter may differ from the word's.
            if (place := text.find(each.text.lower().removesuffix("i"))) >= 0
        )
        phrase = closeness = 0.0
        for (place, term, length, weight), (next_place, next_term, _, next_weight) in pairwise(places):
            gap = max(next_place - place - length, 0)
            closeness += min(weight, next_weight) / (1 + gap / 20)
            if 0 < next_term - term <= 2 and gap < 10:
                phrase += (weight + next_weight) / 2
        return phrase, closeness, sum(weight for place, _, _, weight in places if place < 20)
