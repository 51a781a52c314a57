import contextlib
import unicodedata
from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st

from ddg_worker.errors import WorkerError
from ddg_worker.reading.characters import one_line
from ddg_worker.reading.document import Document
from ddg_worker.reading.html.content.forest import TESTS, TOP, Forest, Tree
from tests.reading.pages import STORY, URL, markdown
from training.documents import read

quick = settings(derandomize=True, deadline=None, max_examples=150)

TAGS = "p div h2 ul ol li dl dt dd blockquote pre code table tr td th a sup br img math button nav main span"
TAGS += " h1 thead tbody sub svg text select option input label noscript time figure aside"
ATTRIBUTES = [
    "",
    "",
    " id=a",
    " hidden",
    " href=#a",
    " href=//[",
    " colspan=3 rowspan=0",
    " alt='a b'",
    " class=ln",
    *(f" role={role}" for role in ["table", "row", "cell", "columnheader", "tablist", "checkbox"]),
    *(
        f" class={name}"
        for name in ["sidenote", "strike", "pre-wrap", "fa-check", "blob-code", "label", "tabs"]
    ),
    " role=tab aria-controls=a",
    " type=checkbox disabled",
    " type=i start=-2",
    " data-checked=true",
    " data-cfemail=5a5a50",
]
pieces = st.one_of(
    st.builds("<{}{}>".format, st.sampled_from(TAGS.split()), st.sampled_from(ATTRIBUTES)),
    st.builds("</{}>".format, st.sampled_from(TAGS.split())),
    st.sampled_from(
        [
            *STORY,
            "1",
            "A:",
            "5 May 2020",
            "By Ann Lee",
            " ",
            "\n",
            "¶",
            "|",
            "```",
            "\u200b",
            "\x1e",
            "&#xD800;",
        ]
    ),
    st.text(max_size=5),
)
soups = st.lists(pieces, min_size=5, max_size=60).map("".join)


@quick
@given(soups, st.booleans(), st.booleans())
def test_any_markup_gives_a_consistent_document_or_a_clear_error(soup, full, links):
    with contextlib.suppress(WorkerError):
        page = read(soup.encode(), "text/html; charset=utf-8", URL, full=full, links=links)
        assert isinstance(page, Document)
        assert all(
            character in "\n\t" or unicodedata.category(character) not in ("Cc", "Cs")
            for character in page.text
        )
        end = 0
        for span in page.spans:
            assert end <= span.start < span.end
            assert not page.text[end : span.start].strip("\n> ")
            end = span.end
        assert end == len(page.text)
        assert all(
            offset < end and (not offset or page.text[offset - 1] == "\n") for offset in page.anchors.values()
        )


@quick
@given(st.binary(max_size=200), st.sampled_from(["", "<rss>", "<html>", "\ufeff"]), st.text(max_size=20))
def test_any_bytes_give_valid_text_or_a_clear_error(body, start, charset):
    with contextlib.suppress(WorkerError):
        assert read(start.encode() + body, f"; charset={charset}", URL).text.encode()


@quick
@given(st.text(" \t\n`<&*a1", max_size=40))
def test_code_is_exact(middle):
    code = f" a{middle}z "
    assert markdown(f"<ol><li><pre>{escape(code)}</pre></ol>").split("\n")[1:-1] == code.split("\n")


@quick
@given(st.text(" \nab", max_size=6), st.integers(0, 6))
def test_whitespace_collapses_alike_in_huge_texts(middle, shift):
    text = "x" * (2**16 - shift) + middle + "y" * 10
    assert one_line(text) == " ".join(text.split())


values = st.integers(0, TOP)
trees = st.builds(
    Tree,
    st.lists(st.tuples(st.integers(0, 2), values), min_size=TESTS, max_size=TESTS),
    st.binary(min_size=256, max_size=256),
)


@quick
@given(st.lists(trees, max_size=4), st.lists(st.tuples(values, values, values), min_size=1, max_size=9))
def test_the_forest_agrees_with_one_unit_at_a_time(forest, rows):
    def total(row):
        return sum(
            leaves[sum((row[column] > limit) << bit for bit, (column, limit) in enumerate(tests))]
            for tests, leaves in forest
        )

    columns = [bytes(column) for column in zip(*rows, strict=True)]
    assert Forest(forest, 1.0, 2.0).log_odds(columns, lambda: None) == [1 + 2 * total(row) for row in rows]
