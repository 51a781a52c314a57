"""Small pages in the shape of each engine's, and articles, all written for these tests."""

import json
from base64 import urlsafe_b64encode
from html import escape
from urllib.parse import quote

from ddg_worker.searching.engines import MODULES
from ddg_worker.searching.providers.declaring.presets import PRESETS

DDG_EMPTY = (
    '<div class="result result--no-result web-result"><div class="no-results__message">None</div></div>'
)
DDG_CHALLENGE = (
    '<form id="challenge-form" action="/anomaly.js"><p class="anomaly-modal__title">Ducks</p></form>'
)
BING_EMPTY = '<ol id="b_results"><li class="b_no"><h1>There are no results</h1></li></ol>'
BING_CHALLENGE = '<div class="captcha"><div id="turnstile-widget"></div></div>'
UNKNOWN_MARKUP = "<main><h1>A new design</h1><p>No results, captcha, anomaly-modal</p></main>"


def engine_urls(base):
    """Every built-in engine and hosted provider under its own prefix of one server."""
    return ",".join(f"{name}={base}/{name}" for name in (*MODULES, *(n for n, r in PRESETS.items() if r.url)))


def links(count, site="example.com", start=0):
    return [f"https://{site}/{number}" for number in range(start, start + count)]


def _rows(template, urls):
    def row(n, url):
        packed = urlsafe_b64encode(url.encode()).decode().rstrip("=")
        return template.format(url=escape(url), wrapped=quote(url, safe=""), packed=packed, n=n)

    return "".join(row(n, url) for n, url in enumerate(urls, 1))


def _next_form(more):
    fields = '<input type="hidden" name="s" value="10"><input type="hidden" name="vqd" value="4-1">'
    return (
        f'<div class="nav-link"><form><input type="submit" value="Next">{fields}</form></div>' if more else ""
    )


def duckduckgo(urls, more=False):
    row = (
        '<div class="result web-result"><a class="result__a" href="{url}">Title {n}</a>'
        '<a class="result__snippet">Use <b>asyncio</b> <b>timeout</b> to</a></div>'
    )
    return f'<div id="links">{_rows(row, urls)}{_next_form(more)}</div>'


def lite(urls, more=False):
    row = "<tr><td><a class='result-link' href='{url}'>Title {n}</a><tr><td class='result-snippet'>Lite {n}"
    return f"<table>{_rows(row, urls)}</table>{_next_form(more)}"


def yahoo(urls, more=False):
    row = (
        '<div class="algo-sr"><div class="compTitle"><a href="https://r.search.yahoo.com/x/RU={wrapped}/RK=2">'
        '<span>crumb</span><h3>Title {n}</h3></a></div><div class="compText">Yahoo {n}</div></div>'
    )
    onward = '<a class="next" href="https://search.yahoo.com/search?p=x&b=8&pz=7">Next</a>' if more else ""
    return f'<div id="web">{_rows(row, urls)}</div>{onward}'


def brave(urls, more=False):
    row = (
        '<div class="snippet" data-type="web"><a href="{url}"><div class="title">Title {n}</div></a>'
        '<div class="generic-snippet"><div class="content">Brave {n}</div></div></div>'
    )
    return _rows(row, urls) + ('<a href="/search?q=x&offset=1">Next</a>' if more else "")


def bing(urls, more=False):
    """Its results are about cats and the weather. For any other query it is a decoy."""
    row = (
        '<li class="b_algo"><a class="tilk" href="/x">crumb</a>'
        '<h2><a href="https://www.bing.com/ck/a?!&amp;p=1&amp;u=a1{packed}&amp;ntb=1">Weather {n}</a></h2>'
        '<p><span class="algoSlug_icon">Web</span><span class="news_dt">Jul 16, 2025</span>'
        "&nbsp;· On cats</p></li>"
    )
    onward = '<a class="sb_pagN" href="/search?q=x&amp;first=11">Next</a>' if more else ""
    return f'<ol id="b_results">{_rows(row, urls)}</ol>{onward}'


def bing_news(urls, more=False):
    row = (
        '<div class="news-card newsitem"><a aria-label="More" href="/news">Paper</a>'
        '<span aria-label="7/9/2026">2d</span><a class="title" href="{url}"><h2>Title {n}</h2></a>'
        '<div class="snippet">News {n}</div></div>'
    )
    return _rows(row, urls)


def baidu(urls, more=False):
    row = (
        '<div class="result c-container" mu="{url}">'
        '<h3><a href="http://www.baidu.com/link?url=x">标题 {n}</a></h3>'
        '<span class="prefix-time_1">2024年9月5日</span>'
        '<span class="summary-text_1"><em>猫</em>的故事</span></div>'
    )
    return _rows(row, urls)


def _naver_text(kind, text):
    return f'<span class="sds-comps-text sds-comps-{kind}">{text}</span>'


_NAVER_LINK = '<a href="{{url}}">{}<span>새 창 열림</span></a>'.format
_NAVER_TITLE = _NAVER_LINK(_naver_text("text-type-headline1", "제목 {n}"))


def naver(urls, more=False):
    labels = _naver_text("text-type-body1", "285KB") + _naver_text("text-type-body1", "2025.12.11.")
    snippet = _NAVER_LINK(_naver_text("text-type-body1", f"{labels}<mark>고양이</mark> 이야기"))
    return _rows(f'<div class="fds-web-doc-root">{_NAVER_TITLE}{snippet}</div>', urls)


def naver_news(urls, more=False):
    page, age, related = (
        _naver_text("profile-info-subtext", text) for text in ("A1면 1단", "5시간 전", "1일 전")
    )
    snippet = _NAVER_LINK(_naver_text("text-type-body1", "고양이 이야기"))
    rows = _rows(f"<div>{page}{age}{_NAVER_TITLE}{snippet}{related}</div>", urls)
    return f'<div class="fds-news-item-list-tab">{rows}</div>'


def startpage(urls, more=False):
    row = (
        '<div class="result"><a class="result-link" href="{url}"><style>p{{}}</style><h2>Title {n}</h2></a>'
        '<p class="description">Startpage {n}</p></div>'
    )
    onward = '<input name="page" value="2">' if more else ""
    return f'<form id="search"><input name="sc" value="token"></form>{_rows(row, urls)}{onward}'


def mojeek(urls, more=False):
    row = '<li><h2><a href="{url}">Title {n}</a></h2><p class="s">Mojeek {n}</p></li>'
    onward = '<div class="pagination"><a href="/search?q=x&s=11">2</a></div>' if more else ""
    return f'<ul class="results-standard">{_rows(row, urls)}</ul>{onward}'


def searxng(urls, more=False):
    results = [{"url": url, "title": f"Title {n}", "content": "Found"} for n, url in enumerate(urls, 1)]
    return json.dumps({"results": results, "unresponsive_engines": []})


def news(urls, date=1_790_000_000):
    return json.dumps(
        {"results": [{"url": u, "title": "News", "excerpt": "<b>A</b> b", "date": date} for u in urls]}
    )


def wikipedia(*titles):
    return json.dumps(
        {"query": {"search": [{"title": t, "snippet": "<span>An</span> entry"} for t in titles]}}
    )


def grokipedia(*titles):
    return json.dumps({"results": [{"title": t, "slug": t, "snippet": "<em>An</em> entry"} for t in titles]})


def article(*paragraphs, title="A title"):
    body = "".join(text if text.startswith("<") else f"<p>{text}</p>" for text in paragraphs or prose(3))
    return f"<!doctype html><title>{title}</title><body><main><article>{body}</article></main>"


def prose(count):
    return [
        f"Paragraph {n} tells how the river wound through valley {n} on its way to the sea. "
        "Farmers along its banks have grown barley there for many generations, and they still do so today."
        for n in range(count)
    ]
