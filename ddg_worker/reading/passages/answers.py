"""Shares one budget between pages, and between each page's main content and the rest of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ddg_worker.reading.passages.choice import Place, choose
from ddg_worker.reading.passages.excerpt import SEPARATOR, Excerpt
from ddg_worker.reading.passages.index import Index
from ddg_worker.reading.passages.ranking import Candidate, Network, Shortlist, shipped_network, shortlists
from ddg_worker.reading.passages.repeats import Repeats

# What is left of a unit's chance outside the main content, and in a weak match beside a good one.
_OUTSIDE = 0.3
_WEAK = 0.1
# Menus and teasers do not fill spare room, as lesser matches in the main content do.
_LEAST_OUTSIDE_CHANCE = 0.02
# Shares of a question that are this close count as equal.
_TIE = 0.01


class PageIndex(NamedTuple):
    main: Index
    # Of `outside_of`, if the page has more than its main content.
    outside: Index | None = None


class Answer(NamedTuple):
    """One page's labelled passages, in document order."""

    main: list[str]
    # Their offsets count in the full page.
    outside: list[str]
    # It may match and yet have no passages, if others took all the room.
    matches: bool
    is_weak: bool

    @property
    def passages(self) -> list[str]:
        return self.main + self.outside


@dataclass(frozen=True)
class _Part:
    page: int
    index: Index
    is_outside: bool


def answer(index: Index, query: str, max_length: int) -> str:
    """One document's passages, within `max_length`, or "" if nothing matches."""
    return SEPARATOR.join(answer_across([PageIndex(index)], query, max_length)[0].main)


def answer_across(
    pages: Sequence[PageIndex],
    query: str,
    max_length: int,
    *,
    comparing: bool = False,
    network: Network | None = None,
) -> list[Answer]:
    """One budget goes to the best passages, wherever they are.

    When `comparing`, each page that matches well gives its best, even if another has said the same.
    `network` takes the place of the shipped one, for scoring questions which that was fitted to.
    """
    parts = [
        _Part(number, index, index is page.outside)
        for number, page in enumerate(pages)
        for index in page
        if index
    ]
    network = network or shipped_network()
    found = shortlists([part.index for part in parts], query, max_length)
    is_good = [bool(each.candidates) and not network.is_weak(each.relevance) for each in found]
    sharing = _Sharing(parts, found, is_good, comparing)
    chosen = sharing.passages(network, max_length)
    answers = []
    for number in range(len(pages)):
        own = [n for n, part in enumerate(parts) if part.page == number]
        matches = any(found[n].candidates for n in own)
        is_weak = matches and not any(is_good[n] for n in [n for n in own if chosen[n]] or own)
        answers.append(Answer(chosen[own[0]], chosen[own[1]] if own[1:] else [], matches, is_weak))
    return answers


class _Sharing:
    """Each list has an item for each part. A candidate's `page` is the number of its part."""

    def __init__(
        self, parts: list[_Part], found: list[Shortlist], is_good: list[bool], comparing: bool
    ) -> None:
        self._parts, self._found, self._is_good = parts, found, is_good
        self._comparing = comparing

    def passages(self, network: Network, max_length: int) -> list[list[str]]:
        parts = self._parts
        weights = [self._weight(number) for number in range(len(parts))]
        candidates = [each for part in self._found for each in part.candidates if weights[each.page]]
        if not candidates:
            return [[] for _ in parts]
        chances = {
            each[:2]: chance * weights[each.page]
            for each, chance in zip(candidates, network.chances(candidates), strict=True)
        }
        ranked = sorted(candidates, key=lambda each: -chances[each[:2]])
        excerpts = [Excerpt(part.index.units, is_outside=part.is_outside) for part in parts]
        repeats = Repeats(
            [part.index.units for part in parts], [part.page * self._comparing for part in parts]
        )
        return choose(excerpts, self._rescaled(chances, ranked), self._leaders(ranked), repeats, max_length)

    def _weight(self, number: int) -> float:
        part = self._parts[number]
        weight = _OUTSIDE if part.is_outside else 1
        if self._is_good[number] or not any(self._is_good):
            return weight
        if part.is_outside:
            return 0
        is_wanted = self._comparing or part.page in self._good_pages()
        return _WEAK * is_wanted

    def _good_pages(self) -> set[int]:
        return {part.page for part, is_good in zip(self._parts, self._is_good, strict=True) if is_good}

    def _rescaled(self, chances: dict[Place, float], ranked: list[Candidate]) -> dict[Place, float]:
        """Relative to the best. Pages that are compared are brought halfway to level with each other."""
        best = chances[ranked[0][:2]]
        tops = {self._parts[each.page].page: chances[each[:2]] for each in reversed(ranked)}
        levelled = self._good_pages() if self._comparing else ()
        rescaled = {}
        for place, chance in chances.items():
            part = self._parts[place[0]]
            scale = (best * tops[part.page]) ** 0.5 if part.page in levelled else best
            if not part.is_outside or chance >= _LEAST_OUTSIDE_CHANCE * scale:
                rescaled[place] = chance / scale
        return rescaled

    def _leaders(self, ranked: list[Candidate]) -> list[Candidate]:
        """The best unit of the best page, or of each that is compared, and the sidebars that rival them."""
        by_page: dict[int, dict[int, Candidate]] = {}
        for each in ranked:
            by_page.setdefault(self._parts[each.page].page, {}).setdefault(each.page, each)
        first_page, good_pages = next(iter(by_page)), self._good_pages()
        firsts, seconds = [], []
        for page, bests in by_page.items():
            if page == first_page or (self._comparing and page in good_pages):
                first, *second = self._leaders_of(list(bests.values()))
                firsts.append(first)
                seconds += second
        return firsts + seconds

    def _leaders_of(self, bests: list[Candidate]) -> list[Candidate]:
        """Text outside the main content is quoted if it has as much of the question, and first if more."""
        main, *outside = sorted(bests, key=lambda each: each.page)
        if not outside:
            return bests
        lead = self._found[outside[0].page].coverage - self._found[main.page].coverage
        if lead < -_TIE:
            return [main]
        return [*outside, main] if lead > _TIE else [main, *outside]
