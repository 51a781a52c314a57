"""One download serves every call that may have it, and paging never silently crosses a change."""

import itertools
import re

import pytest

from ddg_worker.pages.bookmarks import Bookmarks
from ddg_worker.replies import fetch_reply
from tests.support import pages
from tests.support.origin import in_turn, redirect, reply

TEXT = "text/plain; charset=utf-8"
BODY = "".join(f"Line {n} of the body.\n" for n in range(200))


def growing():
    """Each download has more news above the same body."""
    count = itertools.count()
    return lambda exchange: exchange.reply("Breaking news.\n" * 3 * next(count) + BODY, 200, TEXT)


@pytest.mark.parametrize(("pause", "downloads"), [(1.3, 1), (5, 5)])
def test_paging_a_page_that_changes_gives_an_unbroken_sequence(
    cache_clock, make_worker, origin, pause, downloads
):
    origin.routes["/"] = growing()
    worker = make_worker(cache_ttl=2)
    windows = [worker.fetch(origin.url, max_length=1000)]
    while windows[-1].next_index:
        cache_clock.now += pause
        windows.append(worker.fetch(origin.url, max_length=1000, start_index=windows[-1].next_index))
    assert "".join(window.content for window in windows) == BODY
    assert len(origin.seen) == downloads
    assert ["has changed" in " ".join(window.notes) for window in windows[1:]] == [downloads > 1] * 4


def test_paging_keeps_no_stale_page_for_a_reader_who_starts_afresh(cache_clock, make_worker, origin):
    origin.routes["/"] = growing()
    worker = make_worker(cache_ttl=2)
    first = worker.fetch(origin.url, max_length=1000)
    cache_clock.now += 1.3
    second = worker.fetch(origin.url, max_length=1000, start_index=first.next_index)
    cache_clock.now += 1.3
    assert worker.fetch(origin.url, max_length=100).content.startswith("Breaking")
    third = worker.fetch(origin.url, start_index=second.next_index)
    assert first.content + second.content + third.content == BODY


@pytest.mark.parametrize("offset", [None, 777])
def test_a_place_that_cannot_be_found_again_is_said_to_be_lost(make_worker, origin, offset):
    origin.routes["/"] = in_turn(reply(BODY, 200, TEXT), reply(BODY.replace("body", "new text"), 200, TEXT))
    worker = make_worker(cache_ttl=0)
    first = worker.fetch(origin.url, max_length=1000)
    assert "may repeat or skip" in worker.fetch(origin.url, start_index=offset or first.next_index).notes[0]


def test_an_unchanged_page_is_paged_without_a_word_even_with_no_cache(make_worker, origin):
    origin.routes["/"] = reply(BODY, 200, TEXT)
    worker = make_worker(cache_ttl=0)
    assert (
        worker.fetch(origin.url, start_index=worker.fetch(origin.url, max_length=1000).next_index).notes == ()
    )


def test_an_outlines_offset_still_leads_to_its_heading_after_a_change(make_worker, origin):
    text = f"# One\n\n{BODY}\n# Two\n\nThe end.\n"
    origin.routes["/"] = in_turn(reply(text, 200, TEXT), reply("New words.\n\n" + text, 200, TEXT))
    worker = make_worker(cache_ttl=0)
    offset = re.search(r"Two \(@(\d+)", worker.fetch(origin.url, view="outline").content)[1]
    assert worker.fetch(origin.url, start_index=int(offset)).content == "# Two\n\nThe end.\n"


def test_an_offset_that_two_versions_gave_out_is_never_trusted_in_silence():
    bookmarks = Bookmarks()
    bookmarks.mark("page", 1, BODY, [100])
    bookmarks.mark("page", 2, "News. " + BODY, [100])
    assert "has changed" in bookmarks.take("page", 100).place_in("News. " + BODY, 100)[1][0]


def test_the_url_that_a_reply_names_needs_no_second_download(make_worker, origin):
    origin.routes |= {"/old": redirect("/new"), "/new": reply(BODY, 200, TEXT)}
    worker = make_worker()
    first = worker.fetch(f"{origin.url}/old", max_length=1000)
    assert first.content + worker.fetch(first.url, start_index=first.next_index).content == BODY
    assert worker.fetch(first.url).content == BODY
    assert len(origin.seen) == 2


@pytest.mark.parametrize("start", ["from the top", "at its offset"])
def test_a_page_reached_with_a_cookie_is_never_served_by_its_final_url(make_worker, origin, start):
    origin.routes |= {
        "/login": redirect("/account", Set_Cookie="session=1"),
        "/account": lambda e: e.reply(("Secret. " if e.headers["Cookie"] else "Log in. ") * 500, 200, TEXT),
    }
    worker, login = make_worker(), f"{origin.url}/login?token=abc"
    private = worker.fetch(login, max_length=1000)
    assert f"with url={login} to see more" in fetch_reply(private, "text")
    public = worker.fetch(private.url, start_index=private.next_index if start == "at its offset" else 0)
    assert "Secret" not in public.content
    assert "Secret" in worker.fetch(login, start_index=private.next_index).content
    assert len(origin.seen) == 3


def test_a_text_that_is_too_large_for_the_cache_as_a_string_is_downloaded_once(make_worker, origin):
    origin.routes["/"] = reply("🙂 The comet is called Vela.\n" + BODY * 60, 200, TEXT)
    worker = make_worker(cache_mb=1)
    assert "Vela" in worker.fetch(origin.url, query="comet").content
    assert worker.fetch(origin.url, find="vela").content.startswith("1 match")
    assert worker.fetch(origin.url, start_index=2, max_length=9).content == "The comet"
    assert len(origin.seen) == 1


def test_a_page_whose_markup_is_too_large_for_the_cache_is_still_paged_from_one_download(make_worker, origin):
    origin.routes["/"] = reply(f"<style>{'a{}' * 400_000}</style>" + pages.article(*pages.prose(30)))
    worker = make_worker(cache_mb=1)
    assert worker.fetch(origin.url, start_index=worker.fetch(origin.url, max_length=500).next_index).content
    assert len(origin.seen) == 1
    assert worker.fetch(origin.url, view="full").content
