"""Each parser that the project wrote, as a function of bytes that asserts what must hold of any input.

Hypothesis drives these in the tests, and atheris in `benchmarks/fuzz.py`. Each has seeds to mutate.
"""

import json
from contextlib import suppress
from datetime import date
from importlib import import_module

from ddg_worker import AddressRefused, BadArgument, BadSetting, Settings, WorkerError
from ddg_worker.arguments import FETCH, SEARCH, fetch_arguments, search_arguments
from ddg_worker.net import urls
from ddg_worker.net.compression import Damaged, Decompressor
from ddg_worker.net.exchange import Response, SizeLimit
from ddg_worker.net.policy import Policy, is_public
from ddg_worker.net.proxies import Proxies
from ddg_worker.net.typed_urls import readings
from ddg_worker.reading.document import Document
from ddg_worker.reading.headings import outline
from ddg_worker.reading.passages import Index, answer
from ddg_worker.results import SearchResult
from ddg_worker.searching.alphabets import language_of
from ddg_worker.searching.dates import iso_date
from ddg_worker.searching.decoys import is_decoy
from ddg_worker.searching.domains import Domains
from ddg_worker.searching.engine import Listing, Query
from ddg_worker.searching.engines import MODULES
from ddg_worker.searching.providers.declaring.keys import Key
from ddg_worker.searching.providers.replies import reply as provider
from ddg_worker.searching.regions import parse_region
from ddg_worker.searching.site import Reply, Request
from ddg_worker.settings import TABLE
from ddg_worker.text import one_line
from tests.net.test_compression import PACKED
from tests.support import pages
from training.documents import read

SITES = [import_module(f"ddg_worker.searching.engines.{module}").SITE for module in MODULES.values()]
URL = urls.parse("https://example.com/a/")
KEY = "sk-0123456789abcdef"


def _text(data):
    return data.decode(errors="replace")


def _check_results(results):
    for result in results:
        urls.parse(result.url)
        for field in (result.title, result.url, result.snippet, result.published):
            assert len(field.splitlines()) <= 1
            assert "\x1b" not in field
            field.encode()


def engine_replies(data):
    response = Response(URL, lambda *_: SizeLimit(1 << 30, ""))
    response.begin(200, [])
    response.write(data)
    request = Request("/search", {"pageno": "1"}, form={}, host="example.com")
    for site in SITES:
        reply = Reply(request, response)
        with suppress(WorkerError):
            if isinstance(listing := site.read(reply, Query("cats", news=len(data) % 2 == 0)), Listing):
                _check_results(listing.results)


def queries(data):
    text = one_line(_text(data), 499)
    query = Query(text)
    assert query.admits(URL.href) or query.operators.domains.restrict
    assert bool(query.operators.words) == bool(text) and "\0" not in query.operators.words
    assert language_of(text, "en").isalpha()
    assert not is_decoy(text, [SearchResult(text, URL.href)] * 3)
    assert iso_date(text) == text or date.fromisoformat(iso_date(text))


def provider_replies(data):
    *texts, last = _text(data).split("\0")
    with suppress(WorkerError):
        results = provider.read_reply(provider.Reply([*texts, last], None, False), Key("KEY", KEY))
        _check_results(results)
        assert KEY not in repr(results)


def _documents(data, content_type):
    for options in ({}, {"full": True, "links": True}):
        with suppress(WorkerError):
            if isinstance(document := read(data, content_type, URL.href, **options), Document):
                yield document


def markdown(data):
    for document in _documents(data, "text/html; charset=utf-8"):
        document.text.encode()
        edges = [0, *(edge for span in document.spans for edge in span[:2]), len(document.text)]
        assert edges == sorted(edges)
        assert all(0 <= offset < len(document.text) for offset in document.anchors.values())
        assert "\n" not in document.metadata.title


def passages(data):
    query, _, body = data.partition(b"\n")
    budget = 1 + len(data) * 7 % 500
    for document in _documents(body, ""):
        assert len(answer(Index(document), _text(query)[:499], budget)) <= budget
        assert len(outline(document, budget)) <= budget


def arguments(data):
    for name in {parameter.name for parameter in (*SEARCH, *FETCH)}:
        given = {"query": "q", "url": "u", name: _text(data)}
        with suppress(BadArgument):
            assert fetch_arguments(given).max_length > 0
        with suppress(BadArgument):
            search = search_arguments(given)
            assert all(Domains.parse(search.allowed_domains, search.blocked_domains).allowed)
    with suppress(ValueError):
        assert all(part.replace("-", "").isalpha() for part in parse_region(_text(data)) if part)


def settings(data):
    text = _text(data)
    for setting in TABLE.values():
        try:
            Settings(environ={"TRANSPORT": "sse", setting.variable: text})
        except BadSetting as error:
            assert str(error).startswith(setting.variable)
            assert "\n" not in str(error)
    with suppress(BadSetting):
        Proxies({"ALL_PROXY": text}).for_url(URL)
    Proxies({"ALL_PROXY": "proxy", "NO_PROXY": text}).for_url(URL)


def url_policy(data):
    for parse in (lambda text: readings(text)[0], lambda text: urls.join(URL, text)):
        with suppress(AddressRefused):
            Policy().check_url(url := parse(_text(data)))
            assert url.href.isascii()
            assert url.href.startswith(("http://", "https://"))
            assert is_public(url.address) if url.address else "." in url.host.rstrip(".")


def compression(data):
    for coding in ("gzip", "br", "zstd"):
        with suppress(Damaged):
            assert all(
                len(piece) < 200_000
                for piece, _ in zip(Decompressor(coding).feed(data), range(99), strict=False)
            )


_RICH = pages.article(
    "<h1 id=a>Mills</h1><ol start=3><li>One<ul><li><pre class=language-py>x = 1\n  y</pre></ul></ol>",
    "<table><caption>c<tr><th colspan=2>H<tr><td rowspan=2>a|b<td><code>`</code></table>",
    "<dl><dt id=f>os.mill(a, *, b)<dd>Grinds 2<sup>31</sup> <a href=/x name=n>grains</a><br>한국 中。</dl>",
    "<blockquote><p hidden>h<p><img alt='A big mill wheel'><math alttext=x^2><mi>x</mi></math></blockquote>",
    "<details><summary>s</summary><time datetime=2020-01-02>d</time></details><base href=//b.test/>",
    *pages.prose(2),
)
_FEED = "<?xml version='1.0'?><rss><channel><item><title>I</title><link>/a</link></item></channel></rss>"
_LINKS = pages.links(2)
_ENGINES = (
    pages.duckduckgo,
    pages.lite,
    pages.yahoo,
    pages.bing,
    pages.bing_news,
    pages.baidu,
    pages.naver,
    pages.naver_news,
    pages.brave,
    pages.startpage,
    pages.mojeek,
    pages.searxng,
)
_RECORD = {"title": "T", "url": _LINKS[0], "content": KEY, "date": "2026-01-02"}

_SEEDS = {
    engine_replies: [*(page(_LINKS, True) for page in _ENGINES), pages.news(_LINKS), pages.wikipedia("A")],
    queries: [
        'a -(site:b.test/c* OR site:"d.test") "e site:f" 서울',
        "2024年9月5日",
        "Jul 16, 2025",
        "7/9/2026",
    ],
    provider_replies: [
        json.dumps({"results": [_RECORD]}),
        f"{json.dumps(_RECORD)}\0{json.dumps(_RECORD)}",
        f"Title: T\nURL: {_LINKS[0]}\nContent: {KEY}\n\n---\n\n1. **U**\n   URL: {_LINKS[1]}\n   Date: 2026",
        f"### T\ntext\n\n[more]({_LINKS[0]})",
    ],
    markdown: [_RICH, _FEED, '<meta http-equiv=refresh content="0;url=/b">'],
    passages: [
        f"how does os.mill grind 한국어?\n{_RICH}",
        "--mill a\n# Mill\n\n```\nmill -a\n```\n| a |\n|---|\n| --mill |",
    ],
    arguments: ["5", "1e3", '["a.com", "*.b.com"]', "zh-Hant-TW", "https://bücher.test/a, b"],
    settings: ["yahoo=http://[::1]:8/a", "host:*", "10.0.0.0/8", "socks5://u:p@h:1", "1.5"],
    url_policy: ["http://[::ffff:8.8.8.8]:80/a?b#c", "https://bücher.example./%41", "//0x7f.1\\@a.b/"],
    compression: [packed[:400] for _, packed in PACKED],
}
SEEDS = {target: [s.encode() if isinstance(s, str) else s for s in seeds] for target, seeds in _SEEDS.items()}
