"""Labels each unit of a page by how much of it the page's reference holds. NaN means unknown."""

import re
from collections import defaultdict
from math import nan

from ddg_worker.reading.html.content.groups import Units
from ddg_worker.reading.html.parsing import Page
from training.score import strip_markdown

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
_GRAM = 3


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _grams(words: list[str], length: int) -> list[tuple[str, ...]]:
    return [tuple(words[start : start + length]) for start in range(len(words) - length + 1)]


def from_reference(page: Page, units: Units, reference: str) -> list[float]:
    """Each word of the reference is claimed once, so that a table of contents cannot claim it too."""
    wanted = _words(strip_markdown(reference))
    places = defaultdict(list)
    for length in range(1, _GRAM + 1):
        for place, gram in enumerate(_grams(wanted, length)):
            places[gram].append(place)
    texts = [_words(block.text) for block in page.layout.blocks]
    grams = [_grams(words, min(_GRAM, len(words))) if words else [] for words in texts]
    found = [sum(gram in places for gram in own) if len(own) > 1 else 0 for own in grams]

    def support(index: int) -> float:
        near = slice(max(0, index - 2), index + 3)
        return sum(found[near]) / (sum(map(len, grams[near])) + 5)

    def rank(index: int) -> tuple[bool, float]:
        return len(texts[index]) >= _GRAM, found[index] / (len(grams[index]) + 2) + support(index)

    claimed = [False] * len(wanted)
    hits = [0] * len(texts)
    for index in sorted(range(len(texts)), key=rank, reverse=True):
        taken: dict[int, int] = {}
        for start, gram in enumerate(grams[index]):
            free = [
                place for place in places.get(gram, ())[:200] if not any(claimed[place : place + len(gram)])
            ]
            if free:
                place = (
                    taken[start]
                    if taken.get(start) in free
                    else _longest_run(free, texts[index][start:], wanted)
                )
                taken.update({start + offset: place + offset for offset in range(len(gram))})
        # A few common phrases turn up in any text.
        if len(taken) >= 0.3 * len(texts[index]):
            hits[index] = len(set(taken.values()))
            for place in taken.values():
                claimed[place] = True
    totals = [sum(map(len, texts[first:end])) for first, end in units.ranges]
    return [
        sum(hits[first:end]) / total if total else nan
        for (first, end), total in zip(units.ranges, totals, strict=True)
    ]


def _longest_run(places: list[int], words: list[str], wanted: list[str]) -> int:
    return max(
        places,
        key=lambda place: sum(a == b for a, b in zip(words[:12], wanted[place : place + 12], strict=False)),
    )


def from_snippets(page: Page, units: Units, wanted: list[str], unwanted: list[str]) -> list[float]:
    """Only the units that hold a snippet are known. A wanted snippet that occurs twice says nothing."""
    blocks = page.layout.blocks
    texts = [
        "".join(_words("".join(block.text for block in blocks[first:end]))) for first, end in units.ranges
    ]
    labels = [nan] * len(texts)
    for snippets, label in ((unwanted, 0.0), (wanted, 1.0)):
        for snippet in filter(None, ("".join(_words(snippet)) for snippet in snippets)):
            holders = [place for place, text in enumerate(texts) if snippet in text]
            if not label:
                # A menu's word also turns up in the article.
                holders = [
                    place for place in holders if len(snippet) > 20 or len(texts[place]) < 5 * len(snippet)
                ]
            if len(holders) == 1 or not label:
                for place in holders[:3]:
                    labels[place] = label
    return labels
