"""The share of questions whose answer is in 2,000 characters of passages, and what large texts cost.

    python -m benchmarks.passages [SET ...] [--share /usr/share] [--misses]
    python -m benchmarks.passages --large

The sets are those of `training/question_sets.py`. The weights were fitted to all but the held ones, so the
scores of the others come from `python -m training.passages`.
"""

import argparse
import random
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path

from ddg_worker.reading.document import Document
from ddg_worker.reading.passages import Index, PageIndex, answer, answer_across
from training.question_sets import is_hit, subjects

BUDGET = 2000
HELD_SETS = ("manuals-held", "korean-held")


def measure(name: str, share: Path, *, show_misses: bool) -> str:
    hits = first_window = doubted = 0
    seconds = []
    found = list(subjects(name, share))
    for subject in found:
        page = PageIndex(Index(subject.document))
        for question in subject.questions:
            started = time.process_time()
            [reply] = answer_across([page], question.text, BUDGET)
            seconds.append(time.process_time() - started)
            hits += (is_answered := is_hit(question, "\n\n".join(reply.passages)))
            doubted += reply.is_weak or not reply.matches
            first_window += is_hit(question, subject.document.text[:8000])
            if show_misses and not is_answered:
                print(f"{subject.name}: {question.text}")
    count = len(seconds)
    return (
        f"| {name if name in HELD_SETS else f'{name} (fitted to)'} | {len(found)} | {count} "
        f"| {first_window / count:.1%} | {hits / count:.1%} | {doubted / count:.1%} "
        f"| {1000 * sum(seconds) / count:.1f} |"
    )


def large_texts() -> Iterator[tuple[str, str, str]]:
    """Each one's name, the text and a query."""
    pick = random.Random(0).randrange
    rows = (
        f"{n},user{pick(10**6)},town{pick(9)},2024-{pick(12) + 1:02}-15,{pick(10**6) / 100},{pick(10**5)}\n"
        for n in range(85_000)
    )
    yield "CSV", "id,user,city,date,amount,score\n" + "".join(rows), "amount for id 41234"
    yield "A title over one line of =", "Title\n" + "=" * 15_000_000, "title"


def measure_large(name: str, text: str, query: str) -> str:
    started = time.process_time()
    index = Index(Document(text))
    indexed = time.process_time()
    answer(index, query, 8000)
    answered = time.process_time()
    tracemalloc.start()
    answer(Index(Document(text)), query, 8000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return (
        f"| {name} | {len(text) / 1e6:.0f} | {indexed - started:.2f} | {index.size / 1e6:.1f} "
        f"| {1000 * (answered - indexed):.0f} | {peak / 1e6:.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=HELD_SETS, metavar="SET")
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="where the manuals are")
    parser.add_argument("--misses", action="store_true", help="list the questions that were missed")
    parser.add_argument("--large", action="store_true", help="time large texts instead")
    arguments = parser.parse_args()
    if arguments.large:
        print(
            "| Text | MB | Indexing, CPU s | Index, MB | A question, CPU ms | Peak, MB |\n" + "|---" * 6 + "|"
        )
        for case in large_texts():
            print(measure_large(*case), flush=True)
        return
    print(
        "| Set | Documents | Questions | First 8,000 | Passages | Refused or weak | CPU ms |\n"
        + "|---" * 7
        + "|"
    )
    for name in arguments.sets:
        print(measure(name, arguments.share, show_misses=arguments.misses), flush=True)


if __name__ == "__main__":
    main()
