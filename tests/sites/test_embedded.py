import json
from html import escape

import pytest

from ddg_worker import Blocked
from ddg_worker.errors import NeedsScripts
from ddg_worker.reading.formats.format import Content, Options, carry_on
from ddg_worker.reading.formats.registry import format_of
from ddg_worker.reading.html.parsing import parse
from ddg_worker.reading.html.stubs import onward
from tests.reading.pages import PARAGRAPHS, STORY, URL, document, site
from tests.support.origin import reply

TITLE = "North pier to be rebuilt"
OTHER = "The lifeboat crew was called out twice in one night, and brought both yachts safely home. " * 20
SHELL = f"<title>{TITLE} | Coast News</title><div id=root></div><script src=app.js></script>"
ARTICLE = {"@type": "NewsArticle", "headline": TITLE, "articleBody": "\n\n".join(STORY)}
RECIPE = {
    "@type": "Recipe",
    "name": TITLE,
    "cookTime": "PT1H5M",
    "recipeIngredient": ["3 dl oats", "100 g butter &amp; salt"],
    "recipeInstructions": [{"name": "Dough", "itemListElement": [{"text": "Rub the butter into the oats."}]}],
}


def safe(value):
    return json.dumps(value).replace("<", "\\u003c")


def json_ld(*items):
    return f'<script type="application/ld+json">{safe({"@graph": items})}</script>'


def next_data(**props):
    return (
        f'<script id="__NEXT_DATA__" type="application/json">{safe({"props": {"pageProps": props}})}</script>'
    )


def flight(stream):
    halves = stream[: len(stream) // 2], stream[len(stream) // 2 :]
    return "".join(f"<script>self.__next_f.push({safe([1, half])})</script>" for half in halves)


STATE = {
    "post": {"title": TITLE, "body": PARAGRAPHS, "editorNotes": OTHER},
    "related": [{"title": "Lifeboat", "body": OTHER}],
    "list": [{"title": "Lifeboat", "body": OTHER}, {"title": "Yachts", "body": OTHER}],
    "i18n": {"cookieText": OTHER},
}
TEXT_ROW = f"<p>Ö</p>{PARAGRAPHS}"
NUXT = [["Reactive", 1], {"title": 2, "body": 3}, TITLE, PARAGRAPHS]
RECORD = safe({"title": TITLE, "html": "$2"})
LAYOUT = safe(["$", "main", None, {"children": "$L1", "notFound": ["$", "p", None, {"children": OTHER}]}])
ELEMENTS = ["$", "article", None, {"children": [["$", "p", None, {"children": text}] for text in STORY]}]


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize(
    "data",
    [
        json_ld(ARTICLE, ARTICLE | {"headline": "Lifeboat", "articleBody": OTHER}),
        json_ld(ARTICLE | {"articleBody": escape(PARAGRAPHS)}),
        next_data(**STATE),
        next_data(page={"content": "\n\n".join(STORY)}, messages={"text": OTHER}),
        next_data(post={"title": {"rendered": TITLE}, "content": {"rendered": PARAGRAPHS}}),
        next_data(post={"slug": "page", "body": [
            {"_type": "block", "children": [{"text": text[:9]}, {"text": text[9:]}]} for text in STORY
        ]}),
        next_data(fields={"title": TITLE, "body": {"nodeType": "document", "content": [
            *({"nodeType": "paragraph", "content": [{"nodeType": "text", "value": text}]} for text in STORY),
            {"type": "relatedStory", "text": OTHER},
        ]}}),
        f"<script>var a = {{b: 1}}; window.__STATE__ = {safe(STATE)[:-1]}, \"user\":undefined}};</script>",
        f"<script>window.__STATE__ = JSON.parse({safe(safe(STATE))})</script>",
        "<script>window.__STATE__ = JSON.parse('{}')</script>".format(safe(STATE).replace("\\", "\\\\")),
        f'<div data-page="{escape(json.dumps(STATE))}"></div>',
        f'<script id=__NUXT_DATA__ type=application/json>{safe(NUXT)}</script>',
        flight(f':HL["a"]\n1:I[5]\n2:T{len(TEXT_ROW.encode()):x},{TEXT_ROW}3:{RECORD}\n'),
        flight(f"0:{LAYOUT}\n1:{safe(ELEMENTS)}\n"),
    ],
    ids=range(14),
)  # fmt: skip
def test_a_shell_gives_its_own_text_and_nothing_else(data, full):
    text = document(SHELL + data, full=full).text
    assert text.endswith("\n\n".join(STORY))
    assert "lifeboat" not in text


@pytest.mark.parametrize(
    "data",
    [
        next_data(posts=[{"title": "Lifeboat", "body": OTHER}, {"title": "Yachts", "body": PARAGRAPHS}]),
        next_data(one={"body": OTHER[:900]}, two={"body": PARAGRAPHS}),
        next_data(translations={"about": {"text": OTHER}}),
        next_data(post={"title": TITLE, "internalNotes": OTHER, "draftBody": OTHER}),
        next_data(post={"title": TITLE, "status": "draft", "body": OTHER}),
        next_data(post={"title": TITLE, "body": "a{color:red}" * 90}),
        json_ld(ARTICLE | {"headline": "Lifeboat", "url": "https://example.com/lifeboat"}),
        "<script>a = " + '{"a":' * 50_000 + "</script>",
    ],
    ids=range(8),
)
def test_a_shell_with_no_text_of_its_own_still_needs_scripts(data):
    with pytest.raises(NeedsScripts):
        document(SHELL + data)


@pytest.mark.parametrize(
    "data",
    [
        json_ld(ARTICLE | {"isAccessibleForFree": False}),
        json_ld(ARTICLE | {"isAccessibleForFree": "False"}),
        json_ld(ARTICLE | {"hasPart": [{"isAccessibleForFree": "false", "cssSelector": ".rest"}]}),
        json_ld({"@type": "WebPage", "isAccessibleForFree": False}) + next_data(**STATE),
        json_ld(ARTICLE) + '<meta property="article:content_tier" content="locked">',
        json_ld(ARTICLE) + '<div class="c-Paywall"></div>',
        json_ld(ARTICLE) + "<p>Subscribe now to continue reading.</p>",
        json_ld(ARTICLE) + "<p>Cet article est réservé aux abonnés.</p>",
        json_ld(ARTICLE) + next_data(post={"title": TITLE, "isPremium": True, "teaser": OTHER}),
        next_data(post=STATE["post"] | {"isPremium": True}),
        next_data(post=STATE["post"] | {"audience": "only_paid"}),
        next_data(post=STATE["post"] | {"access": {"tier": "subscribers"}}),
        next_data(post=STATE["post"], paywall={"active": True}),
    ],
    ids=range(13),
)
def test_withheld_text_stays_withheld(data):
    markup = site(f"<article><h1>{TITLE}</h1><p>{STORY[0]}</p></article>{data}")
    assert STORY[-1] not in document(markup).text + document(markup, full=True).text


def test_text_that_the_markup_lacks_is_given_once_and_a_note_says_so(make_worker, origin):
    teaser = f"<main><h1>{TITLE}</h1><p>{STORY[0]}</p><div id=story></div></main>"
    origin.routes["/"] = reply(site(teaser, json_ld(ARTICLE | {"isAccessibleForFree": True})))
    page = make_worker().fetch(origin.url)
    assert [page.content.count(text) for text in STORY] == [1] * len(STORY)
    assert "Popular story" not in page.content
    assert "embedded" in page.notes[0]


@pytest.mark.parametrize(
    "data",
    [
        json_ld(ARTICLE),
        next_data(**STATE),
        json_ld(ARTICLE | {"articleBody": OTHER[:150]}),
        json_ld(ARTICLE | {"articleBody": " ".join(STORY).replace("e", "&amp;#101;")}),
    ],
    ids=range(4),
)
def test_a_page_that_has_its_text_is_left_alone(data):
    markup = site(f"<article>{PARAGRAPHS}</article>")
    assert document(markup + data).text == document(markup).text


def test_state_adds_nothing_to_a_page_of_many_short_lines():
    lines = "".join(f"<li>Lamp number {number} weighs 297 g" for number in range(50))
    assert (
        STORY[0]
        not in document(site(f"<main><h1>{TITLE}</h1><ul>{lines}</ul></main>{next_data(**STATE)}")).text
    )


def test_a_recipe_gains_only_the_part_that_it_lacks():
    listed = "<ul><li>3 dl oats<li>100 g butter and salt</ul>"
    text = document(site(f"<main><h1>{TITLE}</h1>{PARAGRAPHS}{listed}</main>", json_ld(RECIPE))).text
    assert text.count("3 dl oats") == 1
    assert text.endswith("## Instructions\n\n1. Dough: Rub the butter into the oats.")
    assert (
        "- Cooking: 1 h 5 min\n\n## Ingredients\n\n- 3 dl oats\n- 100 g butter & salt"
        in document(SHELL + json_ld(RECIPE)).text
    )


def test_the_short_lines_of_a_thin_page_stay_beside_its_recovered_text():
    amounts = "".join(
        f"<div><div>{food}</div><div>{n} g</div></div>" for n, food in enumerate(("Oats", "Salt"), 7)
    )
    text = document(site(f"<main><h1>{TITLE}</h1>{amounts}</main>{next_data(**STATE)}")).text
    assert all(part in text for part in ("Oats", "8 g", STORY[-1]))


def test_the_text_goes_where_a_script_would_put_it():
    main = f"<main><h1>{TITLE}</h1><div id=story-root></div><p>Ann reports on the harbour.</p></main>"
    text = document(site(main, json_ld(ARTICLE)), full=True).text
    assert text.index(STORY[-1]) < text.index("Ann reports")


def test_a_products_shell_gives_its_price():
    offer = {"price": 9.5, "priceCurrency": "EUR", "availability": "https://schema.org/InStock"}
    text = document(
        SHELL + json_ld({"@type": "Product", "name": TITLE, "description": "A lamp.", "offers": offer})
    ).text
    assert "A lamp.\n\n- Price: 9.5 EUR\n- Availability: InStock" in text


def test_a_questions_shell_gives_its_thread():
    answer = {
        "text": "The moon.",
        "author": {"name": "Cy"},
        "upvoteCount": 3,
        "dateCreated": "2026-03-02T10:00",
    }
    question = {
        "@type": "Question",
        "name": "Tides",
        "text": "Why?",
        "author": "Ann",
        "acceptedAnswer": answer,
    }
    text = document(SHELL + json_ld({"@type": "QAPage", "mainEntity": question})).text
    assert text == "# Tides\n\n## Ann\n\nWhy?\n\n## Cy · accepted · 2026-03-02 · score 3\n\nThe moon."


def test_a_legacy_encoding_survives():
    body = (f"<meta charset=euc-kr><title>{TITLE}</title><p>부두</p>" + json_ld(ARTICLE)).encode("euc-kr")
    unpacked = format_of(body, "text/html", URL).read(Content(body, "text/html", URL), carry_on)
    assert "부두" in document(unpacked.body.decode(), full=True).text


def test_a_settled_read_keeps_what_was_recovered():
    body = site("<main></main>", json_ld(RECIPE)).encode()
    unpacked = format_of(body, "text/html", URL).read(Content(body, "text/html", URL), carry_on)
    settled = Content(unpacked.body, unpacked.content_type, URL, Options(links=True), settled=True)
    page = parse(settled.body, settled.content_type, URL, carry_on)
    assert "3 dl oats" in onward(page, settled, carry_on).text


def player(**response):
    return f"<script>var ytInitialPlayerResponse = {safe(response)};var a = 1</script>"


def test_a_video_gives_its_title_channel_and_whole_description():
    details = {
        "title": "Pier",
        "author": "Coast",
        "shortDescription": "One <b>\nTwo\n\nThree",
        "lengthSeconds": "61",
    }
    text = document("<p>About</p>" + player(videoDetails=details)).text
    assert text == "# Pier\n\n- Channel: Coast\n- Length: 1 min 1 s\n\nOne <b>\nTwo\n\nThree"


def test_a_player_that_wants_a_login_is_a_block_unless_the_page_has_the_details():
    refusal = player(playabilityStatus={"status": "LOGIN_REQUIRED", "reason": "Sign in"})
    with pytest.raises(Blocked, match="Sign in"):
        document(refusal)
    parts = [{"videoPrimaryInfoRenderer": {"title": {"runs": [{"text": "Pier"}]}}}]
    data = {"contents": {"twoColumnWatchNextResults": {"results": {"results": {"contents": parts}}}}}
    assert document(f"{refusal}<script>var ytInitialData = {safe(data)};</script>").text == "# Pier"


def test_an_issue_that_embeds_part_of_its_comments_says_so(make_worker, origin):
    comment = {"__typename": "IssueComment", "author": {"login": "bob"}, "body": "Same."}
    timeline = {"edges": [{"node": comment}], "pageInfo": {"hasNextPage": True}, "totalCount": 90}
    result = {
        "data": {"repository": {"issue": {"title": "Lamp", "body": "Out.", "frontTimelineItems": timeline}}}
    }
    data = safe({"payload": {"preloadedQueries": [{"result": result}]}})
    origin.routes["/a/b/issues/1"] = reply(f'<script data-target="react-app.embeddedData">{data}</script>')
    page = make_worker().fetch(f"{origin.url}/a/b/issues/1")
    assert page.content.endswith("## bob\n\nSame.")
    assert "some comments are missing" in page.notes[1]
