"""Results in JSON, wherever in it they are and whatever their fields are called."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress

from ddg_worker.searching.providers.replies.hit import Hit

# Each in order of preference, without case or punctuation.
_TITLE = ("title", "name", "headline", "question")
_URL = ("url", "link", "href", "uri", "sourceurl")
_SNIPPET = (
    "snippet",
    "description",
    "summary",
    "highlights",
    "content",
    "text",
    "body",
    "excerpt",
    "excerpts",
    "answer",
)
_DATE = (
    "published",
    "publisheddate",
    "publishdate",
    "publishedat",
    "datepublished",
    "date",
    "pageage",
    "age",
)
_LISTS = ("results", "searchresults", "organic", "organicresults", "web", "webpages", "items", "hits")
_WRAPPERS = ("result", "data", "value", "response")
_NOT_RESULTS = re.compile(r"image|icon|thumbnail|^ads?$|related|error|action")
_DEEPEST = 6
_MOST_RECORDS = 1000
_FENCED = re.compile(r"^```(?:json)?\n(.*)^```$", re.DOTALL | re.MULTILINE)
_SPACE = re.compile(r"\s*")


def decode(text: str) -> list[object]:
    """The JSON values that make up the text, one after another, or none if it is anything else."""
    text = text.strip()
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1].strip()
    decoder, found, at = json.JSONDecoder(strict=False), [], 0
    with suppress(ValueError, RecursionError):
        while text[at : at + 1] in ("{", "["):
            value, at = decoder.raw_decode(text, at)
            found.append(value)
            at += len(space[0]) if (space := _SPACE.match(text, at)) else 0
    return found if at == len(text) else []


def _fields(record: dict[str, object]) -> dict[str, object]:
    return {name.lower().replace("_", "").replace("-", ""): value for name, value in record.items()}


def _text(fields: dict[str, object], names: Iterable[str]) -> str:
    for name in names:
        value = fields.get(name)
        if isinstance(value, list):
            value = " ".join(part for part in value if isinstance(part, str))
        if isinstance(value, str) and value.strip():
            return value
    return ""


def _hit(fields: dict[str, object]) -> list[Hit]:
    url = _text(fields, _URL)
    return [Hit(_text(fields, _TITLE), url, _text(fields, _SNIPPET), _text(fields, _DATE))] if url else []


def hits_in(value: object, depth: int = 0) -> list[Hit] | None:
    """Empty if the list of results is, and None if there is no such list."""
    if depth > _DEEPEST:
        return None
    if isinstance(value, list):
        records = [item for item in value[:_MOST_RECORDS] if isinstance(item, dict)]
        hits = [hit for item in records for hit in _hit(_fields(item)) or hits_in(item, depth + 1) or ()]
        return hits if hits or not value else None
    if not isinstance(value, dict):
        return None
    fields = _fields(value)
    lists = [hits_in(fields[name], depth + 1) for name in (*_LISTS, *_WRAPPERS) if name in fields]
    if found := next(filter(None, lists), None):
        return found
    if [] in lists:
        return []
    # A notice's link to a billing page has no title.
    if _text(fields, (*_TITLE, *_SNIPPET)) and not fields.get("error") and (own := _hit(fields)):
        return own
    others = [n for n in fields if n not in (*_LISTS, *_WRAPPERS) and not _NOT_RESULTS.search(n)]
    return next(filter(None, (hits_in(fields[name], depth + 1) for name in others)), None)


def wrapped_text(value: object) -> str:
    """The text of a structure that only wraps some, as Perplexity's `results` does."""
    return _text(_fields(value), (*_LISTS, *_WRAPPERS, "text", "content")) if isinstance(value, dict) else ""


def notice_in(value: object) -> tuple[str, bool]:
    """What a structure says besides results, and whether it calls that an error."""
    fields = _fields(value) if isinstance(value, dict) else {}
    error = fields.get("error") or fields.get("errors")
    said = [error, *(fields.get(name) for name in ("message", "detail", "warning"))]
    words = " ".join(part if isinstance(part, str) else json.dumps(part) for part in said if part)
    return words, bool(error) or fields.get("success") is False or fields.get("status") == "error"
