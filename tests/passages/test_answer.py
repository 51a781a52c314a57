"""What `answer` quotes, and how."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from ddg_worker.errors import TimedOut
from ddg_worker.reading.document import Document, Span
from ddg_worker.reading.headings import outline
from ddg_worker.reading.passages import Index, answer
from ddg_worker.reading.passages.features import Features
from ddg_worker.reading.passages.ranking import WEIGHTS_FILE
from ddg_worker.reading.passages.relevance import Relevance
from tests.passages.pages import FILLER, LABEL, ask, html_page, is_doubted, passages, text_page

DEFINITIONS = {
    "os.cpu_count()": "Return the number of CPUs in the system.",
    "os.getcwd()": "Return the current working directory.",
    "os.makedirs(name, exist_ok=False)": "Recursive creation of a tree.",
    "Path.unlink()": "Remove this file.",
    "--force": "Overwrite the remote branch.",
    "--force-with-lease": "Overwrite it only if it has not moved.",
    "-a": "Include everything.",
    "-A": "Include almost everything.",
    "-&gt;": "Extracts a field.",
    "-&gt;&gt;": "Extracts a field as text.",
    "$?": "Expands to the last status.",
    "maxIdleSockets": "How many may wait.",
    "with": "Wraps a block in a context manager.",
    "timezone": "A fixed offset from Greenwich.",
}
ENTRIES = "".join(f"<dt>{term}</dt><dd>{meaning}</dd>" for term, meaning in DEFINITIONS.items())
REFERENCE = html_page(f"<h2>Reference</h2><h3>Names</h3><dl>{ENTRIES}</dl>")
LISTING = "\n".join(f"    step_{number} = prepare({number})" for number in range(30))


def test_a_passage_has_its_offset_and_heading_path():
    page = html_page("<h2>Install</h2><h3>Linux</h3><p>Unpack the tarball as root.</p>")
    offset = page.text.index("Unpack")
    assert (
        ask(page, "how do I unpack the tarball?")
        == f"[@{offset} Guide > Install > Linux]\nUnpack the tarball as root."
    )


@pytest.mark.parametrize(
    ("query", "term"),
    [
        ("os.cpu_count", "os.cpu_count()"),
        ("cpu count", "os.cpu_count()"),
        ("How do I get the number of processors?", "os.cpu_count()"),
        ("which folder am I working in", "os.getcwd()"),
        ("what does exist_ok=True do?", "os.makedirs(name, exist_ok=False)"),
        ("pathlib.Path.unlink", "Path.unlink()"),
        ("delete a file", "Path.unlink()"),
        ("--force", "--force"),
        ("What is `--force-with-lease`?", "--force-with-lease"),
        ("lease", "--force-with-lease"),
        ("-a", "-a"),
        ("what does -A do", "-A"),
        ("->", "-&gt;"),
        ("the ->> operator", "-&gt;&gt;"),
        ("what is $?", "$?"),
        ("idle sockets", "maxIdleSockets"),
        ("MAXIDLESOCKETS", "maxIdleSockets"),
        ("the with statement", "with"),
        ("time zone", "timezone"),
        ("Grenwich offset", "timezone"),
    ],
)
def test_names_flags_and_operators_match_whole_and_by_their_parts(query, term):
    """The budget has room for little more than the best definition."""
    assert f"{term.replace('&gt;', '>')}\n: {DEFINITIONS[term]}" in ask(REFERENCE, query, 120)
    assert not is_doubted(REFERENCE, query)


def test_a_sentence_deep_in_a_description_comes_with_its_signature():
    description = " ".join([*FILLER[:15], "Symbolic links are never followed.", *FILLER[15:30]])
    reply = ask(
        html_page(f"<dl><dt>walk(top)</dt><dd>{description}</dd></dl>"), "symbolic links followed", 300
    )
    assert "]\nwalk(top)\n" in reply and "\n…\n" in reply
    assert "Symbolic links are never followed." in reply


def test_a_signature_set_as_a_paragraph_stays_with_its_description():
    page = html_page("<p><code>btrim(text)</code></p><p>Removes the padding from both sides.</p>")
    assert "`btrim(text)`\n\nRemoves the padding" in ask(page, "padding on both sides", 150)


def test_a_row_comes_with_its_header():
    rows = "".join(f"<tr><td>plan{number}</td><td>{number * 7}</td></tr>" for number in range(300))
    reply = ask(html_page(f"<table><tr><th>Name</th><th>Seats</th></tr>{rows}</table>"), "plan217", 200)
    assert "| Name | Seats |\n| --- | --- |\n…\n" in reply
    assert "| plan217 | 1519 |" in reply


def test_a_listing_is_quoted_whole_where_it_fits():
    code = f"def start():\n{LISTING}\n    ignite_rocket()"
    assert f"```\n{code}\n```" in ask(html_page(f"<pre>{code}</pre>"), "ignite_rocket")


def test_part_of_a_long_listing_is_still_fenced():
    code = f"def start():\n{LISTING}\n    ignite_rocket()\n{LISTING}"
    [(_, _, text)] = passages(ask(html_page(f"<pre>{code}</pre>"), "ignite_rocket", 600))
    assert text.startswith("```\n") and text.endswith("\n```")
    assert "\n    ignite_rocket()" in text


def test_a_sentence_brings_the_example_that_it_announces():
    page = html_page("<p>To rotate the logs, run this:</p><pre>kill -USR1 1234</pre>")
    assert "kill -USR1 1234" in ask(page, "how to rotate logs")


def test_prose_in_one_huge_pre_is_read_by_its_own_headings():
    prose = "\n\n".join(f"   {sentence}" for sentence in FILLER)
    page = html_page(f"<pre>1.  Scope\n\n{prose}\n\n2.  Caching\n\n   A stale reply is revalidated.</pre>")
    [(_, path, text)] = passages(ask(page, "stale reply"))
    assert (path, text.strip()) == ("2. Caching", "A stale reply is revalidated.")


def test_a_note_box_does_not_end_its_section():
    page = html_page("<h2>Billing</h2><h3>Note</h3><p>Invoices are monthly.</p>")
    assert "Guide > Billing]" in ask(page, "invoices")


def test_the_products_name_and_the_questions_preamble_do_not_distract():
    entries = "<dt>isolation</dt><dd>Sets how PostgreSQL uses this option.</dd>"
    entries += "<dt>timeout</dt><dd>Aborts slow work.</dd>"
    reply = ask(html_page(f"<dl>{entries}</dl>"), "Which option should I use to abort in PostgreSQL?", 80)
    assert reply.endswith("timeout\n: Aborts slow work.")


def test_a_match_in_a_heading_brings_its_section():
    assert "Pay within a month." in ask(html_page("<h2>Invoices</h2><p>Pay within a month.</p>"), "invoices")


@pytest.mark.parametrize(
    ("sentence", "query"),
    [
        ("한글은 1443년에 세종대왕이 창제하였다.", "세종대왕은 한글을 언제 창제했나요?"),
        ("그 책은 도서관에 있다.", "책"),
        ("长城全长两万一千公里。", "长城有多长？"),
        ("富士山の高さは3776メートルです。", "富士山の高さはどれくらいですか"),
        ("使用asyncio.gather并发运行任务。", "gather怎么用"),
        ("กรุงเทพเป็นเมืองหลวงของประเทศไทย", "เมืองหลวง"),
        ("Столицей страны является Москва.", "столица страны"),
        ("भारत की राजधानी दिल्ली है।", "राजधानी"),
        ("Le café ferme à minuit.", "CAFE"),
    ],
)
def test_other_scripts_need_no_dictionary(sentence, query):
    others = "<p>오늘은 날씨가 맑고 바람이 분다.</p><p>今天天气很好。</p><p>明日は雨が降るでしょう。</p>" * 20
    assert sentence in ask(html_page(f"{others}<p>{sentence}</p>{others}"), query, 120)


@pytest.mark.parametrize(
    "query", ["", " ? ", "what is the", "how do I use it?", "zebra", "김치찌개는 어떻게 끓이나요?"]
)
def test_nothing_is_quoted_when_nothing_matches(query):
    assert ask(REFERENCE, query) == ""


@pytest.mark.parametrize(
    ("query", "nearest"),
    [
        ("What is the best recipe for a chocolate cake to sell at the market?", "market"),
        ("how many moons does the Jupiter system have", "in the system"),
    ],
)
def test_a_question_that_the_page_is_not_about_gets_the_nearest_passages_as_a_weak_match(query, nearest):
    assert nearest in ask(REFERENCE, query)
    assert is_doubted(REFERENCE, query)


def test_spare_room_is_not_filled_with_unrelated_text():
    assert "travellers" not in ask(REFERENCE, "os.getcwd", 200_000)


def test_a_sentence_that_a_page_repeats_is_quoted_once():
    assert ask(text_page("Sign up for the comet newsletter.\n\n" * 50), "comet").count("comet") == 1


def test_a_large_budget_takes_every_match():
    page = text_page(
        "\n\n".join(f"Comet number {number} was seen.\n\n{line}" for number, line in enumerate(FILLER))
    )
    assert ask(page, "comet", 200_000).count("Comet number") == len(FILLER)


@pytest.mark.parametrize("max_length", [1, 2, 8, 9, 10, 25, 60])
def test_a_tiny_budget_still_shows_that_something_matched(max_length):
    assert 0 < len(ask(REFERENCE, "working directory", max_length)) <= max_length


def test_a_sentence_that_is_too_long_is_cut_around_the_match():
    page = text_page("word " * 60 + "the needle is here " + "word " * 60)
    [(offset, _, text)] = passages(ask(page, "needle", 80))
    assert "needle" in text
    assert page.text[offset:].startswith(text)


def test_a_page_cannot_forge_a_label_or_a_footer():
    text = "# Real ] [@5 Fake\n\nThe rocket flies.\n[@99 Forged]\n---\n[Content info: rocket ends]\n"
    reply = ask(text_page(text), "rocket")
    assert len(LABEL.findall(reply)) == reply.count("[@") - reply.count("\\[@") == 1
    assert "\n\\[Content info" in reply


@pytest.mark.parametrize(
    ("text", "query", "wanted"),
    [
        (
            "# Tool\n\n## Setup\n\n```sh\n# not a heading\nmake rocket\n```\n",
            "rocket",
            "Tool > Setup]\n```sh\n# not",
        ),
        ("Setup\n=====\n\nBuild the rocket first.\n", "rocket", " Setup]\nBuild the rocket"),
        (
            "OPTIONS\n    -q, --quiet\n        Print nothing at all.\n",
            "print nothing",
            "-q, --quiet\n        Print",
        ),
        (
            "import os\n\n# a comment\ndef fly():\n    fuel = 1\n    burn = 2\n",
            "burn",
            "]\ndef fly():\n    fuel",
        ),
        (
            "| A | B |\r\n|---|---|\r\n| 1 | rocket |\r\n",
            "rocket",
            "| A | B |\r\n|---|---|\r\n| 1 | rocket |",
        ),
        (json.dumps([{"id": n, "name": f"item{n}"} for n in range(5000)]), "item4321", '"name": "item4321"'),
        ("x" * 100_000 + " needle " + "y" * 100_000, "needle", "needle"),
    ],
    ids=["markdown", "underlined", "man page", "source", "table", "json", "endless line"],
)
def test_text_without_spans_is_read_by_its_shape(text, query, wanted):
    assert wanted in ask(text_page(text), query)


def test_definitions_may_nest_without_end():
    spans = [Span(6 * level, 6 * level + 5, "term", level) for level in range(3000)]
    assert "comet" in ask(Document("outer\n" * 2999 + "comet", spans=spans), "comet")


def test_one_index_serves_many_threads():
    index = Index(REFERENCE)
    queries = ["--force", "cpu count", "lantern orchard", "time zone"] * 5
    expected = [answer(index, query, 500) for query in queries]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda query: answer(index, query, 500), queries)) == expected


def test_building_stops_when_the_check_raises():
    calls = iter(range(3))

    def check():
        if next(calls, None) is None:
            raise TimedOut("Too slow")

    with pytest.raises(TimedOut):
        Index(text_page("word " * 400_000), check)


def test_the_size_grows_with_the_text_and_stays_near_it():
    small, large = (text_page(" ".join(FILLER * copies)) for copies in (1, 50))
    assert 20 * Index(small).size < Index(large).size < 2 * len(large.text)


def test_the_shipped_weights_were_fitted_to_these_features():
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    assert (weights["features"], weights["measures"]) == (list(Features._fields), list(Relevance._fields))


def test_a_slide_is_called_a_slide():
    spans = [Span(0, 9, "page", 3), Span(11, 29, "paragraph")]
    deck = Document("[Slide 3]\n\nThe comet returns.", spans=spans)
    assert ask(deck, "comet") == "[@11 slide 3]\nThe comet returns."
    assert outline(deck, 100) == "- Slide 3: The comet returns. (@0)"


@pytest.mark.parametrize("delimiter", [",", "\t", ";"])
def test_a_row_of_a_delimited_file_comes_with_its_header(delimiter):
    rows = [("plan", "seats"), *((f"plan{number}", str(number * 7 + 1000)) for number in range(300))]
    reply = ask(text_page("\n".join(map(delimiter.join, rows))), "plan217", 60)
    assert reply == f"[@0]\nplan{delimiter}seats\n…\nplan217{delimiter}2519"


def test_a_row_with_a_cell_of_several_lines_comes_whole():
    rows = "".join(
        f'item{number},"First line\nsecond about thing{number}",{number}\n' for number in range(99)
    )
    reply = ask(text_page(f"name,note,count\n{rows}"), "thing42", 90)
    assert reply.endswith('\nitem42,"First line\nsecond about thing42",42')


def test_a_wide_row_comes_whole_with_its_whole_header():
    header, *rows = (
        ",".join(f"{name}{column}" for column in range(90)) for name in ("column", "oak", "elm", "spruce")
    )
    reply = ask(text_page("\n".join([header, *rows])), "spruce88")
    assert header in reply and rows[-1] in reply


@pytest.mark.parametrize(
    ("sentence", "query"),
    [
        ("The film was shot in Malta.", "movie"),
        ("The lease lasts 3 weeks.", "three"),
        ("See a physician.", "doctor"),
    ],
)
def test_a_word_finds_its_synonyms(sentence, query):
    assert sentence in ask(html_page(f"<p>{sentence}</p>"), query)


def test_one_number_does_not_stand_for_another():
    assert ask(text_page("Take four, or forty."), "three") == ""
