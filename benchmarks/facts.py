"""Score which facts of real pages a reply keeps: python -m benchmarks.facts FACTS FOLDS

FACTS is a *.jsonl.xz file of {kind, url, html, facts, visible_letters}. FOLDS holds the models from
`python -m training.train PAGES MANUALS --folds FOLDS`. Each page is read with the one that saw nothing from
its site, and scored with the header that its reply would have.
"""

import argparse
import json
import lzma
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks import facts_score
from benchmarks.reading import unseen_reader

MAX_SIZE = 1.2


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("facts", type=Path)
    parser.add_argument("folds", type=Path)
    parser.add_argument("--misses", action="store_true", help="name each page that loses a fact")
    arguments = parser.parse_args()
    read = unseen_reader(arguments.folds)
    replies = []
    sizes = defaultdict(list)
    with lzma.open(arguments.facts, "rt", encoding="utf-8") as lines:
        for number, record in enumerate(map(json.loads, lines)):
            document = read({"id": str(number), "url": record["url"], "body": record["html"].encode()})
            reply = "\n".join([*document.metadata, record["url"], document.text, *document.notes])
            replies.append((record["facts"], reply))
            size = len(facts_score.letters(reply)) / max(1, record["visible_letters"])
            sizes[record["kind"]].append(min(MAX_SIZE, size))
            shares = facts_score.shares(replies[-1:]) if arguments.misses else {}
            if lost := {what: round(share, 2) for what, share in shares.items() if share < 1}:
                print(number, record["url"][:70], lost)
    print("| | Share |\n|---|---|")
    for what, share in facts_score.shares(replies).items():
        print(f"| {what} kept | {share:.3f} |")
    for kind, shares_of_page in sizes.items():
        print(f"| size, {len(shares_of_page)} {kind} pages | {fmean(shares_of_page):.3f} |")


if __name__ == "__main__":
    main()
