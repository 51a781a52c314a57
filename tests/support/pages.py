"""Small pages in the shape of each engine's, and articles, all written for these tests."""

import json
from html import escape
from urllib.parse import quote

from ddg_worker.searching.engines import MODULES
from ddg_worker.searching.providers.presets import PRESETS

DDG_EMPTY = (
    '<div class="result result--no-result web-result"><div class="no-results__message">None</div></div>'
)
DDG_CHALLENGE = (
    '<form id="challenge-form" action="/anomaly.js"><p class="anomaly-modal__title">Ducks</p></form>'
)
UNKNOWN_MARKUP = "<main><h1>A new design</h1><p>No results, captcha, anomaly-modal</p></main>"


def engine_urls(base):
    """Every built-in engine and hosted provider under its own prefix of one server."""
    return ",".join(f"{name}={base}/{name}" for name in (*MODULES, *(n for n, r in PRESETS.items() if r.url)))


def links(count, site="example.com", start=0):
    return [f"https://{site}/{number}" for number in range(start, start + count)]


def _rows(template, urls):
    rows = (
        template.format(url=escape(url), wrapped=quote(url, safe=""), n=n) for n, url in enumerate(urls, 1)
    )
    return "".join(rows)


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


def article(*paragraphs, title="A title"):
    body = "".join(text if text.startswith("<") else f"<p>{text}</p>" for text in paragraphs or prose(3))
    return f"<!doctype html><title>{title}</title><body><main><article>{body}</article></main>"


def prose(count):
    return [
        f"Paragraph {n} tells how the river wound through valley {n} on its way to the sea. "
        "Farmers along its banks have grown barley there for many generations, and they still do so today."
        for n in range(count)
    ]
