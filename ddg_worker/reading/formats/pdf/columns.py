"""Puts columns of prose one after another where the file draws them row by row."""

from collections import Counter
from itertools import groupby, pairwise

from ddg_worker.reading.formats.pdf.words import RIGHT_TO_LEFT, Run, is_prose, runs_on

_MAX_COLUMNS = 6
# In ems: the narrowest line that counts, and the tallest gap inside a column.
_NARROWEST = 7
_TALLEST_GAP = 3.2


def in_column_order(runs: list[Run], depth: int = 1) -> list[Run]:
    crossings = _crossings(runs)
    if len(crossings) < 3 or depth == _MAX_COLUMNS:
        return runs
    starts = Counter(round(right.left / 3) for _, right in crossings)
    start = min(each for each, count in starts.items() if count >= 0.6 * max(starts.values()))
    crossings = [(left, right) for left, right in crossings if abs(right.left / 3 - start) < 1.5]
    gutter = min(max(left.right for left, _ in crossings), min(right.left for _, right in crossings) - 2) + 1
    members = {piece for crossing in crossings for piece in crossing}
    ordered: list[Run] = []
    # A heading or a table across the page ends the columns above it.
    for spans, group in groupby(
        runs, key=lambda run: any(each.left < gutter < each.right for each in run.pieces)
    ):
        zone = list(group)
        ordered += zone if spans else _reordered(zone, gutter, members, depth)
    return ordered


def _crossings(runs: list[Run]) -> list[tuple[Run, Run]]:
    """Each step that the file takes from a line to one beside it, as the left line and the right one."""
    pieces = [piece for run in runs for piece in run.pieces]
    crossings = []
    for first, second in pairwise(pieces):
        left, right = (first, second) if first.left < second.left else (second, first)
        if left.right < right.left and abs(left.baseline - right.baseline) < 1.3 * left.size:
            narrower = min(left.right - left.left, right.right - right.left)
            if narrower > _NARROWEST * left.size and not (
                left.monospaced and right.monospaced and left.size != right.size
            ):
                crossings.append((left, right))
    return crossings


def _reordered(zone: list[Run], gutter: float, members: set[Run], depth: int) -> list[Run]:
    inside = [number for number, run in enumerate(zone) if not members.isdisjoint(run.pieces)]
    if len(inside) < 3:
        return zone
    start, end = inside[0], inside[-1] + 1
    # The columns' own headings and their last lines, but not the page's head and foot.
    while start and abs(zone[start - 1].baseline - zone[start].baseline) < _TALLEST_GAP * zone[start].size:
        start -= 1
    while (
        end < len(zone) and abs(zone[end - 1].baseline - zone[end].baseline) < _TALLEST_GAP * zone[end].size
    ):
        end += 1
    sides: tuple[list[Run], list[Run]] = [], []
    for run in zone[start:end]:
        for is_right, words in groupby(run.words, key=lambda word: word.left > gutter):
            sides[is_right].append(Run(list(words)))
    left, right = sides
    near_left = [max(run.pieces, key=lambda piece: piece.left) for run in left]
    near_right = [min(run.pieces, key=lambda piece: piece.left) for run in right]
    near_right = [run for run in near_right if run.left < gutter + 15 * run.size]
    if not (is_prose(near_left) and is_prose(near_right)) or _are_rows(near_left, near_right):
        return zone
    if RIGHT_TO_LEFT.match(left[0].text) and RIGHT_TO_LEFT.match(right[0].text):
        left, right = right, left
    return zone[:start] + in_column_order(left, depth + 1) + in_column_order(right, depth + 1) + zone[end:]


def _are_rows(left: list[Run], right: list[Run]) -> bool:
    """In a table of long cells, or a text beside its translation, both sides start afresh together."""
    first, second = (
        {
            round(below.baseline)
            for above, below in pairwise(side)
            if not runs_on(above, below) and above.baseline - below.baseline > 1.6 * below.size
        }
        for side in (left, right)
    )
    return len(first & second) >= max(3, 0.8 * len(first | second))
