"""Fits the lexicon: logistic regressions over the words that `Lexicon.score` sums."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from ddg_worker.reading.html.content.lexicon import KINDS, PAGE_TAGS, Lexicon, page_words
from training.examples import Example

# A word must occur on this many sites, so that the model learns nothing about any one of them.
MIN_SITES = 4
UNIT_C = 0.005
KIND_C = 0.05
# A larger input is held back less by the penalty.
SCALES = {"opening": 1.5, "path": 0.7}
PAGE_SCALE = 3.0

Key = tuple[str, bytes | str]


class WordCounts:
    """For each page, a matrix of its labelled units by words, and a row of all its words."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._keys: dict[Key, int] = {}
        self._units = [self._matrix(_unit_keys(one)) for one in examples]
        self._pages = [self._matrix([[("page", word) for word in page_words(one.words)]]) for one in examples]
        for matrix in self._units + self._pages:
            matrix.resize(matrix.shape[0], len(self._keys))

    def _matrix(self, rows: list[list[Key]]) -> sparse.csr_matrix:
        columns = [self._keys.setdefault(key, len(self._keys)) for row in rows for key in row]
        starts = np.cumsum([0, *map(len, rows)])
        matrix = sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(rows), len(self._keys) + 1))
        matrix.sum_duplicates()
        return matrix

    def fit(self, chosen: Sequence[int], seed: int) -> Lexicon:
        """A lexicon from the pages at these places."""
        lexicon = Lexicon({}, {}, {}, self._fit_kinds(chosen, seed))
        examples = [self._examples[place] for place in chosen]
        counts, keys = self._common(self._units, chosen, MIN_SITES)
        scales = np.array([SCALES.get(role, 1.0) for role, _ in keys])
        # Each page gets an intercept, which takes up how generous its reference happens to be.
        pages = sparse.block_diag([np.full((self._units[place].shape[0], 1), PAGE_SCALE) for place in chosen])
        truth = np.concatenate([one.labels[one.weights > 0] for one in examples]) > 0.5
        weights = np.concatenate([one.weights[one.weights > 0] for one in examples])
        # Words are learnt from short units as much as from long ones, so the weights are evened out.
        weights = 1.5 * weights**0.6
        inputs = sparse.hstack([counts.multiply(scales), pages], format="csr")
        fitted = (
            _regression(UNIT_C, seed).fit(inputs, truth, sample_weight=weights).coef_[0][: len(keys)] * scales
        )
        for (role, word), value in zip(keys, fitted.round(2).tolist(), strict=True):
            if abs(value) >= 0.02:
                table = (
                    lexicon.openings
                    if role == "opening"
                    else lexicon.tags
                    if "tag" in role
                    else lexicon.names
                )
                table[word] = table.get(word, 0) + (value * 1j if role.startswith("own") else value)
        return lexicon

    def _fit_kinds(self, chosen: Sequence[int], seed: int) -> dict:
        counts, keys = self._common(self._pages, chosen, 2 * MIN_SITES)
        kinds = np.array([self._examples[place].kind.replace("collection", "listing") for place in chosen])
        fitted = np.array([_regression(KIND_C, seed).fit(counts, kinds == kind).coef_[0] for kind in KINDS])
        rows = zip(keys, fitted.T.round(2), strict=True)
        return {word: row.tolist() for (_, word), row in rows if abs(row).max() >= 0.04}

    def _common(
        self, matrices: list[sparse.csr_matrix], chosen: Sequence[int], least: int
    ) -> tuple[sparse.csr_matrix, list[Key]]:
        """The chosen pages' rows, with only the words that occur on enough sites."""
        by_site: dict[str, set[int]] = {}
        for place in chosen:
            by_site.setdefault(self._examples[place].site, set()).update(matrices[place].indices.tolist())
        sites = Counter(column for columns in by_site.values() for column in columns)
        columns = sorted(column for column, count in sites.items() if count >= least)
        keys = list(self._keys)
        return sparse.vstack([matrices[place] for place in chosen])[:, columns], [
            keys[column] for column in columns
        ]


def _regression(strength: float, seed: int) -> LogisticRegression:
    return LogisticRegression(
        C=strength, fit_intercept=False, solver="liblinear", tol=1e-2, random_state=seed
    )


def _unit_keys(one: Example) -> list[list[Key]]:
    units, words = one.units, one.words
    names = words.names
    paths: list[list[Key]] = []
    for box, name, parent in zip(units.boxes, words.of_box, units.parents, strict=True):
        own = [("path", word) for word in names[name]] + [("path tag", box.tag)]
        paths.append([] if box.tag in PAGE_TAGS else paths[parent] + own)
    return [
        paths[units.homes[place]]
        + [("own", word) for word in names[words.of_head[place]] + names[words.of_lead[place]]]
        + [("own tag", units.heads[place].box.tag)]
        + [("opening", word) for word in words.openings[place]]
        for place in np.flatnonzero(one.weights)
    ]
