"""Text comes in reading order, however the file draws it."""

import re
from collections import Counter
from itertools import zip_longest

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pdf.builder import drawn, grid, lines, rule, text
from tests.pdf.reading import PROSE, document_of, text_of, wrapped


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("turn", ["1 0 0 1 0 0", "0 1 -1 0 750 0", "-1 0 0 -1 612 792", "0 -1 1 0 -200 792"])
def test_lines_keep_their_order_however_page_and_text_are_turned(rotate, turn):
    assert text_of(drawn(f"{turn} cm " + lines(wrapped(80)), rotate=rotate)) == PROSE


@pytest.mark.parametrize("count", [2, 3])
def test_columns_that_are_drawn_row_by_row_are_read_one_after_another(count):
    parts = wrapped(30)
    height = -(-len(parts) // count)
    rows = zip_longest(*(parts[start : start + height] for start in range(0, len(parts), height)))
    page = grid(rows, [72, 232, 392], step=12) + text(240, 40, "7")
    assert text_of(drawn(page)) == f"{PROSE}\n\n7"


@pytest.mark.parametrize("left", [40, 540])
@pytest.mark.parametrize("every", [1, 5])
def test_line_numbers_stay_out_of_the_sentences(left, every):
    parts = wrapped(60) * 2
    numbers = [str(number) if number % every == 0 else "" for number in range(1, len(parts) + 1)]
    document = document_of(drawn(lines(numbers, left) + lines(parts)))
    assert document.text.split()[2:] == PROSE.split() * 2
    assert "line numbers" in document.notes[0]


def test_the_numbers_of_a_list_are_kept():
    rows = [(str(number), "A tale of the two oldest ferries on the island route") for number in range(1, 7)]
    assert re.findall(r"\d", text_of(drawn(grid(rows, [50, 72])))) == list("123456")


def test_vertical_text_reads_down_and_from_the_right():
    sentence = "港の委員会は火曜日に古い船を新しくすることを決めました。"
    codes = [chr(ord("A") + number) for number in range(len(sentence))]
    page = "".join(text(500 - 16 * (at // 12), 700 - 11 * (at % 12), code) for at, code in enumerate(codes))
    assert text_of(drawn(page, meanings=dict(zip(codes, sentence, strict=True)))) == sentence


xs = st.sampled_from([72, 80, 130, 200, 300]) | st.integers(0, 600)
ys = st.sampled_from([700, 703, 697, 688, 676, 664, 652]) | st.integers(0, 790)
words = st.sampled_from(
    ["1", "2", "3.50", "$", "|", "Paid out", "a-", "and so it goes on for some time", ". . . . . 4", "`e"]
)
marks = st.builds(
    text, xs, ys, words, st.sampled_from([10, 10, 10, 7, 20]), st.sampled_from(["F1", "F1", "F2"])
)
boxes = st.builds(
    "{} {} {} {} re S ".format, xs, ys, st.sampled_from([58, 70, 228]), st.sampled_from([-12, -24, -48])
)
tables = st.builds(
    grid, st.lists(st.lists(words | st.just(""), max_size=4), max_size=5), st.just([72, 130, 200, 300])
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(marks | boxes | tables | st.builds(rule, xs, ys, xs, ys), max_size=12), st.sampled_from([0, 90])
)
def test_no_arrangement_loses_a_letter(parts, rotate):
    data = drawn(text(72, 760, "Top") + "".join(parts), rotate=rotate)
    with pypdfium2.PdfDocument(data) as file:
        printed = file[0].get_textpage().get_text_range()
    letters = [Counter(re.findall("[a-df-zA-Z]", each)) for each in (printed, text_of(data))]
    assert not letters[0] - letters[1]
