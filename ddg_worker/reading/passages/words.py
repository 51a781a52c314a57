"""What counts as the same word, in a page and in a question."""

import re
import unicodedata
from functools import lru_cache

# Scripts that are matched by pairs of characters. Korean has spaces, but glues its endings to its words.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer
    "\u3005\u3041-\u30fa\u30fc\uac00-\ud7a3"  # kana and Hangul
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"  # Han
)
# Combining marks, which Indic scripts write their vowels with, are not \w.
_LETTER = rf"[^\W_{UNSPACED}]"
WORD = re.compile(rf"{_LETTER}+(?:[\u0300-\u036f\u0900-\u0963\u0970-\u0dff]+{_LETTER}*)*")
_SPACED_OUT = bytes(byte if chr(byte).isalnum() else ord(" ") for byte in range(256))
MAX_WORD = 48

_PART = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+")
_ACCENT = re.compile("[\u0300-\u036f]")
_VOWEL = re.compile("[aeiouy]")

_IRREGULAR_FORMS = """
    begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, child
    children, choose chose chosen, come came, die died dying, draw drew drawn, drive drove driven, fall fell
    fallen, fight fought, find found, foot feet, freeze froze frozen, give gave given, go goes went gone
    going, grow grew grown, hide hid hidden, hold held, index indices, keep kept, lead led, lose lost, make
    made, man men, matrix matrices, mean meant, meet met, mouse mice, overwrite overwrote overwritten,
    override overrode overridden, pay paid, rewrite rewrote rewritten, rise rose risen, run ran, say said,
    see saw seen, seek sought, sell sold, send sent, show shown, speak spoke spoken, spend spent, take took
    taken, teach taught, tell told, think thought, throw threw thrown, use used using uses, win won, woman
    women, write wrote written, alias aliases, parenthesis parentheses, analysis analyses, bind bound,
    become became, add added adding, format formatted formatting
"""
_IRREGULAR = {form: forms[0] for forms in map(str.split, _IRREGULAR_FORMS.split(",")) for form in forms}
# Without its last letter, each of these would be another word.
_KEEPS_ITS_E = ("note", "site", "state", "pipe", "none", "time", "rate")
# Each ending with what replaces it, and the least that must stay before it.
_DERIVATIONS = (
    ("ification", "ify", 3),
    ("ization", "", 4),
    ("isation", "", 4),
    ("ically", "ic", 3),
    ("ation", "", 4),
    ("ator", "", 4),
    ("ness", "", 4),
    ("ment", "", 5),
    ("ility", "le", 3),
    ("ical", "ic", 4),
    ("sion", "s", 4),
    ("tion", "t", 3),
    ("ively", "", 4),
    ("ive", "", 5),
    ("ity", "", 5),
    ("ize", "", 4),
    ("ise", "", 5),
    ("iz", "", 4),
    ("ate", "", 4),
    ("at", "", 4),
    ("ly", "", 4),
)


def word_set(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def words(text: str) -> list[str]:
    # Several times quicker than a pattern.
    return text.encode().translate(_SPACED_OUT).decode().split() if text.isascii() else WORD.findall(text)


def fold(word: str) -> str:
    """Without case or accents."""
    if word.isascii():
        return word.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word)).casefold()


def parts(word: str) -> list[str]:
    """The pieces of `camelCase` or `sha256`; none for a plain word."""
    if not word.isascii() or (word.isalpha() and word[1:].islower()):
        return []
    pieces = _PART.findall(word)
    return pieces if 1 < len(pieces) <= 6 else []


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """One form for an English word's inflections and close derivations. Other words are only folded."""
    word = fold(word[:MAX_WORD])
    if len(word) < 3 or not word.isalpha():
        return word
    word = _IRREGULAR.get(word) or _uninflected(word)
    for ending, replacement, least in _DERIVATIONS:
        if word.endswith(ending) and len(word) - len(ending) >= least:
            word = word[: -len(ending)] + replacement
            break
    if len(word) > 3 and word[-1] == "e" and word not in _KEEPS_ITS_E:
        word = word[:-1]
    if len(word) > 3 and word[-1] == word[-2] and word[-1] != "s":
        word = word[:-1]
    return word[:-1] + "i" if len(word) > 3 and word[-1] == "y" else word


def _uninflected(word: str) -> str:
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    if word[-1] == "s" and len(word) > 3 and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for ending in ("ing", "ed"):
        root = word.removesuffix(ending)
        if root != word and len(root) > 2 and _VOWEL.search(root) and not word.endswith("eed"):
            return root + "e" if root + "e" in _KEEPS_ITS_E else root
    return word
