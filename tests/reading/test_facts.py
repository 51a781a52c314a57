"""Products, lists, recipes, papers and panels, and the notes on what a reply lacks."""

import json
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ddg_worker.errors import WorkerError
from ddg_worker.reading.html.content.wording import date_in
from tests.reading.pages import PARAGRAPHS, SHARED, STORY, document, needs_shared, site
from training.documents import read

HEADLINE = "<h1>North pier to be rebuilt</h1>"


def declared(**item):
    return f'<script type="application/ld+json">{json.dumps({"@type": item.pop("type"), **item})}</script>'


def cards(count):
    return "".join(
        f'<div class="card"><a href="/p/{n}">Brass lantern, model {"ABCDEFGH"[n]}</a>'
        f'<div class="price">£{n + 1}1.50</div></div>'
        for n in range(count)
    )


def shop(offer, price="49.00"):
    product = declared(type="Product", name="North pier", offers={"price": price, "priceCurrency": "GBP"})
    specifications = '<dl class="specs"><dt>Weight</dt><dd>2 kg</dd><dt>Height</dt><dd>31 cm</dd></dl>'
    content = f'<main>{HEADLINE}<div class="description">{PARAGRAPHS}</div>{offer}{specifications}'
    return document(site(f'{content}<div class="related">{cards(4)}</div></main>', head=product)).text


OFFER = '<div class="buy"><div class="price">£49.00</div><div><s>£60.00</s></div><div>In stock</div></div>'


def test_a_products_price_is_under_its_name():
    assert shop(OFFER).startswith("# North pier to be rebuilt\n\n£49.00\n\n~~£60.00~~\n\nIn stock")


def test_a_product_keeps_its_specifications_and_not_the_products_beside_it():
    text = shop(OFFER)
    assert "Weight\n: 2 kg" in text
    assert "lantern" not in text
    assert "1.50" not in text


def test_a_declared_price_fills_a_gap_and_never_overrules_the_page():
    assert "Price in the page's data: 49.00 GBP" in shop("")
    text = shop(OFFER, price="55.00")
    assert "£49.00" in text
    assert "55" not in text


def test_each_of_a_list_of_goods_keeps_its_name_and_price():
    text = document(
        site(f'<main class="collection"><h1>Lanterns</h1><p>{STORY[0]}</p>{cards(8)}</main>')
    ).text
    for n, model in enumerate("ABCDEFGH"):
        assert f"model {model}](https://example.com/p/{n})\n\n£{n + 1}1.50" in text


def test_each_release_opens_with_its_name_and_has_a_year():
    releases = "".join(
        f'<section><div class="when"><relative-time datetime="202{n}-01-15T08:00:00Z">15 Jan'
        f'</relative-time></div><div class="tag"><a href="/tag/{n}">v{n}.0</a></div>'
        f'<div class="markdown-body"><h2>What changed</h2><p>{STORY[n]}</p></div></section>'
        for n in range(4)
    )
    text = document(site(f"<main>{releases}</main>")).text
    for n in range(4):
        assert (
            f"## [v{n}.0](https://example.com/tag/{n})\n\n15 Jan (202{n}-01-15)\n\n### What changed" in text
        )


def test_a_recipe_keeps_its_ingredients_and_times_wherever_they_are():
    ingredients = ["500 g flour", "7 g dried yeast", "300 ml warm water", "2 tsp salt"]
    side = "".join(f'<li><a href="/i">{line}</a></li>' for line in ingredients)
    content = (
        f'<article>{HEADLINE}<div class="share"><div>Prep time</div><div>15 mins</div></div>'
        f'{PARAGRAPHS}</article><aside class="widget"><ul>{side}</ul></aside>'
    )
    text = document(site(content, head=declared(type="Recipe", recipeIngredient=ingredients))).text
    assert all(fact in text for fact in [*ingredients, "Prep time", "15 mins"])


def test_an_amount_shares_a_line_with_its_ingredient():
    amounts = {"500 g": "strong flour", "7 g": "dried yeast", "300 ml": "warm water"}
    rows = "".join(f"<div><div>{amount}</div><div>{name}</div></div>" for amount, name in amounts.items())
    lines = [f"{amount} {name}" for amount, name in amounts.items()]
    head = declared(type="Recipe", recipeIngredient=lines)
    assert "\n\n".join(lines) in document(site(f"<main><div>{rows}</div>{PARAGRAPHS}</main>", head=head)).text


def test_a_paper_keeps_its_authors_and_pdf():
    tags = {"title": "North pier", "author": "Quay, Ada", "pdf_url": "/pdf/1"}
    head = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags.items())
    content = f'{HEADLINE}<div class="tags"><a href="/a">Ada Quay</a></div><div>{PARAGRAPHS}</div>'
    text = document(site(content, head=head)).text
    assert text.index("Ada Quay") < text.index("PDF: https://example.com/pdf/1") < text.index(STORY[0])


def test_a_packages_metadata_is_kept_from_its_sidebar():
    facts = {"Version": "4.2.1", "License": "MIT", "Weekly Downloads": "1,204"}
    panel = "".join(f"<div><h3>{label}</h3><p>{value}</p></div>" for label, value in facts.items())
    text = document(site(f'<main>{PARAGRAPHS}</main><aside class="sidebar">{panel}</aside>')).text
    assert all(f"{label}\n\n{value}" in text for label, value in facts.items())


def test_a_headline_that_the_title_lacks_and_a_standfirst_are_kept():
    standfirst = "Storms have won, and the timber deck will give way to steel."
    top = f'<div class="hero"><h1>A new deck at last</h1><div class="standfirst">{standfirst}</div></div>'
    page = document(site(f'{top}<div class="entry-content">{PARAGRAPHS * 2}</div>'))
    assert page.text.startswith("# A new deck at last")
    assert standfirst in page.text + page.metadata.description


def test_a_writers_name_under_the_last_paragraph_is_kept():
    names = "post entry blog single author category tag social share newsletter wp-block"
    page = site(f"<article>{HEADLINE}{PARAGRAPHS}<p>Ada Quay</p></article>")
    assert document(f'<body class="{names}">{page}').text.endswith("Ada Quay")


def notes(extra="", head="", story=PARAGRAPHS, **options):
    return " ".join(
        document(site(f"<article>{HEADLINE}{story}{extra}</article>", head=head), **options).notes
    )


def test_a_whole_article_has_no_note():
    assert notes() == ""


def test_a_tenth_left_out_is_noted():
    legal = (
        "<p>We and our partners use cookies. Sign up to our newsletter, and accept our privacy policy.</p>"
    )
    markup = site(f"<article>{PARAGRAPHS}</article>").replace("</footer>", f"{legal * 9}</footer>")
    assert document(markup).notes == (
        "About 50% of the page's text, navigation aside, is left out; read it with view=full",
    )
    assert document(markup, full=True).notes == ()


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize(
    ("extra", "head", "said"),
    [
        ("", '<link rel="next" href="?page=2">', "another page: https://example.com/docs/page?page=2"),
        ('<p><a href="/rest">Next page</a></p>', "", "another page: https://example.com/rest"),
        ('<div class="pager"><b>1</b> <a href="page/2/">2</a></div>', "", "https://example.com/docs/page/2/"),
        ('<iframe src="/table" height="900"></iframe>', "", "not included: https://example.com/table"),
        ('<div class="promo">Subscribe now to continue reading.</div>', "", "paywall"),
        ("", declared(type="NewsArticle", isAccessibleForFree=False), "paywall"),
    ],
)
def test_a_part_is_not_passed_off_as_the_whole(extra, head, said, full):
    assert said in notes(extra, head, full=full)


@pytest.mark.parametrize(
    ("extra", "head"),
    [
        ("", '<link rel="next" href="/2024/another-story">'),
        ('<iframe src="https://ads.example/slot" height="900"></iframe>', ""),
        ('<iframe src="/pixel.html" width="1" height="1"></iframe>', ""),
        ('<iframe src="javascript:void(0)" height="900"></iframe>', ""),
        ("<p>Subscribe to our newsletter.</p>", ""),
    ],
)
def test_what_only_looks_like_a_missing_part_is_not_noted(extra, head):
    assert notes(extra, head) == ""


@pytest.mark.parametrize(
    ("line", "date"),
    [
        ("by ann » Fri May 03, 2019 1:47 am", "May 03, 2019 1:47 am"),
        ("#2 14. Juni 2020 10:42", "14. Juni 2020 10:42"),
        ("发表于 2023年9月26日", "2023年9月26日"),
        ("ann 3 hours ago", "3 hours ago"),
        ("Mark 12 posts", ""),
    ],
)
def test_a_date_is_found_in_the_pages_own_words(line, date):
    assert date_in(line) == date


PIECES = [
    *(
        f'<div class="{name}">'
        for name in ("comment", "price", "pager", "infobox", "votecell", "answer", "post-text")
    ),
    *(
        "</div>",
        "</div>",
        "<li>",
        "<table><tr><th>",
        "<td>",
        "</table>",
        "<h1>North pier</h1>",
        "<h2>",
        "<dt>",
    ),
    *(
        '<a href="/u/1">ann</a>',
        "<p>3 May 2024</p>",
        "<p>£5</p>",
        "<p>License:</p>",
        "<img alt='A pier'>",
        "²",
    ),
    *(
        f"<p>{STORY[0]}</p>",
        f"<p>{STORY[1]}</p>",
        "<pre>x</pre>",
        '<span class="comment-copy">',
        "<iframe src=//[></iframe>",
    ),
    '<meta name="citation_title" content="x"><meta name="citation_author" content="pier">',
]
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "5", "North pier", "harbour board"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["price", "text"]), inner),
    max_leaves=4,
)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=20),
    st.integers(1, 4),
    st.sampled_from(["Product", "Recipe", "QAPage"]),
    VALUES,
    st.booleans(),
)
def test_any_markup_and_declared_data_give_a_true_map(pieces, repeats, kind, value, full):
    head = declared(type=kind, name=value, offers=value, recipeIngredient=value)
    try:
        page = document(head + "".join(pieces) * repeats, full=full, links=True)
    except WorkerError:
        return
    assert all(page.text[span.start : span.end].strip() for span in page.spans)
    assert all(offset <= len(page.text) for offset in page.anchors.values())


@needs_shared
def test_well_known_sites_keep_what_their_readers_come_for():
    missing = []
    with lzma.open(SHARED / "facts" / "sites.jsonl.xz", "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            page = read(record["html"].encode(), "text/html; charset=utf-8", record["url"])
            reply = "\n".join([*page.metadata, page.text])
            missing += [(record["url"], phrase) for phrase in record["must"] if phrase not in reply]
    assert missing == []
