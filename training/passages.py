"""Fits the weights that rank passages, and reports how they do on documents that they were not fitted to.

python -m training.passages [--share /usr/share] [--no-validation]
"""

import argparse
import json
import random
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ddg_worker.reading.passages import Index, PageIndex, answer_across
from ddg_worker.reading.passages.features import Features
from ddg_worker.reading.passages.ranking import WEIGHTS_FILE, Network, shortlists
from ddg_worker.reading.passages.relevance import Relevance
from training import weak_matches
from training.question_sets import ASKED_SETS, Question, Subject, is_hit, letters, subjects

SEED = 0
HIDDEN = 8
DECAY = 0.025
ITERATIONS = 80
# The shortlists that are fitted to are those for this length.
BUDGET = 4000
SCORED_BUDGETS = (1000, 2000, 8000)
# Each set's share of the loss, however many questions it has.
SHARES = {
    "faq": 0.2,
    "conala": 0.16,
    "qasper": 0.06,
    "nq": 0.04,
    "manuals-dev": 0.19,
    "names": 0.03,
    "korean-dev": 0.01,
    "covidqa": 0.17,
    "squad": 0.1,
    "drcd": 0.04,
}
MAX_QUESTIONS_PER_DOCUMENT = 60
# These are easy, and have thousands.
MAX_QUESTIONS = {"squad": 25, "drcd": 15}
NAME = re.compile(r"--\w[-\w]+|[A-Za-z]\w*(?:[._]\w+)+|[A-Z][a-z]+[A-Z]\w+")
PHRASINGS = ("{}", "{}", "What does {} do?", "how to use {}")


class Example(NamedTuple):
    set_name: str
    document_number: int
    index: Index
    question: Question
    # A row for each unit of its shortlist.
    features: np.ndarray
    is_answer: np.ndarray


def sampled(name: str, share: Path) -> list[Subject]:
    most = MAX_QUESTIONS.get(name, MAX_QUESTIONS_PER_DOCUMENT)
    return [
        each._replace(questions=each.questions[:: -(-len(each.questions) // most)])
        for each in (look_ups(share) if name == "names" else subjects(name, share))
    ]


def examples(name: str, documents: Sequence[Subject]) -> Iterator[Example]:
    for number, subject in enumerate(documents):
        index = Index(subject.document)
        pieces = [letters(index.units.text_of(unit)) for unit in range(len(index.units))]
        text, ends = "".join(pieces), list(accumulate(map(len, pieces)))
        for question in subject.questions:
            places = (place for proof in question.proofs for place in re.finditer(re.escape(proof), text))
            answers = {bisect_right(ends, sum(place.span()) // 2) for place in places}
            found = shortlists([index], question.text, BUDGET)[0].candidates
            features = np.array([each.features for each in found], np.float32)
            is_answer = np.array([each.unit in answers for each in found])
            yield Example(name, number, index, question, features, is_answer)


def look_ups(share: Path) -> Iterator[Subject]:
    """A name that a manual defines is a query too, and the start of its definition is the answer."""
    generator = random.Random(SEED)
    for subject in subjects("manuals-dev", share):
        units = Index(subject.document).units
        questions = []
        for first, body in list(zip(units.entry_firsts, units.entry_bodies, strict=True))[1:]:
            name = NAME.search(units.text_of(first).partition("(")[0])
            if name and body < len(units) and len(lead := letters(units.text_of(body))) > 30:
                questions.append(Question(generator.choice(PHRASINGS).format(name[0]), [lead]))
        if questions:
            yield subject._replace(questions=generator.sample(questions, min(len(questions), 5)))


def fit_ranking(training: Sequence[Example]) -> list[list]:
    """Maximise the chance that a softmax over each question's candidates gives to its answers."""
    usable = [each for each in training if each.is_answer.any()]
    counts = Counter(each.set_name for each in usable)
    importance = np.array([SHARES[each.set_name] / counts[each.set_name] for each in usable])
    sizes = np.array([len(each.features) for each in usable])
    starts = np.cumsum(sizes) - sizes
    is_answer = np.concatenate([each.is_answer for each in usable])
    raw = np.concatenate([each.features for each in usable])
    mean, scale = raw.mean(0), np.maximum(raw.std(0), 0.15)
    inputs = np.column_stack([(raw - mean) / scale, np.ones(len(raw), np.float32)])
    width = len(Features._fields) + 1

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Column 0 of the first is the direct path; the others feed the hidden units."""
        return flat[HIDDEN:].reshape(width, HIDDEN + 1), flat[:HIDDEN]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        first, second = unpack(flat.astype(np.float32))
        sums = inputs @ first
        hidden = np.tanh(sums[:, 1:])
        scores = (sums[:, 0] + hidden @ second).astype(np.float64)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        total, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_answer, starts)
        slope = odds * (
            np.repeat(importance / total, sizes) - is_answer * np.repeat(importance / right, sizes)
        )
        slope = slope.astype(np.float32)
        back = np.column_stack([slope, slope[:, None] * second * (1 - hidden**2)])
        gradient = np.concatenate([slope @ hidden, (inputs.T @ back).ravel()])
        return importance @ np.log(total / right) + DECAY * flat @ flat, gradient + 2 * DECAY * flat

    start = np.random.default_rng(SEED).normal(0, 0.1, HIDDEN + width * (HIDDEN + 1))
    first, second = unpack(
        minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}).x
    )
    rows = (first[:-1] / scale[:, None]).T
    biases = first[-1] - rows @ mean
    return [np.round(each, 3).tolist() for each in (rows[0], rows[1:], biases[1:], second)]


def is_answered(network: Network, example: Example, budget: int) -> bool:
    [found] = answer_across([PageIndex(example.index)], example.question.text, budget, network=network)
    return is_hit(example.question, "\n\n".join(found.passages))


def cross_validate(everything: Sequence[Example], pairs: Sequence[weak_matches.Pair], folds: int) -> None:
    hits, doubted = defaultdict(list), defaultdict(list)
    for fold in range(folds):
        network = Network(
            *fit_ranking([each for each in everything if each.document_number % folds != fold]),
            *weak_matches.fit([each for each in pairs if each.document_number % folds != fold]),
        )
        for each in everything:
            if each.document_number % folds == fold:
                is_asked = each.set_name in ASKED_SETS
                for budget in SCORED_BUDGETS if is_asked else (2000,):
                    is_right = is_answered(network, each, budget)
                    for name in (each.set_name, *["asked"] * is_asked):
                        hits[f"{name}, answered in {budget}"].append(is_right)
        for pair in pairs:
            if pair.document_number % folds == fold:
                name = f"{pair.group}, {'real' if pair.is_real else 'unrelated'}, refused or weak"
                doubted[name].append(not pair.relevance or network.is_weak(pair.relevance))
    print(f"In {folds} folds, split by document:")
    for name, outcomes in (*sorted(hits.items()), *sorted(doubted.items())):
        print(f"{name}: {np.mean(outcomes):.1%} of {len(outcomes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="where the manuals are")
    parser.add_argument("--no-validation", action="store_true", help="only fit the weights")
    arguments = parser.parse_args()
    sets = {name: sampled(name, arguments.share) for name in SHARES}
    everything = [each for name, documents in sets.items() for each in examples(name, documents)]
    pairs = list(weak_matches.pairs(sets))
    network = Network(*fit_ranking(everything), *weak_matches.fit(pairs))
    weights = {"features": Features._fields, "measures": Relevance._fields, **network._asdict()}
    WEIGHTS_FILE.write_text(json.dumps(weights, separators=(",", ":")) + "\n")
    if not arguments.no_validation:
        cross_validate(everything, pairs, weak_matches.FOLDS)


if __name__ == "__main__":
    main()
