"""`view=links`."""

import pytest

from ddg_worker.replies import fetch_reply
from tests.support import pages
from tests.support.origin import reply

MENU = '<nav><a href="/">Home</a> <a href="/next">Next</a> <a href="javascript:void(0)">Menu</a></nav>'
PAGE = pages.article(
    *pages.prose(5),
    '<p>See <a href="next">the next chapter</a> and <a href="//b.test/caf%C3%A9">B</a> for more.</p>',
).replace("<main>", MENU + "<main>")


@pytest.fixture
def links(make_worker, origin):
    worker = make_worker()

    def links(body=PAGE, content_type="text/html; charset=utf-8", **arguments):
        origin.routes["/"] = reply(body, 200, content_type)
        return worker.fetch(origin.url, view="links", **arguments)

    return links


def test_each_link_comes_once_absolute_and_main_content_first(links, origin):
    assert links().content.splitlines() == [
        f"- [the next chapter]({origin.url}/next)",
        "- [B](http://b.test/caf%C3%A9)",
        f"- [Home]({origin.url}/)",
    ]


@pytest.mark.parametrize(
    ("wanted", "count"), [("CHAPTER", 1), ("b.test", 1), ("café", 1), ("http", 3), ("nowhere", 0)]
)
def test_find_filters_by_text_or_address(links, wanted, count):
    page = links(find=wanted)
    assert len(page.content.splitlines()) == count
    assert f"has {count} link" in page.notes[0]


def test_windows_hold_whole_links_and_join_to_the_list(links, origin):
    windows = [links(max_length=10)]
    assert f"start_index={windows[0].next_index} with view=links to see more" in fetch_reply(
        windows[0], "text"
    )
    while windows[-1].next_index:
        windows.append(links(max_length=10, start_index=windows[-1].next_index))
    assert [window.content for window in windows] == links().content.splitlines(keepends=True)
    assert len(origin.seen) == 1


@pytest.mark.parametrize(
    ("body", "content_type", "expected"),
    [
        (
            "[Guide](docs/a.md), or https://b.test/x_(y).",
            "text/markdown",
            ["- [Guide]({}/docs/a.md)", "- https://b.test/x_(y)"],
        ),
        (
            "<urlset><loc>https://b.test/?a=1&amp;b=2</loc></urlset>",
            "text/xml",
            ["- https://b.test/?a=1&b=2"],
        ),
        ("handlers[0](event)", "text/plain", []),
    ],
)
def test_a_text_files_links_are_found_in_its_text(links, origin, body, content_type, expected):
    assert links(body, content_type).content.splitlines() == [line.format(origin.url) for line in expected]
