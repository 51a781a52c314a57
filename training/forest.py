"""Fits the boosted trees with LightGBM, and converts them to the package's form."""

import lightgbm
import numpy as np

from ddg_worker.reading.html.content.forest import TESTS, Forest, Tree

TREES = 130
PARAMETERS = {
    "objective": "cross_entropy",
    "boost_from_average": False,
    "num_leaves": TESTS + 1,
    "learning_rate": 0.24,
    "feature_fraction": 0.5,
    # Random thresholds carry over to other sites better than the best ones do.
    "extra_trees": True,
    "min_sum_hessian_in_leaf": 100,
    "lambda_l2": 200,
    "max_bin": 63,
    "force_col_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}


def fit(features: np.ndarray, labels: np.ndarray, weights: np.ndarray, seed: int) -> Forest:
    data = lightgbm.Dataset(features.astype(np.float32), labels, weight=weights)
    booster = lightgbm.train({**PARAMETERS, "seed": seed}, data, TREES)
    tables = [_table(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    step = max(np.ptp(values) for _, values in tables) / 255
    trees = [
        Tree(tests, ((values - values.min()) / step).round().astype(np.uint8).tobytes())
        for tests, values in tables
    ]
    return Forest(trees, float(sum(values.min() for _, values in tables)), float(step))


def _table(root: dict) -> tuple[list[tuple[int, int]], np.ndarray]:
    """A tree's tests, and its value for each combination of their outcomes."""
    tests = [(0, 0)] * TESTS
    values = np.zeros(1 << TESTS)
    for outcomes in range(1 << TESTS):
        node = root
        while "split_index" in node:
            tests[node["split_index"]] = (node["split_feature"], int(node["threshold"]))
            node = node["right_child" if outcomes >> node["split_index"] & 1 else "left_child"]
        values[outcomes] = node["leaf_value"]
    return tests, values
