"""Notices a question that is written in another script than the page."""

import unicodedata
from collections import Counter

from ddg_worker.reading.characters import weight
from ddg_worker.reading.passages.question import MAX_QUERY

LATIN = "Latin"
_SAMPLE = 4000
_NAMES = {"Cjk": "Chinese", "Hiragana": "Japanese", "Katakana": "Japanese", "Hangul": "Korean"}
# These open the Unicode names of letters that belong to no language of their own.
_NOT_SCRIPTS = ("Fullwidth", "Halfwidth", "Mathematical", "Modifier", "Ideographic", "Katakana-Hiragana", "")
# Pages in any script hold names and code in Latin, so a share this small makes another script theirs.
_OWN_SHARE = 0.25
# And with this much of a script, a page can be asked in it.
_USABLE_SHARE = 0.02


def differing_scripts(query: str, text: str) -> tuple[str, str] | None:
    """The query's script and the page's, if they differ."""
    if query.isascii() and text.isascii():
        return None
    written = _shares(text[:: len(text) // _SAMPLE + 1])
    asked, page = _main(_shares(query[:MAX_QUERY])), _main(written)
    if not asked or not page or asked == page or (asked != LATIN and written.get(asked, 0) >= _USABLE_SHARE):
        return None
    return asked, page


def _shares(text: str) -> dict[str, float]:
    weights: Counter[str] = Counter()
    for letter, count in Counter(filter(str.isalpha, text)).items():
        name = unicodedata.name(letter, "").partition(" ")[0].title()
        if name not in _NOT_SCRIPTS:
            weights[_NAMES.get(name, name)] += count * weight(letter)
    # One letter is a symbol, as in "α decay".
    return {script: amount / weights.total() for script, amount in weights.items() if amount > 1}


def _main(shares: dict[str, float]) -> str:
    # Japanese is written with Chinese characters too.
    if shares.get("Japanese", 0) > 0.2 * shares.get("Chinese", 0):
        shares = {**shares, "Japanese": shares["Japanese"] + shares.get("Chinese", 0)}
    other = max(shares.keys() - {LATIN}, key=lambda script: (shares[script], script), default="")
    return other if other and shares[other] >= _OWN_SHARE else LATIN * (LATIN in shares)
