"""Read real documents beside markitdown: python -m benchmarks.documents --peer PYTHON

PYTHON has `markitdown[docx,pptx,xlsx,xls]`, which needs Python 3.10; run this on that version too. Each file
is read in a new process, once to load the libraries and then timed. With --install, the size of a default
install is measured too.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.rig import header, row
from tests.support.shared import DATA

ROOT = Path(__file__).resolve().parents[1]
_OURS = """
from training.documents import read
def convert(body, ending): return read(body, "", "").text
"""
_PEER = """
import io, markitdown
converter = markitdown.MarkItDown()
def convert(body, ending): return converter.convert_stream(io.BytesIO(body), file_extension=ending).markdown
"""
# The peak is VmHWM, since ru_maxrss starts from that of the parent.
_MEASURE = """
import json, pathlib, re, sys, time
path, times = pathlib.Path(sys.argv[1]), []
for _ in range(2):
    start = time.process_time()
    try:
        text = convert(path.read_bytes(), path.suffix)
    except Exception:
        text = None
    times.append(time.process_time() - start)
    if len(times) == 1:
        peak = int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) / 1024
print(json.dumps([text, times[-1], peak]))
"""


def letters(text):
    return "".join(filter(str.isalnum, text.lower()))


def measure(python, program, path, phrases):
    """Phrases found, CPU seconds or None if the file was refused, and peak megabytes."""
    ended = subprocess.run(
        [python, "-c", program + _MEASURE, path], cwd=ROOT, capture_output=True, check=True
    )
    text, seconds, peak = json.loads(ended.stdout)
    # A file that is handed back as it came has not been read.
    if text is None or text.startswith("{\\rtf"):
        return 0, None, peak
    return sum(letters(phrase) in letters(text) for phrase in phrases), seconds, peak


def cells(found, seconds, peak):
    return (found, "not read", "") if seconds is None else (found, f"{seconds * 1000:,.0f}", f"{peak:.0f}")


def compare(peer):
    items = json.loads((DATA / "reach" / "index.json").read_text(encoding="utf-8"))["items"]
    header("File", "Phrases", "Found", "CPU, ms", "Peak, MB", "markitdown: found", "CPU, ms", "Peak, MB")
    totals = [0, 0, 0]
    for item in items:
        path, phrases = DATA / "reach" / item["file"], item["must_contain"]
        if path.parent.name == "documents" and phrases and path.suffix != ".pdf":
            ours, theirs = measure(sys.executable, _OURS, path, phrases), measure(peer, _PEER, path, phrases)
            row(path.name, len(phrases), *cells(*ours), *cells(*theirs))
            totals = [sum(pair) for pair in zip(totals, (len(phrases), ours[0], theirs[0]), strict=True)]
    row("All", totals[0], totals[1], "", "", totals[2], "", "")


def install_size():
    """What pip writes for a default install, with its compiled files, in megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "source"), Path(folder, "target")
        subprocess.run(["git", "clone", "--quiet", ROOT, source], check=True)
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "--quiet", "--target", target, source], check=True
        )
        return sum(path.stat().st_size for path in target.rglob("*") if path.is_file()) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="a Python with markitdown installed")
    parser.add_argument("--install", action="store_true", help="measure a default install; needs pip")
    given = parser.parse_args()
    if not given.peer and not given.install:
        parser.error("give --peer, --install or both")
    if given.peer:
        compare(given.peer)
    if given.install:
        print(f"A default install takes {install_size():.0f} MB on Python {sys.version.split()[0]}.")


if __name__ == "__main__":
    main()
