import pytest

from tests.support import pages
from tests.support.origin import reply

PAGES = {
    "duckduckgo": pages.duckduckgo,
    "duckduckgo-lite": pages.lite,
    "yahoo": pages.yahoo,
    "bing": pages.bing,
    "baidu": pages.baidu,
    "naver": pages.naver,
    "brave": pages.brave,
    "startpage": pages.startpage,
    "mojeek": pages.mojeek,
    "searxng": pages.searxng,
}


class Engines:
    """`engines["yahoo"] = route` sets how an engine behaves, and `engines["yahoo"]` is what it was sent."""

    def __init__(self, origin):
        self._origin = origin
        for name, page in PAGES.items():
            self[name] = reply(page(pages.links(10, f"{name}.test")))
        self["bing-news"] = reply(pages.bing_news(pages.links(10, "bing-news.test")))
        self["wikipedia"] = reply(pages.wikipedia("Cat"))

    def __setitem__(self, name, route):
        self._origin.routes[f"/{name}/*"] = route

    def __getitem__(self, name):
        return self._origin.requests_to(f"/{name}/")


@pytest.fixture
def engines(origin):
    return Engines(origin)
