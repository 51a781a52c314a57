"""The share of questions whose answer is in 2,000 characters of passages.

    python -m benchmarks.passages [SET ...] [--share /usr/share] [--misses]

The sets in `questions/` ask about files from the Debian packages that they name. `squad`, `covidqa` and
`drcd` come from `../shared/data/questions/`, and are read as HTML pages.
"""

import argparse
import gzip
import html
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ddg_worker.reading.document import Document
from ddg_worker.reading.passages import Index, answer
from training.documents import read

BUDGET = 2000
QUESTIONS = Path(__file__).with_name("questions")
PUBLIC_FILE = Path(__file__).parents[2] / "shared/data/questions/dev.jsonl.gz"
PUBLIC_SETS = ("squad", "covidqa", "drcd")
# A public answer counts only with this many adjacent letters of its paragraph.
CONTEXT = 15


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
    return _public(name) if name in PUBLIC_SETS else _labelled(name, share)


def _public(name: str) -> Iterator[Subject]:
    for line in gzip.decompress(PUBLIC_FILE.read_bytes()).splitlines():
        record = json.loads(line)
        if record["id"].startswith(name):
            paragraphs = record["paragraphs"]
            body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
            page = f"<article><h1>{html.escape(record['title'])}</h1>{body}</article>"
            questions = [
                Question(each["q"], list(_in_context(each["answers"], paragraphs[each["paragraph"]])))
                for each in record["questions"]
            ]
            yield Subject(record["id"], _document(page.encode(), "text/html; charset=utf-8"), questions)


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


def measure(name: str, share: Path, *, show_misses: bool) -> str:
    hits = first_window = empty = strays = stray_count = 0
    seconds = []
    found = list(subjects(name, share))
    for number, subject in enumerate(found):
        index = Index(subject.document)
        for question in subject.questions:
            started = time.process_time()
            reply = answer(index, question.text, BUDGET)
            seconds.append(time.process_time() - started)
            hits += (is_answered := is_hit(question, reply))
            empty += not reply
            first_window += is_hit(question, subject.document.text[:8000])
            if show_misses and not is_answered:
                print(f"{subject.name}: {question.text}")
        for question in found[number - len(found) // 2].questions[:20]:
            strays += bool(answer(index, question.text, BUDGET))
            stray_count += 1
    count = len(seconds)
    return (
        f"| {name} | {len(found)} | {count} | {first_window / count:.1%} | {hits / count:.1%} "
        f"| {empty / count:.1%} | {1 - strays / stray_count:.0%} | {1000 * sum(seconds) / count:.1f} |"
    )


def main() -> None:
    known = [*PUBLIC_SETS, *sorted(path.stem for path in QUESTIONS.glob("*.txt"))]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=known, metavar="SET", help=", ".join(known))
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="where the manuals are")
    parser.add_argument("--misses", action="store_true", help="list the questions that were missed")
    arguments = parser.parse_args()
    print(
        "| Set | Documents | Questions | First 8,000 | Passages | No match | No match, other page | CPU ms |"
    )
    print("|---" * 8 + "|")
    for name in arguments.sets:
        print(measure(name, arguments.share, show_misses=arguments.misses), flush=True)


if __name__ == "__main__":
    main()
