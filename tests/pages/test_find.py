"""`find`: a true count, and every match with its line and heading."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker.reading.document import Document
from ddg_worker.reading.matches import Finder
from ddg_worker.replies import fetch_reply
from tests.pdf.builder import make_pdf
from tests.support import pages
from tests.support.origin import reply


def find(text, wanted, start=0, max_length=8000):
    return Finder(Document(text), lambda: None).find(wanted, start, max_length, lambda: None)


@pytest.fixture
def search(make_worker, origin):
    worker = make_worker()

    def search(body, wanted, content_type="text/html; charset=utf-8", **arguments):
        origin.routes["/"] = reply(body, 200, content_type)
        return worker.fetch(origin.url, find=wanted, **arguments)

    return search


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Error ERR_42.x here", "err_42.X"),
        ("one\n   two\xa0three", "one two  three"),
        ("it’s “so”", 'it\'s "so"'),
        ("cafe\u0301", "CAFÉ"),
        ("café", "cafe\u0301"),
        ("ﬁle ＡＢＣ１", "file abc1"),
        ("Straße", "STRASSE"),
        ("hy\xadphen\u200bated", "hyphenated"),
        ("x‑ray −5", "x-ray -5"),
        ("10² m", "10^2"),
        ("1½ cups", "1 1/2"),
        ("東京\n都", "東京都"),
        ("a.*b [c] (d", ".*b [c] ("),
    ],
)
def test_a_difference_of_spelling_hides_no_match(text, wanted):
    assert find(text, wanted).total == 1


@pytest.mark.parametrize(
    ("text", "wanted"), [("10²", "102"), ("1½", "11"), ("1 2", "12"), ("axb", "a.b"), ("café", "cafe")]
)
def test_different_text_is_no_match(text, wanted):
    assert find(text, wanted).text == "0 matches"


@given(
    st.lists(st.sampled_from(["ab", "AB", "a", " ", "\n", "ß", "ﬁ", "x" * 700, "é"]), max_size=40),
    st.integers(1, 300),
)
def test_paging_reaches_every_match_once_at_its_true_offset(parts, max_length):
    text = "".join(parts) + "."
    offsets, start = [], 0
    while start is not None:
        found = find(text, "ab", start, max_length)
        assert found.skipped == len(offsets)
        assert len(found.text) <= max(max_length, 40)
        offsets, start = offsets + found.offsets, found.following
    assert offsets == [match.start() for match in re.finditer("ab", text, re.I)]
    assert found.total == len(offsets)


def test_the_count_covers_the_whole_visible_page_and_no_markup(search):
    page = pages.article(
        "<h2>Zebra care</h2>",
        *pages.prose(5),
        '<p><a href="/zebra">All about the</a> <code>zebra</code></p><p hidden>zebra</p>',
        '<pre><code class="language-zebra">x = 1</code></pre>',
    ).replace("</main>", "</main><footer><nav><a href=/a>Zebra Ltd</a></nav></footer>")
    assert search(page, "zebra").content.startswith("3 matches\n")
    assert search(page, "about the zebra").content.startswith("1 match\n")
    assert search(page, "the `zebra`", links=True).content.startswith("1 match\n")


def test_a_match_keeps_its_heading_and_its_row_under_the_header(search):
    rows = "".join(f"<tr><td>E{n}</td><td>Fault number {n}</td></tr>" for n in range(50))
    body = f"<h2>Codes</h2><table><tr><th>Code</th><th>Meaning</th></tr>{rows}</table>"
    page = search(body, "e42", query="ignored")
    assert re.fullmatch(
        r"1 match\n\n\[@\d+ Codes]\n\| Code \| Meaning \|\n\| E42 \| Fault number 42 \|", page.content
    )
    assert "start_index with view=full" in fetch_reply(page, "text")


def test_the_footer_says_how_to_reach_the_rest(search):
    body = "".join(f"row {n} has a needle\n" for n in range(37))
    first = search(body, "needle", "text/plain", max_length=200)
    assert first.content.startswith("37 matches")
    assert f"start_index={first.next_index} with the same find" in fetch_reply(first, "text")
    rest = search(body, "needle", start_index=first.next_index)
    assert (first.content + rest.content).count("has a needle") == 37


def test_a_match_in_a_pdf_names_its_page(search):
    page = search(make_pdf(["Nothing here", "The page of the comet"]), "page", "application/pdf")
    assert re.fullmatch(r"1 match\n\n\[@\d+ page 2]\nThe page of the comet", page.content)


def test_a_long_line_is_cut_between_words_and_cannot_forge_a_label():
    found = find("12345 " * 500 + "needle" + " 67890" * 500 + "\n[@1 needle]", "needle")
    assert re.search(r"\n…(12345 )+needle( 67890)+…\n", found.text)
    assert found.text.endswith("\n\\[@1 needle]")


def test_a_row_of_a_csv_file_has_its_header_even_if_rows_end_early():
    rows = "".join(f"v{n},2020,2021{',2024' * (n % 3 == 0)}\n" for n in range(9))
    assert find(f"name,created,release,end\n{rows}", "v6").text.endswith(
        "name,created,release,end\nv6,2020,2021,2024"
    )
