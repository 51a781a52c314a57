"""Fits the score that tells a weak match, on questions asked of their own document and of others."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ddg_worker.reading.document import Document
from ddg_worker.reading.passages import Index
from ddg_worker.reading.passages.ranking import shortlists
from ddg_worker.reading.passages.relevance import Relevance
from training.question_sets import ASKED_SETS, Subject, is_hit

SEED = 0
DECAY = 0.0005
# The share of real questions, among those that people asked, that may be called weak.
FALSE_DOUBTS = 0.08
QUESTIONS_PER_DOCUMENT = 12
UNRELATED_PER_ASKED_DOCUMENT = 30
# A page gets only questions from its own fold, so that no fold is scored on questions that were fitted to.
FOLDS = 4
SHORT_PAGE = 1500
PROGRAMMING = ("faq", "conala", "manuals-dev")
OTHER_SUBJECTS = ("qasper", "nq", "squad", "covidqa")
# Each group's share of the loss.
SHARES = {"asked": 0.5, "written": 0.25, "short": 0.15, "unspaced": 0.1}


class Pair(NamedTuple):
    group: str
    document_number: int
    is_real: bool
    relevance: Relevance | None


def pairs(sets: Mapping[str, Sequence[Subject]]) -> Iterator[Pair]:
    generator = random.Random(SEED)
    for name in (*PROGRAMMING, *OTHER_SUBJECTS, "drcd"):
        is_asked = name in ASKED_SETS
        group = "asked" if is_asked else "unspaced" if name == "drcd" else "written"
        far = (name,) if name == "drcd" else OTHER_SUBJECTS if name in PROGRAMMING else PROGRAMMING
        foreign = [
            (number, other.name, question)
            for each in far
            if (each in ASKED_SETS) == is_asked
            for number, other in enumerate(sets[each])
            for question in other.questions
        ]
        for number, subject in enumerate(sets[name]):
            index, text = Index(subject.document), subject.document.text
            own = subject.questions if is_asked else subject.questions[:QUESTIONS_PER_DOCUMENT]
            unrelated = [
                each for each in foreign if each[1] != subject.name and (each[0] - number) % FOLDS == 0
            ]
            for question in own:
                yield Pair(group, number, True, _relevance(index, question.text))
            count = UNRELATED_PER_ASKED_DOCUMENT if is_asked else len(own)
            for _, _, question in generator.sample(unrelated, min(count, len(unrelated))):
                yield Pair(group, number, False, _relevance(index, question.text))
            # The documents are all long, and many real pages are not.
            cuts = [text[start : start + SHORT_PAGE] for start in range(0, len(text), SHORT_PAGE)]
            for question in own[:2]:
                if cut := next((cut for cut in cuts if is_hit(question, cut)), None):
                    short, (_, _, stray) = Index(Document(cut)), generator.choice(unrelated)
                    yield Pair("short", number, True, _relevance(short, question.text))
                    yield Pair("short", number, False, _relevance(short, stray.text))


def _relevance(index: Index, query: str) -> Relevance | None:
    return shortlists([index], query, 2000)[0].relevance


def fit(training: Sequence[Pair]) -> tuple[list[float], float]:
    """A logistic regression's weights, and the score below which a match is weak."""
    usable = [each for each in training if each.relevance]
    counts = Counter((each.group, each.is_real) for each in training)
    importance = np.array([SHARES[each.group] / counts[each.group, each.is_real] for each in usable])
    inputs = np.array([(*each.relevance, 1) for each in usable], float)
    signs = np.array([1 if each.is_real else -1 for each in usable])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (inputs @ weights)
        gradient = -(importance * signs * expit(-margins)) @ inputs
        return importance @ np.logaddexp(
            0, -margins
        ) + DECAY * weights @ weights, gradient + 2 * DECAY * weights

    weights = np.round(minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x[:-1], 3)
    real = [
        -99 if not each.relevance else 99 if each.relevance.is_certain else weights @ each.relevance
        for each in training
        if each.group == "asked" and each.is_real
    ]
    return weights.tolist(), round(float(np.quantile(real, FALSE_DOUBTS)), 3)
