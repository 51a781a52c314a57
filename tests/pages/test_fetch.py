import asyncio
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker import BadArgument, Overloaded, TooLarge, Unreadable
from ddg_worker.pages.views.window import window_end
from ddg_worker.reading.document import Document
from ddg_worker.replies import fetch_reply
from tests.pdf.builder import make_pdf
from tests.support import pages
from tests.support.origin import reply, stall
from tests.support.shared import DATA, index_of, needs_shared

LONG = pages.article(
    "<h1>Rivers</h1>",
    *pages.prose(40),
    '<h2 id="müller">Mills</h2>',
    "The mill wheel weighs nine tonnes.",
    *pages.prose(5),
)
LONG = LONG.replace(
    "</main>", '</main><footer><nav><a id="legal" href="/a">Imprint of Zebra Ltd</a></nav></footer>'
)


@pytest.fixture
def fetch(make_worker, origin):
    origin.routes["/"] = reply(LONG)
    worker = make_worker()
    return lambda path="/", **arguments: worker.fetch(origin.url + path, **arguments)


def test_windows_join_to_the_whole_from_one_download(fetch, origin):
    windows = [fetch(max_length=1500)]
    while windows[-1].next_index is not None:
        windows.append(fetch(max_length=1500, start_index=windows[-1].next_index))
    assert "".join(window.content for window in windows) == fetch(max_length=200_000).content
    assert all(window.content.endswith("\n\n") for window in windows[:-1])
    assert "Imprint" in fetch(view="full", links=True, max_length=200_000).content
    assert len(origin.seen) == 1
    assert "view=outline" in windows[0].notes[0]


@given(st.text("ab .。\n", min_size=1), st.integers(1, 30))
def test_a_window_always_advances_and_never_overflows(text, max_length):
    for start in range(len(text)):
        assert start < window_end(Document(text), start, max_length) <= min(len(text), start + max_length)


def test_the_footer_names_the_next_offset_and_its_view(fetch):
    page = fetch(view="full", max_length=500)
    footer = (
        f"0-{page.next_index} of {page.total_length} total. Use start_index={page.next_index} with view=full"
    )
    assert f"\n\n---\n[Content info: Showing characters {footer} to see more]" in fetch_reply(page, "text")


@pytest.mark.parametrize("start", [-1, 10**6])
def test_an_offset_out_of_range_gives_the_length(fetch, start):
    with pytest.raises(BadArgument, match=f"{fetch().total_length} characters"):
        fetch(start_index=start)


@pytest.mark.parametrize("fragment", ["#müller", "#m%C3%BCller"])
def test_a_fragment_starts_the_reading_unless_an_offset_is_given(fetch, fragment):
    assert fetch(f"/{fragment}").content.startswith("## Mills")
    assert fetch(f"/{fragment}", start_index=5).start_index == 5


def test_a_fragment_outside_the_main_content_or_unknown_is_explained(fetch):
    outside, unknown = fetch("/#legal"), fetch("/#nowhere")
    assert "Imprint" in outside.content
    assert outside.offsets_need == "view=full"
    assert unknown.start_index == 0
    assert "not found" in unknown.notes[0]


def test_a_query_gets_passages_whose_offsets_read_on(fetch):
    page = fetch(query="How much does the mill wheel weigh?", max_length=400)
    assert "nine tonnes" in page.content
    assert len(page.content) <= 400
    offset = int(re.findall(r"\[@(\d+) [^\]]*Mills\]", page.content)[0])
    assert "nine tonnes" in fetch(start_index=offset, max_length=100).content


def test_a_query_falls_back_to_the_full_page_then_to_the_outline(fetch):
    assert "Zebra" in fetch(query="zebra imprint", max_length=400).content
    unanswered = fetch(query="quantum chromodynamics", max_length=400)
    assert unanswered.content == fetch(view="outline").content
    assert "Mills" in unanswered.content
    assert "No passage matches" in unanswered.notes[0]


def test_a_page_that_fits_comes_back_whole(fetch):
    assert fetch(query="mill wheel", max_length=200_000).content == fetch(max_length=200_000).content


def test_a_pasted_url_loses_its_invisible_marks(make_worker, origin):
    origin.routes["/a"] = reply("text", 200, "text/plain")
    assert make_worker().fetch(f"\ufeff{origin.url}/a\u200b\n").content == "text"


def test_a_pdf_is_known_by_its_bytes_and_has_its_own_limit(make_worker, origin):
    origin.routes["/"] = reply(
        make_pdf([f"Words on page {n}." for n in range(1, 40)]), 200, "application/octet-stream"
    )
    page = make_worker(max_page_mb=0.002).fetch(f"{origin.url}/#page=2&zoom=50", max_length=40)
    assert "Words on page 2." in page.content
    with pytest.raises(TooLarge, match="DDG_MAX_PDF_MB"):
        make_worker(max_pdf_mb=0.002).fetch(origin.url)


def test_a_stubs_refresh_is_followed(fetch, origin):
    origin.routes["/stub"] = reply('<meta http-equiv=refresh content="0;url=/">')
    assert fetch("/stub").url == f"{origin.url}/"


def test_a_failure_is_not_cached(fetch, origin):
    origin.routes["/x"] = reply(b"\x89PNG\r\n\x1a\n" + bytes(99), 200, "image/png")
    with pytest.raises(Unreadable, match=r"(?i)png"):
        fetch("/x")
    origin.routes["/x"] = reply("text", 200, "text/plain")
    assert fetch("/x").content == "text"


def test_identical_calls_in_flight_share_one_download_and_one_token(make_worker, origin):
    origin.routes["/"] = reply(LONG)
    worker = make_worker(cache_mb=0, fetch_burst=1, fetch_rpm=0.01)

    async def eight_at_once(service):
        await service.warm_up()
        return await asyncio.gather(*(service.fetch({"url": origin.url}) for _ in range(8)))

    assert len(set(worker.call(eight_at_once))) == 1
    assert len(origin.seen) == 1


def test_a_download_outlives_its_first_caller_for_a_later_one(make_worker, origin):
    release = threading.Event()
    origin.routes["/"] = lambda exchange: (release.wait(), exchange.reply("late", 200, "text/plain"))

    async def first_leaves(service):
        await service.warm_up()
        first, second = (asyncio.ensure_future(service.fetch({"url": origin.url})) for _ in range(2))
        await asyncio.to_thread(origin.arrivals.acquire)
        first.cancel()
        await asyncio.wait([first])
        release.set()
        return await second

    assert (make_worker().call(first_leaves).content, len(origin.seen)) == ("late", 1)


def test_slow_pages_leave_threads_for_search_and_a_full_queue_refuses(make_worker, origin):
    origin.routes |= {"/slow/*": stall, "/duckduckgo/*": reply(pages.duckduckgo(pages.links(1)))}
    worker = make_worker(workers=2, timeout=600)
    refused = threading.Semaphore(0)

    def slow(number):
        with pytest.raises(Overloaded, match=r"queue is full\. Retry in"):
            worker.fetch(f"{origin.url}/slow/{number}")
        refused.release()

    with ThreadPoolExecutor(20) as threads, worker:
        for number in range(20):
            threads.submit(slow, number)
        assert refused.acquire(timeout=30)
        assert worker.search("cats")


@needs_shared
@pytest.mark.parametrize("row", index_of("charsets"), ids=lambda row: row["file"])
def test_legacy_encodings(fetch, origin, row):
    origin.routes["/old"] = reply((DATA / "charsets" / row["file"]).read_bytes(), 200, row["content_type"])
    assert row["phrase"] in " ".join(fetch("/old", view="full", max_length=200_000).content.split())


def test_a_window_that_starts_inside_a_table_names_its_columns(fetch, origin):
    origin.routes["/data"] = reply("port,depth\n" + "Brest,12\n" * 100, 200, "text/csv")
    assert "“port,depth”" in fetch("/data", start_index=fetch("/data", max_length=99).next_index).notes[0]
