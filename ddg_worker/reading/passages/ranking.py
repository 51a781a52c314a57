"""The chance that each candidate unit holds the answer."""

import json
import math
from collections.abc import Sequence
from functools import cache
from operator import mul
from pathlib import Path
from typing import NamedTuple

from ddg_worker.reading.passages.evidence import Evidence, Features
from ddg_worker.reading.passages.finds import Finds
from ddg_worker.reading.passages.index import Index
from ddg_worker.reading.passages.matching import Matches
from ddg_worker.reading.passages.question import clues
from ddg_worker.reading.passages.relevance import is_relevant
from ddg_worker.reading.passages.shortlist import shortlist

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_SEEDS = 40
# Above 1, it doubts the ranking a little, which spreads the budget over more places.
_TEMPERATURE = 1.3
_MAX_SEEDS = 1200
_CHARACTERS_PER_SEED = 250


class Candidate(NamedTuple):
    page: int
    unit: int
    features: Features
    # The text of its weightiest clue, around which to cut it if it is too long.
    focus: str


def candidates(indexes: Sequence[Index], query: str, max_length: int) -> list[Candidate]:
    """None from a page that does not really match."""
    matches = Matches(indexes, clues(query))
    count = min(max(_SEEDS, max_length // _CHARACTERS_PER_SEED), _MAX_SEEDS)
    found = []
    for page, index in enumerate(indexes):
        finds = Finds(index.units, matches, page)
        units = shortlist(finds, count)
        evidence = Evidence(finds, query)
        if is_relevant(matches, page, len(index.units), {finds.context(unit) for unit in units}):
            for unit in units:
                best = max(matches.best(finds.own[unit]), key=lambda each: each.weight, default=None)
                found.append(Candidate(page, unit, evidence.features(unit), best.text if best else ""))
    return found


class Network(NamedTuple):
    """A linear score plus one small hidden layer. `training/passages.py` fits it."""

    direct: list[float]
    hidden: list[list[float]]
    biases: list[float]
    outputs: list[float]

    def chances(self, found: Sequence[Candidate]) -> list[float]:
        """Relative to the best candidate's, which is 1."""
        scores = [self._score(each.features) for each in found]
        best = max(scores, default=0)
        return [math.exp((score - best) / _TEMPERATURE) for score in scores]

    def _score(self, features: Sequence[float]) -> float:
        score: float = sum(map(mul, self.direct, features))
        for weights, bias, output in zip(self.hidden, self.biases, self.outputs, strict=True):
            score += output * math.tanh(sum(map(mul, weights, features), bias))
        return score


@cache
def shipped_network() -> Network:
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    return Network(*(weights[field] for field in Network._fields))
