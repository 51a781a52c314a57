"""Rebuild the main-content model: python -m training.train PAGES MANUALS [--folds FOLDER]"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ddg_worker.reading.html.content import model
from ddg_worker.reading.html.content.features import measure
from training import corpus, forest
from training.examples import Example, labelled
from training.lexicon import WordCounts

SEED = 0
INNER_FOLDS = 5


def fit(examples: Sequence[Example], counts: WordCounts, chosen: Sequence[int]) -> model.Model:
    """A model that has seen only the pages at these places."""
    rows, labels, weights = [], [], []
    inner = {place: corpus.fold(examples[place].site, INNER_FOLDS, "inner") for place in chosen}
    for fold in range(INNER_FOLDS):
        # The trees must learn how far to trust the lexicon on sites that it has never seen.
        lexicon = counts.fit([place for place in chosen if inner[place] != fold], SEED)
        for one in (examples[place] for place in chosen if inner[place] == fold):
            columns = measure(one.units, one.regions, lexicon.score(one.units, one.words), one.title)
            known = one.weights > 0
            rows.append(np.array([np.frombuffer(column, np.uint8) for column in columns.values()]).T[known])
            labels.append(one.labels[known])
            weights.append(one.weights[known])
    trees = forest.fit(np.vstack(rows), np.concatenate(labels), np.concatenate(weights), SEED)
    return model.Model(counts.fit(chosen, SEED), list(columns), trees)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="a folder of *.jsonl.gz corpora")
    parser.add_argument("manuals", type=Path, help="where the Debian documentation packages are unpacked")
    parser.add_argument(
        "--folds", type=Path, help="also write one model for each fold here, trained without it"
    )
    arguments = parser.parse_args()
    # Sums that are split over threads round differently, which would change the model.
    threadpool_limits(1)
    records = corpus.records(arguments.pages, arguments.manuals)
    examples = labelled(records)
    counts = WordCounts(examples)
    targets = {Path(model.__file__).with_name(model.FILE_NAME): None}
    if arguments.folds:
        arguments.folds.mkdir(parents=True, exist_ok=True)
        targets |= {corpus.fold_model(arguments.folds, fold): fold for fold in range(corpus.FOLDS)}
    for path, left_out in targets.items():
        chosen = [place for place, one in enumerate(examples) if corpus.fold(one.site) != left_out]
        path.write_bytes(model.dumps(fit(examples, counts, chosen)))
        print(f"{path}: {len(chosen)} pages, {path.stat().st_size:,} bytes", flush=True)


if __name__ == "__main__":
    main()
