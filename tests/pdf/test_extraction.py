"""What PDFium gives: lines, details and errors."""

import random

import pytest

from ddg_worker.errors import Unreadable
from ddg_worker.reading.formats.pdf import extraction
from ddg_worker.reading.formats.pdf.extraction import extract
from tests.pdf.builder import assemble, make_pdf

HELLO = make_pdf(["Hello there"])


def first_line():
    return extract(HELLO).pages[0][0][0]


def test_pages_details_and_bookmarks_come_back_as_plain_data():
    data = make_pdf(["One", "Two\nThree"], title="제목", created="D:20240131120000Z", bookmarks=[("Two", 2)])
    content = extract(data)
    assert [[line[0] for line in page] for page in content.pages] == [["One"], ["Two", "Three"]]
    assert content[1:] == ("제목", "D:20240131120000Z", [(1, "Two", 2, 0.0)], 2)


def test_a_title_in_broken_utf16_is_no_error():
    assert extract(make_pdf(["One"], title="a\ud800b")).title == "ab"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (make_pdf(["Secret"], encrypted=True), "encrypted"),
        (b"%PDF-1.4\nnothing more", "damaged"),
        (HELLO[:200], "damaged"),
        (b"", "damaged"),
        (assemble([b"0 0 100 100 re f"]), "image-only"),
    ],
    ids=["encrypted", "header", "cut", "empty", "drawing"],
)
def test_an_unreadable_file_names_its_cause_and_spoils_nothing(data, cause):
    with pytest.raises(Unreadable, match=f"{cause}.*Look for"):
        extract(data)
    assert first_line() == "Hello there"


def test_corrupted_files_give_text_or_a_clear_error():
    generator = random.Random(0)
    original = make_pdf(["# Title\nSome text", "More text"], bookmarks=[("Title", 1), ("More", 2)])
    outcomes = set()
    for _ in range(150):
        data = bytearray(original)
        for _ in range(8):
            data[generator.randrange(len(data))] = generator.randrange(256)
        try:
            outcomes.add(any(extract(bytes(data)).pages))
        except Unreadable:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_pages_past_the_output_cap_are_left_out(monkeypatch):
    monkeypatch.setattr(extraction, "MAX_CHARACTERS", 200)
    content = extract(make_pdf(["Some words"] * 20))
    assert 0 < len(content.pages) < content.page_count == 20
