"""What is on a page, measured in points with the text running to the right and heights growing upward."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

# PDFium's mark for a hyphen at the end of a line.
BREAK_HYPHEN = "\ufffe"
UNSPACED = re.compile(r"[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\u0e00-\u0e7f]")
RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff]")
SENTENCE_END = re.compile(r"[.!?:。！？：][\"'”’)]?$")

# In ems. A wider gap may part two cells or columns.
CELL_GAP = 0.8


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def turned(self, quarters: int) -> "Box":
        """As seen when text that runs so many quarter turns anticlockwise is held level."""
        left, bottom, right, top = self
        for _ in range(quarters):
            left, bottom, right, top = bottom, -right, top, -left
        return Box(left, bottom, right, top)


class Rule(NamedTuple):
    """A straight line. A level one is `at` a height, and an upright one `at` a distance from the left."""

    at: float
    start: float
    end: float


class Rules(NamedTuple):
    """Each list is sorted."""

    level: list[Rule]
    upright: list[Rule]


class Style(NamedTuple):
    baseline: float
    size: float
    monospaced: bool = False
    # In degrees, against the rest of the page.
    angle: int = 0


@dataclass(slots=True, eq=False)
class Word:
    text: str
    left: float
    right: float
    style: Style
    # Whether a space comes before it.
    spaced: bool = True
    # Its first character's index on the page, if its text is still the page's own.
    index: int = -1


class Run:
    """Words that stand side by side, in reading order."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left = min([word.left for word in words])
        self.right = max([word.right for word in words])
        style = words[0].style
        # A listing's lines may be numbered in another font.
        self.monospaced = words[-1].style.monospaced and (style.monospaced or words[0].text.isdecimal())
        if len(words) > 1 and any(word.style is not style for word in words):
            lengths: Counter[Style] = Counter()
            for word in words:
                lengths[word.style] += len(word.text)
            style = max(lengths, key=lengths.__getitem__)
            in_other_fonts = sum([length for each, length in lengths.items() if not each.monospaced])
            in_other_fonts -= len(words[0].text) * words[0].text.isdecimal()
            self.monospaced &= in_other_fonts < 0.15 * lengths.total()
        self.baseline, self.size = style.baseline, style.size

    @cached_property
    def text(self) -> str:
        return "".join([" " + word.text if word.spaced else word.text for word in self.words]).lstrip()

    @cached_property
    def gaps(self) -> list[float]:
        """Before each word but the first, in whichever direction the script runs."""
        return [
            word.left - last.right if word.left >= last.left else last.left - word.right
            for last, word in pairwise(self.words)
        ]

    @property
    def pieces(self) -> list["Run"]:
        """Its parts that stand well apart."""
        return self._parts or [self]

    @cached_property
    def _parts(self) -> list["Run"]:
        """Never itself: a child collects no cycles during a job."""
        least = CELL_GAP * self.size * (1.5 if self.monospaced else 1)
        if not self.gaps or max(self.gaps) <= least:
            return []
        words = self.words
        # Justified prose stretches all its spaces alike, and those after a stop further still.
        spaces = sorted(
            gap for gap, word in zip(self.gaps, words[1:], strict=True) if word.spaced and word.text.islower()
        )
        if len(spaces) > 2 and not self.monospaced and spaces[len(spaces) // 2] - spaces[0] < 0.1 * self.size:
            least = max(least, 1.5 * spaces[0] * (len(spaces) > 3 or len(words) > 6))
        starts = [
            number
            for number, gap in enumerate(self.gaps, 1)
            if gap > least and (gap > 2 * least or number < 3 or words[number - 1].text[-1] not in ".,:;?")
        ]
        return self.split(starts) if starts else []

    def split(self, starts: Sequence[int]) -> list["Run"]:
        if not starts:
            return [self]
        return [Run(self.words[start:end]) for start, end in pairwise([0, *starts, len(self.words)])]


def runs_on(above: Run, below: Run) -> bool:
    """Whether a sentence seems to go on from one to the other."""
    opening = below.text.lstrip("~")[:1]
    return opening.isalpha() and not opening.isupper() and not SENTENCE_END.search(above.text[-2:])


def is_prose(lines: Sequence[Run], least_ems: float = 9) -> bool:
    """Whether lines, from the top down, are a column of running text."""
    if len(lines) < 3:
        return False
    width = sorted(line.right - line.left for line in lines)[-1 - len(lines) // 10]
    # Without capitals to go by, only a full line shows that the text wraps.
    full = (0.7 if any(line.text.lower() != line.text.upper() for line in lines[:3]) else 0.88) * width
    wrapped = sum(
        above.right - above.left > full and runs_on(above, below) for above, below in pairwise(lines)
    )
    return width > least_ems * lines[0].size and wrapped >= max(2, 0.3 * len(lines))


def without(runs: Iterable[Run], words: set[Word]) -> list[Run]:
    kept = []
    for run in runs:
        if words.isdisjoint(run.words):
            kept.append(run)
        elif rest := [word for word in run.words if word not in words]:
            kept.append(Run(rest))
    return kept
