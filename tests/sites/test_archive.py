import pytest

from ddg_worker import Blocked, HTTPStatusError
from ddg_worker.net import urls
from ddg_worker.pages.sources.archive import may_be_shared
from tests.support.origin import reply


def test_a_lost_page_is_named_at_the_archive_but_not_fetched(web):
    web.routes["site.test/news"] = reply("", 403)
    with pytest.raises(Blocked, match=r"web\.archive\.org/web/2/https://site\.test/news$"):
        web.fetch("https://site.test/news")
    assert web.asked == ["site.test/news"]


def test_nothing_is_named_where_any_name_may_be_private(web):
    with pytest.raises(HTTPStatusError) as caught:
        web.worker(DDG_ALLOW_PRIVATE_URLS="1").fetch("https://site.test/news")
    assert "archive" not in str(caught.value)


@pytest.mark.parametrize(
    "rest", ["/2026/03/north-pier-to-be-rebuilt.html", "/questions/11227809/why", "/t?p=12"]
)
def test_an_ordinary_url_may_be_shared(rest):
    assert may_be_shared(urls.parse(f"https://example.com{rest}"))


@pytest.mark.parametrize(
    "url",
    [
        "http://10.0.0.1/a",
        "http://wiki/a",
        "http://wiki.internal/a",
        "https://example.com:8443/a",
        "https://example.com/a?token=abc",
        "https://example.com/a?abc",
        "https://example.com/a;jsessionid=1",
        "https://example.com/d/1BxiMVs0XRA5nFMd/edit",
        "https://example.com/f/12345678-1234-1234-1234-123456789012",
        "https://example.com/reset/abc",
        "https://web.archive.org/web/2/https://example.com/",
    ],
)
def test_a_private_address_or_a_secret_may_not(url):
    assert not may_be_shared(urls.parse(url))
