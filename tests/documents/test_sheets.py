import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker import TooLarge
from ddg_worker.reading.formats.office.omissions import Omissions
from ddg_worker.reading.formats.office.sheets.dates import Calendar
from ddg_worker.reading.formats.office.sheets.number_formats import formatter
from tests.documents.builders import SHEETS, compound, open_document, read, saved, xlsx

FIGURES = r"""## Shops

Sales by shop

| Region | Share | Price | Zip | Opened | Note |
| --- | --- | --- | --- | --- | --- |
| East | 25.6% | $1,234.50 | 00501 | 01/03/2024 | 10^3 sold |
| East |  | $2,469.00 | #DIV/0! | 2019 | a\|b |

## Staff

| Name | Age |
| --- | --- |
| 민준 | 31 |"""


def shown(code, value):
    return formatter(code, Calendar(Omissions()))(value)


def lines(body):
    return [line for line in read(body).text.splitlines()[1:] if line and "---" not in line]


@pytest.mark.parametrize("name", SHEETS)
def test_every_format_gives_the_same_figures(name):
    document = read(saved(name))
    assert document.text == FIGURES
    assert document.notes == (
        "Left out: 1 hidden row, 1 hidden column, 1 hidden sheet",
        "Some dates are written in the order day, month, year",
    )


@pytest.mark.parametrize(
    ("code", "value", "text"),
    [
        ("General", 0.1 + 0.2, "0.3"),
        ("General", 1.5e-7, "0.00000015"),
        ("0.00", 2.675, "2.68"),
        ("0", 2.5, "3"),
        ("0.00", -0.001, "0.00"),
        ("#,##0;(#,##0)", -1234, "(1,234)"),
        ("0;[Red]0", -5, "-5"),
        (r"\(0\)", -5, "-(5)"),
        ('_(* #,##0_);_(* (#,##0);_(* "-"??_);_(@_)', 0, "-"),
        ('0.0,,"M"', 1_250_000, "1.3M"),
        (r"#,##0.00\ [$€-407]", -9.5, "-9.50 €"),
        (r"0.0\%", 12.5, "12.5%"),
        ("0.00E+00", 99999.5, "1.00E+05"),
        ("##0.0E+0", 0.0123, "12.3E-3"),
        ("# ?/?", 1.5, "1 1/2"),
        ("?/8", 0.5, "4/8"),
        ("[<=9999999]###-####;(###) ###-####", 5551234567, "(555) 123-4567"),
        ('[>=1000]0.0,"K";0', -5, "-5"),
        ('General" kg"', 2, "2 kg"),
        (";;;", 7, ""),
        ("mmm-yy", 45352, "Mar-24"),
        ("dddd, mmmm d, yyyy", 45352, "Friday, March 1, 2024"),
        ("yyyy-mm-dd hh:mm", 45352.75, "2024-03-01 18:00"),
        ("h:mm AM/PM", 0.5, "12:00 PM"),
        ("[h]:mm", 1.5, "36:00"),
        ("mm:ss.0", 0.0012, "01:43.7"),
        ("[$-411]ggge年m月d日", 45352, "2024-03-01"),
        ("yyyy", 1e30, "1e+30"),
    ],
)
def test_a_number_is_shown_in_its_format(code, value, text):
    assert shown(code, value) == text


@given(st.text('0#?.,%/;eE+-"\\_*[]<=$@ ymdhs1', max_size=14), st.floats())
def test_any_format_shows_any_number(code, value):
    assert isinstance(shown(code, value), str)


@given(st.integers(-(10**14), 10**14))
def test_cents_are_never_rounded(cents):
    assert int(shown("#,##0.00", cents / 100).replace(",", "").replace(".", "")) == cents


def test_dates_may_count_from_1904():
    body = xlsx([["Day", "x"], [366, "y"]], code="yyyy-mm-dd", settings='<workbookPr date1904="1"/>')
    assert lines(body)[1] == "| 1905-01-01 | y |"


def test_a_long_sheet_keeps_its_formats_and_all_its_rows():
    found = lines(xlsx([["Name", "Share"], *([f"r{n}", n / 1000] for n in range(3000))], code="0.0%"))
    assert found[1:] == [f"| r{n} | {n / 10:.1f}% |" for n in range(3000)]


def test_cells_far_apart_cost_nothing():
    rows = '<row r="1"><c r="A1"><v>1</v></c><c r="B1"><v>2</v></c></row>'
    rows += '<row r="1048576"><c r="XFD1048576"><v>3</v></c></row>'
    assert lines(xlsx(rows)) == ["| 1 | 2 |  |", "|  |  | 3 |"]


def test_a_formula_with_no_result_is_shown_as_written():
    document = read(xlsx("<row><c><v>1</v></c><c><f>A1*2</f><v/></c></row>"))
    assert "| 1 | =A1*2 |" in document.text
    assert "no result" in document.notes[0]


def test_a_second_table_gets_its_own_header_but_a_gap_does_not_make_one():
    body = xlsx(
        [
            ["Name", "Age"],
            ["A", 1],
            [],
            ["B", 2000],
            ["C", 3],
            [],
            ["Pay"],
            ["Job", "2019", "2020"],
            ["D", 4, 5],
        ]
    )
    document = read(body)
    tables = [document.text[span.start : span.end] for span in document.spans if span.kind == "table"]
    assert [table.splitlines()[0] for table in tables] == ["| Name | Age |", "| Job | 2019 | 2020 |"]
    assert "\n\nPay\n\n" in document.text


def test_lines_above_the_header_are_not_the_header():
    text = read(xlsx([["Source:", "Census"], ["A", "B", "C", "D"], [1, 2, 3, 4]])).text
    assert "| A | B | C | D |\n| ---" in text
    assert lines(xlsx([["Who", "Sums"], ["A", "B", "C", "D"], [1, 2, 3, 4]]))[0] == "| Who | Sums |  |  |"


def test_a_label_over_several_columns_joins_each_of_their_names():
    merges = '<mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="B1:C1"/></mergeCells>'
    assert lines(xlsx([["Shop", "Sales"], ["", "Q1", "Q2"], ["East", "yes", "no"], ["West", 1, 2]], merges))[
        :2
    ] == [
        "| Shop | Sales Q1 | Sales Q2 |",
        "| East | yes | no |",
    ]


def ods(rows):
    return open_document("spreadsheet", f'<table:table table:name="Data">{rows}</table:table>')


def test_repeats_are_expanded_only_where_they_hold_text():
    row = '<table:table-row table:number-rows-repeated="{}">'
    row += '<table:table-cell table:number-columns-repeated="{}">{}</table:table-cell></table:table-row>'
    filled, empty = row.format(2, 2, "<text:p>x</text:p>"), row.format(10**9, 10**9, "")
    assert lines(ods(f"<table:table-row-group>{filled}</table:table-row-group>{empty}")) == ["| x | x |"] * 2
    with pytest.raises(TooLarge, match="cells"):
        read(ods(row.format(10**9, 10**9, "<text:p>x</text:p>")))


def test_a_text_that_many_cells_repeat_is_refused():
    text = f"<text:p>{'x' * 9999}</text:p>"
    cell = f'<table:table-cell table:number-columns-repeated="9999">{text}</table:table-cell>'
    with pytest.raises(TooLarge, match="characters"):
        read(ods(f"<table:table-row>{cell}</table:table-row>"))


def test_a_string_of_an_xls_may_change_width_where_it_is_continued():
    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    begin, end = record(0x809, b"\0\6"), record(0xA)
    strings = record(0xFC, struct.pack("<IIHB", 1, 1, 3, 0) + b"ab") + record(
        0x3C, b"\1" + "한".encode("utf-16-le")
    )
    start = len(begin + strings + end) + 13
    cells = record(0xFD, bytes(10)) + record(0x27E, struct.pack("<3Hi", 0, 1, 0, -150 << 2 | 3))
    stream = (
        begin + record(0x85, struct.pack("<I2xBx", start, 1) + b"S") + strings + end + begin + cells + end
    )
    assert lines(compound("Workbook", stream)) == ["| ab한 | -1.5 |"]
