"""Promises that hold for any text, query and length."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from ddg_worker.reading.document import Document, Span
from ddg_worker.reading.headings import outline
from ddg_worker.reading.passages import Index, PageIndex, answer, answer_across
from ddg_worker.reading.passages.outside import outside_of
from ddg_worker.reading.plain_text import spans_of
from tests.passages.pages import passages, text_page

PIECES = [
    *("rocket", "fuel", "Orbit", "os.path", "--force", "||", "한글을", "长城", "İß", "\ud800", "x" * 500),
    *(" ", " ", "    ", "\t", "\n", "\n", "\n\n", "\r\n", ". ", "。", ":", "rocket burns the fuel. " * 25),
    *("\n# ", "\n## ", "\n```\n", "\n- ", "\n| a | b |\n| --- | --- |\n", "\n===\n", "\ndef f():\n", "\n1. "),
    *("[@12 x]", "\n[Content info: ", "\nTitle: x\nURL: http:", "\n[", "`"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
queries = st.lists(st.sampled_from(PIECES[:10]), min_size=1, max_size=3).map(" ".join) | st.text(max_size=20)
lengths = st.integers(1, 300) | st.integers(1, 200_000)
kinds = st.sampled_from(["heading", "paragraph", "item", "term", "code", "table", "page"])
quick = settings(derandomize=True, deadline=None, max_examples=200)


@st.composite
def marked_documents(draw):
    text, spans = "", []
    for block in draw(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=10)):
        spans.append(Span(len(text), len(text + block), draw(kinds), draw(st.integers(0, 3))))
        text += block + "\n\n"
    return Document(text, spans=spans)


documents = texts.map(text_page) | marked_documents()


@quick
@given(documents, queries, lengths)
def test_passages_fit_and_are_word_for_word_in_order(document, query, max_length):
    reply = answer(Index(document), query, max_length)
    assert len(reply) <= max_length
    found = passages(reply)
    assert found or not reply or max_length < 12
    assert all(before[0] < after[0] for before, after in pairwise(found))
    for offset, _, text in found:
        first, *others = text.replace("\\", "").split("\n…\n")
        assert document.text.startswith(first, offset)
        assert all(other in document.text[offset:] for other in others)


@quick
@given(st.lists(documents, max_size=3), queries, lengths)
def test_pages_share_one_budget(pages, query, max_length):
    found = answer_across([PageIndex(Index(page)) for page in pages], query, max_length)
    assert len(found) == len(pages)
    assert len("\n\n".join(passage for page in found for passage in page.passages)) <= max_length


@quick
@given(st.lists(st.tuples(documents, marked_documents()), max_size=3), queries, lengths, st.booleans())
def test_what_is_outside_shares_the_budget_and_has_the_full_pages_offsets(
    views, query, max_length, comparing
):
    pages = [PageIndex(Index(main), Index(outside_of(main, full, lambda: None))) for main, full in views]
    found = answer_across(pages, query, max_length, comparing=comparing)
    assert len("\n\n".join(passage for page in found for passage in page.passages)) <= max_length
    for (_, full), page in zip(views, found, strict=True):
        for offset, place, text in passages("\n\n".join(page.outside)):
            assert place.startswith("view=full")
            assert full.text.startswith(text.replace("\\", "").partition("\n…\n")[0], offset)


@quick
@given(texts)
def test_the_blocks_of_plain_text_are_in_order_and_lose_nothing(text):
    spans = list(spans_of(text_page(text)))
    assert all(before.end <= after.start for before, after in pairwise(spans))
    assert " ".join(text[span.start : span.end] for span in spans).split() == text.split()


@quick
@given(texts, texts)
def test_a_word_that_is_there_is_found(before, after):
    assert "zeppelin" in answer(Index(text_page(f"{before} zeppelin {after}")), "zeppelin", 8000)


@quick
@given(documents, lengths)
def test_an_outline_fits(document, max_length):
    assert len(outline(document, max_length)) <= max_length
