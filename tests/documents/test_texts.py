"""Word-processor files and books."""

import pytest

from ddg_worker import Unreadable
from ddg_worker.reading.document import Metadata
from ddg_worker.reading.formats.office.properties import trusted
from tests.documents.builders import TEXTS, docx, epub, open_document, read, run, saved

REPORT = """# Limits

Count 10^3 cells in H_2O, or 2^8 at most.

It costs $320[^1] and not ~~$400~~.

Take 42 of 5 μg for a fee of 222.

See the chart for a_b * [c].

# Method

1. Weigh
2. Stir

| Plot | Area | Trees |
| --- | --- | --- |
| North | 5 m^2 | 3 |
| South |  | 7 |

The end.

[^1]: Before tax."""
UP = '<w:vertAlign w:val="superscript"/>'
STYLES = f"""<w:style w:styleId="Up"><w:rPr>{UP}</w:rPr></w:style>
<w:style w:styleId="Power"><w:basedOn w:val="Up"/></w:style>
<w:style w:styleId="Unseen"><w:rPr><w:vanish/></w:rPr></w:style>"""


@pytest.mark.parametrize("name", TEXTS)
def test_every_format_gives_the_same_report(name):
    document = read(saved(name))
    assert document.text == REPORT
    assert document.metadata == Metadata("Dose report", "Ada Byron", "2024-03-01", "2024-04-02")
    assert all(word in document.notes[0] for word in ("Left out", "hidden", "delet", "comment"))
    assert "[the chart](https://example.org/dose)" in read(saved(name), links=True).text


@pytest.mark.parametrize(
    ("runs", "shown"),
    [
        (run("-", UP) + run("6", f"<w:b/>{UP}"), "10^-6"),
        (run("n+1", UP), "10^(n+1)"),
        (run("3", UP) + run("5"), "10^(3)5"),
        (run("th", UP), "10th"),
        (run("3", '<w:rStyle w:val="Power"/>'), "10^3"),
        (run("3", '<w:rStyle w:val="Power"/><w:vertAlign w:val="baseline"/>'), "103"),
        (run("3", '<w:position w:val="8"/>'), "10^3"),
        (run("3", '<w:position w:val="1"/>'), "103"),
        (f"<w:hyperlink>{run('3', UP)}</w:hyperlink>", "10^3"),
        (run("3", '<w:rStyle w:val="Unseen"/>'), "10"),
        (run("3", '<w:vanish w:val="false"/>'), "103"),
        ("<w:r><w:noBreakHyphen/><w:t>20</w:t></w:r>", "10-20"),
        ("<w:r><w:ptab/><w:t>20</w:t></w:r>", "10 20"),
        (f"<w:moveFrom>{run('3')}</w:moveFrom><w:moveTo>{run('4')}</w:moveTo>", "104"),
        (f"<w:smartTag>{run('3', UP)}</w:smartTag>", "10^3"),
        (
            f"<w:r><w:ruby><w:rt>{run('かん')}</w:rt><w:rubyBase>{run('漢')}</w:rubyBase></w:ruby></w:r>",
            "10漢",
        ),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B1"/><w:t>2</w:t></w:r>', "10±2"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>', "10✓"),
        ('<w:r><w:sym w:font="Other" w:char="F041"/><w:t>2</w:t></w:r>', "10\ufffd2"),
        (
            "<m:oMath><m:f><m:num><m:r><m:t>a</m:t></m:r></m:num><m:den><m:r><m:t>b</m:t></m:r></m:den></m:f>"
            "</m:oMath>",
            r"10$\frac{a}{b}$",
        ),
    ],
)
def test_a_run_reads_as_word_shows_it(runs, shown):
    assert read(docx(f"<w:p>{run('10')}{runs}</w:p>", STYLES)).text == shown


def test_a_strict_file_reads_alike():
    body = docx(
        f"<w:p>{run('10')}{run('3', UP)}</w:p>", namespace="http://purl.oclc.org/ooxml/wordprocessingml/main"
    )
    assert read(body).text == "10^3"


def test_a_run_can_undo_its_paragraphs_hiding():
    shown = run("shown", '<w:vanish w:val="0"/>')
    body = docx(f'<w:p><w:pPr><w:pStyle w:val="Unseen"/></w:pPr>{run("SECRET")}{shown}</w:p>', STYLES)
    assert read(body).text == "shown"


def test_a_document_with_nothing_to_show_says_why():
    with pytest.raises(Unreadable, match="only hidden text"):
        read(docx(f"<w:p>{run('SECRET', '<w:vanish/>')}</w:p>"))


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ('<text:p>a<text:hidden-text text:is-hidden="true">SECRET</text:hidden-text>b</text:p>', "ab"),
        ('<text:section text:display="none"><text:p>SECRET</text:p></text:section><text:p>a</text:p>', "a"),
        ('<text:p>10<text:span text:style-name="Child">3</text:span>.</text:p>', "10^3."),
        (
            "<text:p><text:ruby><text:ruby-base>漢</text:ruby-base><text:ruby-text>かん</text:ruby-text>"
            "</text:ruby>字</text:p>",
            "漢字",
        ),
        ("<text:p>1<drawing:rect><text:p>2</text:p></drawing:rect>3</text:p>", "1\n2\n3"),
    ],
)
def test_opendocument_text(body, shown):
    styles = """<style:style style:name="Up" style:family="text">
    <style:text-properties style:text-position="33% 58%"/></style:style>
    <style:style style:name="Child" style:family="text" style:parent-style-name="Up"/>"""
    assert read(open_document("text", body, styles)).text == shown


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"10\super 3\nosupersub  m\sub 2\plain  x", "10^3 m_2 x"),
        (r"10{\up6 3} and 4\v SECRET\u233?\v0 2", "10^3 and 42"),
        (r"10{\super\u8722?6}", "10^−6"),
        (r"5 {\f3 m}g {\f3\'b1}1", "5 μg ±1"),
        (r'5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f3\fs24}}g', "5 μg"),
        (r"Write \\f0\\fdecor Symbol; \{\\super x\}", r"Write \f0\fdecor Symbol; {\super x}"),
        (r"a{\shp{\*\shpinst{\shptxt 10{\super 3}\par}}}\par b", "a\n\nb\n\nText boxes:\n\n10^3"),
    ],
)
def test_rtf(source, shown):
    fonts = r"{\fonttbl{\f0\fswiss Arial;}{\f3\froman\fcharset2{\*\panose 0505}Symbol;}}"
    assert read(rf"{{\rtf1\ansi{fonts}\pard\f0 {source}}}".encode()).text == shown


def test_an_rtf_that_is_cut_short_says_so():
    assert "ends early" in read(rb"{\rtf1 The dose is 10").notes[0]


def test_a_book_is_read_in_order_with_its_style_sheet():
    css = """.p { vertical-align: super } .q { position: relative; top: 0.3em } .x, .y { display: none }
    @supports (display: flex) { .y { display: block } } @media print { p { display: none } }"""
    first = '<h1>One</h1><p>10<sup>3</sup>, 2<span class="p">8</span>, CO<span class="q">2</span></p>'
    second = (
        '<h1 id="two">Two</h1><p class="x">SECRET</p><p hidden="">SECRET</p>'
        '<p class="y">$320<a epub:type="noteref" href="#n">1</a></p>'
    )
    document = read(epub('<img src="cover.png" alt=""/>', first, second, css=css))
    assert document.text == "# One\n\n10^3, 2^8, CO_2\n\n# Two\n\n$320[1]"
    assert document.text[document.anchors["two"] :].startswith("# Two")
    assert document.metadata == Metadata("Tides", "Ada Byron", "1999-05-06")
    assert document.notes == ("Left out: 1 picture, hidden text",)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (
            ("PowerPoint Presentation", "Windows User", "2006-08-16T00:00:00Z", "2020-01-02"),
            ("", "", "", "2020-01-02"),
        ),
        (("Microsoft Word - a.doc", "python-docx", "2013-12-23T23:15:00Z", "1601-01-01"), ("", "", "", "")),
        (("Plan\nB", "Kim", "2009-01-01", "2024-01-02"), ("Plan B", "Kim", "", "2024-01-02")),
        (("Book of Days", "", "2024-01-02", "9999-01-01"), ("Book of Days", "", "2024-01-02", "")),
    ],
)
def test_what_a_template_left_behind_is_not_metadata(given, kept):
    assert trusted(*given) == Metadata(*kept)
