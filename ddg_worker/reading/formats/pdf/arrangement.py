"""From a page's runs of words to its lines and tables, in reading order."""

from itertools import pairwise

from ddg_worker.reading.formats.pdf.columns import in_column_order
from ddg_worker.reading.formats.pdf.layout import Line
from ddg_worker.reading.formats.pdf.tables.aligned import aligned_tables
from ddg_worker.reading.formats.pdf.tables.ruled import ruled_tables
from ddg_worker.reading.formats.pdf.tables.table import Table
from ddg_worker.reading.formats.pdf.words import Rules, Run, Word, without

# In ems. A gap this wide outside a table becomes a tab.
_TAB = 1.1


def arranged(runs: list[Run], rules: Rules, *, is_typewritten: bool = False) -> list[Line]:
    """Unless the file `is_typewritten`, monospaced text is code, whose spaces keep its columns."""
    tables = ruled_tables(runs, rules)
    rest = in_column_order(without(runs, {word for table in tables for word in table.words}))
    tables += aligned_tables(rest, rules, is_typewritten=is_typewritten)
    if not tables:
        return list(map(plain_line, rest))
    # A table goes after the text that is drawn before it, if that is above it, or else by its height.
    drawn = {word: number for number, run in enumerate(runs) for word in run.words}
    rest = without(rest, {word for table in tables for word in table.words})
    places: dict[int, list[Table]] = {}
    for table in sorted(tables, key=lambda table: -table.top):
        places.setdefault(_place(table, rest, drawn), []).append(table)
    lines = []
    for number in range(len(rest) + 1):
        for table in places.get(number, ()):
            lines.append(
                Line(table.text, table.left, table.right, table.top, table.size, False, is_table=True)
            )
        lines += map(plain_line, rest[number : number + 1])
    return lines


def _place(table: Table, runs: list[Run], drawn: dict[Word, int]) -> int:
    """After the nearest line above it, which is its caption or heading, or else where it is drawn."""
    above = [
        (run.baseline, -number)
        for number, run in enumerate(runs)
        if run.baseline > table.top and run.left < table.right and run.right > table.left
    ]
    first = min(drawn[word] for word in table.words)
    place = sum(drawn[run.words[0]] < first for run in runs)
    follows_on = (
        place and runs[place - 1].baseline > table.top and above and min(above)[0] >= runs[place - 1].baseline
    )
    return 1 - min(above)[1] if above and not follows_on else place


def _after_spaces(gap: float, word: Word) -> str:
    """In code, a gap is as many spaces as would fill it."""
    pitch = (word.right - word.left) / len(word.text)
    return " " * (round(gap / pitch) if 0 < pitch < gap < 100 * pitch else word.spaced) + word.text


def plain_line(run: Run) -> Line:
    text = run.text
    if run.monospaced and run.gaps and max(run.gaps) > 0.9 * run.size:
        text = run.words[0].text + "".join(map(_after_spaces, run.gaps, run.words[1:]))
    elif len(run.pieces) > 1:
        text = run.pieces[0].text
        for before, piece in pairwise(run.pieces):
            gap = max(piece.left - before.right, before.left - piece.right)
            text += ("\t" if gap > _TAB * run.size else " ") + piece.text
    return Line(text, round(run.left, 1), round(run.right, 1), run.baseline, run.size, run.monospaced)
