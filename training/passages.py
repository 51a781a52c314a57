"""Fits the weights that rank passages, and reports how they do on documents that they were not fitted to.

python -m training.passages [--share /usr/share] [--folds 4]
"""

import argparse
import json
import random
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ddg_worker.reading.passages import Index
from ddg_worker.reading.passages.choice import choose
from ddg_worker.reading.passages.features import Features
from ddg_worker.reading.passages.ranking import WEIGHTS_FILE, Candidate, Network, candidates
from training.question_sets import Question, Subject, is_hit, letters, subjects

SEED = 0
BUDGET = 2000
HIDDEN = 6
DECAY = 0.01
ITERATIONS = 150
# Each set's share of the loss, however many questions it has.
SHARES = {"manuals-dev": 0.4, "names": 0.05, "korean-dev": 0.02, "covidqa": 0.2, "squad": 0.25, "drcd": 0.08}
MAX_QUESTIONS_PER_DOCUMENT = 100
NAME = re.compile(r"--\w[-\w]+|[A-Za-z]\w*(?:[._]\w+)+|[A-Z][a-z]+[A-Z]\w+")
PHRASINGS = ("{}", "{}", "What does {} do?", "how to use {}")


class Example(NamedTuple):
    set_name: str
    document_number: int
    index: Index
    question: Question
    candidates: list[Candidate]
    features: np.ndarray
    is_answer: np.ndarray


def examples(name: str, share: Path) -> Iterator[Example]:
    for number, subject in enumerate(look_ups(share) if name == "names" else subjects(name, share)):
        index = Index(subject.document)
        pieces = [letters(index.units.text_of(unit)) for unit in range(len(index.units))]
        text, ends = "".join(pieces), list(accumulate(map(len, pieces)))
        step = -(-len(subject.questions) // MAX_QUESTIONS_PER_DOCUMENT)
        for question in subject.questions[::step]:
            places = (place for proof in question.proofs for place in re.finditer(re.escape(proof), text))
            answers = {bisect_right(ends, sum(place.span()) // 2) for place in places}
            found = candidates([index], question.text, BUDGET)
            features = np.array([each.features for each in found], np.float32)
            is_answer = np.array([each.unit in answers for each in found])
            yield Example(name, number, index, question, found, features, is_answer)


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


def fit(training: Sequence[Example]) -> Network:
    """Maximise the chance that a softmax over each question's candidates gives to its answers."""
    usable = [each for each in training if each.is_answer.any()]
    counts = Counter(each.set_name for each in usable)
    importance = np.array([SHARES[each.set_name] / counts[each.set_name] for each in usable])
    sizes = np.array([len(each.candidates) for each in usable])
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
    return Network(*(np.round(each, 3).tolist() for each in (rows[0], rows[1:], biases[1:], second)))


def is_answered(network: Network, example: Example) -> bool:
    chosen = choose([example.index.units], example.candidates, network.chances(example.candidates), BUDGET)
    return is_hit(example.question, "\n\n".join(chosen[0]))


def cross_validate(everything: Sequence[Example], folds: int) -> None:
    hits: Counter[str] = Counter()
    for fold in range(folds):
        network = fit([each for each in everything if each.document_number % folds != fold])
        held = (each for each in everything if each.document_number % folds == fold)
        hits.update(each.set_name for each in held if is_answered(network, each))
    for name, count in Counter(each.set_name for each in everything).items():
        print(f"{name}: {hits[name] / count:.1%} of {count}, in {folds} folds split by document")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="where the manuals are")
    parser.add_argument("--folds", type=int, default=4, help="0 skips the validation")
    arguments = parser.parse_args()
    everything = [each for name in SHARES for each in examples(name, arguments.share)]
    if arguments.folds:
        cross_validate(everything, arguments.folds)
    weights = {"features": Features._fields, **fit(everything)._asdict()}
    WEIGHTS_FILE.write_text(json.dumps(weights, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
