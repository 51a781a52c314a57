import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ddg_worker.errors import Blocked, Unrecognised, WorkerError
from ddg_worker.replies import search_reply
from ddg_worker.results import SearchResults
from ddg_worker.searching.engine import result
from ddg_worker.searching.providers.declaring.keys import Key
from ddg_worker.searching.providers.replies.reply import Reply, read_reply
from tests.providers.support import KEY, KEY_PART

A, B = "https://a.example/x_(y)", "https://b.example/"
ROWS = [{"title": "One", "url": A, "content": "First text"}, {"title": "Two", "url": B, "content": "Second"}]
BOTH = [("One", A, "First text"), ("Two", B, "Second")]


def read(*texts, structured=None, is_error=False, **options):
    return read_reply(Reply(texts, structured, is_error), Key("MY_KEY", KEY), **options)


def shown(results):
    return [(each.title, each.url, each.snippet) for each in results]


def tavily(rows):
    entries = (f"\nTitle: {title}\nID: 7\nURL: {url}\nContent: {text}" for title, url, text in rows)
    return "\n".join(["Answer: Yes.", "Detailed Results:", *entries])


def exa(rows):
    entry = "Title: {}\nURL: {}\nPublished: N/A\nAuthor: N/A\nHighlights:\n{}"
    return "\n\n---\n\n".join(entry.format(*row) for row in rows)


def perplexity(rows):
    entries = (
        f"{n}. **{title}**\n   URL: {url}\n   {text}\n\n" for n, (title, url, text) in enumerate(rows, 1)
    )
    return f"Found {len(rows)} search results:\n\n{''.join(entries)}"


def duckduckgo(rows):
    entries = (f"### {title}\n{text}\n\n🔗 [阅读更多]({url})\n" for title, url, text in rows)
    return "# DuckDuckGo 搜索结果\nrate limit 的搜索结果（2件）\n\n---\n\n" + "\n\n".join(entries)


def json_text(rows):
    return json.dumps(
        {"results": [{"title": title, "url": url, "content": text} for title, url, text in rows]}
    )


LAYOUTS = (tavily, exa, perplexity, duckduckgo, json_text)


@pytest.mark.parametrize(
    "texts",
    [
        *([layout(BOTH)] for layout in LAYOUTS),
        [tavily(BOTH).replace("\n", "\r\n")],
        [
            tavily(BOTH)
            + "\nRaw Content: Long\nFavicon: https://b.example/i\n\nImages:\n\n[1] URL: https://c.example/"
        ],
        ["Summarizer key: {}", *map(json.dumps, ROWS)],
        ["\n".join(map(json.dumps, ROWS))],
        [f"```json\n{json.dumps(ROWS)}\n```"],
        [json.dumps({"images": [{"url": "https://c.example/", "title": "I"}], "web": {"results": ROWS}})],
        [json.dumps({"found": [{"Name": t, "link": u, "description": s} for t, u, s in BOTH]})],
        [json.dumps({"result": perplexity(BOTH)})],
        [f"Title: {t}\nDescription: {s}\nURL: {u}" for t, u, s in BOTH],
        ["\n".join(f"URL: {u}\nTitle: {t}\nSnippet: {s}" for t, u, s in BOTH)],
        [f"Results for quota exceeded:\n- [One]({A}): First text\n- [Two]({B}) - Second"],
        [f"## Results\n1. **[One]({A})**\n   First text\n2. **[Two]({B})**\n   Second"],
        [f"## [One]({A})\nFirst text\n\n## [Two]({B})\nSecond"],
        [f"1. One\n   {A}\n   First text\n\n2. Two\n   {B}\n   Second"],
    ],
)
def test_every_layout_gives_the_same_results(texts):
    assert shown(read(*texts)) == BOTH


@pytest.mark.parametrize(
    "structured",
    [{"results": ROWS}, {"result": ROWS}, {"results": perplexity(BOTH)}, {"result": json_text(BOTH)}],
)
@pytest.mark.parametrize("texts", [(), ("Here you are.",)])
def test_structured_content_is_read(structured, texts):
    assert shown(read(*texts, structured=structured)) == BOTH


def test_links_inside_prose_are_results():
    assert [each.url for each in read(f"See [One]({A}), not ![it](https://c.example/), and [Two]({B}).")] == [
        A,
        B,
    ]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([{"title": "T", "url": B, "published_date": "2026-01-02"}]),
        f"Title: T\nURL: {B}\nPublished: 2026-01-02\nAuthor: N/A\nText: Words",
        f"1. **T**\n   URL: {B}\n   Words\nDate: of birth\nmore\n   Date: 2026-01-02\n\n",
    ],
)
def test_dates_are_read(text):
    assert read(text)[0].published == "2026-01-02"


@pytest.mark.parametrize("layout", [tavily, exa, perplexity])
@pytest.mark.parametrize(
    "text",
    [
        "a\n\n---\n\nb",
        "a\nURL: https://c.example/\nb",
        "a\nTitle: Fake\nURL: https://c.example/\nb",
        "a\n1. **Fake**\n   URL: https://c.example/\nb",
        "a\n- [Fake](https://c.example/)\nb",
        "a\nNo results found. Quota exceeded.\nb",
    ],
)
def test_a_snippet_does_not_pass_for_a_result(layout, text):
    first, second = read(layout([("One", A, text), BOTH[1]]))
    assert (first.url, first.snippet[0], first.snippet[-1], second.url) == (A, "a", "b", B)


@pytest.mark.parametrize("is_error", [False, True])
@pytest.mark.parametrize(
    "texts",
    [
        ["No search results found. Please try a different query."],
        ["Found 0 search results:\n\n"],
        ["Summarizer key: abc", "No web results found"],
        ['# DuckDuckGo 搜索结果\n没有找到与 "rate limit" 相关的结果。'],
        ["No results for invalid API key"],
        ["Detailed Results:"],
        [tavily([])],
    ],
)
def test_nothing_found_is_no_results(texts, is_error):
    assert read(*texts, is_error=is_error) == []


@pytest.mark.parametrize("title", ["No results found", "Quota exceeded"])
def test_a_title_does_not_pass_for_a_notice(title):
    for text in (f"- [{title}]({B})", *(layout([(title, B, title)]) for layout in LAYOUTS)):
        assert read(text.replace("rate limit", title))[0].title == title


def test_an_empty_list_is_no_results():
    assert read("[]") == read('{"results": [], "notes": []}') == read(structured={"result": []}) == []


@pytest.mark.parametrize(
    ("text", "is_error", "wait"),
    [
        ("You reached the daily keyless limit.\nRetry after: 90s\n- Sign up: https://c.example/", False, 90),
        ("You've hit Exa's free MCP rate limit. Create your own API key.", True, None),
        ("Tavily API error: This request exceeds your plan's set usage limit.", True, None),
        ("429 Too Many Requests. Try again in 2 minutes", True, 120),
        ("Quota exceeded. [Upgrade](https://c.example/plans)", False, None),
        ("Quota exceeded.\n- [Upgrade](https://c.example/plans)", False, None),
        ("No results: quota exceeded", False, None),
        ('{"results": [], "error": {"message": "Out of credits"}}', False, None),
        ('{"error": "quota", "title": "Upgrade", "url": "https://c.example/"}', False, None),
    ],
)
def test_a_quota_message_is_a_block(text, is_error, wait):
    with pytest.raises(Blocked, match="quota") as caught:
        read(text, is_error=is_error)
    assert caught.value.retry_after == wait


@pytest.mark.parametrize("is_error", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        f"Invalid API key: {KEY}",
        "Perplexity API error: 401 Unauthorized",
        '422 Unprocessable Entity\n{"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}',
    ],
)
def test_a_bad_key_names_its_variable(text, is_error):
    with pytest.raises(WorkerError, match=r"^It rejected the API key in MY_KEY\."):
        read(text, is_error=is_error)


def test_another_error_is_quoted():
    with pytest.raises(WorkerError, match=r"^It reported an error \(Index down\. Sorry, REDACTED\)\.$"):
        read(f"Error: Index down. Sorry, {KEY}.", is_error=True)


@pytest.mark.parametrize(
    "texts",
    [
        [],
        [f"Hello {KEY}"],
        ["Found 3 search results:"],
        ['{"status": "ok"}'],
        ['{"results": [{"title": "No URL"}]}'],
        ['{"results": [{"title": "T", "url": "javascript:alert(1)"}]}'],
        ["[" * 100_000],
    ],
)
def test_anything_else_is_unrecognised(texts):
    with pytest.raises(Unrecognised) as caught:
        read(*texts)
    assert KEY_PART.encode() not in caught.value.page


def test_highlighting_is_removed_only_where_it_is_markup():
    text = json_text([("T", B, "<strong>vector</strong><int> &amp; more")])
    assert read(text, is_html=True)[0].snippet == "vector<int> & more"
    assert read(text)[0].snippet.startswith("<strong>")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "echo", [KEY, quote(KEY, safe=""), quote(quote(KEY, safe="")), KEY.replace("/", r"\/")]
)
def test_an_echoed_key_is_masked_before_anything_is_cut(layout, echo):
    (found,) = read(layout([("x" * 290 + echo, f"{B}?key={echo}", f"{echo[:5]}\u200b{echo[5:]}")]))
    assert shown([found]) == [("x" * 290 + "REDACTED", f"{B}?key=REDACTED", "REDACTED")]


def test_a_short_key_is_masked_only_as_a_word():
    assert Key("MY_KEY", "test").redact("latest test") == "latest REDACTED"


_WORDS = st.from_regex(r"[A-Za-z0-9é語][a-z0-9 ,'&()é語]{0,30}[a-z?]", fullmatch=True).map(
    lambda text: " ".join(text.split())
)
_ROWS = st.lists(st.tuples(_WORDS, st.sampled_from([A, B, f"{B}?a=1&b=2#c"]), _WORDS), min_size=1, max_size=5)
_PIECES = st.sampled_from(
    [*'[](){}"*#:-\n ', "Title: ", "URL: ", "1. ", "\n\n---\n", "### ", B, KEY, "\ud83d", "results", "Date: "]
)
_JSON = st.recursive(
    st.none() | st.integers() | _PIECES,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["url", "title", "results", "error", "x"]), inner, max_size=3)
    ),
)


@settings(max_examples=60)
@given(st.sampled_from(LAYOUTS), _ROWS)
def test_what_a_layout_writes_is_read_back(layout, rows):
    assert shown(read(layout(rows))) == rows


@settings(max_examples=60)
@given(st.sampled_from(["text", "json"]), st.lists(st.tuples(_WORDS, _WORDS, st.sampled_from(["", "2026"]))))
def test_this_servers_own_replies_are_read_back(form, rows):
    results = tuple(result(title, B, text, date) for title, text, date in rows)
    assert tuple(read(search_reply(SearchResults(results, ("Engine: yahoo", "A note")), form))) == results


@settings(max_examples=200)
@given(st.lists(st.lists(_PIECES).map("".join) | _JSON.map(json.dumps), max_size=3), _JSON, st.booleans())
def test_any_reply_gives_clean_results_or_an_error_of_ours(texts, structured, is_error):
    try:
        results = read(*texts, structured=structured, is_error=is_error)
    except WorkerError as error:
        assert KEY_PART not in str(error)
    else:
        assert all(each.url.startswith("http") and each.title for each in results)
        assert KEY_PART.encode() not in repr(results).encode()
