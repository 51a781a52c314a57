"""Tables become pipe tables, and what only looks like one does not."""

import pytest

from tests.pdf.builder import drawn, grid, lines, rule, text
from tests.pdf.reading import PROSE, document_of, text_of, wrapped

ROWS = [
    ("Item", "Paid out", "Paid in"),
    ("Fuel", "410.00", ""),
    ("Fares", "", "275.00"),
    ("Paint", "60.00", ""),
]
LEFTS = [72, 172, 272]
LEVEL = "".join(rule(68, 710 - 14 * row, 368, 710 - 14 * row) for row in range(5))
UPRIGHT = "".join(rule(x, 710, x, 654) for x in (68, 168, 268, 368))


def rows_of(page):
    found = [line for line in text_of(drawn(page)).split("\n") if line.startswith("| ") and "---" not in line]
    return [tuple(cell.strip() for cell in line[1:-1].split(" |")) for line in found]


@pytest.mark.parametrize(
    "page",
    [
        grid(ROWS, LEFTS),
        grid(ROWS, LEFTS) + LEVEL,
        grid(ROWS, LEFTS) + LEVEL + UPRIGHT,
        grid(ROWS, LEFTS, font="F2"),
        "".join(
            lines(column, left, step=14) for column, left in zip(zip(*ROWS, strict=True), LEFTS, strict=True)
        ),
        grid(ROWS[:1], LEFTS) + grid(ROWS[1:], [72, 225, 325], top=686),
    ],
    ids=["bare", "lines", "boxes", "typewritten", "by column", "figures to the right"],
)
def test_empty_cells_keep_their_places(page):
    assert rows_of(page) == ROWS


def test_a_table_stands_between_the_text_above_and_below_it():
    document = document_of(drawn(lines(wrapped(80), top=770) + text(72, 600, "After.") + grid(ROWS, LEFTS)))
    assert [span.kind for span in document.spans] == ["page", "paragraph", "table", "paragraph"]
    assert "| Item | Paid out | Paid in |\n| --- | --- | --- |\n" in document.text


def test_a_wrapped_cell_stays_one_cell():
    rows = [ROWS[0], ("Fuel for the", "410.00", ""), ("two boats",), *ROWS[2:]]
    assert rows_of(grid(rows, LEFTS))[1] == ("Fuel for the two boats", "410.00", "")


def test_a_heading_over_several_columns_names_each():
    rows = [
        ("Boat", "Cars", "Vans", "Cars", "Vans"),
        ("Tern", "1", "2", "3", "4"),
        ("Skua", "5", "", "7", "8"),
    ]
    page = grid([("2023", "2024")], [175, 275], top=714) + grid(rows, [72, 150, 200, 250, 300])
    assert rows_of(page)[0] == ("Boat", "2023 Cars", "2023 Vans", "2024 Cars", "2024 Vans")


def test_a_boxed_cell_that_spans_rows_is_in_each():
    rows = [ROWS[0], ("Fuel", "410.00", ""), ("", "", "275.00"), ROWS[3]]
    level = "".join(rule(168 if row == 2 else 68, 710 - 14 * row, 368, 710 - 14 * row) for row in range(5))
    assert rows_of(grid(rows, LEFTS) + level + UPRIGHT)[2] == ("Fuel", "", "275.00")


def test_figures_that_nearly_touch_are_two_cells():
    rows = [("Boat", "Cars", "Vans"), ("Tern", "12", "30"), ("Skua", "100000", "41"), ("Gull", "7", "9")]
    assert rows_of(grid(rows, [72, 150, 189])) == rows


def test_a_first_row_of_amounts_is_no_header():
    assert rows_of(grid(ROWS[1:] + ROWS[1:], LEFTS))[:2] == [("", "", ""), ROWS[1]]


def test_a_bar_in_a_cell_is_escaped():
    assert "| a\\|b |" in text_of(drawn(grid([*ROWS, ("a|b", "1", "2")], LEFTS)))


@pytest.mark.parametrize(
    "page",
    [
        grid([("•", "Apples"), ("•", "Pears"), ("•", "Plums")], [72, 100]),
        grid([(f"1.{n}", "Title . . . . . . . . . .", str(n)) for n in range(4)], LEFTS),
        grid([("x", "= a + b", "(1)"), ("y", "= a - b", "(2)")], LEFTS),
        lines(wrapped(80), top=770)
        + grid([("a = 1", "# one", "x"), ("b = 2", "# two", "y")], LEFTS, font="F2"),
        lines(wrapped(80), top=770)
        + lines("789", 50, step=14)
        + grid([("if x:", "", "# a"), ("", "y = 1", "# b"), ("else:", "", "# c")], LEFTS, font="F2"),
        grid([("2", "Method"), ("2.1", "Data"), ("2.1.1", "Sources")], LEFTS),
        lines(wrapped(30)[:5]) + lines(wrapped(30)[5:], 250),
        lines(wrapped(80)) + "60 600 500 120 re S",
    ],
    ids=["list", "contents", "equations", "code", "listing", "headings", "columns", "framed prose"],
)
def test_what_only_looks_like_a_table_is_not_one(page):
    assert rows_of(page) == []


def test_prose_beside_a_table_stays_out_of_it():
    page = lines(wrapped(22), 400, top=760) + text(72, 760, "Accounts") + grid(ROWS, LEFTS) + LEVEL + UPRIGHT
    assert rows_of(page) == ROWS
    assert PROSE in " ".join(text_of(drawn(page)).split())
