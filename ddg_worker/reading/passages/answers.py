"""Answers a question from one page or several, within one budget."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ddg_worker.reading.passages.answer_kinds import AnswerKind
from ddg_worker.reading.passages.choice import choose
from ddg_worker.reading.passages.excerpt import SEPARATOR, Excerpt
from ddg_worker.reading.passages.index import Index
from ddg_worker.reading.passages.question import MAX_QUERY
from ddg_worker.reading.passages.ranking import Network, shipped_network, shortlists
from ddg_worker.reading.passages.repeats import Repeats
from ddg_worker.reading.passages.sharing import Part, Sharing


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
    network = network or shipped_network()
    parts = _parts(pages, query, max_length, network)
    sharing = Sharing(parts, network, comparing=comparing)
    chosen: list[list[str]] = [[] for _ in parts]
    if leaders := sharing.leaders():
        excerpts = [Excerpt(part.units, is_outside=part.is_outside) for part in parts]
        repeats = Repeats([part.units for part in parts], [part.page * comparing for part in parts])
        # A fact is in one place, but a task may be done in several ways.
        widely = AnswerKind(query[:MAX_QUERY]).is_task
        chosen = choose(excerpts, sharing.chances(), leaders, repeats, max_length, widely=widely)
    by_page = groupby(zip(parts, chosen, strict=True), key=lambda pair: pair[0].page)
    return [_answer(list(own)) for _, own in by_page]


def _parts(pages: Sequence[PageIndex], query: str, max_length: int, network: Network) -> list[Part]:
    indexes = [(number, index) for number, page in enumerate(pages) for index in page if index]
    found = shortlists([index for _, index in indexes], query, max_length)
    parts = []
    for (number, index), (candidates, relevance) in zip(indexes, found, strict=True):
        is_good = relevance is not None and not network.is_weak(relevance)
        parts.append(Part(number, index.units, index is pages[number].outside, candidates, is_good))
    return parts


def _answer(own: list[tuple[Part, list[str]]]) -> Answer:
    """Of a page's one or two parts, and what was chosen from each."""
    (_, main), *outside = own
    matches = any(part.candidates for part, _ in own)
    judged = [part for part, passages in own if passages] or [part for part, _ in own]
    is_weak = matches and not any(part.is_good for part in judged)
    return Answer(main, outside[0][1] if outside else [], matches, is_weak)
