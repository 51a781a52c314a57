"""What is made of a stranger's data, whatever its shape."""

import json
from contextlib import suppress
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ddg_worker import TooLarge, WorkerError
from ddg_worker.pages.sources.sites import doi, github, ncbi, stack_exchange, x
from ddg_worker.reading.composing import docc, openapi
from ddg_worker.reading.composing.data import parse_yaml
from ddg_worker.reading.composing.github import embedded_issue, issue_page
from ddg_worker.reading.composing.markdown import from_markdown
from ddg_worker.reading.composing.page import compose
from ddg_worker.reading.document import Metadata
from ddg_worker.reading.formats.format import carry_on
from tests.reading.pages import document

DESCRIPTION = """
openapi: 3.1.0
info: {title: Tides, version: 1.10}
x-shared: &shared {in: query, required: true}
paths:
  /tides/{port}:
    parameters: [{$ref: '#/components/parameters/Port'}]
    post:
      summary: Predict
      parameters:
        - {<<: *shared, name: country, schema: {type: string, enum: [NO, SE], default: SE}}
      requestBody:
        content:
          application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Tide'}}}
      responses:
        404: {description: No <such> port}
components:
  parameters:
    Port: {name: port, in: path, description: Its code, schema: {type: integer, minimum: 1}}
  schemas:
    Tide: {required: [next], properties: {next: {$ref: '#/components/schemas/Tide'}}}
"""
REFERENCE = """# Tides

- Version: 1.10

## Operations

### POST /tides/{port}: Predict

Parameters:

- `port` (path, integer, minimum 1): Its code
- `country` (query, string, required, one of NO | SE, default SE)

Request body:

- application/json: array of Tide

Responses:

- `404`: No <such> port

## Schemas

### Tide

object

- `next` (Tide, required)"""


def text_of(composed):
    return document(composed.body.decode()).text


def test_a_description_is_a_reference():
    assert text_of(openapi.reference(openapi.parse_description(DESCRIPTION, carry_on), carry_on)) == REFERENCE


def test_aliases_that_multiply_are_refused():
    levels = "".join(f"l{n + 1}: &l{n + 1} {{allOf: [{f'*l{n}, ' * 30}]}}\n" for n in range(9))
    text = f"openapi: '3'\ninfo: {{a: b}}\nl0: &l0 {{type: {'a' * 2000}}}\n{levels}definitions: {{a: *l9}}"
    with pytest.raises(TooLarge):
        openapi.reference(openapi.parse_description(text, carry_on), carry_on)


@pytest.mark.parametrize("text", ["[" * 100_000, "a: [", "\ud800", "\0"], ids=range(4))
def test_broken_or_bottomless_yaml_is_nothing(text):
    assert parse_yaml(text, carry_on) is None


def test_doccs_blocks():
    def words(text):
        return [{"type": "paragraph", "inlineContent": [{"type": "text", "text": text}]}]

    content = [
        {"type": "heading", "level": 2, "text": "Discussion"},
        {"type": "aside", "style": "warning", "content": words("Wet.")},
        {"type": "orderedList", "items": [{"content": words("Wait.")}]},
        {"type": "codeListing", "syntax": "swift", "code": ["if a {", "  b()", "}"]},
    ]
    node = {
        "metadata": {
            "title": "Tide",
            "platforms": [{"name": "iOS", "introducedAt": "2.0", "deprecatedAt": "8.0"}],
        },
        "primaryContentSections": [{"kind": "content", "content": content}],
        "topicSections": [{"title": "Times", "identifiers": ["a"]}],
        "references": {
            "a": {"title": "next()", "url": "/next", "abstract": [{"text": "When it is next high."}]}
        },
    }
    assert text_of(docc.article(node, carry_on)) == (
        "# Tide\n\n- Availability: iOS 2.0+ (deprecated in 8.0)\n\n## Discussion\n\n> Warning\n>\n> Wet.\n\n"
        "1. Wait.\n\n```swift\nif a {\n  b()\n}\n```\n\n"
        "## Topics\n\n### Times\n\n- next(): When it is next high."
    )


def test_markdown_comes_back_as_it_went_in():
    text = (
        "## Steps\n\n1. Run `a <b>`\n   - and **wait**\n2. See [it](/x)\n\n> Said\n>\n> > twice\n\n"
        "| a | b |\n|---|---|\n| 1 | 2 |\n\n````py\n```\n\n  x = 1\n````"
    )
    assert text_of(compose(Metadata(), [from_markdown(text)])) == text


KEYS = """$ref type items properties allOf enum paths get parameters responses content schema info title name
    security components schemas metadata references identifier inlineContent primaryContentSections rows code
    level sections body user files author issued date-parts abstract html owner comments score creation_date
    payload children text slug nodeType offers price recipeInstructions recipeIngredient acceptedAnswer
    articleBody @type id in_reply_to_id labels edges node hasPart url access"""
WORDS = "Recipe Question Product table heading reference paragraph page $ $1 #/paths #/definitions/a <p>a</p>"
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(WORDS.split())
    | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=6)
    ),
    max_leaves=20,
)


def everywhere(value):
    """The value under every key, at two levels, so that each reader meets it where it expects another."""
    keys = KEYS.split()
    return dict.fromkeys(keys, dict.fromkeys(keys, value) if isinstance(value, list) else value) | {
        "title": "T"
    }


@settings(max_examples=30)
@given(VALUES)
def test_any_json_gives_a_page_or_a_clear_error(value):
    record = everywhere(value)
    makers = [
        lambda: openapi.reference(
            record | {"paths": {"/": {"get": record}}, "definitions": {"a": record}}, carry_on
        ),
        lambda: docc.article(record | {"metadata": record, "sections": [record, value]}, carry_on),
        lambda: embedded_issue(value),
        lambda: issue_page(record, github._posts([record], [record], [record, record])),
        lambda: github._gist_page(record, [record], []),
        lambda: stack_exchange._page(record, [record], []),
        lambda: doi.work_page(record),
        lambda: x.post_page(record),
    ]
    for make in makers:
        with suppress(WorkerError):
            composed = make()
            assert composed is None or composed.body.decode().startswith("<!doctype html>")


@settings(max_examples=20)
@given(VALUES, st.sampled_from(["Recipe", "Question", "Product", "Article"]))
def test_any_embedded_json_gives_a_page_or_a_clear_error(value, kind):
    record = everywhere(value) | {"@type": kind, "slug": "page"}
    data = json.dumps(record).replace("<", "\\u003c")
    for holder in (
        f"<script type=application/ld+json>{data}</script>",
        f"<script id=__NUXT_DATA__>{json.dumps([value] * 99)}</script>",
        f"<script>self.__next_f.push({json.dumps([1, f'1:{data}'])})</script>",
    ):
        with suppress(WorkerError):
            assert document(f"<title>T</title>{holder}").text


PIECES = st.lists(
    st.sampled_from(
        [
            *(
                "\n",
                " ",
                "    ",
                "\t",
                "> ",
                "- ",
                "1. ",
                "# ",
                "```",
                "---",
                "a",
                "é",
                ": ",
                "&a ",
                "*a",
                "<<",
                "{",
                "[",
            ),
            *(
                "'",
                '"',
                "=",
                "/",
                "%",
                ",",
                "*",
                "//[",
                "url:'",
                "$docsify",
                "alias:{'(.*)':'$1'",
                "SwaggerUI",
                "9" * 30,
            ),
        ]
    ),
    max_size=25,
).map("".join)


@given(PIECES)
def test_any_markdown_or_yaml_is_read(text):
    assert from_markdown(text).count("é") == text.count("é") or "```" in text
    with suppress(WorkerError):
        openapi.parse_description(f"openapi: {text}", carry_on)


@given(PIECES)
def test_any_pointer_gives_an_outcome_or_a_clear_error(text):
    value = escape(text)
    for markup in (
        f"<script>{text}</script><iframe src='{value}' width='{value}'></iframe><redoc spec-url='{value}'>",
        f"<frameset cols='{value}' rows='{value}'><frame src=a><frame src='{value}'>",
    ):
        with suppress(WorkerError):
            assert document(markup)


TAGS = "sec title p table td name citation alternatives math tex-math list ref abstract body Year ArticleDate"
XML = st.recursive(
    st.sampled_from(["", "a", "99999999999", "<![CDATA[<]]>", "<!--a-->", "<?a b?>"]),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>",
        st.sampled_from(TAGS.split()),
        st.lists(inner, max_size=3),
    ),
)


@given(XML)
def test_any_xml_gives_a_paper(xml):
    front = "<front><title-group><article-title>T</article-title></title-group></front>"
    assert ncbi.pmc_page(f"<article>{front}<body>{xml}</body></article>".encode())
    assert ncbi.pubmed_page(
        f"<a><ArticleTitle>T</ArticleTitle><Abstract><AbstractText>{xml}</AbstractText></Abstract></a>".encode()
    )
    assert ncbi.pmc_page(f"<article>{xml}".encode()) is None
