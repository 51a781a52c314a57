"""Score and time page reading beside its peers: python -m benchmarks.reading PAGES MANUALS FOLDS

FOLDS holds the models from `python -m training.train PAGES MANUALS --folds FOLDS`. Each page is read with
the one that saw nothing from its site. Peers are included if they are installed.
"""

import argparse
import gc
import json
import logging
import re
import time
from collections import defaultdict
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean, median

import turbohtml

from ddg_worker.errors import WorkerError
from ddg_worker.reading.document import Document
from ddg_worker.reading.html.content import model
from training import corpus, score
from training.documents import read

Extractor = Callable[[dict], str]


def unseen_reader(folds: Path) -> Callable[[dict], Document]:
    """Reads each page with the model that saw nothing from its site. One that cannot be read is empty."""
    models = [model.loads(corpus.fold_model(folds, fold).read_bytes()) for fold in range(corpus.FOLDS)]

    def read_record(record: dict) -> Document:
        unseen = models[corpus.fold(record.get("site") or corpus.site(record))]
        try:
            document = read(record["body"], corpus.CONTENT_TYPE, record["url"], model=unseen)
        except WorkerError:
            return Document("")
        return document if isinstance(document, Document) else Document("")

    return read_record


def ours(folds: Path) -> Extractor:
    read_record = unseen_reader(folds)
    return lambda record: read_record(record).text


def peers() -> dict[str, Extractor]:
    found: dict[str, Extractor] = {}
    if find_spec("trafilatura"):
        import trafilatura

        found["trafilatura"] = lambda record: (
            trafilatura.extract(record["body"].decode(), output_format="markdown") or ""
        )
    if find_spec("duckduckgo_mcp_server"):
        from duckduckgo_mcp_server.server import _html_to_text

        found["duckduckgo-mcp-server"] = lambda record: _html_to_text(record["body"].decode())
    logging.disable()
    return found


def listings(record: dict) -> list[str]:
    """The page's <pre> blocks of several lines that its reference has too, whitespace aside.

    Left out are those that should not come out as they are: hidden, numbered, or holding control characters.
    """
    if b"<pre" not in record["body"]:
        return []
    reference = "".join(record["text"].split())
    tree = turbohtml.parse(record["body"], encoding="utf-8")
    for line_break in tree.select("pre br"):
        line_break.replace_with(turbohtml.Text("\n"))
    texts = {pre.text.replace("\xa0", " ").strip() for pre in tree.select("pre:not(.hidden)")}
    texts = {text for text in texts if not re.search(r"^1\D.*\b2|[\x80-\x9f]", text, re.DOTALL)}
    return [text for text in texts if "\n" in text and "".join(text.split()) in reference]


class Tally:
    def __init__(self) -> None:
        self.scores: dict[str, list] = defaultdict(list)
        self.intact: list[bool] = []
        self.milliseconds: list[float] = []

    def add(self, record: dict, text: str, seconds: float, code: list[str]) -> None:
        metric = score.METRIC_OF_SET.get(record["set"], "word")
        if metric == "snippets":
            result = score.snippets(text, record["with"], record["without"])
        else:
            result = score.score(text, record["text"], metric)
        self.scores[record["set"]].append(result)
        if record["set"] == "wcxb":
            self.scores[f"wcxb {record['type']}"].append(result)
            self.milliseconds.append(1000 * seconds)
            self.intact += [listing in text for listing in code]

    def figures(self) -> dict[str, str]:
        figures = {}
        for name, results in sorted(self.scores.items()):
            metric = score.METRIC_OF_SET.get(name, "word")
            total = (
                score.aggregate_snippets(results)
                if metric == "snippets"
                else score.aggregate(results, metric)
            )
            figures[f"{name} F1, recall ({len(results)} pages)"] = f"{total.f1:.3f}, {total.recall:.3f}"
        figures[f"code blocks intact ({len(self.intact)})"] = f"{fmean(self.intact):.1%}"
        figures["CPU ms, mean WCXB page"] = f"{fmean(self.milliseconds):.2f}"
        figures["CPU ms, median WCXB page"] = f"{median(self.milliseconds):.2f}"
        return figures


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pages", type=Path)
    parser.add_argument("manuals", type=Path)
    parser.add_argument("folds", type=Path)
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    parser.add_argument("--save", type=Path, help="write ddg-worker's text for each page to this JSON file")
    arguments = parser.parse_args()
    extractors = {"ddg-worker": ours(arguments.folds), **({} if arguments.alone else peers())}
    tallies = {name: Tally() for name in extractors}
    texts = {}
    for record in corpus.records(arguments.pages, arguments.manuals):
        code = listings(record)
        for name, extract in extractors.items():
            # Each pays for collecting its own garbage, and for nobody else's.
            gc.freeze()
            start = time.process_time()
            text = extract(record)
            gc.collect()
            tallies[name].add(record, text, time.process_time() - start, code)
            texts.setdefault(record["id"], text)
    columns = [tally.figures() for tally in tallies.values()]
    print(f"| | {' | '.join(extractors)} |\n|{'---|' * (len(columns) + 1)}")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(column[row] for column in columns)} |")
    if arguments.save:
        arguments.save.write_text(json.dumps(texts), encoding="utf-8")


if __name__ == "__main__":
    main()
