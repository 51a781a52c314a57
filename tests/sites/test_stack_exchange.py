import gzip
import json

import pytest

from ddg_worker import Blocked
from tests.sites.conftest import as_json
from tests.support.origin import reply

API = "api.stackexchange.com/2.3"
URL = "https://stackoverflow.com/questions/1/tides"


def post(name, body, score, **more):
    return {
        "owner": {"display_name": name},
        "body": body,
        "score": score,
        "creation_date": 1772445600,
        **more,
    }


QUESTION = post(
    "Zo&#235;", "<p>Why <a href='/q/5'>two</a>?</p>", 12, title="Why &quot;tides&quot;?", answer_count=2
)
ANSWERS = [
    post("Bob", "<p>Wind.", -1, answer_id=2),
    post("Cy", "<h1>Moon</h1>", 30, answer_id=3, is_accepted=True),
]
COMMENT = post("Di", "And the sun.", 2, post_id=3)
THREAD = """# Why "tides"?

## Zoë · 2026-03-02 · score 12

Why two?

## Cy · accepted · 2026-03-02 · score 30

### Moon

### ↳ Di · 2026-03-02 · score 2 · reply to Cy

And the sun.

## Bob · 2026-03-02 · score -1

Wind."""
WHOLE = {"items": [QUESTION | {"answers": [ANSWERS[0], ANSWERS[1] | {"comments": [COMMENT]}]}]}


@pytest.fixture
def web(web):
    for path in ("questions/1/tides", "q/1", "q/9", "a/3"):
        web.routes[f"stackoverflow.com/{path}"] = reply("<title>Just a moment...</title>", 403)
    web.routes[f"{API}/filters/create"] = as_json({"items": [{"filter": "!all"}]})
    web.routes[f"{API}/questions/1"] = web.routes[f"{API}/questions/9"] = as_json(WHOLE)
    return web


def calls(web):
    return [place.removeprefix(API) for place in web.asked if place.startswith(API)]


def test_a_walled_question_takes_one_call(web):
    page = web.fetch(URL)
    assert (page.url, page.content) == (URL, THREAD)
    assert web.requests[-1][1] == {"site": "stackoverflow.com", "filter": "!all"}
    assert (
        "[two](https://stackoverflow.com/q/5)"
        in web.fetch("https://stackoverflow.com/q/9", links=True).content
    )
    assert calls(web) == ["/filters/create", "/questions/1", "/questions/9"]


def test_a_call_is_not_repeated_within_a_minute(web):
    web.routes[f"{API}/answers/3"] = as_json({"items": [{"question_id": 1}]})
    for url in (URL, "https://stackoverflow.com/q/1", "https://stackoverflow.com/a/3"):
        assert web.fetch(url).content == THREAD
    assert calls(web).count("/questions/1") == 1


def test_without_a_filter_the_parts_are_asked_for(web):
    del web.routes[f"{API}/filters/create"]
    web.routes[f"{API}/questions/1"] = reply(gzip.compress(json.dumps({"items": [QUESTION]}).encode()))
    web.routes[f"{API}/questions/1/answers"] = as_json({"items": ANSWERS})
    web.routes[f"{API}/posts/1;2;3/comments"] = as_json({"items": [COMMENT]})
    assert web.fetch(URL).content == THREAD


@pytest.mark.parametrize("limit", [{"backoff": 600}, {"quota_remaining": 0}])
def test_no_call_follows_a_back_off_or_the_last_of_the_quota(web, limit):
    web.routes[f"{API}/questions/1"] = as_json({"items": [QUESTION], **limit})
    assert "answers could not be read" in str(web.fetch(URL).notes)
    with pytest.raises(Blocked, match=r"HTTP 403.*allows no request for \d+ s"):
        web.fetch("https://stackoverflow.com/q/9")
    assert calls(web) == ["/filters/create", "/questions/1"]


def test_a_throttle_is_quoted_and_obeyed(web):
    refusal = {"error_id": 502, "error_message": "too many requests, more available in 700 seconds"}
    web.routes[f"{API}/questions/1"] = as_json(refusal, 400)
    for url, words in ((URL, "too many requests"), ("https://stackoverflow.com/q/9", "allows no request")):
        with pytest.raises(Blocked, match=words):
            web.fetch(url)
    assert len(calls(web)) == 2


def test_a_missing_question_is_not_looked_for(web):
    with pytest.raises(Exception, match="404"):
        web.fetch("https://stackoverflow.com/q/8")
    assert not calls(web)
