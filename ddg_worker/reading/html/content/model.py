"""The trained model of main content, and the file that holds it. `training/` rebuilds that file."""

import gzip
import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple, TypeVar

from ddg_worker.reading.html.content.forest import Forest, Tree
from ddg_worker.reading.html.content.lexicon import Lexicon

FILE_NAME = "model.json.gz"

_Weight = TypeVar("_Weight")


class Model(NamedTuple):
    lexicon: Lexicon
    # The features that the forest reads, in its order.
    columns: Sequence[str]
    forest: Forest


@cache
def shipped() -> Model:
    return loads(files("ddg_worker.reading.html.content").joinpath(FILE_NAME).read_bytes())


def loads(data: bytes) -> Model:
    stored = json.loads(gzip.decompress(data))
    lexicon = Lexicon(
        {word.encode(): complex(*pair) for word, pair in stored["names"].items()},
        {tag: complex(*pair) for tag, pair in stored["tags"].items()},
        _by_bytes(stored["openings"]),
        _by_bytes(stored["kinds"]),
    )
    trees = [
        Tree([(column, limit) for column, limit in tests], bytes.fromhex(leaves))
        for tests, leaves in stored["trees"]
    ]
    return Model(lexicon, stored["columns"], Forest(trees, stored["offset"], stored["step"]))


def dumps(model: Model) -> bytes:
    lexicon, columns, forest = model
    stored = {
        "names": {word.decode(): (weight.real, weight.imag) for word, weight in lexicon.names.items()},
        "tags": {tag: (weight.real, weight.imag) for tag, weight in lexicon.tags.items()},
        "openings": _by_text(lexicon.openings),
        "kinds": _by_text(lexicon.kinds),
        "columns": columns,
        "trees": [(tree.tests, tree.leaves.hex()) for tree in forest.trees],
        "offset": forest.offset,
        "step": forest.step,
    }
    return gzip.compress(json.dumps(stored, sort_keys=True, separators=(",", ":")).encode(), mtime=0)


def _by_bytes(weights: Mapping[str, _Weight]) -> dict[bytes, _Weight]:
    return {word.encode(): weight for word, weight in weights.items()}


def _by_text(weights: Mapping[bytes, _Weight]) -> dict[str, _Weight]:
    return {word.decode(): weight for word, weight in weights.items()}
