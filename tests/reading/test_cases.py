"""Small pages that other readers' bug reports were reduced to, read through a worker."""

import pytest

from ddg_worker import replies
from tests.support.origin import reply
from tests.support.shared import DATA, index_of, needs_shared

CASES = [case for case in index_of("cases") if not case["file"].endswith(".pdf")]


@needs_shared
@pytest.mark.parametrize("case", CASES, ids=[case["file"] for case in CASES])
def test_the_reply_holds_what_the_page_means(case, origin, make_worker):
    body = (DATA / "cases" / case["file"]).read_bytes()
    origin.routes[f"/{case['file']}"] = reply(body, content_type=case["content_type"])
    text = replies.fetch_reply(
        make_worker().fetch(f"{origin.url}/{case['file']}", **case["arguments"]), "text"
    )
    assert [phrase for phrase in case["must"] if phrase not in text] == [], case["why"]
    assert [phrase for phrase in case["must_not"] if phrase in text] == [], case["why"]
