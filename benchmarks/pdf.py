"""Time PDF reading beside another checkout's: python -m benchmarks.pdf OTHER_CHECKOUT [FILE ...]

Each side reads in a process of its own, with no child, and gives its least CPU time of five.
A made-up file of plain prose is always read first.
"""

import argparse
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pypdfium2

from tests.pdf.builder import make_pdf
from tests.support.pages import prose

_TIMER = """
import gc, json, sys, time, timeit, pypdfium2
sys.path.insert(0, sys.argv[1])
body = open(sys.argv[2], "rb").read()
try:
    from ddg_worker.reading.formats.format import Content
    from ddg_worker.reading.formats.pdf.reader import read_pdf
    read = lambda: read_pdf(Content(body))
except ImportError:  # as a59cd76 has it
    from ddg_worker.reading.pdf import pdf_document
    from ddg_worker.runtime.pdf_child import Extractor
    from ddg_worker.runtime.pdf_process import _content
    read = lambda: pdf_document(*_content(list(map(json.loads, Extractor(pypdfium2, 1 << 25).reply(body)))))
print(min(timeit.repeat(read, gc.collect, time.process_time, repeat=5, number=1)))
"""


def seconds(checkout: Path, file: Path) -> float:
    # Without the site module, an installed copy of the package cannot stand in for the checkout's.
    libraries = Path(pypdfium2.__file__).parents[1]
    program = f"import sys; sys.path.append({str(libraries)!r})\n{_TIMER}"
    return float(subprocess.check_output([sys.executable, "-ISB", "-c", program, checkout, file]))


def plain_prose(pages: int = 100, lines_a_page: int = 52) -> bytes:
    lines = [line for paragraph in prose(200) for line in (*textwrap.wrap(paragraph, 95), "")]
    lines *= pages * lines_a_page // len(lines) + 1
    starts = range(0, pages * lines_a_page, lines_a_page)
    return make_pdf(["\n".join(lines[start : start + lines_a_page]) for start in starts])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("files", type=Path, nargs="*")
    arguments = parser.parse_args()
    print("| File | Pages | Other, s | This, s | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "plain.pdf")
        plain.write_bytes(plain_prose())
        for file in (plain, *arguments.files):
            other, this = seconds(arguments.other, file), seconds(Path(__file__).parents[1], file)
            with pypdfium2.PdfDocument(file) as document:
                print(f"| `{file.name}` | {len(document)} | {other:.2f} | {this:.2f} | {this / other:.1f} |")


if __name__ == "__main__":
    main()
