"""Tells a table from the other things that are set in columns."""

import re
from itertools import groupby, pairwise

from ddg_worker.reading.formats.pdf.tables.table import Tier, is_figure
from ddg_worker.reading.formats.pdf.words import Run, is_prose

_LIST_MARK = re.compile(r"\W{1,2}|[(\[]?(?:\d{1,3}|[a-zA-Z]|[ivx]+)[.)\]]|\[\w+\]|\^\S+")
_CONTENTS_ENTRY = re.compile(r"\. ?\. ?\. ?\. ?(?:\d{1,4}|[ivxl]{1,6})$")
_EQUATION_NUMBER = re.compile(r"\((?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,2})?[a-z]?\)")
_SECTION_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,2}){0,4}")
_RELATION = re.compile(r"(?:^| )[=∼≈≡](?: |$)")


def lines_up(first: Run, second: Run) -> bool:
    left, right = first.left - second.left, first.right - second.right
    return min(abs(left), abs(right), abs(left + right) / 2) < 0.25 * first.size


def is_table(tiers: list[Tier], *, is_ruled: bool) -> bool:
    cells = sorted((cell for tier in tiers for cell in tier), key=lambda cell: cell.columns.start)
    columns = [
        [cell.run for cell in group] for _, group in groupby(cells, key=lambda cell: cell.columns.start)
    ]
    heading = next((tier for tier in tiers if len(tier) > 1), [])
    has_heading = len(heading) >= max(3, len(columns) - 1) and all(
        len(cell.run.words) < 6 and any(map(str.isalnum, cell.run.text)) for cell in heading
    )
    if not heading or len(columns) < 2 or _is_contents(tiers) or _is_formula(tiers):
        return False
    if not is_ruled and _is_listing(columns):
        return False
    if len(columns) == 2 and _is_list(*columns, is_ruled=is_ruled):
        return False
    if not (is_ruled or _has_figures(columns)) and _is_loose_prose(tiers):
        return False
    prose = sum(map(is_prose, columns))
    if prose == len(columns) or (
        prose and len(columns) > 2 and not (has_heading or is_ruled or _has_figures(columns))
    ):
        return False
    return _is_regular(tiers, columns, {cell.run for cell in heading} if has_heading else set())


def _is_contents(tiers: list[Tier]) -> bool:
    endings = (" ".join(cell.run.text for cell in tier)[-20:] for tier in tiers)
    return sum(bool(_CONTENTS_ENTRY.search(ending)) for ending in endings) > len(tiers) / 6


def _is_formula(tiers: list[Tier]) -> bool:
    labels = [tier[-1].run.text for tier in tiers if _EQUATION_NUMBER.fullmatch(tier[-1].run.text)]
    relations = [cell.run.text for tier in tiers for cell in tier if _RELATION.search(cell.run.text)]
    stray = sum(text[0] in "=∼≈≡" or text[-1] in "=∼≈≡" for text in relations)
    return (
        bool(labels and relations) or _count_up([label[1:-1] for label in labels]) or stray > len(tiers) / 4
    )


def _count_up(texts: list[str]) -> bool:
    are_numbers = len(texts) > 1 and all(len(text) < 6 and text.isdecimal() for text in texts)
    return are_numbers and all(int(a) + 1 == int(b) for a, b in pairwise(texts))


def _is_listing(columns: list[list[Run]]) -> bool:
    """Code with its lines numbered in another font."""
    runs = [run for column in columns for run in column]
    is_code = sum(len(run.text) * (1 if run.monospaced else -1) for run in runs) > 0
    return is_code and any(
        not column[0].monospaced and _count_up([run.words[0].text for run in column[-3:]])
        for column in columns[:2]
    )


def _is_loose_prose(tiers: list[Tier]) -> bool:
    """Justified lines agree at both ends, and two or three may agree in between by chance."""
    gaps = [(b.run.left - a.run.right) / a.run.size for tier in tiers for a, b in pairwise(tier)]
    return len(tiers) <= 3 and (max(gaps) < 1.6 or any(len(cell.run.words) > 7 for cell in tiers[0]))


def _is_list(first: list[Run], second: list[Run], *, is_ruled: bool) -> bool:
    if any(all(_LIST_MARK.fullmatch(run.text) for run in column) for column in (first, second)):
        return True
    if is_ruled or _has_figures([second]):
        return False
    # Numbered headings, steps or notes.
    is_numbered = sum(bool(_SECTION_NUMBER.fullmatch(run.text)) for run in first) > 0.6 * len(first)
    return is_numbered or not len(second) <= len(first) <= 1.4 * len(second)


def _has_figures(columns: list[list[Run]]) -> bool:
    return any(sum(is_figure(run.text) for run in column) > max(1, len(column) / 2) for column in columns)


def _is_regular(tiers: list[Tier], columns: list[list[Run]], heading: set[Run]) -> bool:
    """A chart's labels, and prose with wide gaps, line up only here and there."""
    # A heading is often centred over cells that are not.
    fits = [
        [
            (run in heading and len(tiers) > 2)
            or (len(tiers) > 3 and len(column) == 2 and column[0] in heading)
            or any(lines_up(run, other) for other in column[max(0, at - 3) : at + 4] if other is not run)
            for at, run in enumerate(column)
        ]
        for column in columns
    ]
    count = sum(map(len, columns))
    strays = sum(not any(column) for column in fits)
    spanning = sum(len(cell.columns) > 1 for tier in tiers[2:] for cell in tier)
    wordy = sum(any(map(str.isalnum, run.text)) for column in columns for run in column)
    is_long = [len(run.words) > 7 for column in columns for run in column]
    return (
        sum(map(sum, fits)) >= (0.75 if len(tiers) > 3 or not any(is_long) else 1) * count
        and strays <= len(columns) / 5
        and spanning <= count / 12
        and wordy > 0.4 * count
    )
