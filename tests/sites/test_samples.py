"""Real pages and replies, where they are beside the checkout."""

import json
import re

import pytest

from ddg_worker import Blocked
from tests.support.origin import reply
from tests.support.shared import DATA, index_of, needs_shared

pytestmark = needs_shared
SAMPLES = {item["file"]: item for item in (index_of("reach") or {"items": []})["items"]}
EFETCH = "eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi"


def served(name):
    return reply((DATA / "reach" / name).read_bytes(), content_type=SAMPLES[name]["content_type"])


def assert_phrases(page, name):
    def bare(text):
        return re.sub(r"[\W_]", "", text).lower()

    text = bare(page.title + page.content)
    assert [phrase for phrase in SAMPLES[name]["must_contain"] if bare(phrase) not in text] == []
    assert [phrase for phrase in SAMPLES[name].get("must_not_contain", []) if bare(phrase) in text] == []


@pytest.mark.parametrize(
    "name", [name for name, item in SAMPLES.items() if name.endswith("html") and item["must_contain"]]
)
def test_a_page_gives_its_phrases(web, name):
    web.routes |= {
        "site.test/": served(name),
        "site.test/README.md": served("pages/docsify-README.md"),
        "site.test/api/v3/openapi.json": served("pages/petstore.yaml"),
    }
    assert_phrases(web.fetch("https://site.test/"), name)


def test_the_consent_page_is_a_block(web):
    web.routes["site.test/"] = served("pages/youtube-consent.html")
    with pytest.raises(Blocked, match="consent"):
        web.fetch("https://site.test/")


@pytest.mark.parametrize(
    ("name", "url", "place"),
    [
        ("apple-docc.json", "developer.apple.com/documentation/foundation/nsdata/getbytes(_:)", None),
        ("apple-docc.json", "site.test/documentation/a", "site.test/data/documentation/a.json"),
        ("pubmed-efetch.xml", "pubmed.ncbi.nlm.nih.gov/27797938/", EFETCH),
        ("pmc-jats.xml", "pmc.ncbi.nlm.nih.gov/articles/PMC1790863/", EFETCH),
        ("crossref-csl.json", "doi.org/10.1126/science.169.3946.635", None),
    ],
)
def test_a_reply_gives_its_phrases(web, name, url, place):
    name = f"replies/{name}"
    web.routes[url] = served("pages/docc-shell.html")
    web.routes[place or SAMPLES[name]["url"].removeprefix("https://")] = served(name)
    assert_phrases(web.fetch(f"https://{url}", max_length=100_000), name)


def test_an_issues_page_gives_its_embedded_comments(web):
    name = "replies/github-issue-query.json"
    data = {"payload": {"preloadedQueries": [{"result": json.loads((DATA / "reach" / name).read_bytes())}]}}
    script = json.dumps(data).replace("<", "\\u003c")
    page = f'<script type="application/json" data-target="react-app.embeddedData">{script}</script>'
    web.routes["github.com/react/react/issues/35000"] = reply(page)
    assert_phrases(web.fetch(SAMPLES[name]["url"]), name)
