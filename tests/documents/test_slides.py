import pytest

from tests.documents.builders import SLIDES, parts_of, read, saved, zipped

TALK = """[Slide 1]

Counts

About 10^3 tonnes of CO_2

Speaker notes: Pause here.

[Slide 3]

Sales

| Shop | Spring | Autumn |
| --- | --- | --- |
| East |  | 7 |
| West | 8 | 9 |

[Slide 4]

No title, and 한글

Speaker notes: Thank them."""


@pytest.mark.parametrize("name", SLIDES)
def test_every_format_gives_the_same_talk(name):
    document = read(saved(name))
    assert document.text.replace("## ", "") == TALK
    assert "## Counts" in document.text
    assert [span.level for span in document.spans if span.kind == "page"] == [1, 3, 4]
    assert document.notes == ("Left out: 1 hidden slide",)


def test_slides_are_numbered_as_they_are_shown_and_not_as_they_are_stored():
    parts = parts_of(saved("talk.pptx"))
    name = "ppt/_rels/presentation.xml.rels"
    parts[name] = (
        parts[name]
        .replace(b"/slide1.", b"/x.")
        .replace(b"/slide4.", b"/slide1.")
        .replace(b"/x.", b"/slide4.")
    )
    text = read(zipped(parts)).text
    assert text.startswith("[Slide 1]\n\nNo title")
    assert "[Slide 4]\n\n## Counts" in text


def test_a_hidden_shape_stays_out():
    parts = parts_of(saved("talk.pptx"))
    name = "ppt/slides/slide4.xml"
    parts[name] = parts[name].replace(b"<p:sp><p:nvSpPr><p:cNvPr ", b'<p:sp><p:nvSpPr><p:cNvPr hidden="1" ')
    document = read(zipped(parts))
    assert "No title" not in document.text
    assert "hidden shape" in document.notes[0]
