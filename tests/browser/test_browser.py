"""Pages that only a browser can build. These need an installed Chromium, which CI has."""

import os
import select
import shutil
import signal
import socket
import tempfile
import time
from pathlib import Path

import pytest

from ddg_worker import (
    AddressRefused,
    BadArgument,
    BadSetting,
    Blocked,
    HTTPStatusError,
    Settings,
    Unreadable,
    Worker,
)
from ddg_worker.browser import interception, renderer
from ddg_worker.browser.trial import try_browser
from tests.support.origin import Origin, redirect, reply
from tests.support.servers import StdioServer, text_of

needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
BROWSER = {"DDG_BROWSER": "auto", "DDG_BROWSER_SANDBOX": "off", "PATH": os.environ["PATH"]}


def app(script):
    return reply(f"<title>App</title><div id=root></div><script>{script}</script>")


@pytest.fixture
def profiles(monkeypatch):
    """The folder in which profiles are made. Its path is short, since a socket goes in each."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setattr(tempfile, "tempdir", folder)
        yield Path(folder)


@pytest.fixture
def site(origin, dns):
    dns["site.test"] = ["127.0.0.1"]
    return f"http://site.test:{origin.port}"


@pytest.fixture
def worker(profiles, make_worker):
    """Only names that resolve to the origin's address may be reached, and no literal address."""
    return make_worker(allow_private_urls=False, allow_networks="127.0.0.1/32", timeout=120, **BROWSER)


def processes_using(folder):
    found = []
    for entry in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if str(folder).encode() in entry.read_bytes():
                found.append(int(entry.parent.name))
        except OSError:
            continue
    return found


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.1)
    return False


def test_without_the_setting_the_error_names_it(make_worker, origin):
    origin.routes["/"] = app("root.append('x')")
    with pytest.raises(Unreadable, match="DDG_BROWSER"):
        make_worker().fetch(origin.url)
    with pytest.raises(BadArgument, match="DDG_BROWSER"):
        make_worker().fetch(origin.url, backend="browser")


def test_a_browser_that_is_not_there_is_named():
    with pytest.raises(BadSetting, match=r"DDG_BROWSER .*nowhere"):
        Worker(Settings(environ={"DDG_BROWSER": "/nowhere/chrome"}))


@pytest.mark.skipif(not shutil.which("sleep"), reason="no such program")
def test_a_program_that_is_no_browser_is_an_error(profiles):
    with pytest.raises(BadSetting, match="did not start"):
        try_browser(Settings(environ=BROWSER | {"DDG_BROWSER": "sleep"}))
    assert eventually(lambda: not list(profiles.iterdir()))


@needs_chromium
@pytest.mark.skipif(not IS_ROOT, reason="not root")
def test_root_must_turn_the_sandbox_off_by_name():
    with pytest.raises(BadSetting, match="DDG_BROWSER_SANDBOX=off"):
        try_browser(Settings(environ=BROWSER | {"DDG_BROWSER_SANDBOX": "on"}))


@needs_chromium
def test_the_trial_gives_the_version_and_leaves_nothing(profiles):
    assert "Chrome" in try_browser(Settings(environ=BROWSER))
    assert not list(profiles.iterdir())
    assert eventually(lambda: not processes_using(profiles))


@needs_chromium
def test_pages_are_built_by_their_scripts(worker, origin, site):
    origin.routes |= {
        "/post": app("""
            alert('hello');
            const headers = {'Content-Type': 'application/json'};
            fetch('/api', {method: 'POST', headers, body: '{"n": 7}'})
              .then(r => r.text())
              .then(t => root.innerHTML = `<p>${t}</p><img src=/p.png><a href=b>B</a>`)"""),
        "/api": lambda e: e.reply(f"Got {e.body.decode()} as {e.headers['Content-Type']} 한국"),
        "/late": app("root.append('Menu'); setTimeout(() => root.append(' and the late text'), 1500)"),
        "/shadow": app("root.attachShadow({mode: 'open'}).innerHTML = '<p>In the shadow</p>'"),
        "/framed": app("root.innerHTML = '<p>Outside</p><iframe src=/inner></iframe>'"),
        "/inner": reply("<p>Inside the frame</p>"),
        "/route": app("root.append('Route ' + location.hash)"),
        "/plain": reply("<p>No scripts needed.</p>"),
    }
    page = worker.fetch(f"{site}/post")
    assert 'Got {"n": 7} as application/json 한국' in page.content
    assert (page.title, page.notes) == ("App", ("This was rendered in a browser",))
    assert f"{site}/b" in worker.fetch(f"{site}/post", view="links").content
    assert len(origin.requests_to("/api")) == 1
    assert worker.fetch(f"{site}/late").content == "Menu and the late text"
    assert worker.fetch(f"{site}/shadow").content == "In the shadow"
    assert "Inside the frame" in worker.fetch(f"{site}/framed").content
    assert [worker.fetch(f"{site}/route#/{name}").content for name in "ab"] == ["Route #/a", "Route #/b"]
    assert worker.fetch(f"{site}/plain").notes == ()
    assert not origin.requests_to("/p.png") + origin.requests_to("/favicon")


@needs_chromium
def test_each_page_gets_a_fresh_context_and_keeps_its_own_cookies(worker, origin, site):
    script = """fetch('/echo').then(r => r.text())
        .then(t => {root.append(t + localStorage.length); localStorage.a = 1})"""
    origin.routes |= {
        "/login": redirect("/app", Set_Cookie="session=1"),
        "/app": app(script),
        "/echo": lambda e: e.reply(f"Cookie {e.headers['Cookie']}, stored "),
    }
    assert worker.fetch(f"{site}/login", backend="browser").content == "Cookie session=1, stored 0"
    assert worker.fetch(f"{site}/app", backend="browser").content == "Cookie None, stored 0"


@needs_chromium
def test_nothing_in_a_page_reaches_an_address_that_the_rules_refuse(worker, origin, site):
    with Origin() as other, socket.socket() as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        for listener in (tcp, udp):
            listener.bind(("127.0.0.1", 0))
        tcp.listen()
        raw, stun = (f"127.0.0.1:{listener.getsockname()[1]}" for listener in (tcp, udp))
        origin.routes |= {
            "/away": redirect(other.url),
            "/worker.js": reply(f"fetch('{other.url}'); new WebSocket('ws://{raw}')", 200, "text/javascript"),
            "/leave": app(f"location = '{other.url}' + '/' + Date.now()"),
            "/": app(f"""
                new WebSocket('ws://{raw}');
                const servers = [{{urls: 'stun:{stun}'}},
                    {{urls: 'turn:{raw}?transport=tcp', username: 'a', credential: 'b'}}];
                const peer = new RTCPeerConnection({{iceServers: servers}});
                peer.createDataChannel('x'); peer.setLocalDescription();
                new Worker('/worker.js'); new SharedWorker('/worker.js');
                open('{other.url}'); open('http://{raw}');
                navigator.sendBeacon('{other.url}'); fetch('/away'); fetch('http://{raw}');
                root.innerHTML = `<iframe src="{other.url}"></iframe><iframe src="http://{raw}"></iframe>
                    <link rel=preconnect href="http://{raw}"><link rel=prefetch href="{other.url}">`;
                setTimeout(() => root.append('Tried everything'), 2000)"""),
        }
        page = worker.fetch(site, backend="browser")
        assert "Tried everything" in page.content
        assert "refused" in page.notes[0]
        assert origin.requests_to("/worker.js")
        for path in ("/away", "/leave"):
            with pytest.raises(AddressRefused):
                worker.fetch(site + path, backend="browser")
        assert not other.seen
        assert select.select([tcp, udp], [], [], 0)[0] == []


@needs_chromium
def test_a_challenge_or_an_error_never_reaches_the_browser(worker, origin, site):
    solver = "<script>fetch('/solved')</script>"
    origin.routes |= {
        "/403": reply(solver, 403),
        "/200": reply(f"<title>Just a moment...</title><form id=challenge-form></form>{solver}"),
        "/file": reply("a,b", 200, "text/csv"),
    }
    for path, error in {"/403": Blocked, "/200": Blocked, "/404": HTTPStatusError}.items():
        for backend in ("auto", "browser"):
            with pytest.raises(error):
                worker.fetch(site + path, backend=backend)
    assert not origin.requests_to("/solved")
    assert worker.fetch(f"{site}/file", backend="browser").content == "a,b"


@needs_chromium
@pytest.mark.parametrize(
    "restless", ["setInterval(() => root.append(' more'), 20)", "setTimeout(() => { for (;;); }, 50)"]
)
def test_a_page_that_never_settles_gives_what_it_has_and_says_so(worker, origin, site, monkeypatch, restless):
    origin.routes |= {"/": app(f"root.append('So far'); {restless}"), "/calm": app("root.append('Calm')")}
    assert worker.fetch(f"{site}/calm").content == "Calm"
    monkeypatch.setattr(renderer, "MAX_SETTLING_SECONDS", 4)
    page = worker.fetch(site)
    assert page.content.startswith("So far")
    assert "had not settled" in page.notes[0]


@needs_chromium
def test_a_pages_requests_are_capped(worker, origin, site, monkeypatch):
    monkeypatch.setattr(interception, "MAX_REQUESTS", 5)
    origin.routes["/"] = app("root.append('Busy'); for (let n = 0; n < 30; n++) fetch('/n/' + n)")
    assert "more than one page may load" in worker.fetch(site, backend="browser").notes[0]
    assert len(origin.seen) == 5


@needs_chromium
def test_the_browser_is_started_again_if_it_dies_and_stops_when_idle(
    worker, origin, site, profiles, monkeypatch
):
    origin.routes["/*"] = app("root.append('Built')")
    assert worker.fetch(f"{site}/1").content == "Built"
    os.killpg(os.getpgid(min(processes_using(profiles))), signal.SIGKILL)
    monkeypatch.setattr(renderer, "IDLE_SECONDS", 0)
    assert worker.fetch(f"{site}/2").content == "Built"
    assert eventually(lambda: not (processes_using(profiles) or list(profiles.iterdir())))


@needs_chromium
def test_a_killed_server_leaves_no_browser_and_no_profile(origin, variables, profiles):
    origin.routes["/"] = app("root.append('Built')")
    with StdioServer(**variables, **BROWSER, TMPDIR=str(profiles), DDG_TIMEOUT="55") as server:
        assert "Built" in text_of(server.call("fetch_content", url=origin.url))
        server.process.kill()
    assert eventually(lambda: not (processes_using(profiles) or list(profiles.iterdir())))
