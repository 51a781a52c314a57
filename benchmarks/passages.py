"""The share of questions whose answer is in 2,000 characters of passages.

    python -m benchmarks.passages [SET ...] [--share /usr/share] [--misses]

The sets in `questions/` ask about files from the Debian packages that they name. `squad`, `covidqa` and
`drcd` come from `../shared/data/questions/`, and are read as HTML pages.
"""

import argparse
import time
from pathlib import Path

from ddg_worker.reading.passages import Index, answer
from training.question_sets import PUBLIC_SETS, QUESTIONS, is_hit, subjects

BUDGET = 2000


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
