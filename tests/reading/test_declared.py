import json

import pytest
import turbohtml
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker.reading.html.declared import Declared


def declared(markup):
    tree = turbohtml.parse(markup)
    return Declared(tree, tree.select("meta"), tree.select("script"))


def json_ld(text):
    return f'<script type="application/ld+json">{text}</script>'


@pytest.mark.parametrize(
    "text",
    [
        '{"@type": "Recipe", "name": "Soup"}',
        '[{"@type": ["Thing", "https://schema.org/Recipe"], "name": "Soup", "text": "a\nb"}];',
        '//<![CDATA[\n{"@graph": [{"@type": "Recipe", "name": "Soup"}]}\n//]]>',
        '{"@type": "WebPage", "mainEntity": {"@type": "Recipe", "name": "Soup"}}',
    ],
)
def test_json_ld_is_read_as_pages_write_it(text):
    assert [item["name"] for item in declared(json_ld(text)).of_type("Recipe")] == ["Soup"]


def test_microdata_has_the_shape_of_json_ld():
    page = declared(
        '<div itemscope itemtype="https://schema.org/Product"><h1 itemprop=name> Rope </h1>'
        '<i itemprop=color>red</i><i itemprop=color>blue</i><p itemprop=offers itemscope itemtype="Offer">'
        '<b itemprop=price content="14.50">£14,50</b><link itemprop=availability href=InStock></div>'
    )
    offer = {"@type": "Offer", "price": "14.50", "availability": "InStock"}
    assert page.items == [{"@type": "Product", "name": "Rope", "color": ["red", "blue"], "offers": offer}]


def test_a_reference_leads_to_its_object():
    page = declared(json_ld('{"@graph": [{"author": {"@id": "#ann"}}, {"@id": "#ann", "name": "Ann"}]}'))
    assert page.resolved(page.items[1]["author"])["name"] == "Ann"


KEYS = st.sampled_from(["@type", "@graph", "@id", "mainEntity", "name"])
values = st.recursive(
    st.none() | st.integers() | st.just("Recipe"),
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
)


@given(values)
def test_any_json_gives_only_objects(value):
    page = declared(json_ld(json.dumps(value)))
    assert all(isinstance(page.resolved(item), dict) for item in page.items + page.of_type("Recipe"))
