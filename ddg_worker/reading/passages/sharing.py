"""Weighs pages against each other, and each page's main content against the rest of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ddg_worker.reading.passages.choice import Place
from ddg_worker.reading.passages.ranking import Candidate, Network
from ddg_worker.reading.passages.units import Units

# What is left of a unit's chance outside the main content, and in a weak match beside a good one.
_OUTSIDE = 0.3
_WEAK = 0.1
# Menus and teasers do not fill spare room, as lesser matches in the main content do.
_LEAST_OUTSIDE_CHANCE = 0.03
_MAX_RIVALS = 3
# Shares of a question that are this close count as equal.
_TIE = 0.01
_LINK_OR_PICTURE = re.compile(r"[-#:.\d\s]*!?\[")


@dataclass(frozen=True)
class Part:
    """A page's main content, or the rest of it. A candidate's `page` is the number of its part."""

    page: int
    units: Units
    is_outside: bool
    candidates: list[Candidate]
    # Whether it matches, and not weakly.
    is_good: bool


class Sharing:
    """Says how likely each unit is to answer, and which units are quoted first."""

    def __init__(self, parts: Sequence[Part], network: Network, *, comparing: bool) -> None:
        self._parts, self._comparing = parts, comparing
        self._good_pages = {part.page for part in parts if part.is_good}
        # The greatest share of the question that stands together in each page's main content.
        self._covered = {
            part.page: max((each.features.window for each in part.candidates), default=0)
            for part in parts
            if not part.is_outside
        }
        weights = list(map(self._weight, parts))
        candidates = [each for part in parts for each in part.candidates if weights[each.page]]
        self._chances = {
            each[:2]: chance * weights[each.page]
            for each, chance in zip(candidates, network.chances(candidates), strict=True)
        }
        # Each page's units, the best first, and the best page first.
        self._ranked: dict[int, list[Candidate]] = {}
        rivals = dict.fromkeys(self._covered, 0)
        for each in sorted(candidates, key=lambda each: -self._chances[each[:2]]):
            part = parts[each.page]
            # What has no more of the question than the main content is mostly teasers for other pages.
            if part.is_outside and self._covered[part.page] and self._lead(each) <= _TIE:
                if rivals[part.page] == _MAX_RIVALS or _LINK_OR_PICTURE.match(part.units.text_of(each.unit)):
                    continue
                rivals[part.page] += 1
            self._ranked.setdefault(part.page, []).append(each)

    def chances(self) -> dict[Place, float]:
        """Relative to the best. Pages that are compared are brought halfway to level with each other."""
        tops = {page: self._chances[ranked[0][:2]] for page, ranked in self._ranked.items()}
        best, chances = max(tops.values()), {}
        for page, ranked in self._ranked.items():
            scale = (best * tops[page]) ** 0.5 if self._comparing and page in self._good_pages else best
            for each in ranked:
                chance = self._chances[each[:2]] / scale
                if chance >= _LEAST_OUTSIDE_CHANCE or not self._parts[each.page].is_outside:
                    chances[each[:2]] = chance
        return chances

    def leaders(self) -> list[Candidate]:
        """The best unit of the best page, or of each that is compared, then the sidebars that rival it."""
        firsts, seconds = [], []
        for place, (page, ranked) in enumerate(self._ranked.items()):
            if not place or (self._comparing and page in self._good_pages):
                first, *second = self._leaders_of(ranked)
                firsts.append(first)
                seconds += second
        return firsts + seconds

    def _leaders_of(self, ranked: list[Candidate]) -> list[Candidate]:
        """Text outside the main content is quoted if it has as much of the question, and first if more."""
        main = [each for each in ranked if not self._parts[each.page].is_outside][:1]
        outside = [each for each in ranked if self._parts[each.page].is_outside]
        if better := [each for each in outside if self._lead(each) > _TIE][:1]:
            return better + main
        return main + [each for each in outside if self._lead(each) > -_TIE][:1] or ranked[:1]

    def _lead(self, candidate: Candidate) -> float:
        """How much more of the question it has than its page's main content."""
        return candidate.features.window - self._covered[self._parts[candidate.page].page]

    def _weight(self, part: Part) -> float:
        if part.is_good or not self._good_pages:
            return _OUTSIDE if part.is_outside else 1
        is_wanted = self._comparing or part.page in self._good_pages
        return _WEAK if is_wanted and not part.is_outside else 0
