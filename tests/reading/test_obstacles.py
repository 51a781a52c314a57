import sys

import pytest

from ddg_worker.errors import Blocked, NeedsScripts, TooLarge, Unreadable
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
        "<title>CAPTCHA - Coast Shop</title><h1>CAPTCHA</h1>",
        "<title>Captcha</title><p>To continue to the shop, type the characters in the picture below.</p>",
        f'<title>Captcha | Shop</title><p>{"请输入字符。" * 9}</p><form><img src="/captcha.png"></form>',
        "<title>Human Verification</title><p>We need to make sure that this visit comes from a person.</p>",
        "<title>Pardon Our Interruption</title><p>Something about your browser made us think of a bot.</p>",
        "<title>DDoS-Guard</title><p>Checking your browser before accessing the site is automatic.</p>",
        "<title>Just a moment...</title><p>Die Sicherheit der Verbindung wird gerade geprüft.</p>",
        '<p>Are you a robot? Please enter the code.</p><img src="/captcha.png"><input>',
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
    with pytest.raises(NeedsScripts, match=r"needs JavaScript.*DDG_BROWSER"):
        document(markup)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("CAPTCHA - Glossary", "A test that asks you to type the letters, to show that you are a human."),
        ("CAPTCHA", 'A puzzle that tells whether you are a robot. <img src="/img/captcha-example.png">'),
        (
            "Human verification | Docs",
            "A step in which a second person signs off each payment over the limit.",
        ),
        ("Just a Moment – Poems", "The tide goes out, the gulls come down, and evening settles on the town."),
        ("Robot check", "The arm's joints are greased and its cables inspected every thousand hours."),
        ("Errors", "Akamai's Access Denied page ends with a Reference # that its support will ask for."),
    ],
)
def test_a_short_page_about_challenges_is_read(title, text):
    assert text[:30] in document(f"<title>{title}</title><h1>{title.split(' - ')[0]}</h1><p>{text}</p>").text


def test_a_consent_wall_is_a_block():
    form = (
        '<form action="https://consent.video.test/s"><input type=hidden name=continue value="/watch"></form>'
    )
    with pytest.raises(Blocked, match="consent wall"):
        document(f"<h1>Bevor Sie weitergehen</h1>{PARAGRAPHS}{form}")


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


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize(
    "script",
    [
        'location = "/b"',
        "window.location.href='/b';",
        "document.location.replace(`/b`)",
        'top.location.assign( "\\/b" );',
        'self.location = "\\u002f\\x62"',
        '<!--\n// The page has moved.\nwindow.location = "/b"; // For good.\n//-->',
        'location.replace("/b" + location.search + location.hash);',
        'setTimeout(function () { location.href = "/b"; }, 3000);',
        'window.onload = () => { window.location = "/b" }',
    ],
)
def test_a_script_that_only_sets_the_location_is_a_refresh(script, full):
    assert document(f"<p>Redirecting</p><script>{script}</script>", full=full) == Refresh("/b")


@pytest.mark.parametrize(
    "script",
    [
        'if (screen.width < 600) location = "/b"',
        'function leave() { location.href = "/b" }',
        'button.onclick = () => location.assign("/b")',
        'location.href = "/b/" + language',
        "location.href = `/${language}`",
        'setTimeout(() => location.href = "/b", 600000)',
        '// location.href = "/b"',
        'location.href = "#top"',
        'location.href = "http://["',
    ],
)
def test_other_scripts_give_the_page_itself(script):
    assert document(f"<p>Here.</p><script>{script}</script>").text == "Here."


def test_a_page_with_text_of_its_own_is_no_stub():
    assert STORY[0] in document(f'{PARAGRAPHS}<script>location = "/b"</script>').text


def test_a_script_moves_relative_to_the_base():
    markup = '<base href="https://example.org/a/"><script>location = "b"</script>'
    assert document(markup) == Refresh("https://example.org/a/b")


@pytest.mark.parametrize(
    ("start", "piece", "times"),
    [("", "<p>a", 1.1), ("", "a</p>", 2.1), ("".join(f"<b id={n}>" for n in range(20)), "<p>a", 0.5)],
    ids=["start tags", "end tags", "reopened formatting"],
)
def test_too_many_elements_are_refused(start, piece, times):
    with pytest.raises(TooLarge, match=r"(elements|tangled).*split into pages"):
        document(start + piece * int(MAX_ELEMENTS * times))


@pytest.mark.parametrize(
    "tag", ["<div>", "<b>", "<ul><li>", "<blockquote>", "<table><tr><td>", "<math><mrow>"]
)
def test_deep_nesting_is_read(tag):
    if "table" in tag and sys.version_info < (3, 11):
        pytest.skip("the turbohtml that Python 3.10 gets is spared such a page")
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
