"""The linear part of the model: what each word says about the units near it, and about the kind of page."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import NamedTuple

from ddg_worker.reading.html.content.groups import Units
from ddg_worker.reading.html.content.tokens import Words

# Their names describe the whole page, and so cannot tell one part of it from another.
PAGE_TAGS = ("html", "body")
KINDS = ("documentation", "forum", "article", "product", "listing")


class Scores(NamedTuple):
    """Log odds of being content."""

    # For each box: what it says about everything inside it.
    boxes: list[float]
    # For each unit: what its own names say, and what its first words say.
    names: list[float]
    openings: list[float]
    # For the page: the log odds of each kind.
    kinds: dict[str, float]


class Lexicon(NamedTuple):
    # The real part counts for all that is inside an element, and the imaginary part for its own text alone.
    # One sum then gives both.
    names: dict[bytes, complex]
    tags: dict[str, complex]
    openings: dict[bytes, float]
    # For a word anywhere in the names or, after a slash, in the address: its weight for each kind of page.
    kinds: dict[bytes, Sequence[float]]

    def score(self, units: Units, words: Words) -> Scores:
        zeros = repeat(0.0)
        name_weight, tag_weight, opening_weight = self.names.get, self.tags.get, self.openings.get
        names = [sum(map(name_weight, line, zeros)) for line in words.names]
        boxes = [
            0.0 if box.tag in PAGE_TAGS else (names[name] + tag_weight(box.tag, 0.0)).real
            for box, name in zip(units.boxes, words.of_box, strict=True)
        ]
        own = [
            (names[name] + names[lead] + tag_weight(head.box.tag, 0.0)).imag
            for head, name, lead in zip(units.heads, words.of_head, words.of_lead, strict=True)
        ]
        openings = [sum(map(opening_weight, line, zeros)) for line in words.openings]
        known = filter(None, map(self.kinds.get, page_words(words)))
        return Scores(
            boxes,
            own,
            openings,
            dict(zip(KINDS, map(sum, zip([0.0] * len(KINDS), *known, strict=True)), strict=True)),
        )


def page_words(words: Words) -> list[bytes]:
    return [*dict.fromkeys(chain.from_iterable(words.names)), *[b"/" + word for word in words.address]]
