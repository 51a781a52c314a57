"""Writes into words what their position or a line through them means: scripts, deletions and links."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import groupby

from ddg_worker.reading import notation
from ddg_worker.reading.document import Link
from ddg_worker.reading.formats.pdf.characters import Characters
from ddg_worker.reading.formats.pdf.measuring import part_words
from ddg_worker.reading.formats.pdf.words import BREAK_HYPHEN, Box, Rule, Style, Word

# These read the same on the line.
_PLAIN_SCRIPT = re.compile(r"[®™©*∗†‡§°◦^~ˆ˜′″'’\"”,.]+")
_LAYOUT = re.compile(rf"[\s{BREAK_HYPHEN}-]+|https?://|mailto:")


def mark_scripts(line: list[Word]) -> list[Word]:
    """10 with a raised 5 becomes `10^5`, and H with a lowered 2 `H_2`."""
    if len(line) == 1 or len({style[:2] for style in {word.style for word in line}}) == 1:
        return line
    signs, base = [], None
    for number, word in enumerate(line):
        is_near = base is not None and word.left - line[number - 1].right < 0.4 * base.size
        sign = _sign(word, base) if base and is_near else ""
        if not sign and (word.spaced or not is_near) and number + 1 < len(line):
            # A footnote opens with its mark, and an isotope with its mass.
            after = line[number + 1]
            if after.left - word.right < 0.7 * after.style.size and word.style.size < after.style.size:
                sign = "^" * (_sign(word, after.style) == "^" and len(word.text) <= 3)
                base = after.style if sign else base
        if not sign:
            base = word.style
        signs.append((sign, base or word.style))
    marked: list[Word] = []
    position = 0
    for (sign, style), group in groupby(signs):
        words = line[position : (position := position + len(list(group)))]
        marked += _script(sign, words, style, line[position : position + 1]) if sign else words
    return marked


def _sign(word: Word, base: Style) -> str:
    rise, scale = (word.style.baseline - base.baseline) / base.size, word.style.size / base.size
    if 0.4 < scale < 0.9:
        return "^" if 0.15 < rise < 0.75 else "_" if -0.5 < rise < -0.08 else ""
    # A typewriter raises its figures without making them smaller.
    return "^" * (
        0.9 <= scale < 1.05 and 0.25 < rise < 0.7 and not word.spaced and word.text.lstrip("-−").isdigit()
    )


def _script(sign: str, words: list[Word], base: Style, following: Sequence[Word]) -> list[Word]:
    text = "".join(" " * word.spaced + word.text for word in words).strip()
    if len(text) > notation.MAX_SCRIPT:
        return words
    after = following[0].text if following and not following[0].spaced else ""
    is_logo = text in ("A", "E", "ε") and (after.startswith(("T", "X")) or text == "ε")
    is_plain = is_logo or (sign == "^" and _PLAIN_SCRIPT.fullmatch(text))
    if not is_plain:
        text = notation.script(sign, text, after)
    return [Word(text, words[0].left, max(word.right for word in words), base, words[0].spaced)]


def strike_out(lines: list[list[Word]], rules: Sequence[Rule], characters: Characters) -> set[Word]:
    """The words that a line runs through. One that runs on past them belongs to a drawing."""
    struck: set[Word] = set()
    for line in lines if rules else ():
        baseline, size = max(line[0].style, line[-1].style, key=lambda style: style.size)[:2]
        low, high = (
            bisect_left(rules, (baseline + 0.15 * size,)),
            bisect_right(rules, (baseline + 0.5 * size,)),
        )
        for rule in rules[low:high][:100]:
            if not any(word.left < rule.end and word.right > rule.start for word in line):
                continue
            words = [
                word
                for word in _covered(line, rule.start, rule.end, characters)
                if 0.15 < (rule.at - word.style.baseline) / word.style.size < 0.5
            ]
            if (
                words
                and min(word.left for word in words) - size < rule.start
                and rule.end < max(word.right for word in words) + size
            ):
                struck.update(word for word in words if any(map(str.isalnum, word.text)) or len(words) > 1)
    return struck


def link_words(
    lines: list[list[Word]], areas: Sequence[tuple[Box, str]], characters: Characters
) -> list[tuple[list[Word], str]]:
    """The words in each link's area, with its target."""
    linked = []
    for box, target in areas:
        words: list[Word] = []
        for line in lines:
            baseline, size = line[0].style[:2]
            if box.bottom < baseline + 0.3 * size < box.top:
                words += _covered(line, box.left, box.right, characters)
        linked.append((words, target))
    return linked


def write_marks(struck: set[Word], linked: list[tuple[list[Word], str]], page_text: str) -> list[Link]:
    links = [
        Link(target, "".join(" " * word.spaced + word.text for word in words).strip())
        for words, target in linked
    ]
    for word in struck:
        _wrap(word, word, "~~", "~~")
    printed = _LAYOUT.sub("", page_text) if linked else ""
    for words, target in linked:
        is_address = (
            words
            and _LAYOUT.sub("", words[0].text).strip("(<")
            in (bare := _LAYOUT.sub("", target).rstrip("/")) + "/"
        )
        if words and not (is_address and bare in printed):
            _wrap(words[0], words[-1], "[", f"]({target})")
    return links


def _wrap(first: Word, last: Word, opening: str, closing: str) -> None:
    first.text = opening + first.text
    stem = last.text.removesuffix(BREAK_HYPHEN)
    last.text = stem + closing + last.text[len(stem) :]
    first.index = last.index = -1


def _covered(line: list[Word], left: float, right: float, characters: Characters) -> list[Word]:
    """The words between two edges. Any that an edge goes through is first cut there."""

    def is_inside(start: float, end: float) -> bool:
        return left <= (start + end) / 2 <= right

    part_words(line, characters)
    line[:] = [
        part
        for word in line
        for part in (
            _cut(word, is_inside, characters)
            if word.index >= 0
            and (word.left + 1 < left < word.right - 1 or word.left + 1 < right < word.right - 1)
            else (word,)
        )
    ]
    return [word for word in line if is_inside(word.left, word.right)]


def _cut(word: Word, is_inside: Callable[[float, float], bool], characters: Characters) -> list[Word]:
    boxes = [Box(*characters.box(word.index + offset)) for offset in range(len(word.text))]
    parts: list[Word] = []
    start = 0
    for _, group in groupby(boxes, key=lambda box: is_inside(box.left, box.right)):
        part = list(group)
        edges = min(box.left for box in part), max(box.right for box in part)
        text = word.text[start : start + len(part)]
        parts.append(Word(text, *edges, word.style, word.spaced and not start, word.index + start))
        start += len(part)
    return parts if len(parts) > 1 else [word]
