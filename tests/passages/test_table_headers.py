import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker.reading.table_headers import header_of
from tests.passages.pages import html_page, text_page

ROWS = [("Oslo", "709", "1040"), ("Bergen", "291", "1070"), ("Tromsø", "78", "1794")]


def delimited(delimiter, header=("city", "people", "founded"), end="\n"):
    return "".join(delimiter.join(row) + end for row in (header, *ROWS))


def header_at(document, words):
    return header_of(document, document.text.index(words))


@pytest.mark.parametrize("delimiter", [",", "\t", ";", "|", ", "])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("preamble", ["", "# Cities\n\n"])
def test_a_delimited_file_has_its_first_row(delimiter, end, preamble):
    page = text_page(preamble + delimited(delimiter, end=end))
    assert header_at(page, "Bergen") == delimiter.join(("city", "people", "founded"))
    assert header_at(page, "people") == ""


def test_quoted_cells_may_hold_delimiters_and_lines():
    page = text_page('name,"note, long"\nAda,"one, two\nthree"\nBo,four\nCy,five\n')
    assert header_at(page, "five") == 'name,"note, long"'


def test_years_may_name_columns():
    assert header_at(text_page(delimited(",", ("", "2023", "2024"))), "Bergen") == ",2023,2024"


@pytest.mark.parametrize(
    "text",
    [
        delimited(",", ("Bodø", "53", "1816")),
        "First, we sailed.\nThen, we rowed.\nAt last, Bergen.\n",
        "".join(json.dumps({"city": city, "people": people}) + "\n" for city, people, _ in ROWS),
        "".join(f"2026-01-02 10:00:00,123 INFO {city}\n" for city, _, _ in ROWS),
        "".join(f"visit({city}, now);\n" for city, _, _ in ROWS),
    ],
    ids=["no header", "prose", "json lines", "log", "code"],
)
def test_other_text_has_none(text):
    assert header_at(text_page(text), "Bergen") == ""


@pytest.mark.parametrize("above", ["", "Intro.\n\n", "| X | Y |\n|---|---|\n| 1 | 2 |\n\n## Cities\n"])
def test_a_markdown_table_has_its_own(above):
    page = text_page(f"{above}| City | People |\n|---|---|\n| Oslo | 709 |\n| Bergen | 291 |\n\nAfter.\n")
    assert [header_at(page, words) for words in ("291", "People", "After")] == ["| City | People |", "", ""]


def test_a_table_in_a_page_has_its_own():
    rows = "".join(f"<tr><td>{city}<td>{people}" for city, people, _ in ROWS)
    page = html_page(f"<table><tr><th>City<th>People{rows}</table>")
    assert [header_at(page, words) for words in ("291", "City", "After")] == ["| City | People |", "", ""]


@given(st.text('ab1,;|-\t"\n\r \0', max_size=80), st.integers(0, 80))
def test_a_header_is_text_from_above_the_position(text, offset):
    assert header_of(text_page(text), offset) in text[:offset]
