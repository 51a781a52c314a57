"""Output that is safe for a terminal, and decorated only on one."""

import io
import itertools
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
_STYLES = {
    "1": r"^(?:\d+\. |Title: ).*",
    "36": r"(?<=URL: )http\S+",
    "2": r"^\[(?:Engine|Content info|Note): .*",
    "31": r"^Error:|(?<=: )(?:blocked|broken|unreachable|unrecognised)\b",
    "32": r"(?<=: )fine\b",
}
_STYLED = re.compile("|".join(f"(?P<s{code}>{pattern})" for code, pattern in _STYLES.items()), re.MULTILINE)


def _is_fancy(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def show(text: str, stream: TextIO, *, is_json: bool = False) -> None:
    """Print `text` without its control characters. In JSON they are escaped, so that no data is lost."""
    text = _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}" if is_json else "\ufffd", text)
    if not is_json and _is_fancy(stream):
        text = _STYLED.sub(lambda match: f"\x1b[{str(match.lastgroup)[1:]}m{match[0]}\x1b[0m", text)
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    print(text, file=stream, flush=True)


@contextmanager
def spinner(label: str) -> Iterator[None]:
    if not _is_fancy(sys.stderr):
        yield
        return
    done = threading.Event()

    def spin() -> None:
        for frame in itertools.cycle("|/-\\"):
            if done.wait(0.1):
                break
            print(f"\r{frame} {label}", end="", file=sys.stderr, flush=True)
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=spin, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
