"""The language that a query's letters point to."""

import unicodedata
from collections import Counter

# By the first word of a letter's name in Unicode. The first language of each is the likeliest.
_LANGUAGES = {
    "HANGUL": ("ko",),
    "HIRAGANA": ("ja",),
    "KATAKANA": ("ja",),
    "CJK": ("zh", "ja"),
    "CYRILLIC": ("ru", "uk", "bg", "sr", "mk", "kk", "mn"),
    "ARABIC": ("ar", "fa", "ur"),
    "DEVANAGARI": ("hi", "mr", "ne"),
    "HEBREW": ("he",),
    "GREEK": ("el",),
    "THAI": ("th",),
    "BENGALI": ("bn",),
    "TAMIL": ("ta",),
    "TELUGU": ("te",),
    "GEORGIAN": ("ka",),
    "ARMENIAN": ("hy",),
}
# One of their characters says as much as this many letters.
_DENSE = {"HANGUL": 3, "HIRAGANA": 3, "KATAKANA": 3, "CJK": 3}
# Names and code are in Latin letters in any language, so those count for less. A lone π or μ is a symbol.
_LATIN_DISCOUNT = 3
_LEAST_LETTERS = 3


def language_of(text: str, preferred: str) -> str:
    """`preferred`, unless the text is in an alphabet that it does not use."""
    letters = filter(str.isalpha, unicodedata.normalize("NFKC", text))
    counts = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in letters)
    weights = {name: counts[name] * _DENSE.get(name, 1) for name in _LANGUAGES if counts[name]}
    if sum(weights.values()) < max(_LEAST_LETTERS, counts["LATIN"] / _LATIN_DISCOUNT):
        return preferred
    # Japanese and Korean mix Han with their own letters, so any of those settles it.
    alphabet = next((name for name in _DENSE if name in weights), None) or max(
        weights, key=weights.__getitem__
    )
    return preferred if preferred in _LANGUAGES[alphabet] else _LANGUAGES[alphabet][0]
