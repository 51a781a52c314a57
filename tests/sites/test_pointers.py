import json

import pytest

from ddg_worker import Unreadable
from ddg_worker.cli.main import main
from ddg_worker.errors import NeedsScripts
from ddg_worker.pages.sources.pointed import MAX_FOLLOWED
from tests.reading.pages import PARAGRAPHS, STORY
from tests.sites.conftest import as_json
from tests.support.origin import reply

URL = "https://site.test/docs/"
SHELL = "<!doctype html><title>Docs</title><div id=app></div><script src=app.js></script>"
TWIN = '<link rel=alternate type="text/markdown" href="index.md">'
FRAMESET = '<title>Tides</title><frameset cols="200,*"><frame src=menu><frame src=main name=main></frameset>'
SPEC = {"openapi": "3.1.0", "info": {"title": "Tides"}, "paths": {"/tide": {"get": {"summary": "Next tide"}}}}
YAML = "openapi: 3.1.0\ninfo: {title: Tides}\npaths:\n  /tide:\n    get:\n      summary: Next tide\n"


def markdown(text):
    return reply(text, content_type="text/markdown")


def test_a_lone_frame_is_read_in_the_pages_name(web):
    tracker = (
        '<iframe src="/count" width=0 height=0></iframe><noscript><iframe src="/tag"></iframe></noscript>'
    )
    web.routes["site.test/docs/"] = reply(
        f'<title>Blog</title><iframe src="//other.test/a/post"></iframe>{tracker}'
    )
    web.routes["other.test/a/post"] = reply(
        f'{PARAGRAPHS}<p>See <a href="more">the plans</a> of the new pier.'
    )
    page = web.fetch(URL)
    assert (page.url, page.title) == (URL, "Blog")
    assert STORY[0] in page.content
    assert page.notes == ("The text comes from the page's frame at https://other.test/a/post",)
    assert "(https://other.test/a/more)" in web.fetch(URL, links=True, view="full").content
    assert len(web.asked) == 2


@pytest.mark.parametrize(
    "markup",
    [
        FRAMESET,
        '<frameset rows="80%,20%"><frame src=main><frame src=menu></frameset>',
        '<frameset rows="90,*"><frame src=top><frameset cols="*,3*"><frame src=menu><frame src=main>',
    ],
)
def test_a_framesets_largest_frame_is_read_and_the_others_are_named(web, markup):
    web.routes |= {"site.test/docs/": reply(markup), "site.test/docs/main": reply(PARAGRAPHS)}
    page = web.fetch(URL)
    assert STORY[0] in page.content
    assert f"{URL}menu" in page.notes[1]


@pytest.mark.parametrize(("frame", "note"), [(PARAGRAPHS, "around the frame"), ("<p>Hi", "says less")])
def test_a_frame_under_a_heading_is_read_if_it_says_more(web, frame, note):
    web.routes |= {"site.test/docs/": reply("<h1>Timetable</h1><iframe src=/f>"), "site.test/f": reply(frame)}
    assert note in str(web.fetch(URL).notes)


def test_a_frame_that_cannot_be_read_is_named_once(web):
    web.routes["site.test/docs/"] = reply("<h1>Timetable</h1><iframe src=/f>")
    assert str(web.fetch(URL).notes).count("site.test/f") == 1


def test_a_frameset_that_cannot_be_followed_lists_its_frames(web):
    web.routes["site.test/docs/"] = reply(FRAMESET)
    page = web.fetch(URL)
    assert f"- {URL}main (main)\n- {URL}menu" in page.content
    assert "HTTP 404" in page.notes[0]


def test_a_saved_frameset_lists_its_frames(tmp_path, capsys):
    (path := tmp_path / "tides.html").write_text(FRAMESET)
    main(["fetch", str(path)])
    assert "/main (main)" in capsys.readouterr().out


@pytest.mark.parametrize(
    "markup",
    [
        f'{TWIN}{PARAGRAPHS}<iframe src=/f></iframe><script>SwaggerUIBundle({{url: "a.json"}})</script>',
        f'{TWIN}<p>{STORY[0]}</p><iframe src="/frame"></iframe>',
        '<h1>Our film</h1><iframe src="//other.test/embed/1" allow="autoplay; encrypted-media"></iframe>',
        f'{TWIN}<header>{PARAGRAPHS}<iframe src="/frame"></iframe>',
        '<h1>Two charts</h1><iframe src="/a"></iframe><iframe src="/b"></iframe>',
    ],
)
def test_an_ordinary_page_costs_no_extra_request(web, markup):
    web.routes["site.test/docs/"] = reply(markup, Vary="Accept")
    web.fetch(URL)
    assert len(web.asked) == 1


def test_a_frame_obeys_the_address_rules(web, origin):
    web.routes["site.test/docs/"] = reply(f'<iframe src="{origin.url}/"></iframe>')
    with pytest.raises(Unreadable, match="not a public address"):
        web.fetch(URL)
    assert not origin.seen


def test_pages_that_point_at_each_other_are_asked_once(web):
    web.routes["site.test/docs/"] = reply(f'{SHELL}<iframe src="/b"></iframe>')
    web.routes["site.test/b"] = reply(
        '<link rel=alternate type=text/markdown href="/b"><iframe src="/docs/"></iframe>'
    )
    with pytest.raises(NeedsScripts):
        web.fetch(URL)
    assert web.asked == ["site.test/docs/", "site.test/b", "site.test/b"]


def test_an_endless_chain_of_frames_is_cut(web):
    web.routes["site.test/f"] = lambda e: e.reply(f'<iframe src="?n={int(e.fields["n"]) + 1}"></iframe>')
    with pytest.raises(Unreadable, match="too many"):
        web.fetch("https://site.test/f?n=0")
    assert len(web.asked) == 1 + MAX_FOLLOWED


def test_with_rules_off_the_place_is_only_named(web):
    web.routes["site.test/docs/"] = reply(SHELL + TWIN)
    with pytest.raises(NeedsScripts, match=r"index\.md was not read: DDG_SITE_RULES is off.*DDG_BROWSER"):
        web.worker(DDG_SITE_RULES="off").fetch(URL)
    assert len(web.asked) == 1


@pytest.mark.parametrize(
    "shell", [reply(SHELL + TWIN), reply(SHELL, Link='<index.md>; rel="alternate"; type="text/markdown"')]
)
def test_a_markdown_twin(web, shell):
    web.routes |= {"site.test/docs/": shell, "site.test/docs/index.md": markdown("# Tides\n\n<p>Twice.</p>")}
    page = web.fetch(URL)
    assert (page.url, page.title, page.content) == (URL, "Tides", "# Tides\n\n<p>Twice.</p>")


def test_markdown_is_asked_for_only_as_a_second_try(web):
    def negotiate(exchange):
        (markdown("Twice.") if "markdown" in exchange.headers["Accept"] else reply(SHELL, Vary="Accept"))(
            exchange
        )

    web.routes["site.test/docs/"] = negotiate
    assert web.fetch(URL).content == "Twice."
    assert len(web.asked) == 2


@pytest.mark.parametrize("twin", [reply(SHELL), markdown(SHELL), reply("", 406), markdown("")])
def test_a_twin_that_is_none_leaves_a_shell_that_needs_scripts(web, twin):
    web.routes |= {"site.test/docs/": reply(SHELL + TWIN), "site.test/docs/index.md": twin}
    with pytest.raises(NeedsScripts):
        web.fetch(URL)


@pytest.mark.parametrize(
    ("settings", "route", "path"),
    [
        ("// basePath: '/no',\n", "", "site.test/docs/README.md"),
        ("", "#/guide?id=a", "site.test/docs/guide.md"),
        ("", "#/zh/", "site.test/docs/zh/README.md"),
        ("homepage: 'home.md'", "#/", "site.test/docs/home.md"),
        ("basePath: 'https://other.test/md/', ext: '.txt'", "#/a/b", "other.test/md/a/b.txt"),
        ("alias: {'/zh/(.*)': '/cn/$1'}", "#/zh/a", "site.test/docs/cn/a.md"),
        (
            "alias: {'(.*)(.*)(.*)x': '/no', '.*?/log': 'https://other.test/LOG.md'}",
            "#/log",
            "other.test/LOG.md",
        ),
    ],
)
def test_a_docsify_route(web, settings, route, path):
    web.routes["site.test/docs/"] = reply(f"{SHELL}<script>window.$docsify = {{\n{settings}}}</script>")
    web.routes[path] = markdown("Twice.")
    page = web.fetch(URL + route)
    assert (page.url, page.content) == (URL + route, "Twice.")


def test_a_docc_site(web):
    web.routes["site.test/kit/documentation/tide/"] = reply(f'{SHELL}<script>var baseUrl = "/kit/"</script>')
    web.routes["site.test/kit/data/documentation/tide.json"] = as_json({"metadata": {"title": "Tide"}})
    assert web.fetch("https://site.test/kit/documentation/tide/").content == "# Tide"


@pytest.mark.parametrize(
    "viewer",
    [
        "<script>SwaggerUIBundle({url: '/spec', dom_id: '#ui'})</script>",
        "<script>SwaggerUIBundle({url: location.origin + '/spec.yaml'})</script>",
        '<script>SwaggerUIBundle({urls: [{"url": "\\/spec", "name": "v1"}]})</script>',
        "<div id=swagger-ui></div><script src=swagger-initializer.js></script>",
        "<div id=swagger-ui></div><script src=swagger-ui-init.js></script>",
        '<redoc spec-url="/spec.yaml"></redoc>',
        '<script>Redoc.init("/spec", {})</script>',
        f"<script>Redoc.init({json.dumps(SPEC)})</script>",
        '<script id=api-reference data-url="/spec"></script>',
        f"<script id=api-reference type=application/yaml>{YAML}</script>",
        "<script>Scalar.createApiReference('#app', {\n url: '/spec.yaml' })</script>",
    ],
)
def test_the_description_behind_a_viewer(web, viewer):
    starter = 'SwaggerUIBundle({url: "https://petstore.swagger.io/v2/swagger.json", "configUrl" : "/config"})'
    web.routes |= {
        "site.test/docs/": reply(SHELL + viewer),
        "site.test/spec": as_json(SPEC),
        "site.test/spec.yaml": reply(YAML, content_type="application/yaml"),
        "site.test/config": as_json({"url": "/spec"}),
        "site.test/docs/swagger-initializer.js": reply(starter, content_type="text/javascript"),
        "site.test/docs/swagger-ui-init.js": reply(
            f'var options = {{"swaggerDoc": {json.dumps(SPEC)}}};', 200, ""
        ),
    }
    page = web.fetch(URL)
    assert (page.url, page.content) == (URL, "# Tides\n\n## Operations\n\n### GET /tide: Next tide")
    assert "API description" in page.notes[0]
