"""The passages of a document that answer a question. `docs/passages.md` describes the steps."""

from collections.abc import Sequence

from ddg_worker.reading.passages.choice import choose
from ddg_worker.reading.passages.excerpt import SEPARATOR
from ddg_worker.reading.passages.index import Index
from ddg_worker.reading.passages.ranking import candidates, shipped_network

__all__ = ["Index", "answer", "answer_across"]


def answer(index: Index, query: str, max_length: int) -> str:
    """Labelled passages in document order, within `max_length`, or "" if nothing matches."""
    return SEPARATOR.join(answer_across([index], query, max_length)[0])


def answer_across(indexes: Sequence[Index], query: str, max_length: int) -> list[list[str]]:
    """Each page's labelled passages. One budget goes to the best of them, wherever they are."""
    found = candidates(indexes, query, max_length)
    return choose([index.units for index in indexes], found, shipped_network().chances(found), max_length)
