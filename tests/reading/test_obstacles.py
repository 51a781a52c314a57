import pytest

from ddg_worker.errors import Blocked, TooLarge, Unreadable
from ddg_worker.reading.formats.format import Refresh
from ddg_worker.reading.html.limits import MAX_ELEMENTS
from tests.reading.pages import PARAGRAPHS, STORY, URL, document


@pytest.mark.parametrize(
    "markup",
    [
        "<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript>",
        '<h1>example.com</h1><form id="challenge-form"></form>',
        '<script id="anubis_challenge" type="application/json">{}</script><p>Loading...</p>',
        '<p>Please enable JS</p><script src="https://ct.captcha-delivery.com/c.js"></script>',
        '<div id="px-captcha"></div><p>Press and hold.</p>',
        '<div class="captcha"><p>请解决难题</p><div id="turnstile-widget"></div></div>',
        '<iframe src="/_Incapsula_Resource?x=1">Request unsuccessful.</iframe>',
        '<script src="https://a.token.awswaf.com/challenge.js"></script><div id="challenge-container"></div>',
        '<div class="anomaly-modal__title">Unfortunately, bots use DuckDuckGo too.</div>',
        '<p>Please confirm that you are not a robot.</p><div class="g-recaptcha"></div>',
        "<h1>Access Denied</h1><p>You don't have permission.</p><p>Reference #18.2d351ab8</p>",
    ],
)
def test_a_challenge_is_an_error(markup):
    with pytest.raises(Blocked, match=r"bot challenge.*another source"):
        document(markup)


@pytest.mark.parametrize(
    "markup",
    [
        f"<title>Just a moment...</title><article>{PARAGRAPHS}</article>",
        f'<p>{STORY[0]}</p><p>Cloudflare shows "Just a moment..." and <code>#challenge-form</code>.</p>',
        f'<p>{STORY[0]}</p><form><textarea></textarea>Are you a robot?<div class="g-recaptcha"></div></form>',
        f'<p>{STORY[0]}</p><script src="/_Incapsula_Resource?x=1"></script>',
        f"<p>{STORY[0]}</p><noscript>Please enable JavaScript to see comments.</noscript><div id=root></div>",
    ],
)
def test_a_page_that_only_resembles_an_obstacle_is_read(markup):
    assert STORY[0] in document(markup).text


@pytest.mark.parametrize(
    "markup",
    [
        "<div id=root></div><script src=app.js></script>",
        "<noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div>",
        "<div id=app>Loading...</div><script>start()</script>",
        '<a href="/">Home</a><div id=__next></div><script src=app.js></script>',
    ],
)
def test_a_script_shell_says_that_it_needs_javascript(markup):
    with pytest.raises(Unreadable, match="needs JavaScript"):
        document(markup)


def test_a_short_page_with_a_script_is_read():
    assert document("<p>OK</p><script>count()</script>").text == "OK"


@pytest.mark.parametrize("markup", ["", " \n", "<html><body><p>\u200b</p></body></html>"])
def test_an_empty_page_is_an_error(markup):
    with pytest.raises(Unreadable, match="empty"):
        document(markup)


@pytest.mark.parametrize("content", ["0;url=/b", "5; URL='/b'", "0.5, /b"])
def test_a_stub_refreshes(content):
    assert document(f'<meta http-equiv=Refresh content="{content}"><p>Moved.</p>') == Refresh("/b")


@pytest.mark.parametrize(
    "markup",
    [
        f'<meta http-equiv=refresh content="0;url=/b">{PARAGRAPHS}',
        '<noscript><meta http-equiv=refresh content="0;url=/b"></noscript>',
        f'<meta http-equiv=refresh content="0;url={URL}#top">',
        '<meta http-equiv=refresh content="0;url=page">',
        '<meta http-equiv=refresh content="0">',
        '<meta http-equiv=refresh content="6;url=/b">',
    ],
)
def test_other_refreshes_give_the_page_itself(markup):
    assert "Here." in document(markup + "<p>Here.</p>").text


@pytest.mark.parametrize(
    ("start", "piece", "times"),
    [("", "<p>a", 1.1), ("", "a</p>", 2.1), ("".join(f"<b id={n}>" for n in range(20)), "<p>a", 0.5)],
    ids=["start tags", "end tags", "reopened formatting"],
)
def test_too_many_elements_are_refused(start, piece, times):
    with pytest.raises(TooLarge, match=r"elements.*split into pages"):
        document(start + piece * int(MAX_ELEMENTS * times))


@pytest.mark.parametrize(
    "tag", ["<div>", "<b>", "<ul><li>", "<blockquote>", "<table><tr><td>", "<math><mrow>"]
)
def test_deep_nesting_is_read(tag):
    text = document(tag * 20_000 + "deep").text
    assert "deep" in text
    assert len(text) < 200


@pytest.mark.parametrize(
    "markup",
    [f'<a href="/{"x" * 1900}">' + "<p>a" * 10_000, "<table><tr>" + "<td>a" * 3000 + "<tr><td>b" * 3000],
    ids=["link", "table"],
)
def test_markup_that_multiplies_its_text_is_refused(markup):
    with pytest.raises(TooLarge, match="too much text"):
        document(markup)


class Stop(Exception):
    pass


@pytest.mark.parametrize("piece", ["<p>Some words.</p>", "<tr><td>a<td>b", "<li><a href=/a>a</a>"])
def test_a_check_can_stop_the_work_from_start_to_end(piece):
    markup = ("<table>" if piece.startswith("<tr") else "") + piece * 5000
    calls = []
    document(markup, check=lambda: calls.append(None))
    assert len(calls) > 10

    def check():
        calls.pop()
        if not calls:
            raise Stop

    with pytest.raises(Stop):
        document(markup, check=check)
