"""Finds the numbers in the margin of a manuscript or a bill."""

from collections import Counter
from itertools import pairwise

from ddg_worker.reading.formats.pdf.words import Run, Word, is_prose, without

_FEWEST = 3
_MAX_COLUMNS = 30


class LineNumbers:
    """Takes a file's pages in order, since one page of prose shows where the numbers are on the rest."""

    def __init__(self) -> None:
        self.margins: set[int] = set()

    def removed(self, runs: list[Run]) -> list[Run]:
        numbers = {word for run in runs for word in _lone_numbers(run)}
        if len(numbers) < 2:
            return runs
        columns: list[list[Word]] = []
        for word in sorted(numbers, key=lambda word: word.left):
            if columns and word.left < columns[-1][-1].right:
                columns[-1].append(word)
            else:
                columns.append([word])
        found: set[Word] = set()
        for column in columns[:_MAX_COLUMNS]:
            if counted := _counting(sorted(column, key=lambda word: -word.style.baseline)):
                edges = {round(counted[-1].left), round(counted[-1].right)}
                if _number_lines(counted, runs, numbers, is_known=not edges.isdisjoint(self.margins)):
                    found.update(counted)
                    self.margins |= edges
        return without(runs, found)


def _lone_numbers(run: Run) -> list[Word]:
    words = [piece.words[0] for piece in run.pieces if len(piece.words) == 1]
    if run.words[0].text.isdecimal() and run.gaps and run.gaps[0] > 0.5 * run.size:
        words.append(run.words[0])
    return [word for word in words if len(word.text) <= 5 and word.text.isdecimal()]


def _counting(words: list[Word]) -> list[Word]:
    """Those that count up by ones or fives, which leaves out a page number in the same margin."""
    steps = [(int(below.text) - int(above.text), above, below) for above, below in pairwise(words)]
    usual = Counter(step for step, _, _ in steps).most_common(1)
    if not usual or usual[0][0] not in (1, 2, 5, 10):
        return []
    counted = list(dict.fromkeys(word for step, *pair in steps if 0 < step <= usual[0][0] for word in pair))
    are_fives = usual[0][0] == 5 and all(int(word.text) % 5 == 0 for word in counted)
    return counted if len(counted) >= _FEWEST or are_fives else []


def _number_lines(numbers: list[Word], runs: list[Run], all_numbers: set[Word], *, is_known: bool) -> bool:
    """The numbers of a list's items or a table's rows do not count the lines of running text."""
    top, bottom = numbers[0].style.baseline + 3, numbers[-1].style.baseline - 3
    left, right = min(word.left for word in numbers), max(word.right for word in numbers)
    beside = without((run for run in runs if bottom <= run.baseline <= top), all_numbers)
    if any(word.left < right and word.right > left for run in beside for word in run.words):
        return False
    if is_known:
        return True
    # On a page with two columns, only the nearer one.
    reach = 12 * numbers[0].style.size
    near = [run for run in beside if run.left - right < reach and left - run.right < 2 * reach]
    heights = {round(run.baseline / run.size) for run in near}
    count = int(numbers[-1].text) - int(numbers[0].text) + 1
    is_tabular = sum(len(run.pieces) > 1 for run in near) * 2 > len(near)
    # A listing's numbers are kept, since the text refers to them.
    is_listing = sum(run.monospaced for run in near) * 2 > len(near) and len(numbers) < 20
    if is_tabular or is_listing or not 0.3 * count <= len(heights) <= 1.2 * count:
        return False
    return is_prose(near, 15)
