"""From what a provider's tool returned to results, to none, or to a failure."""

import html
import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from ddg_worker.errors import Unrecognised
from ddg_worker.results import SearchResult
from ddg_worker.searching.engine import result
from ddg_worker.searching.providers.declaring.keys import Key
from ddg_worker.searching.providers.replies import markdown, records, refusals
from ddg_worker.searching.providers.replies.hit import Hit
from ddg_worker.searching.providers.replies.labelled import labelled_hits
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
# These bound the work on a reply, of which far less is shown.
_FIELD_LENGTH = 10_000
_MOST_HITS = 200
_MOST_LINES = 50_000
_MOST_LINKS_IN_NOTICE = 2
_MOST_WRAPPINGS = 2


class Reply(NamedTuple):
    texts: Sequence[str]
    structured: object = None
    is_error: bool = False


def _says_nothing_found(text: str, key: Key) -> bool:
    return bool(_NOTHING_FOUND.match(text)) and (
        text.startswith("Answer:") or not refusals.recognise(_ECHO.sub("", text), key)
    )


def _in_text(text: str, key: Key) -> list[Hit] | None:
    text = "\n".join(text.split("\n", _MOST_LINES)[:_MOST_LINES])
    if hits := labelled_hits(text):
        return hits
    # Titles may say anything, so a list is judged by its opening alone.
    listed = markdown.listed_hits(text)
    opening = markdown.lead_in(text) if listed else text
    if _says_nothing_found(opening, key):
        return []
    hits = listed or markdown.cited_hits(text)
    # A notice may link to a page of plans, while a list's opening may repeat any query.
    is_list = len(hits) > _MOST_LINKS_IN_NOTICE or (listed and "result" in opening.lower())
    if not is_list and (refusal := refusals.recognise(opening, key)):
        raise refusal
    return hits or None


def _in_json(values: Sequence[object], key: Key) -> list[Hit] | None:
    lists = [records.hits_in(value) for value in values]
    if any(lists):
        return [hit for hits in lists for hit in hits or ()]
    for words, is_error in map(records.notice_in, values):
        if _says_nothing_found(words, key):
            return []
        if refusal := refusals.of_words(words, key) if is_error else refusals.recognise(words, key):
            raise refusal
    return [] if [] in lists else None


def _hits(texts: Sequence[str], structured: object, key: Key, depth: int = 0) -> list[Hit] | None:
    """Empty only if the provider said that it found nothing."""
    if in_structure := _in_json([structured], key):
        return in_structure
    decoded = [records.decode(text) for text in texts]
    values = [value for block in decoded for value in block][:_MOST_HITS]
    if in_blocks := _in_json(values, key):
        return in_blocks
    prose = "\n\n".join(text for text, block in zip(texts, decoded, strict=True) if not block)
    if (in_prose := _in_text(prose.replace("\r\n", "\n").strip(), key)) is not None:
        return in_prose
    if [] in (in_structure, in_blocks):
        return []
    wrapped = list(dict.fromkeys(filter(None, map(records.wrapped_text, (structured, *values)))))
    return _hits(wrapped, None, key, depth + 1) if wrapped and depth < _MOST_WRAPPINGS else None


def _result(hit: Hit, key: Key, *, is_html: bool) -> SearchResult | None:
    def clean(text: str) -> str:
        text = key.redact(text[:_FIELD_LENGTH])
        # Again, because cleaning can join a key's parts.
        return key.redact(one_line(html.unescape(_HIGHLIGHT.sub("", text)) if is_html else text))

    return result(clean(hit.title), key.redact(hit.url), clean(hit.snippet), clean(hit.published))


def read_reply(reply: Reply, key: Key, *, is_html: bool = False) -> list[SearchResult]:
    """Raises a `WorkerError` unless the reply has results or says that there are none."""
    if reply.is_error:
        words = "\n".join(reply.texts).strip() or records.notice_in(reply.structured)[0]
        if _says_nothing_found(words, key):
            return []
        raise refusals.of_words(words, key)
    hits = _hits(reply.texts, reply.structured, key)
    results = [found for hit in (hits or [])[:_MOST_HITS] if (found := _result(hit, key, is_html=is_html))]
    if results or hits == []:
        return results
    whole = "\n\n".join(reply.texts) or json.dumps(reply.structured, ensure_ascii=False)
    raise Unrecognised(
        "Its reply could not be read as search results", page=encodable(key.redact(whole)).encode()
    )
