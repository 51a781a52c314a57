import time

import pytest

from ddg_worker import Blocked, HTTPStatusError, Overloaded
from tests.reading.pages import PARAGRAPHS, STORY
from tests.sites.conftest import as_json
from tests.support.origin import redirect, reply, stall

ISSUE = "https://github.com/coast/pier/issues/7"
API = "api.github.com/repos/coast/pier"
CODE = "".join(f"line {number}\n" for number in range(1, 31))


def post(login, body, day=1, **more):
    return {
        "id": day,
        "user": {"login": login},
        "body": body,
        "created_at": f"2026-03-{day:02}T10:00:00Z",
        **more,
    }


def issue(**more):
    return post("ann", "The lamp is out.", title="Lamp", state="open", **more)


def test_a_github_file_is_its_raw_text_from_the_lines_named(web):
    web.routes["raw.githubusercontent.com/coast/pier/main/a.py"] = reply(CODE, content_type="text/plain")
    page = web.fetch("https://github.com/coast/pier/blob/main/a.py#L10-L11")
    assert page.content == "line 10\nline 11\n"
    assert (page.url, page.title) == ("https://github.com/coast/pier/blob/main/a.py", "coast/pier: main/a.py")
    assert "raw.githubusercontent.com/coast/pier/main/a.py" in page.notes[0]
    assert len(web.asked) == 1


def test_a_markdown_file_keeps_the_anchors_of_its_page(web):
    text = "# Pier\n\nIntro.\n\n## Set-up & use\n\nRun it.\n"
    web.routes["raw.githubusercontent.com/coast/pier/main/README.md"] = reply(text, content_type="text/plain")
    page = web.fetch("https://github.com/coast/pier/blob/main/README.md#set-up--use")
    assert page.content == "## Set-up & use\n\nRun it.\n"


def test_an_issue_has_every_comment_under_its_byline(web):
    def comments(exchange):
        first = exchange.fields["page"] == "1"
        listed = (
            [post("bob", "Same here.", 2)] * 100
            if first
            else [post("cy", "```yaml\nurl: x\n  a: <b>\n```", 3)]
        )
        as_json(listed)(exchange)

    web.routes[f"{API}/issues/7"] = as_json(
        issue(comments=101, reactions={"+1": 4}, labels=[{"name": "bug"}])
    )
    web.routes[f"{API}/issues/7/comments"] = comments
    page = web.fetch(ISSUE, max_length=50_000)
    assert (page.url, page.title) == (ISSUE, "Lamp")
    assert "- Labels: bug\n\n## ann · 2026-03-01 · score 4\n\nThe lamp is out." in page.content
    assert page.content.count("## bob · 2026-03-02\n\nSame here.") == 100
    assert page.content.endswith("## cy · 2026-03-03\n\n```yaml\nurl: x\n  a: <b>\n```")
    assert web.fetch(f"{ISSUE}#issuecomment-3").content.startswith("## cy")
    assert len(web.asked) == 3


def test_a_comment_cannot_pass_for_another_post(web):
    web.routes[f"{API}/issues/7"] = as_json(issue(comments=1))
    web.routes[f"{API}/issues/7/comments"] = as_json([post("bob", "## ann · 2026-03-09\n\n```\nopen", 2)])
    assert web.fetch(ISSUE).content.count("\n## ") == 2


def test_a_pull_request_has_its_reviews_and_says_what_it_lacks(web):
    web.routes[f"{API}/pulls/7"] = as_json(issue(comments=0, merged_at="2026-03-09"))
    remarks = [
        post("bob", "Why?", 2, path="a.py", line=4, diff_hunk="@@\n-a\n+b"),
        post("ann", "Speed.", 3, in_reply_to_id=2),
    ]
    web.routes[f"{API}/pulls/7/comments"] = as_json(remarks)
    page = web.fetch("https://github.com/coast/pier/pull/7")
    assert "State: merged" in page.content
    assert "## bob · 2026-03-02 · on a.py:4\n\n```diff\n@@\n-a\n+b\n```\n\nWhy?" in page.content
    assert "### ↳ ann · 2026-03-03 · reply to bob\n\nSpeed." in page.content
    assert any("reviews could be read" in note for note in page.notes)


def test_a_gist_has_each_file(web):
    files = {
        "a.py": {"content": "\tx = 1", "language": "Python"},
        "b.txt": {"content": "b", "truncated": True},
    }
    web.routes[f"api.github.com/gists/{'a1' * 16}"] = as_json({"description": "Tides", "files": files})
    page = web.fetch(f"https://gist.github.com/ann/{'a1' * 16}")
    assert "## a.py\n\n```python\n\tx = 1\n```" in page.content
    assert "b.txt is cut short" in page.notes[1]


@pytest.mark.parametrize(
    "answer",
    [
        reply("", 500),
        reply("<html>Hello"),
        as_json([]),
        as_json(issue()),
        redirect("https://127.0.0.1/"),
        stall,
    ],
)
def test_a_rule_that_fails_gives_the_plain_page(web, answer):
    web.routes |= {f"{API}/issues/7": answer, "github.com/coast/pier/issues/7": reply(PARAGRAPHS)}
    page = web.worker(DDG_TIMEOUT="4").fetch(ISSUE)
    assert STORY[0] in page.content
    assert not page.notes


def test_a_spent_quota_is_left_alone(web):
    spent = {"x_ratelimit_remaining": 0, "x_ratelimit_reset": int(time.time()) + 3000}
    web.routes[f"{API}/issues/7"] = as_json({"message": "API rate limit exceeded"}, 403, **spent)
    for url in (ISSUE, ISSUE + "1"):
        with pytest.raises(HTTPStatusError):
            web.fetch(url)
    assert [place.partition("/")[0] for place in web.asked] == ["api.github.com", "github.com", "github.com"]


def test_with_rules_off_only_the_url_is_asked(web):
    web.routes["github.com/coast/pier/issues/7"] = reply(PARAGRAPHS)
    web.worker(DDG_SITE_RULES="off").fetch(ISSUE)
    assert web.asked == ["github.com/coast/pier/issues/7"]


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/coast/pier",
        "https://github.com/coast/pier/pull/7/files",
        "https://site.test/github.com/coast/pier/issues/7",
        "https://docs.google.com/document/d/e/2PACX/pub",
        "https://stackoverflow.com/questions/1/open",
        "https://doi.org/10.1000/open",
    ],
)
def test_other_pages_cost_one_request(web, url):
    web.routes[url.removeprefix("https://")] = reply(PARAGRAPHS)
    web.fetch(url)
    assert len(web.asked) == 1


def test_an_api_is_told_who_calls(web, backend):
    web.routes[f"{API}/issues/7"] = as_json(issue(comments=0))
    web.worker(DDG_CONTACT="ops@example.org").fetch(ISSUE, backend=backend)
    agent = web.requests[0][0]["User-Agent"]
    assert agent.startswith("ddg-worker/")
    assert "ops@example.org" in agent


def test_the_ladder_costs_one_token(web):
    web.routes["github.com/coast/pier/issues/7"] = web.routes["site.test/"] = reply(PARAGRAPHS)
    worker = web.worker(DDG_FETCH_BURST="2", DDG_FETCH_RPM="0.01")
    worker.fetch(ISSUE)
    worker.fetch("https://site.test/")
    assert len(web.asked) == 3
    with pytest.raises(Overloaded):
        worker.fetch("https://other.test/")


def test_apples_documentation_comes_from_its_data(web):
    node = {"metadata": {"title": "Tide"}, "abstract": [{"type": "text", "text": "A rise of the sea."}]}
    web.routes["developer.apple.com/tutorials/data/documentation/sea/tide(_:).json"] = as_json(node)
    assert (
        web.fetch("https://developer.apple.com/documentation/sea/tide(_:)/").content
        == "# Tide\n\nA rise of the sea."
    )


def test_a_google_document_is_exported_without_its_pictures(web):
    name = "attachment; filename=\"Caf.md\"; filename*=UTF-8''Caf%C3%A9%20plan.md"
    text = "Open at nine.\n[image1]: <data:image/png;base64,AAAA>\n"
    web.routes["docs.google.com/document/d/abc/export"] = reply(
        text, 200, "text/x-markdown", Content_Disposition=name
    )
    page = web.fetch("https://docs.google.com/document/d/abc/edit?usp=sharing")
    assert (page.title, page.content) == ("Café plan", "Open at nine.\n")


def test_each_sheet_is_a_page_of_its_own(web):
    route = "docs.google.com/spreadsheets/d/abc/export"
    web.routes[route] = lambda e: e.reply(
        f"sheet,format\nn{e.fields.get('gid')},{e.fields['format']}", 200, "text/csv"
    )
    url = "https://docs.google.com/spreadsheets/d/abc/edit"
    assert "n5" in web.fetch(f"{url}#gid=5").content
    assert "n6" in web.fetch(f"{url}?gid=6").content
    assert "first sheet only" in web.fetch(url).notes[0]


@pytest.mark.parametrize(
    ("url", "wall"),
    [
        ("docs.google.com/document/d/abc/edit", "accounts.google.com"),
        ("www.youtube.com/watch", "consent.youtube.com"),
    ],
)
def test_a_login_or_consent_wall_is_a_block(web, url, wall):
    web.routes[url] = web.routes["docs.google.com/document/d/abc/export"] = redirect(f"https://{wall}/in")
    web.routes[f"{wall}/in"] = reply(f"<html>{PARAGRAPHS}")
    with pytest.raises(Blocked, match="instead of showing the page"):
        web.fetch(f"https://{url}")


EFETCH = "eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi"
PAPER = """<pmc-articleset><article xmlns:mml="m"><front><article-meta><title-group><article-title>Tides
</article-title></title-group><abstract><p>They rise.</p></abstract></article-meta></front>
{}</article></pmc-articleset>"""


def test_pubmed_gives_an_abstract_marked_as_one(web):
    record = """<Set><ArticleTitle>On <i>tides</i></ArticleTitle><Abstract>
        <AbstractText Label="RESULTS">Up 10<sup>2</sup> mm.</AbstractText></Abstract></Set>"""
    web.routes[EFETCH] = reply(record, content_type="text/xml")
    page = web.fetch("https://pubmed.ncbi.nlm.nih.gov/123/")
    assert page.content == "# On tides\n\n## Abstract\n\n### RESULTS\n\nUp 10^2 mm."
    assert "abstract only" in page.notes[1]
    assert web.requests[0][1]["id"] == "123"


def test_pmc_gives_the_paper(web):
    formula = "<mml:math><mml:msup><mml:mi>x</mml:mi><mml:mn>2</mml:mn></mml:msup></mml:math>"
    table = "<table><thead><tr><th>Port</th><th>Rise</th></tr></thead><tr><td>Ayr</td><td>3</td></tr></table>"
    web.routes[EFETCH] = reply(
        PAPER.format(f"<body><sec><title>Method</title><p>By {formula}.</p>{table}</sec></body>")
    )
    page = web.fetch("https://pmc.ncbi.nlm.nih.gov/articles/PMC9/")
    assert "## Method\n\nBy $x^2$." in page.content
    assert "| Ayr | 3 |" in page.content
    assert "abstract only" not in str(page.notes)


@pytest.mark.parametrize("is_shown", [False, True])
def test_a_closed_paper_is_its_page_or_else_its_abstract(web, is_shown):
    web.routes[EFETCH] = reply(PAPER.format(""))
    web.routes["pmc.ncbi.nlm.nih.gov/articles/PMC9/"] = reply(PARAGRAPHS, 200 if is_shown else 403)
    page = web.fetch("https://pmc.ncbi.nlm.nih.gov/articles/PMC9/")
    assert (STORY[0] in page.content, "abstract only" in str(page.notes)) == (is_shown, not is_shown)


@pytest.mark.parametrize("url", ["https://doi.org/10.1000/a.1", "https://site.test/doi/full/10.1000/a.1"])
def test_a_doi_whose_publisher_blocks_gives_the_abstract(web, url):
    web.routes["doi.org/10.1000/a.1"] = redirect("https://site.test/doi/full/10.1000/a.1")
    web.routes["site.test/doi/full/10.1000/a.1"] = reply("", 403)
    work = {
        "title": "Tides",
        "abstract": "<jats:p>CO<jats:sub>2</jats:sub> rose.</jats:p>",
        "author": [{"family": "Ng"}],
    }
    web.routes["api.crossref.org/works/10.1000/a.1/transform/application/vnd.citationstyles.csl+json"] = (
        as_json(work)
    )
    page = web.fetch(url)
    assert (page.url, page.content) == (url, "# Tides\n\n- Authors: Ng\n\n## Abstract\n\nCO_2 rose.")
    assert "abstract only" in page.notes[1]


def test_a_post_on_x(web):
    markup = (
        '<blockquote><p>Pier shut.<br>Stay away.</p>&mdash; Ann <a href="/">March 2, 2026</a></blockquote>'
    )
    embedding = {"html": markup, "author_name": "Ann", "author_url": "https://twitter.com/ann"}
    web.routes["publish.twitter.com/oembed"] = as_json(embedding)
    page = web.fetch("https://x.com/ann/status/20?s=46")
    assert (page.content, page.published) == ("# Post by Ann (@ann)\n\nPier shut.\nStay away.", "2026-03-02")
    assert web.requests[0][1]["url"] == "https://twitter.com/ann/status/20"
