"""The chance that each candidate unit holds the answer."""

import json
import math
from collections.abc import Sequence
from functools import cache
from operator import mul
from pathlib import Path
from typing import NamedTuple

from ddg_worker.reading.passages.features import FeatureReader, Features
from ddg_worker.reading.passages.index import Index
from ddg_worker.reading.passages.matching import Matches
from ddg_worker.reading.passages.page_matches import PageMatches
from ddg_worker.reading.passages.question import MAX_QUERY, query_terms
from ddg_worker.reading.passages.relevance import Relevance, relevance
from ddg_worker.reading.passages.shortlist import shortlist

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_SEEDS = 60
# Above 1, it doubts the ranking a little, which spreads the budget over more places.
_TEMPERATURE = 1.4
_MAX_SEEDS = 1200
_CHARACTERS_PER_SEED = 80


class Candidate(NamedTuple):
    page: int
    unit: int
    features: Features
    # The text of its weightiest term, around which to cut it if it is too long.
    focus: str


class Shortlist(NamedTuple):
    """What one page has for a question."""

    # Empty if nothing matches.
    candidates: list[Candidate]
    relevance: Relevance | None


def shortlists(indexes: Sequence[Index], query: str, max_length: int) -> list[Shortlist]:
    query = query[:MAX_QUERY]
    matches = Matches(indexes, query_terms(query))
    count = min(_SEEDS + max_length // _CHARACTERS_PER_SEED, _MAX_SEEDS)
    return [
        _of_page(PageMatches(index.units, matches, n), n, query, count) for n, index in enumerate(indexes)
    ]


def _of_page(on_page: PageMatches, page: int, query: str, count: int) -> Shortlist:
    matches = on_page.matches
    units = shortlist(on_page, count)
    contexts = {on_page.context(unit) for unit in units}
    measures = relevance(matches, page, len(on_page.units.text), contexts)
    if not measures:
        return Shortlist([], None)
    reader = FeatureReader(on_page, query)
    found = []
    for unit in units:
        best = max(matches.best(on_page.own[unit]), key=lambda each: each.weight, default=None)
        found.append(Candidate(page, unit, reader.features(unit), best.text if best else ""))
    return Shortlist(found, measures)


class Network(NamedTuple):
    """A linear score plus one small hidden layer. `training/passages.py` fits it."""

    direct: list[float]
    hidden: list[list[float]]
    biases: list[float]
    outputs: list[float]
    # A second, linear score, of the whole page.
    relevance: list[float]
    least_relevance: float

    def chances(self, found: Sequence[Candidate]) -> list[float]:
        """Relative to the best candidate's, which is 1."""
        scores = [self._score(each.features) for each in found]
        best = max(scores, default=0)
        return [math.exp((score - best) / _TEMPERATURE) for score in scores]

    def is_weak(self, measures: Relevance) -> bool:
        return not measures.is_certain and sum(map(mul, self.relevance, measures)) < self.least_relevance

    def _score(self, features: Sequence[float]) -> float:
        score: float = sum(map(mul, self.direct, features))
        for weights, bias, output in zip(self.hidden, self.biases, self.outputs, strict=True):
            score += output * math.tanh(sum(map(mul, weights, features), bias))
        return score


@cache
def shipped_network() -> Network:
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    return Network(*(weights[field] for field in Network._fields))
