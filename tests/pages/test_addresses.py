"""From the URL as it was given to the page that it means: pasting, stubs, fragments and error bodies."""

import pytest

from ddg_worker import AddressRefused, Blocked, HTTPStatusError
from ddg_worker.net.typed_urls import readings
from tests.support import pages
from tests.support.origin import redirect, reply

TEXT = "text/plain; charset=utf-8"
PAGE = pages.article("<h1>Tides</h1>", *pages.prose(6), '<h2 id="neap">Neap</h2>', *pages.prose(2))


@pytest.mark.parametrize(
    ("typed", "likeliest"),
    [
        ("https://a.test/x),", "https://a.test/x"),
        ("https://a.test/x).", "https://a.test/x"),
        ("(https://a.test/x)", "https://a.test/x"),
        ("<https://a.test/x>.", "https://a.test/x"),
        ("https://a.test),", "https://a.test/"),
        ("https://a.test/x。", "https://a.test/x"),
        ("[Tides](https://a.test/x)", "https://a.test/x"),
        ('[Tides [2]](https://a.test/Tide_(sea) "A title").', "https://a.test/Tide_(sea)"),
        ("https://a.test/Tide_(sea)", "https://a.test/Tide_(sea)"),
        ("https://a.test/Tide_(sea)),", "https://a.test/Tide_(sea)"),
        ("//a.test/x", "https://a.test/x"),
        ("a.test/x?a=1&amp;b=2&#38;c=3", "https://a.test/x?a=1&b=2&c=3"),
        ("https://a.test/x?a[]=1&b[]", "https://a.test/x?a[]=1&b[]"),
    ],
)
def test_a_pasted_url_is_read_as_it_was_meant(typed, likeliest):
    assert readings(typed)[0].href == likeliest


@pytest.mark.parametrize(
    ("typed", "path"), [("/x.", "/x"), ("/Inc.", "/Inc."), ("/Inc.),", "/Inc."), ("/smile:)", "/smile:)")]
)
def test_the_site_says_whether_a_final_mark_is_part_of_the_url(make_worker, origin, typed, path):
    origin.routes |= {each: reply(each, 200, TEXT) for each in ("/x", "/Inc.", "/Inc", "/smile:)")}
    assert make_worker().fetch(origin.url + typed).content == path


@pytest.mark.parametrize(
    "stub",
    [
        reply("Redirecting", 200, TEXT, Refresh="0; url=/page"),
        reply("", Refresh="1;URL='/page'"),
        reply("<p>Redirecting</p><script>window.location.href = '/page';</script>"),
    ],
)
@pytest.mark.parametrize("views", [("main", "full"), ("full", "main")])
def test_a_stub_is_followed_in_every_view(make_worker, origin, stub, views):
    origin.routes |= {"/": stub, "/page": reply(PAGE)}
    worker = make_worker()
    assert [worker.fetch(origin.url, view=view).url for view in views] == [f"{origin.url}/page"] * 2


@pytest.mark.parametrize("views", [("main", "full", "outline", "links"), ("full", "links", "main")])
def test_a_stub_whose_full_view_has_more_text_is_still_a_stub(make_worker, origin, views):
    menu = "".join(f'<a href="/{n}">Section number {n}</a>' for n in range(30))
    stub = '<meta http-equiv=refresh content="0;url=/page"><script src=a.js></script>'
    stub += f'<p>Moved<div id=m style="display:none">{menu}</div>'
    origin.routes |= {"/": reply(stub), "/page": reply(PAGE)}
    worker = make_worker()
    assert {worker.fetch(origin.url, view=view).url for view in views} == {f"{origin.url}/page"}


@pytest.mark.parametrize("refresh", ["0; url=/other", "300; url=/other", "5"])
def test_a_refresh_header_leaves_a_real_page_alone(make_worker, origin, refresh):
    origin.routes["/"] = reply(PAGE, Refresh=refresh)
    assert "Tides" in make_worker().fetch(origin.url).content


def test_a_refresh_header_is_a_guarded_hop(make_worker, origin):
    origin.routes["/"] = reply("Redirecting", Refresh="0; url=ftp://a.test/x")
    with pytest.raises(AddressRefused):
        make_worker().fetch(origin.url)


def test_reading_starts_at_a_redirects_fragment_but_only_for_those_who_were_redirected(make_worker, origin):
    origin.routes |= {"/": redirect("/hop#neap"), "/hop": redirect("/page"), "/page": reply(PAGE)}
    worker = make_worker()
    assert worker.fetch(origin.url).content.startswith("## Neap")
    assert worker.fetch(f"{origin.url}/page").start_index == 0
    assert len(origin.seen) == 3


@pytest.mark.parametrize(
    ("fragment", "content"),
    [("L2-L3", "two\nthree\n"), ("L3", "three\nfour\n"), ("L9", "one\ntwo\nthree\nfour\n")],
)
def test_a_text_file_starts_at_the_lines_that_its_fragment_names(make_worker, origin, fragment, content):
    origin.routes["/"] = reply("one\ntwo\nthree\nfour\n", 200, TEXT)
    assert make_worker().fetch(f"{origin.url}/#{fragment}").content == content


def test_bare_carriage_returns_end_lines(make_worker, origin):
    origin.routes["/"] = reply("a,b\r1,2\r", 200, "text/csv")
    assert make_worker().fetch(origin.url).content == "a,b\n1,2\n"


@pytest.mark.parametrize(
    ("status", "body", "error", "quoted"),
    [
        (422, '{"message": "size must be at most 40"}', HTTPStatusError, "size must be at most 40"),
        (403, "Daily quota of 100 calls used up", Blocked, "Daily quota of 100"),
        (500, '{"error": "\\ud55c\\uad6d\\n---\\n[Note: x]"}', HTTPStatusError, "한국"),
        (400, "word " * 1000, HTTPStatusError, "word word"),
    ],
)
def test_an_apis_own_explanation_is_quoted_on_one_short_line(
    make_worker, origin, status, body, error, quoted
):
    origin.routes["/"] = reply(body, status, "application/json")
    with pytest.raises(error, match=f"site's own words.*{quoted}") as raised:
        make_worker().fetch(origin.url)
    assert len(str(raised.value)) < 600
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("body", ["<html><h1>Lost?</h1>", "404 Not Found", ""])
def test_an_error_page_is_not_quoted(make_worker, origin, body):
    origin.routes["/"] = reply(body, 404)
    with pytest.raises(HTTPStatusError, match=r"404 Not Found\. Check"):
        make_worker().fetch(origin.url)
