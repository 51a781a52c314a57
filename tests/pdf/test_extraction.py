"""What PDFium gives: lines, details and errors."""

import gc
import random

import pytest

from ddg_worker.errors import Unreadable
from ddg_worker.reading.formats.format import Content
from ddg_worker.reading.formats.pdf import extraction
from ddg_worker.reading.formats.pdf.reader import read_pdf
from tests.pdf.builder import assemble, drawn, make_pdf, text
from tests.pdf.reading import document_of, text_of

HELLO = make_pdf(["Hello there"])


def test_a_title_in_broken_utf16_is_no_error():
    assert document_of(make_pdf(["One"], title="a\ud800b")).metadata.title == "ab"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (make_pdf(["Secret"], encrypted=True), "encrypted"),
        (b"%PDF-1.4\nnothing more", "damaged"),
        (HELLO[:200], "damaged"),
        (assemble([b"0 0 100 100 re f"]), "image-only"),
        (drawn(text(72, 700, "abc"), meanings=dict.fromkeys("abc", "\ue000")), "do not map"),
    ],
    ids=["encrypted", "header", "cut", "drawing", "unmapped"],
)
def test_an_unreadable_file_names_its_cause_and_spoils_nothing(data, cause):
    with pytest.raises(Unreadable, match=f"{cause}.*[Ll]ook for"):
        document_of(data)
    assert text_of(HELLO) == "Hello there"


def test_corrupted_files_give_text_or_a_clear_error():
    generator = random.Random(0)
    original = make_pdf(["# Title\nSome text", "More text"], bookmarks=[("Title", 1), ("More", 2)])
    outcomes = set()
    for _ in range(150):
        data = bytearray(original)
        for _ in range(8):
            data[generator.randrange(len(data))] = generator.randrange(256)
        try:
            outcomes.add(bool(document_of(bytes(data)).text))
        except Unreadable:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_pages_past_the_output_cap_are_left_out(monkeypatch):
    monkeypatch.setattr(extraction, "MAX_CHARACTERS", 200)
    assert text_of(make_pdf(["Some words"] * 20)).endswith("limit: pages 7-20]")


def test_a_file_that_would_outlast_the_deadline_gives_its_first_pages():
    document = read_pdf(Content(make_pdf(["One", "Two", "Three"]), seconds_left=-1))
    assert "One" in document.text
    assert "time limit: pages 2-3" in document.notes[0]


def test_pages_leave_no_cycles_behind():
    """A child collects none while it reads, so they would grow with the file."""

    def garbage(pages):
        data = make_pdf(["Some words\nand more"] * pages)
        gc.collect()
        gc.disable()
        try:
            document_of(data)
            return gc.collect()
        finally:
            gc.enable()

    assert garbage(50) <= garbage(1) + 20
