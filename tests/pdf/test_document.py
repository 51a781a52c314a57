"""From a PDF's lines to a document."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ddg_worker.reading.formats.pdf.assembly import PdfContent, pdf_document
from ddg_worker.reading.formats.pdf.file import accepts
from ddg_worker.reading.formats.pdf.layout import Line, Page
from ddg_worker.reading.headings import outline
from ddg_worker.reading.passages import Index, answer
from tests.pdf.builder import make_pdf
from tests.pdf.reading import document_of

PDF = make_pdf(["Hello"])


@pytest.fixture
def read():
    return lambda *pages, **details: document_of(make_pdf(pages, **details))


def blocks(document):
    return [(kind, level, document.text[start:end]) for start, end, kind, level in document.spans]


def assembled(pages, **fields):
    return pdf_document(PdfContent([Page([Line(*line) for line in page]) for page in pages], **fields))


def column(*texts):
    """A page of full lines, for scripts that the builder's fonts lack."""
    return [(text, 72, 400, 700 - 12 * row, 10, False) for row, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("body", "content_type", "expected"),
    [
        (PDF, "application/pdf", True),
        (PDF, "application/octet-stream", True),
        (PDF, "text/html", True),
        (PDF, "", True),
        (b"\xef\xbb\xbf\r\n" + PDF, "", True),
        (b"<b>Warning</b>: headers already sent\n" + PDF, "Application/PDF; x=y", True),
        (b"%PDF-1.7 cut short", "application/pdf", True),
        (b"\x00\x01\x02 no header", "application/pdf", True),
        (b"<!doctype html><p>Sign in to download", "application/pdf", False),
        (b"<html><p>Files start with %PDF-1.4 and end with %%EOF", "application/pdf", False),
        (b"Files start with %PDF-1.4, then objects.", "text/plain", False),
        (b"%PDF-1.4 is how such a file starts.", "text/plain", False),
        (b"<pre>\n%PDF-1.4\n1 0 obj\n</pre>", "", False),
        (b"", "application/pdf", False),
    ],
    ids=range(14),
)
def test_a_pdf_is_known_by_its_bytes(body, content_type, expected):
    assert accepts(body, content_type, "") is expected


def test_pages_have_markers_and_anchors(read):
    document = read("First", "", "Third", title=" A  title\x07 ", created="D:20240131")
    assert document.text == "[Page 1]\n\nFirst\n\n[Page 2]\n\n[Page 3]\n\nThird"
    assert document.text[document.anchors["page=3"] :] == "[Page 3]\n\nThird"
    assert (document.metadata.title, document.metadata.published) == ("A title", "2024-01-31")


def test_wrapped_lines_are_rejoined_and_paragraphs_are_not(read):
    document = read(
        "The first paragraph runs on for long enough that it has to be\n"
        "wrapped, and then it stops.\n"
        "The second paragraph is also long enough that it needs to be\n"
        "wrapped at the margin.\n\nA third."
    )
    assert document.text.split("\n\n")[1:] == [
        "The first paragraph runs on for long enough that it has to be wrapped, and then it stops.",
        "The second paragraph is also long enough that it needs to be wrapped at the margin.",
        "A third.",
    ]


def test_a_hyphen_at_a_break_goes_unless_the_word_has_one(read):
    document = read(
        "A read-only file is one that nobody can ever change by acci-\n"
        "dent, and so all of these old files have been marked as read-\n"
        "only by the person who made them, who is said to be Anglo-\n"
        "Saxon."
    )
    assert "by accident," in document.text
    assert "as read-only by" in document.text
    assert "Anglo-Saxon" in document.text


@pytest.mark.parametrize(
    ("above", "below", "whole"),
    [
        ("https://board.example/reports/seabed-", "survey-north", "reports/seabed-survey-north and"),
        ("https://board.example/reports/", "seabed.html", "reports/seabed.html and"),
        ("www.board.", "example/reports", "www.board.example/reports and"),
        ("harbour-", "master@board.example", "harbour-master@board.example and"),
        ("https://board.example/reports/", "today", "reports/ today and"),
    ],
)
def test_an_address_that_wraps_stays_as_it_is(read, above, below, whole):
    assert whole in read(f"The whole survey of the seabed can be had from {above}\n{below} and is free.").text


def test_double_spaced_pages_join_in_a_single_spaced_file(read):
    line = "the board voted on a plan to replace the two oldest ferries on the"
    document = read("\n".join([line] * 20), "\n\n".join([line] * 4))
    assert document.text.endswith(" ".join([line] * 4))


def test_code_keeps_its_lines_and_spaces(read):
    document = read("Some prose comes before the code, and is longer:\n$ if x:\n    $ y   = a -\n    $ b")
    assert blocks(document)[-1] == ("code", 0, "```\nif x:\n    y   = a -\n    b\n```")


def test_an_indented_description_belongs_to_its_term(read):
    document = read("--force\n      Overwrite the target.\n--quiet\n      Print nothing.\nThat is all.")
    assert [block[:2] for block in blocks(document)[1:]] == [
        *[("term", 0), ("paragraph", 1)] * 2,
        ("paragraph", 0),
    ]


def test_chinese_lines_join_without_a_space():
    assert assembled([column("这是一个很长的句", "子，它被分成两行。")]).text.endswith(
        "很长的句子，它被分成两行。"
    )


def test_korean_lines_join_inside_a_word_that_the_file_has_elsewhere():
    document = assembled([column("이 프로그램을 쓰려면 먼저 프로", "그램을 내려받아", "설치합니다.")])
    assert document.text.endswith("먼저 프로그램을 내려받아 설치합니다.")


def test_control_characters_and_ligatures_are_cleaned():
    assert assembled([column("o\x00f\u200b\ufb01ce \u202eup\ud800")]).text.endswith("office up")


def test_bookmarks_become_headings_where_they_are_printed_or_else_on_their_page(read):
    document = read("Preface.\n\n# 1.2 Setup\n\nRun it.", "Text.", bookmarks=[("Setup", 1), ("Notes", 2)])
    assert document.text == "[Page 1]\n\nPreface.\n\n# 1.2 Setup\n\nRun it.\n\n[Page 2]\n\n# Notes\n\nText."
    assert outline(document, 500) == "- 1.2 Setup (@20, page 1)\n- Notes (@52, page 2)"


def test_large_type_makes_the_headings_of_a_file_without_bookmarks(read):
    document = read(*(f"# {title}\n\nThe text of this part." for title in ("Aims", "Method", "Results")))
    assert [text for kind, _, text in blocks(document) if kind == "heading"] == [
        "# Aims",
        "# Method",
        "# Results",
    ]


def test_without_headings_the_outline_lists_pages(read):
    assert outline(read("Apples", "Pears"), 500) == "- Page 1: Apples (@0)\n- Page 2: Pears (@18)"


def test_pages_that_were_left_out_are_named():
    assert assembled([column("Text")], page_count=9).text.endswith("[Past the size or time limit: pages 2-9]")


def test_a_passage_is_labelled_with_its_page(read):
    document = read("Apples grow on trees.", "Whales live in the sea.")
    offset = document.text.index("Whales")
    assert (
        answer(Index(document), "where do whales live", 500) == f"[@{offset} page 2]\nWhales live in the sea."
    )


measures = st.floats(-1e4, 1e4) | st.sampled_from([0, 10, 72, 400, 688, 700])
texts = st.text("aB1 .-\t•`가字\ufffe\x00\xad", max_size=12)
lines = st.tuples(texts, measures, measures, measures, measures, st.booleans())
bookmarks = st.tuples(st.integers(1, 9), texts, st.integers(1, 3), measures)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(lines, max_size=8), max_size=3), st.lists(bookmarks, max_size=3))
def test_any_lines_give_ordered_spans_and_clean_text(pages, marks):
    document = assembled([column("Text"), *pages], bookmarks=marks)
    assert all(before.end < after.start for before, after in pairwise(document.spans))
    assert document.spans[-1].end == len(document.text)
    assert len(document.anchors) == len(pages) + 1
    assert not set(document.text) & set("\ufffe\x00\xad")
