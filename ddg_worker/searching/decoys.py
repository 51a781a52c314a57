"""Tells a well-formed page of results that is about something else, or about the first word only."""

import re
import unicodedata
from collections.abc import Sequence
from urllib.parse import unquote

from ddg_worker.errors import Unrecognised
from ddg_worker.results import SearchResult

_OPERATOR = r"""(?<![^\s(])(?:-|[a-z]+:(?=[^\s:]))(?:"[^"]*"|\S+)"""
# Han, kana, Hangul and Thai, whose words have no spaces or take endings.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_FILLERS = frozenset("the and for how what why when where who which does with from are can best".split())  # noqa: SIM905
_STEM_LENGTH = 5
_JUDGED, _TOO_FEW = 10, 2
# Captured decoys score 0, and true pages 0.6 or more.
_LEAST_SHARE = 0.3


class Decoy(Unrecognised):
    """An engine's results are not about the query."""


def _folded(text: str) -> str:
    """In one case, and without Latin accents."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare)


def _terms(query: str) -> set[str]:
    text = _folded(re.sub(_OPERATOR, " ", query, flags=re.IGNORECASE))
    pairs = re.findall(f"(?=([{_UNSPACED}]{{2}}))", text)
    words = re.findall(rf"[^\W_{_UNSPACED}]{{3,}}", text)
    return {*pairs, *(word[:_STEM_LENGTH] for word in words if not (word.isdigit() or word in _FILLERS))}


def is_decoy(query: str, results: Sequence[SearchResult]) -> bool:
    terms, judged = _terms(query), results[:_JUDGED]
    if not terms or len(judged) <= _TOO_FEW:
        return False
    # One term cannot tell a page about the first word, but is all that alternatives promise.
    needed = 1 if re.search(r" (?:OR|\|) ", query) else min(2, len(terms))
    texts = (_folded(f"{result.title} {result.snippet} {unquote(result.url)}") for result in judged)
    matching = sum(sum(term in text for term in terms) >= needed for text in texts)
    return matching / len(judged) < _LEAST_SHARE
