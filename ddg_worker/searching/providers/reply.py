"""From what a provider's tool returned to results, to none, or to a failure."""

import html
import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from ddg_worker.errors import Unrecognised
from ddg_worker.results import SearchResult
from ddg_worker.searching.engine import result
from ddg_worker.searching.providers import complaints, links, records
from ddg_worker.searching.providers.hit import Hit
from ddg_worker.searching.providers.keys import Key
from ddg_worker.searching.providers.labelled import labelled_hits
from ddg_worker.text import encodable, one_line

_NOTHING_FOUND = re.compile(
    r"(?:#.*\n+)?(?:Summarizer key:.*\n+)?(?:Answer:(?s:.*)\n(?=Detailed))?\W{0,4}(?:Error: |Sorry, )?"
    r"(?:no (?:\w+ ){0,2}(?:results?|match(?:es)?|hits)\b|found (?:0|no) (?:\w+ )?results|0 (?:\w+ )?results"
    r"|nothing (?:was )?found|没有找到|Detailed Results:\s*(?:\Z|Images:))",
    re.IGNORECASE,
)
# The query, where a provider says what it found nothing for.
_ECHO = re.compile(r"""(?:\b(?:for|matching)\b|["'“]).*""")
# Other text between angle brackets, such as C++'s, is part of what the page says.
_HIGHLIGHT = re.compile(r"</?(?:b|strong|em|mark)>")
# Bounds the cleaning of a field, of which far less is shown.
_FIELD_LENGTH = 10_000
_MOST_HITS = 200


class Reply(NamedTuple):
    texts: Sequence[str]
    structured: object = None
    is_error: bool = False


def _says_nothing_found(text: str, key: Key) -> bool:
    return bool(_NOTHING_FOUND.match(text)) and (
        text.startswith("Answer:") or not complaints.recognise(_ECHO.sub("", text), key)
    )


def _in_text(text: str, key: Key) -> list[Hit] | None:
    if hits := labelled_hits(text):
        return hits
    if _says_nothing_found(text, key):
        return []
    # A notice about a quota may link to a page of plans, while a list's opening may repeat any query.
    hits = links.listed_hits(text)
    opening = links.lead_in(text) if hits else text
    if not (hits and "result" in opening.lower()) and (complaint := complaints.recognise(opening, key)):
        raise complaint
    return hits or links.cited_hits(text) or None


def _in_json(values: Sequence[object], key: Key) -> list[Hit] | None:
    lists = [records.hits_in(value) for value in values]
    if any(lists):
        return [hit for hits in lists for hit in hits or ()]
    for words, is_error in map(records.notice_in, values):
        if _says_nothing_found(words, key):
            return []
        if complaint := complaints.of_words(words, key) if is_error else complaints.recognise(words, key):
            raise complaint
    return [] if [] in lists else None


def _hits(reply: Reply, key: Key) -> list[Hit] | None:
    """Empty only if the provider said that it found nothing."""
    texts = [text.replace("\r\n", "\n").strip() for text in reply.texts]
    if reply.is_error:
        words = "\n".join(texts) or records.notice_in(reply.structured)[0]
        if _says_nothing_found(words, key):
            return []
        raise complaints.of_words(words, key)
    if structured := _in_json([reply.structured], key):
        return structured
    decoded = [records.decode(text) for text in texts or [records.wrapped_text(reply.structured)]]
    values = [value for block in decoded for value in block]
    if listed := _in_json(values, key):
        return listed
    prose = (
        "\n\n".join(text for text, block in zip(texts, decoded, strict=True) if not block) if texts else ""
    )
    for text in dict.fromkeys((prose, *map(records.wrapped_text, (reply.structured, *values)))):
        if (found := _in_text(text.strip(), key)) is not None:
            return found
    return [] if [] in (structured, listed) else None


def _result(hit: Hit, key: Key, *, is_html: bool) -> SearchResult | None:
    def clean(text: str) -> str:
        text = key.redact(text[:_FIELD_LENGTH])
        # Again, because cleaning can join a key's parts.
        return key.redact(one_line(html.unescape(_HIGHLIGHT.sub("", text)) if is_html else text))

    return result(clean(hit.title), key.redact(hit.url), clean(hit.snippet), clean(hit.published))


def read_reply(reply: Reply, key: Key, *, is_html: bool = False) -> list[SearchResult]:
    """Raises a `WorkerError` unless the reply has results or says that there are none."""
    hits = _hits(reply, key)
    results = [found for hit in (hits or [])[:_MOST_HITS] if (found := _result(hit, key, is_html=is_html))]
    if results or hits == []:
        return results
    whole = "\n\n".join(reply.texts) or json.dumps(reply.structured, ensure_ascii=False)
    raise Unrecognised(
        "Its reply could not be read as search results.", encodable(key.redact(whole)).encode()
    )
