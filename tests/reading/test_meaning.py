"""What a page says by its layout, styles and widgets rather than by its words."""

import pytest

from ddg_worker.reading.document import Link
from tests.reading.pages import PARAGRAPHS, URL, document, markdown, site


def cases(*pairs):
    return pytest.mark.parametrize(("markup", "expected"), pairs)


@cases(
    ("<div><span>25</span><span>30</span></div>", "25 30"),
    ('<p>Open 25<span class="badge">30</span>', "Open 25 30"),
    ('<p><span class="was">25</span>30', "25 30"),
    ('<p>25<i class="dot"></i>30<svg></svg>35', "25 30 35"),
    ('<p><span style="display:block">name</span>value', "name value"),
    ('<p>$19<span class="price-cents">99</span> or $5<sup>49</sup>', "$19.99 or $5.49"),
    ('<p><span lang="en">In 20</span><span lang="en">19</span>, <b>1</b>0<wbr>0', "In 2019, 100"),
    ('<p><code><span class="a">1</span><span class="b">0</span></code>', "`10`"),
    ('<p>1<span class="sr-only">+</span><span class="num">1</span>⁄<span class="den">2</span>', "1 1⁄2"),
    ('<p>1<i class="a">1</i><span class="sr-only">/</span><i class="b">2</i>', "1 1/2"),
    ("<p>2<sup>3</sup>&frasl;<sub>4</sub> and <sup>1</sup>/<sub>2</sub> and 1½", "2 3⁄4 and 1/2 and 1½"),
)
def test_numbers_read_as_they_are_shown(markup, expected):
    assert markdown(markup) == expected


@cases(
    ('<p><span style="text-decoration: red line-through">old</span> new', "~~old~~ new"),
    ('<p><span class="text-sm line-through">old</span> new', "~~old~~ new"),
    ('<style>.was{text-decoration:line-through}</style><p class="was">old', "~~old~~"),
    ('<p><del class="strike">old</del> <span class="hover:line-through">new</span>', "~~old~~ new"),
    ("<style>.broken_link{text-decoration:line-through}</style><a class=broken_link>it</a>", "it"),
    ('<div style="white-space:pre-line">a 1\n2 b\n\nc</div>', "a 1\n2 b\n\nc"),
    ('<div class="whitespace-pre-wrap">a <b>1\n2</b></div><p>3\n4', "a 1\n2\n\n3 4"),
    ("<style>.post { white-space: pre-wrap }</style><p class=post>1\n2", "1\n2"),
)
def test_styles_that_carry_meaning_are_kept(markup, expected):
    assert markdown(markup) == expected


@cases(
    (
        "<ul><li><input type=checkbox checked disabled> a<li><input type=checkbox disabled> b",
        "- [x] a\n- [ ] b",
    ),
    ("<ul><li><input type=checkbox checked>a<li><input type=checkbox>b", "- [x] a\n- [ ] b"),
    ("<ul><li data-checked=true><p>a<li data-checked=false><p>b", "- [x] a\n- [ ] b"),
    ("<ul><li><input type=checkbox> 2 eggs<li><input type=checkbox> milk", "- 2 eggs\n- milk"),
    ('<ul><li><i class="fa fa-check"></i> API<li><i class="fa fa-times"></i> SSO', "- ✓ API\n- ✗ SSO"),
    ('<ul><li><div><svg><use href="#icon-x"/></svg></div><div>SSO</div>', "- ✗ SSO"),
    (
        "<p>Size <select><option value=''>Pick<option>S, £4<option disabled>M</select>",
        "Size [S, £4 | M (unavailable)]",
    ),
    ("<p>Quantity <select><option>1<option>2<option>3</select>", "Quantity"),
    ("<svg><style>a{}</style><defs><text>no</text></defs><text>410</text><text>570</text></svg>", "410; 570"),
    ('<p>Use <a class="__cf_email__" data-cfemail="5a2e1a6e">[email protected]</a>', "Use t@4"),
)
def test_widgets_become_words(markup, expected):
    assert markdown(markup) == expected


@cases(
    ('<svg aria-hidden="true"></svg><span class="sr-only">Not included</span>', "Not included"),
    ("<svg><title>Yes</title></svg>", "Yes"),
    ('<i title="Coming soon"></i>', "Coming soon"),
    ('<i class="bi bi-check-circle-fill"></i>', "✓"),
    ('<svg class="lucide lucide-x"></svg>', "✗"),
    ('<img src="/i/cross.png" alt="">', "✗"),
    ('<img src="/i/trans_1x1.gif"><span class="no-wrap gap-x-2"></span>', ""),
)
def test_a_cell_with_only_an_icon_says_what_it_means(markup, expected):
    assert markdown(f"<table><tr><th>a<th>b<tr><td>SSO<td>{markup}</table>").endswith(f"| SSO | {expected} |")


@cases(
    ("<ol><li>a<ol type=a><li>b<li>c</ol></ol>", "1. a\n   a. b\n   b. c"),
    ('<ol start=4 style="list-style-type: upper-roman"><li>a<li>b</ol>', "IV. a\nV. b"),
    ("<ol><li>a</li><ol><li>b</li></ol><li>c</ol>", "1. a\n   1. b\n2. c"),
    ("<ol><li>(b) one<li>(c) two</ol>", "- (b) one\n- (c) two"),
    ("<ol><div><li>a</li></div><div><li>b</li></div></ol>", "1. a\n2. b"),
)
def test_list_items_have_the_labels_that_the_page_shows(markup, expected):
    assert markdown(markup) == expected


@cases(
    (
        "<thead><tr><th rowspan=3>a<th>b<tbody><tr><td>1<td>2",
        ["| a | b |", "| 1 | 2 |"],
    ),
    (
        "<tr><th>a<th>b<tr><td rowspan=2>1<td>2<tr></tr><tr><td>3<td>4",
        ["| a | b |", "| 1 | 2 |", "| 3 | 4 |"],
    ),
    (
        "<tr><th>a<th>b<th>c<tr><td>1<td>2<td rowspan=2>3<tr><td>4",
        ["| a | b | c |", "| 1 | 2 | 3 |", "| 4 |  | 3 |"],
    ),
)
def test_a_spanning_cell_covers_the_rows_that_it_does_in_a_browser(markup, expected):
    assert [
        line for line in markdown(f"<table>{markup}</table>").split("\n") if "---" not in line
    ] == expected


def test_a_table_made_of_roles_is_a_table():
    rows = [("columnheader", "Plan", "Days"), ("cell", "25", "30")]
    markup = "".join(
        f"<div role=row><span role={r}>{a}</span><span role={r}>{b}</span></div>" for r, a, b in rows
    )
    assert markdown(f"<div role=table>{markup}</div>") == "| Plan | Days |\n| --- | --- |\n| 25 | 30 |"


@cases(
    ("<pre>a:\n  b</pre>", "```\na:\n  b\n```"),
    ("<table><tr><th>x<th>y<tr><td>1<td>2</table>", "| x | y |\n| --- | --- |\n| 1 | 2 |"),
)
def test_a_table_with_code_or_a_table_in_a_cell_is_written_row_by_row(markup, expected):
    rows = f"<tr><th>Name<th>Most<th>Use<tr><td>one<td><td>{markup}<tr><td>two<td>64<td>any"
    assert markdown(f"<table>{rows}</table>") == (
        f"Name | Most | Use\n\n- Name: one\n  Use:\n\n{expected}\n\n- Name: two\n  Most: 64\n  Use: any"
    )


@pytest.mark.parametrize(
    "markup",
    [
        '<table><tr><td class="blob-num"></td>\n<td class="blob-code">\n<span class="blob-code-inner" '
        'data-code-marker=" ">if a:</span>\n<tr><td class="blob-code"><span class="blob-code-inner" '
        'data-code-marker="-">  b</span><tr><td class="blob-code blob-code-addition">  c</table>',
        '<table><tr><td class="diff-marker"><td class="diff-context">if a:<td class="diff-context">if a:<tr>'
        '<td class="diff-marker" data-marker="−"><td class="diff-deletedline">  b'
        '<td class="diff-marker" data-marker="+"><td class="diff-addedline">  c</table>',
        '<table><tr><td>1<td class="line_content">if a:\n<tr><td>2<td class="line_content old">  b\n'
        '<tr><td>2<td class="line_content new">  c\n</table>',
        '<pre><span class="line">if a:</span>\n<span class="line diff remove">  b</span>\n'
        '<span class="line diff add">  c</span></pre>',
    ],
)
def test_a_diff_keeps_its_signs(markup):
    assert markdown(markup) == "```\n if a:\n-  b\n+  c\n```"


@cases(
    ("<td>7</td>\n <td><code>if a:</code></td>\n<tr>\n <td>8</td><td><code>  b</code>", "if a:\n  b"),
    ('<td class="blob-num"></td>\n  <td class="blob-code">a</td><tr><td class="blob-code">\n', "a"),
)
def test_code_that_is_laid_out_as_a_table_is_a_listing(markup, expected):
    assert markdown(f"<table><tr>{markup}</table>") == f"```\n{expected}\n```"


@pytest.mark.parametrize(
    "markup",
    [
        "<div role=tablist><button role=tab aria-controls=a>Mac</button><button role=tab aria-controls=b>"
        "Linux</button></div><div id=a>brew</div><div id=b hidden>apt</div>",
        "<ul role=tablist><li role=tab>Mac<li role=tab>Linux</ul>"
        "<div><div role=tabpanel>brew</div><div role=tabpanel hidden>apt</div></div>",
        '<ul><li><a data-toggle=tab href="#a">Mac</a><li><a data-toggle=tab href="#b">Linux</a></ul>'
        "<div id=a>brew</div><div id=b>apt</div>",
        '<div class="tabbed-labels"><label>Mac</label><label>Linux</label></div>'
        "<div><div>brew</div><div>apt</div></div>",
    ],
)
def test_each_tab_label_stands_over_its_panel(markup):
    assert markdown(markup) == "Mac\n\nbrew\n\nLinux\n\napt"


@cases(
    ("<div><div>Prep:</div><div>15 mins</div></div><p>Go", "Prep: 15 mins\n\nGo"),
    ("<div><p class=label>A<p class=value>1<p class=label>B<p class=value>2</div>", "A: 1\n\nB: 2"),
    ("<div class=r><p>Mass<p>2 kg</div><div class=r><p>Width<p>3 m</div>", "Mass: 2 kg\n\nWidth: 3 m"),
    ("<div><p class=value>1<p class=label>A<p class=value>2<p class=label>B</div>", "1\n\nA\n\n2\n\nB"),
    ("<p>For example:<p>One.<p>Two.", "For example:\n\nOne.\n\nTwo."),
)
def test_a_label_and_its_value_share_a_line(markup, expected):
    assert markdown(markup) == expected


@cases(
    (
        '<p>In autumn<span class="sidenote">Not before frost.</span> mulch.',
        "In autumn[^1] mulch.\n[^1]: Not before frost.",
    ),
    ('<p>In 2019<a href="#n1"><sup>1</sup></a> and 2020<a href="#fn2">2</a>.', "In 2019[1] and 2020 [2]."),
    (
        '<p>So<sup><a href="#n">a</a></sup><ol><li id=n>Why. <a href="#r">↩</a></ol>',
        "So[a]\n\n- [a] Why.",
    ),
)
def test_a_note_is_tied_to_its_mark_and_stays_out_of_the_sentence(markup, expected):
    assert markdown(markup) == expected


def test_a_question_that_is_a_button_stays_with_its_answer():
    question = "<div><button>Are dogs allowed?</button><div><p>Yes, if they are kept on a lead.</div></div>"
    assert "Are dogs allowed?\n\nYes" in document(site(f"<article>{PARAGRAPHS}{question}{PARAGRAPHS}")).text


@pytest.mark.parametrize(
    "markup",
    [
        '<img alt=""><noscript><img src="/a.jpg" alt="A calm sea"></noscript>',
        '<img src="/blank.gif" alt="A calm sea"><noscript><img src="/a.jpg" alt="A calm sea"></noscript>',
        '<img src="data:," data-lazy-src="/a.jpg" alt="A calm sea">',
        '<img srcset="/a.jpg 1x, /b.jpg 2x" alt="A calm sea">',
        '<amp-img src="/a.jpg" alt="A calm sea"></amp-img>',
    ],
)
def test_an_image_that_loads_late_is_there_once(markup):
    assert markdown(f"<body>{markup}", links=True) == "![A calm sea](https://example.com/a.jpg)"


def test_each_link_is_listed_once_with_its_text_or_label():
    markup = (
        '<link rel=next href="?p=2"><p>See <a href="/a(1)"><img src=i.png></a> '
        '<a href="/a(1)">the <b>guide</b></a>'
        '<a href="/x" aria-label="Share"><svg></svg></a><a href="/y"><img alt="Logo"></a>'
        '<a href="mailto:a@b.test">mail</a><a href="#">top</a><a hidden href="/no">no</a>'
        "<pre><a href=/c>f</a>()"
    )
    assert document(markup, full=True, links=True).links == [
        Link("https://example.com/a(1)", "the guide"),
        Link("https://example.com/x", "Share"),
        Link("https://example.com/y", "Logo"),
        Link("https://example.com/c", "f"),
        Link(f"{URL}?p=2", "Next page"),
    ]


def test_the_main_view_lists_only_its_own_links():
    story = (
        f'<article>{PARAGRAPHS}<p>The board has published <a href="/plan">its plan</a> in full.{PARAGRAPHS}'
    )
    assert document(site(f"{story}</article>"), links=True).links == [
        Link("https://example.com/plan", "its plan")
    ]


def test_the_notes_that_the_kept_text_points_to_are_kept():
    story = f'<article>{PARAGRAPHS}<p>The board has not said who will build it.<sup><a href="#n">1</a></sup>'
    notes = "<footer><p id=n>1. Asked twice.</p><p id=other>2. Unused.</p></footer>"
    assert document(site(f"{story}{PARAGRAPHS}</article>") + notes).text.endswith("1. Asked twice.")
