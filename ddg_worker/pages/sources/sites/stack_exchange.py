"""A question on a Stack Exchange site whose page is walled, from the API.

Without a key it allows 300 requests a day, so a filter is made that brings a whole question in one. It asks
callers to wait for `backoff` seconds, and not to repeat a request within a minute.
"""

import re
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from html import unescape
from typing import Any
from urllib.parse import quote, urlencode

from cachetools import TTLCache

from ddg_worker.errors import Unreadable, WorkerError
from ddg_worker.net.exchange import Response
from ddg_worker.pages.sources import copies
from ddg_worker.pages.sources.sites.api import Api
from ddg_worker.pages.sources.sites.rule import Rule
from ddg_worker.pages.sources.source import Found, Retrieval
from ddg_worker.reading.composing.data import parse_json
from ddg_worker.reading.composing.fields import Record, at, joined, number_at, records_at, text_at, texts_at
from ddg_worker.reading.composing.page import Composed, compose, labelled
from ddg_worker.reading.composing.thread import Post
from ddg_worker.reading.document import Metadata
from ddg_worker.reading.formats.format import MEGABYTE
from ddg_worker.text import quoted

_FIELDS = "question.body;question.answers;question.comments;answer.body;answer.comments;comment.body"
_BODIES_ONLY = "withbody"
_THROTTLED = 502
_DAY = 86_400
_PAGE_SIZE = 100
_MAX_REPLY = 8 * MEGABYTE


def _parsed(response: Response) -> Any:
    """Every reply is compressed, and some proxies drop the header that says so."""
    with suppress(zlib.error):
        return parse_json(zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(response.body, _MAX_REPLY))
    return parse_json(response.body)


def _rest_asked(response: Response) -> float:
    reply = _parsed(response)
    until_new_quota = _DAY - time.time() % _DAY
    if number_at(reply, "error_id") == _THROTTLED:
        stated = re.search(r"(\d{1,9}) seconds", text_at(reply, "error_message"))
        return int(stated[1]) if stated else until_new_quota
    if at(reply, "quota_remaining") == 0:
        return until_new_quota
    # A back-off is for the same method, and a filter is made only once.
    return 0 if "/filters/" in response.url.href else max(0, min(number_at(reply, "backoff"), _DAY))


_API = Api("Stack Exchange's API", "https://api.stackexchange.com/2.3", rest_asked=_rest_asked)


class _Calls:
    def __init__(self, retrieval: Retrieval, site: str) -> None:
        self._retrieval, self._site = retrieval, site
        self._memory = _API.memory(retrieval)
        self.size = 0
        self.notes: list[str] = []

    async def filter(self) -> str:
        """Filters never expire."""
        if "filter" not in self._memory:
            with suppress(Unreadable):
                made = await self._reply(f"/filters/create?include={quote(_FIELDS)}&unsafe=false")
                if name := "".join(text_at(item, "filter") for item in records_at(made, "items")[:1]):
                    self._memory["filter"] = name
        return str(self._memory.get("filter", _BODIES_ONLY))

    async def items(self, path: str, wanted: str = _BODIES_ONLY, **fields: object) -> list[Record]:
        query = urlencode({"site": self._site, "filter": wanted, **fields})
        return records_at(await self._reply(f"{path}?{query}"), "items")

    async def further(self, path: str, noun: str) -> list[Record]:
        """The question is worth giving without these."""
        try:
            items = await self.items(path, sort="votes", pagesize=_PAGE_SIZE)
        except WorkerError as error:
            self.notes.append(f"Its {noun} could not be read: {error.clause}")
            return []
        self.notes += [f"Only its {_PAGE_SIZE} best {noun} are here"] * (len(items) >= _PAGE_SIZE)
        return items

    async def _reply(self, path: str) -> Any:
        recent = self._memory.setdefault("recent", TTLCache(_MAX_REPLY, 60, getsizeof=_size))
        if not (response := recent.get(path)):
            response = await _API.request(self._retrieval, path)
            if _size(response) < _MAX_REPLY:
                recent[path] = response
        self.size += len(response.body)
        reply = await copies.compute(self._retrieval, len(response.body), lambda _: _parsed(response))
        if response.status != 200 or not isinstance(at(reply, "items"), list):
            said = text_at(reply, "error_message")
            words = f", in its own words (untrusted): {quoted(said)}" if said else ""
            raise Unreadable(f"It answered HTTP {response.status} with no items{words}")
        return reply


def _size(response: Response) -> int:
    return len(response.body) + 4096


async def _get(retrieval: Retrieval, match: re.Match[str]) -> Found:
    calls, number = _Calls(retrieval, match["site"]), match["number"]
    if match["kind"] == "a":
        number = "".join(
            str(number_at(each, "question_id")) for each in await calls.items(f"/answers/{number}")
        )
    wanted = await calls.filter()
    questions = await calls.items(f"/questions/{number}", wanted) if number else []
    if not questions or not text_at(question := questions[0], "title"):
        raise Unreadable("It has no such question")
    answers = records_at(question, "answers")
    if not answers and question.get("answer_count") != 0:
        answers = await calls.further(f"/questions/{number}/answers", "answers")
    if wanted == _BODIES_ONLY and not any("comments" in post for post in (question, *answers)):
        posts = {number: question} | {
            str(number_at(each, "answer_id")): each for each in answers[: _PAGE_SIZE - 1]
        }
        comments = await calls.further(f"/posts/{';'.join(posts)}/comments", "comments")
        for name, post in posts.items():
            post["comments"] = [comment for comment in comments if text_at(comment, "post_id") == name]
    return await _API.read(retrieval, calls.size, lambda: _page(question, answers, calls.notes))


def _page(question: Record, answers: list[Record], notes: list[str]) -> Composed:
    answers = sorted(answers, key=lambda answer: number_at(answer, "score"), reverse=True)
    posts = [post for record in (question, *answers) for post in _with_comments(record)]
    facts = labelled(
        ("Tags", joined(*texts_at(question, "tags"))),
        ("Closed", unescape(text_at(question, "closed_reason"))),
    )
    about = Metadata(unescape(text_at(question, "title")), posts[0].author, posts[0].date)
    licence = "Its posts are their authors', under CC BY-SA"
    return compose(about, [facts, *(post.html() for post in posts)], licence, *notes)


def _with_comments(record: Record) -> Iterator[Post]:
    yield (post := _post(record, text_at(record, "answer_id")))
    for comment in sorted(records_at(record, "comments"), key=lambda each: number_at(each, "creation_date")):
        anchor = f"comment{text_at(comment, 'comment_id')}_{text_at(comment, 'post_id')}"
        yield _post(comment, anchor)._replace(parent=post)


def _post(record: Record, anchor: str) -> Post:
    days = number_at(record, "creation_date") // _DAY
    day = (date(1970, 1, 1) + timedelta(days)).isoformat() if 0 < days < 100_000 else ""
    score = text_at(record, "score")
    marks = (score and f"score {score}", "accepted" * (record.get("is_accepted") is True))
    return Post(
        unescape(text_at(record, "owner", "display_name")), day, text_at(record, "body"), marks, anchor
    )


_SITES = r"(?:stackoverflow|stackexchange|superuser|serverfault|askubuntu|stackapps)\.com|mathoverflow\.net"
RULE = Rule(
    rf"(?P<site>(?!api\.)(?:[a-z0-9-]+\.){{0,2}}(?:{_SITES}))/(?P<kind>questions|q|a)/(?P<number>\d{{1,10}})(?:/.*)?",
    _get,
)
