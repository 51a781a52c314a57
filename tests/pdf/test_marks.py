"""What position, ink and annotations add to a page's characters."""

import pytest

from ddg_worker.reading.document import Link
from tests.pdf.builder import drawn, lines, rule, text
from tests.pdf.reading import PROSE, document_of, text_of, wrapped
from tests.support.shared import DATA, index_of, needs_shared


def scripted(before, script, after, rise=4, size=7):
    parts = f"/F1 10 Tf ({before}) Tj /F1 {size} Tf {rise} Ts ({script}) Tj /F1 10 Tf 0 Ts ({after}) Tj"
    return drawn(f"BT 72 700 Td {parts} ET")


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (
            ("The whole refit of the boat cost $320", "1", " a seat."),
            "The whole refit of the boat cost $320^1 a seat.",
        ),
        (("$320", "1", ", or less"), "$320^1, or less"),
        (("4 x 10", "-5", ""), "4 x 10^-5"),
        (("Smith", "a", ", Jones"), "Smith^a, Jones"),
        (("shown", "1,2", "."), "shown^(1,2)."),
        (("10", "2", "3"), "10^(2)3"),
        (("", "1", " Before tax."), "^1 Before tax."),
        (("H", "2", "O", -2), "H_2O"),
        (("10", "5", " litres", 4, 10), "10^5 litres"),
        (("the 3", "rd", " day"), "the 3rd day"),
        (("S", "MALL", " capitals", 0), "SMALL capitals"),
    ],
)
def test_raised_and_lowered_characters_are_kept_apart(parts, expected):
    assert text_of(scripted(*parts)) == expected


FARE = text(72, 700, "The fare is 12 pounds 15 pounds for each car.")


@pytest.mark.parametrize(
    ("ink", "expected"),
    [
        (rule(122, 703, 168, 703), "is ~~12 pounds~~ 15"),
        ("122 702.7 46 0.6 re f", "is ~~12 pounds~~ 15"),
        (rule(122, 703, 127.6, 703), "is ~~1~~2 pounds 15"),
        (rule(122, 698.5, 168, 698.5), "is 12 pounds 15"),
        (rule(20, 703, 590, 703), "is 12 pounds 15"),
    ],
    ids=["line", "bar", "one figure", "underline", "line of a chart"],
)
def test_a_line_through_words_marks_them_as_deleted(ink, expected):
    assert expected in text_of(drawn(FARE + ink))


def test_a_reviewer_s_deletion_is_marked():
    assert "is ~~12 pounds~~ 15" in text_of(
        drawn(FARE, annotations=["/Subtype/StrikeOut/Rect[122 698 168 709]"])
    )


def link(target):
    return f"/Subtype/Link/Rect[122 698 168 709]/A<</S/URI/URI({target})>>"


def test_links_are_given_only_when_asked_for():
    data = drawn(FARE, annotations=[link("/fares")])
    assert "](" not in text_of(data)
    assert "links" in document_of(data).varies_with
    document = document_of(data, links=True)
    assert "is [12 pounds](https://board.example/fares) 15" in document.text
    assert document.links == [Link("https://board.example/fares", "12 pounds")]


def test_a_script_is_no_link():
    assert "](" not in text_of(drawn(FARE, annotations=[link("javascript:go")]), links=True)


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("/FT/Tx/V(Grey Heron)", "Vessel\tGrey Heron"),
        ("/V(Grey Heron)", "Vessel\tGrey Heron"),
        ("/FT/Ch/Ff 131072/Opt[[(NO)(Norway)][(SE)(Sweden)]]/V(SE)", "Vessel\tSweden"),
        ("/FT/Btn/V/Yes/AS/Yes/AP<</N<</Yes 1 0 R>>>>", "Vessel\t[x]"),
        ("/FT/Btn/V/Off/AS/Off/AP<</N<</Yes 1 0 R>>>>", "Vessel\t[ ]"),
        ("/FT/Tx/Ff 8192/V(password)", "Vessel"),
        ("/FT/Tx/F 2/V(hidden)", "Vessel"),
    ],
)
def test_a_form_shows_its_values_beside_their_labels(entries, expected):
    data = drawn(
        lines(["Vessel", "End"], step=40),
        annotations=[f"/Subtype/Widget/T(a)/Rect[150 694 300 712]{entries}"],
    )
    assert text_of(data) == expected + "\n\nEnd"


def test_a_value_with_no_label_beside_it_has_its_own():
    field = "/Subtype/Widget/FT/Tx/T(a)/TU(Home port)/V(Oban)/Rect[72 660 300 678]"
    assert (
        text_of(drawn(lines(["Part A", "Part B"], step=80), annotations=[field]))
        == "Part A\n\nHome port: Oban\n\nPart B"
    )


def test_an_accent_joins_the_letter_that_it_is_drawn_over():
    page = r"BT /F1 10 Tf 72 700 Td [(r) -110 (\264) 443 (ecolte tr) -110 (`) 443 (es `quoted' x^2)] TJ ET"
    assert text_of(drawn(page)) == "récolte très `quoted' x^2"


def test_an_arabic_ligature_keeps_its_letters_in_order():
    assert text_of(drawn(text(72, 700, "abc"), meanings={"a": "ل", "b": "لا", "c": "خ"})) == "خلال"


STAMP = text(0, 0, "DRAFT", 60)


@pytest.mark.parametrize(
    "stamp", [f"q .7 .7 -.7 .7 200 300 cm {STAMP} Q", f"q .85 g 1 0 0 1 100 670 cm {STAMP} Q"]
)
def test_a_watermark_moves_to_the_notes(stamp):
    document = document_of(drawn(lines(wrapped(80)) + stamp))
    assert document.text == f"[Page 1]\n\n{PROSE}"
    assert document.notes == ("A watermark is left out: 'DRAFT'",)


def test_large_pale_type_that_covers_nothing_is_kept_but_is_no_heading_on_every_page():
    page = f"q .85 g 1 0 0 1 100 730 cm {STAMP} Q " + lines(wrapped(80))
    assert text_of(drawn(page, page, page)).startswith("DRAFT\n\n")


@needs_shared
@pytest.mark.parametrize(
    "case",
    [case for case in index_of("cases") if case["kind"].startswith("pdf-")],
    ids=lambda case: case["kind"],
)
def test_shared_cases(case):
    found = text_of((DATA / "cases" / case["file"]).read_bytes(), **case["arguments"])
    assert [phrase for phrase in case["must"] if phrase not in found] == []
    assert [phrase for phrase in case["must_not"] if phrase in found] == []
