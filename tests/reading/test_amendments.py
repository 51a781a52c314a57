"""The rules that amend the model's choice, each given a choice that would mislead."""

import pytest

from ddg_worker.reading.formats.format import carry_on
from ddg_worker.reading.html.content import companions
from ddg_worker.reading.html.content.consent import drop_consent
from ddg_worker.reading.html.content.draft import Draft
from ddg_worker.reading.html.extractors import entries, paper
from ddg_worker.reading.html.extractors.product import extractor as product
from ddg_worker.reading.html.extractors.thread import extractor as thread
from ddg_worker.reading.html.parsing import parse
from tests.reading.pages import PARAGRAPHS, STORY, URL, markdown

HEADLINE = "<h1>North pier</h1>"


def amended(rule, markup, **odds):
    """The lines that a rule keeps, where the model kept all but what is inside `data-dropped`."""
    page = parse(f"<title>North pier</title>{markup}".encode(), "text/html; charset=utf-8", URL, carry_on)
    kept = bytearray(not block.box.element.closest("[data-dropped]") for block in page.layout.blocks)
    kinds = dict.fromkeys(["forum", "article", "product", "listing"], -5.0) | odds
    series = [box for box in page.layout.boxes if "entry" in box.names]
    draft = Draft(page, carry_on, kept, kinds, [series] if series else [])
    rule(draft)
    return [draft.blocks[place].text for place in draft.finish()]


def goods(count, name="card"):
    return "".join(
        f'<div class="{name}" data-dropped><p><a href="/p/{n}">Brass lantern, model {"ABCDEFGH"[n]}</a></p>'
        f"<div>£{n + 1}1.50</div></div>"
        for n in range(count)
    )


def test_a_heading_stays_above_a_kept_section():
    markup = (
        f"{PARAGRAPHS}<h2 data-dropped>History</h2><h3 data-dropped>Early days</h3><p data-dropped>A caption"
        f"<p>{STORY[0]}<h2 data-dropped>See also</h2><p data-dropped>Other piers"
    )
    assert amended(companions.keep_headings, markup)[5:] == ["History", "Early days", STORY[0]]


def test_a_long_paragraph_between_its_like_is_kept():
    long = f"{STORY[0]} {STORY[1]}"
    markup = f"{PARAGRAPHS}<p data-dropped>{long}<p data-dropped class=advert>Buy! {long}{PARAGRAPHS}"
    assert amended(companions.keep_paragraphs, markup) == [*STORY, long, *STORY]


@pytest.mark.parametrize(("button", "is_kept"), [("<button>Accept</button>", False), ("", True)])
def test_a_cookie_notice_is_dropped_if_it_asks_for_consent(button, is_kept):
    notice = "We use cookies to remember you."
    assert (notice in amended(drop_consent, f"<div><p>{notice}</p>{button}</div>{PARAGRAPHS}")) == is_kept


def test_a_free_product_does_not_take_the_price_of_its_extras():
    markup = f'{HEADLINE}<div data-dropped><p class="price">Free To Play</p></div>{PARAGRAPHS}'
    extra = '<div data-dropped><p>Gold upgrade for the whole of the first season</p></div><p class="price">'
    lines = amended(product.extract, f'{markup}{extra}<a href="/extra">£4.99</a>', product=2)
    assert lines[:2] == ["North pier", "Free To Play"]


def test_an_amount_that_lost_its_name_is_dropped():
    markup = (
        f'{HEADLINE}<p class="price">£49.00{PARAGRAPHS * 6}<div><p data-dropped>A spare wick<p>£3.00</div>'
    )
    lines = amended(product.extract, markup, product=2)
    assert "£49.00" in lines
    assert ("£3.00" in lines) == ("A spare wick" in lines)


def test_a_product_with_no_price_is_no_list_of_other_goods():
    def both(draft):
        product.extract(draft)
        entries.extract(draft)

    markup = f"{HEADLINE}<p>Currently unavailable</p><div>{goods(8, 'price-card')}</div>"
    assert amended(both, markup, product=2) == ["North pier", "Currently unavailable"]


def test_a_list_of_goods_needs_no_names_in_its_markup_and_loses_its_filters():
    filters = '<ul class="filters"><li><input type=checkbox>Brass<li><input type=checkbox>Tin</ul>'
    lines = amended(entries.extract, f"{HEADLINE}{filters}<div>{goods(8)}</div>", listing=1)
    assert lines[:3] == ["North pier", "Brass lantern, model A", "£11.50"]


def test_an_entry_is_not_named_after_an_author_that_recurs():
    releases = "".join(
        f'<div class="entry"><p data-dropped>{n + 1} May 2024<p><a href="/u">{["robot", "ann"][n % 2]}</a>'
        f'<p><a href="/v{n}">v1.0.{n}</a><p>{STORY[n % 5]}</div>'
        for n in range(8)
    )
    assert amended(entries.extract, releases)[:3] == ["v1.0.0", "1 May 2024", "robot"]


def test_a_line_is_moved_once_however_many_rules_ask():
    def rule(draft):
        for _ in range(2):
            draft.move(1, 0)
            draft.keep(1, 2)

    assert amended(rule, "<p>£5<p>Lantern") == ["Lantern", "£5"]


def test_a_list_that_quotes_readers_keeps_its_entries():
    entry = (
        '<h2>Lantern {}</h2><ol class="comment-list"><li class="comment">'
        '<div class="comment-content">It burns well.</div></li></ol>'
    )
    lines = amended(thread.extract, HEADLINE + PARAGRAPHS + "".join(map(entry.format, "ABC")))
    assert lines[-3:] == ["Lantern A", "Lantern B", "Lantern C"]


def test_an_archives_tools_are_not_part_of_the_paper():
    tools = '<div role="tablist"><h2>Tools</h2><p><input type=checkbox>Explorer Toggle</div>'
    markup = f'<meta name="citation_title" content="North pier">{HEADLINE}{PARAGRAPHS}{tools}'
    assert amended(paper.extract, markup) == ["North pier", *STORY]


@pytest.mark.parametrize(
    ("markup", "written"),
    [
        ("$<b>459</b><sup>.99</sup>", "$459.99"),
        ("<sup>$</sup>1,946<sup>.95</sup>", "$1,946.95"),
        ("x<sup>2</sup>3", "x^(2)3"),
        ("x<sup>2 </sup>3", "x^2 3"),
    ],
)
def test_raised_figures_read_as_they_look(markup, written):
    assert markdown(f"<p>{markup}") == written
