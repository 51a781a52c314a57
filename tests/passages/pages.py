"""Documents to ask about."""

import re

from ddg_worker.reading.document import Document
from ddg_worker.reading.passages import Index, PageIndex, answer, answer_across
from training.documents import read

LABEL = re.compile(r"^\[@(\d+)(?: (.*))?\]\n", re.MULTILINE)

_NOUNS = ("harbour", "meadow", "lantern", "orchard", "bridge", "market", "kettle")
_VERBS = ("stands near", "faces", "is older than", "hides behind", "outlasted")
FILLER = [
    f"The {first} {verb} the {second}, as travellers have often remarked."
    for first in _NOUNS
    for verb in _VERBS
    for second in _NOUNS
    if first != second
]


def text_page(text):
    return Document(text)


def html_page(body):
    """The body, between two long stretches of unrelated prose."""
    filler = "".join(f"<p>{sentence}</p>" for sentence in FILLER)
    page = f"<h1>Guide</h1><h2>Before</h2>{filler}{body}<h2>After</h2>{filler}"
    return read(page.encode(), "text/html; charset=utf-8", "https://example.com/", full=True)


def ask(document, query, max_length=2000):
    return answer(Index(document), query, max_length)


def is_doubted(document, query):
    [found] = answer_across([PageIndex(Index(document))], query, 2000)
    return found.is_weak or not found.matches


def passages(reply):
    """Each one's offset, path and text."""
    _, *parts = LABEL.split(reply)
    return [
        (int(offset), path, text.removesuffix("\n\n"))
        for offset, path, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]
