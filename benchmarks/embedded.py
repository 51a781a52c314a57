"""What looking for embedded text and pointers adds to the CPU of pages that have neither.

python -m benchmarks.embedded ../shared/data/pages
"""

import gzip
import json
import statistics
import sys
import time
from contextlib import suppress
from pathlib import Path

from ddg_worker.errors import WorkerError
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats import html
from ddg_worker.reading.formats.format import Content, carry_on


def contents(folder):
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                body = record["html"].encode("utf-8", "replace")
                yield Content(body, "text/html; charset=utf-8", record["url"] or "https://example.com/")


def main(folder):
    onward, looks, pages = html.onward, [], []

    def timed(*arguments):
        start = time.process_time()
        outcome = onward(*arguments)
        looks.append(time.process_time() - start)
        return outcome

    html.onward = timed
    for content in contents(folder):
        start = time.process_time()
        with suppress(WorkerError):
            if isinstance(html.read(content, carry_on), Document):
                pages.append((looks[-1], time.process_time() - start - looks[-1]))
    shares = [look / rest for look, rest in pages]
    print(
        f"{len(pages)} pages: {sum(look for look, _ in pages) / sum(rest for _, rest in pages):.1%} in all, "
        f"{statistics.median(shares):.1%} at the median, over 5% on {sum(share > 0.05 for share in shares)}"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
