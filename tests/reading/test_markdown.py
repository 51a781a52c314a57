from html import escape

import pytest
from ada_url import join_url
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.pages import URL, document, markdown


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<h2>Two</h2><p>One\n  line</p>", "## Two\n\nOne line"),
        ("<p>Use <b>asyncio</b> <b>timeout</b> to</p>", "Use asyncio timeout to"),
        ("a<br>b<br> <br>c", "a\nb\n\nc"),
        ("<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>", "- a\n  - b\n- c"),
        ("<ol start=9><li>a<li>b<p>more</p><li value=20>c</ol>", "9. a\n10. b\n\n    more\n\n20. c"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
        ("<ol><li><h3>Step</h3><p>Do it.</p></ol>", "### 1. Step\n\nDo it."),
        ("<blockquote><p>a<br>b</p><blockquote>c</blockquote></blockquote>", "> a\n> b\n>\n> > c"),
        ("<dl><dt>term<dd><p>one<p>two</dl>", "term\n: one\n\n  two"),
        ("2<sup>31</sup>, H<sub>2</sub>O, x<sup>n + 1</sup>, 1<sup>st</sup>", "2^31, H_2O, x^(n + 1), 1st"),
        ("fact<sup><a href=#n1>1</a></sup>", "fact[1]"),
        ("Run <code> ls </code>or <code>a`b</code>", "Run `ls` or `` a`b ``"),
        ("<del>$20</del> $15", "~~$20~~ $15"),
        (
            "<span>3 beds</span><span>2 baths</span> <span>exam</span><span>ple</span>",
            "3 beds 2 baths example",
        ),
        ("<ruby>漢<rt>kan</rt></ruby>字", "漢字"),
        ("a_b * [c] &lt;d&gt; #1", "a_b * [c] <d> #1"),
        ("<p># not a heading<p>```<p>&gt; no quote", "\\# not a heading\n\n\\```\n\n\\> no quote"),
        ("a\u200bb\u202e c\x07\U000e0041 \xad\u200d", "ab c"),
        ("می\u200cخواهم 👩\u200d💻", "می\u200cخواهم 👩\u200d💻"),
        ("a&#xD800;b", "a\ufffdb"),
        (
            '<p>x<img alt="A map of the pier" src=m.png><img alt="IMG_01.jpg"><img alt="🙂">',
            "x ![A map of the pier]() 🙂",
        ),
        ('<h2>Title<a href="#t">¶</a></h2><dl><dt>f()<a href="#f"> #</a></dl>', "## Title\n\nf()"),
        ('<h2><a href="#t">Title</a></h2>', "## Title"),
    ],
)
def test_markup_becomes_markdown(markup, expected):
    assert markdown(markup) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            '<span class="katex"><span class="katex-mathml"><math><semantics><mi>x</mi>'
            '<annotation encoding="application/x-tex">x^2</annotation></semantics></math></span>'
            '<span class="katex-html">x2</span></span>',
            "$x^2$",
        ),
        (
            '<span class="mwe-math-element"><span style="display: none"><math alttext="{\\displaystyle a+b}">'
            '</math></span><img alt="{\\displaystyle a+b}"></span>',
            "$a+b$",
        ),
        (
            '<span class="MathJax_Preview">E</span><script type="math/tex; mode=display">E=mc^2</script>',
            "$$E=mc^2$$",
        ),
        ("<math><mfrac><mi>a</mi><msup><mi>b</mi><mn>10</mn></msup></mfrac></math>", "$\\frac{a}{b^{10}}$"),
        ('<img alt="\\sqrt{2}" src="f.png">', "$\\sqrt{2}$"),
    ],
)
def test_mathematics_is_its_tex_once(markup, expected):
    assert markdown(f"<p>So {markup} holds.</p>") == f"So {expected} holds."


LINKS = '<p>Read the <a href="../a b(1)">guide</a> before you start.</p><p><a href="/next">Next page</a></p>'


def test_only_blocks_that_are_mostly_a_link_keep_their_targets():
    assert markdown(LINKS) == "Read the guide before you start.\n\n[Next page](https://example.com/next)"


def test_links_keeps_every_target():
    assert "the [guide](https://example.com/a%20b%281%29) before" in markdown(LINKS, links=True)


def test_links_follow_the_base_and_skip_scripts():
    markup = '<base href="//cdn.example.org/v2/"><a href=a>one</a><a href="javascript:go()">two</a>'
    assert markdown(markup) == "[one](https://cdn.example.org/v2/a) two"


def test_a_link_around_blocks_marks_each():
    assert (
        markdown(f'<a href="{URL}2"><h3>Card</h3><p>Text</p></a>') == f"### [Card]({URL}2)\n\n[Text]({URL}2)"
    )


CODE = "def f(x):\n\tif x  <  2:\n\n        return '*'  "
ESCAPED = CODE.replace("<", "&lt;")


def test_highlighted_code_in_a_list_item_is_exact():
    markup = (
        f'<ul><li>Try:<pre><code class="language-python"><span class="k">{ESCAPED}</span>\n</code></pre></ul>'
    )
    assert markdown(markup) == f"- Try:\n\n```python\n{CODE}\n```"


@pytest.mark.parametrize(
    "markup",
    [
        '<pre><span class="linenos">1</span>a\n<span class="linenos">2</span>  b</pre>',
        "<table><tr><td><pre>1\n2</pre></td><td><pre>a\n  b</pre></td></tr></table>",
        "<pre><div><span>1</span><div>a</div></div><div><span>2</span><div>  b</div></div></pre>",
        '<pre class="line-numbers"><button>Copy</button>a<br>  b</pre>',
        '<pre><span class="line">a</span><span class="line">  b</span></pre>',
        '<pre><span class="line">a</span>\n<span class="line">  b</span></pre>',
        '<div class="syntaxhighlighter">\n<div class="line">a</div>\n<div class="line">&nbsp; b</div></div>',
        "<p><code>a\n  b</code></p>",
    ],
)
def test_listings_lose_their_line_numbers_and_keep_their_lines(markup):
    assert markdown(markup) == "```\na\n  b\n```"


def test_numbers_that_are_code_stay():
    assert (
        markdown('<pre><span class="mi">1</span> a\n<span class="mi">2</span> b</pre>')
        == "```\n1 a\n2 b\n```"
    )


def test_a_fence_is_longer_than_any_inside_it():
    assert markdown("<pre>```\nx\n```</pre>") == "````\n```\nx\n```\n````"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td>Pro</td><td>10</td><td>29</td>", ["| Pro | 10 | 29 |", "| --- | --- | --- |"]),
        ("<tr><th>a<th>b<tr><td><td><p>x|y<p>z", ["| a | b |", "| --- | --- |", "|  | x\\|y<br>z |"]),
        ("<tr><th>Mass<td>2<tr><th>Size<td>3", ["|  |  |", "| --- | --- |", "| Mass | 2 |", "| Size | 3 |"]),
        (
            "<tr><th>a<th>b<th>c<tr><td rowspan=2>x<td colspan=2>y<tr><td>1<td>2",
            ["| a | b | c |", "| --- | --- | --- |", "| x | y | y |", "| x | 1 | 2 |"],
        ),
        (
            "<tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Month<th>Year<tr><td>Pro<td>1<td>9",
            ["| Plan | Price Month | Price Year |", "| --- | --- | --- |", "| Pro | 1 | 9 |"],
        ),
    ],
)
def test_data_tables_become_pipe_tables(rows, expected):
    assert markdown(f"<table>{rows}</table>").split("\n") == expected


def test_a_layout_table_is_flattened():
    markup = "<table><tr><td>Menu<td><h1>Title</h1><table><tr><th>a<th>b<tr><td>1<td>2</table></table>"
    assert markdown(markup) == "Menu\n\n# Title\n\n| a | b |\n| --- | --- |\n| 1 | 2 |"


def test_huge_spans_do_not_multiply_the_output():
    rows = "<tr><td colspan=99999 rowspan=99999>a<td>b" * 500
    assert len(markdown(f"<table>{rows}</table>")) < 250_000


def test_spans_give_each_block_its_kind_and_level():
    page = document(
        "<h2>API</h2><dl><dt>class A<dd>About A.<dl><dt>run()<dd><pre>a.run()</pre></dl></dl>"
        "<ul><li>item</ul><table><caption>Sizes</caption><tr><th>a<th>b<tr><td>1<td>2</table>",
        full=True,
    )
    assert [(page.text[start:end], kind, level) for start, end, kind, level in page.spans] == [
        ("## API", "heading", 2),
        ("class A", "term", 0),
        (": About A.", "paragraph", 1),
        ("  run()", "term", 1),
        ("```\na.run()\n```", "code", 2),
        ("- item", "item", 0),
        ("Sizes", "paragraph", 0),
        ("| a | b |\n| --- | --- |\n| 1 | 2 |", "table", 0),
    ]


def test_anchors_start_at_their_block():
    page = document(
        '<p>Intro <span id="inline">word</span> end<a name="old"></a></p><section id="wrapper">'
        '<span id="empty"></span><h2 id="heading">Next</h2></section><pre>x\n<a id="line"></a>y</pre>'
        '<table id="table"><tr><th>a<th>b<tr id="row"><td>1<td>2</table><p hidden id="hidden">No</p>',
        full=True,
    )
    assert {name: page.text[offset:][:5] for name, offset in page.anchors.items()} == {
        "inline": "Intro",
        "old": "## Ne",
        "wrapper": "## Ne",
        "empty": "## Ne",
        "heading": "## Ne",
        "line": "```\nx",
        "table": "| a |",
        "row": "| 1 |",
    }


@given(
    st.sampled_from(["", "https://a.test", "http://a-b.c0.test", "https://A.test:443", "http://0x7f.1"]),
    st.text("/.a2E?#&=%~", max_size=8),
)
def test_a_links_target_is_what_the_url_standard_makes_of_it(origin, path):
    reference = f"{origin}/{path}"
    try:
        expected = f"[word]({join_url(URL, reference)})"
    except ValueError:
        expected = "word"
    assert markdown(f'<a href="{escape(reference)}">word</a>', links=True) == expected


def test_a_price_whose_class_calls_it_the_former_one_is_struck_out():
    assert markdown('<p><span class="price-was">$30</span> $25</p>') == "~~$30~~ $25"
