"""English words that may stand for each other, from the table that `training/synonyms.py` derives."""

import gzip
from functools import cache
from pathlib import Path

# A line for each stem: the stem, a digit for how uncommon it is, and its neighbours, each behind a digit
# for how near it is.
TABLE_FILE = Path(__file__).with_name("synonyms.txt.gz")
# How far the farthest and the nearest neighbours count for the word that was asked.
_LEAST_TRUST = 0.25
_MOST_TRUST = 0.8


def alternatives(form: str) -> dict[str, float]:
    """The stems that may stand for a stem, and how far."""
    step = (_MOST_TRUST - _LEAST_TRUST) / 9
    return {each[1:]: _LEAST_TRUST + step * int(each[0]) for each in _line(form)[1:]}


def uncommonness(form: str) -> float:
    """From 0.1 for the commonest words to 1 for the rarest, and for those that are not listed."""
    line = _line(form)
    return (int(line[0]) + 1) / 10 if line else 1


def _line(form: str) -> list[str]:
    if not (form.isascii() and form.isalnum()):
        return []
    table, key = _table(), f"\n{form} "
    start = table.find(key)
    return table[start + len(key) : table.index("\n", start + 1)].split() if start >= 0 else []


@cache
def _table() -> str:
    """One string takes a twentieth of the memory of a dictionary, and is searched quickly enough."""
    return gzip.decompress(TABLE_FILE.read_bytes()).decode()
