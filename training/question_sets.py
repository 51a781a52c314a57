"""Documents with questions, and what counts as an answer to each.

The sets in `questions/` ask about files from the Debian packages that they name. The others come from
`../shared/data/questions/`, and are read as HTML pages.
"""

import gzip
import html
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ddg_worker.reading.document import Document
from training.documents import read

QUESTIONS = Path(__file__).with_name("questions")
PUBLIC_FILE = Path(__file__).parents[2] / "shared/data/questions/dev.jsonl.gz"
PUBLIC_SETS = ("squad", "covidqa", "drcd")
# Questions that were not written from the text.
ASKED_FILE = PUBLIC_FILE.with_name("asked.jsonl.gz")
ASKED_SETS = ("faq", "conala", "qasper", "nq")
# A public answer counts only with this many adjacent letters of its paragraph.
CONTEXT = 15
_HTML = "text/html; charset=utf-8"


class Question(NamedTuple):
    text: str
    # It is answered when the reply's letters and digits hold any of these.
    proofs: list[str]


class Subject(NamedTuple):
    name: str
    document: Document
    questions: list[Question]


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()


def is_hit(question: Question, reply: str) -> bool:
    found = letters(reply)
    return any(proof in found for proof in question.proofs)


def subjects(name: str, share: Path) -> Iterator[Subject]:
    if name in ASKED_SETS:
        return _asked(name)
    return _public(name) if name in PUBLIC_SETS else _labelled(name, share)


def _records(path: Path) -> Iterator[dict]:
    return map(json.loads, gzip.decompress(path.read_bytes()).splitlines())


def _asked(name: str) -> Iterator[Subject]:
    for record in _records(ASKED_FILE):
        if record["source"] == name:
            questions = [Question(q["q"], list(map(letters, q["needles"]))) for q in record["questions"]]
            yield Subject(record["id"], _document(record["html"].encode(), _HTML), questions)


def _public(name: str) -> Iterator[Subject]:
    for record in _records(PUBLIC_FILE):
        if record["id"].startswith(name):
            paragraphs = record["paragraphs"]
            body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
            page = f"<article><h1>{html.escape(record['title'])}</h1>{body}</article>"
            questions = [
                Question(each["q"], list(_in_context(each["answers"], paragraphs[each["paragraph"]])))
                for each in record["questions"]
            ]
            yield Subject(record["id"], _document(page.encode(), _HTML), questions)


def _in_context(answers: list[str], paragraph: str) -> Iterator[str]:
    text = letters(paragraph)
    for wanted in set(map(letters, answers)) - {""}:
        for found in re.finditer(re.escape(wanted), text):
            if found.start() >= CONTEXT:
                yield text[found.start() - CONTEXT : found.end()]
            if found.end() + CONTEXT <= len(text):
                yield text[found.start() : found.end() + CONTEXT]
        if len(text) < len(wanted) + 2 * CONTEXT:
            yield text


def _labelled(name: str, share: Path) -> Iterator[Subject]:
    for section in (QUESTIONS / f"{name}.txt").read_text(encoding="utf-8").split("\n@ ")[1:]:
        header, *lines = section.strip().splitlines()
        package, path = header.split()
        if not (share / path).exists():
            sys.exit(f"{share / path} is missing: install {package}, or unpack it and pass --share")
        pairs = (line.split(" => ") for line in lines)
        questions = [Question(text, list(map(letters, answers.split(" // ")))) for text, answers in pairs]
        yield Subject(path, _file(share / path), questions)


def _file(path: Path) -> Document:
    if path.name.endswith(".1.gz"):
        settings = {**os.environ, "MANWIDTH": "80", "LC_ALL": "C.UTF-8"}
        body = subprocess.run(["man", "--nh", "--nj", "-l", path], env=settings, capture_output=True).stdout
    else:
        body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return _document(body, "text/html" if path.suffix == ".html" else "text/plain")


def _document(body: bytes, content_type: str) -> Document:
    document = read(body, content_type, "https://example.com/")
    assert isinstance(document, Document)
    return document
