"""Reads PDFs in child processes: PDFium is not thread-safe, cannot be interrupted, and may crash."""

import importlib.util
import json
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ddg_worker.errors import Unreadable
from ddg_worker.runtime.apart import start_python

MAX_CHILDREN = 2
_POLL_SECONDS = 0.02
# Bytes of JSON for a file's pages, which is about 5,000 full ones. The child leaves out the rest.
_MAX_PAGES_OUTPUT = 24 << 20
_MAX_OUTPUT = _MAX_PAGES_OUTPUT + (8 << 20)
# A child that has handled this much is replaced, since it would keep the memory.
_RETIRE_AFTER_BYTES = 8 << 20

_FAULTS = {
    "encrypted": "The PDF is encrypted and needs a password. Look for an unprotected copy.",
    "damaged": "The PDF is damaged or incomplete. Look for another copy or an HTML version.",
    "crashed": "The PDF is damaged or too complex: reading it crashed or ran out of memory. "
    "Look for another copy or an HTML version.",
    "too large": "The PDF's first page alone has too much text to read. Look for an HTML version.",
    "no text": "The PDF has no text layer: it is image-only, such as a scan, and would need OCR. "
    "Look for a text or HTML version.",
}


class PdfContent(NamedTuple):
    """Plain data, in the order of the arguments of `reading.pdf.pdf_document`."""

    # Each line's text, left edge, right edge, baseline and font size, and whether it is monospaced.
    pages: list[list[tuple[str, float, float, float, float, bool]]]
    title: str
    # As the file states it: `D:20240131...`.
    created: str
    # Each one's depth and page, counted from 1, around its title; then its height on the page, or 0.
    bookmarks: list[tuple[int, str, int, float]]
    # More than `len(pages)` when the output cap was reached.
    page_count: int


class PdfReader:
    """Safe to call from many threads. Children start on first use and stay for the next file."""

    def __init__(self) -> None:
        self._turns = threading.Semaphore(MAX_CHILDREN)
        self._lock = threading.Lock()
        self._idle: list[_Child] = []
        self._busy: set[_Child] = set()
        self._closed = False

    def extract(self, data: bytes, check: Callable[[], None]) -> PdfContent:
        """Read a file. Whatever `check` raises ends the child and reaches the caller."""
        check()
        while not self._turns.acquire(timeout=_POLL_SECONDS):
            check()
        try:
            child = self._take()
            try:
                return _content(child.ask(data, check))
            finally:
                self._give_back(child)
        finally:
            self._turns.release()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._busy:
                child.kill()
            while self._idle:
                self._idle.pop().close()

    def _take(self) -> "_Child":
        with self._lock:
            if self._closed:
                raise Unreadable("The PDF was not read because the worker is closing. Try again.")
            while self._idle and not self._idle[-1].reusable:
                self._idle.pop().close()
            child = self._idle.pop() if self._idle else _Child()
            self._busy.add(child)
            return child

    def _give_back(self, child: "_Child") -> None:
        with self._lock:
            self._busy.remove(child)
            if child.reusable and not self._closed:
                self._idle.append(child)
                return
        child.close()


class _Child:
    def __init__(self) -> None:
        self._spent = False
        self._process = start_python(_arguments())
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout

    @property
    def reusable(self) -> bool:
        return not self._spent and self._process.poll() is None

    def ask(self, data: bytes, check: Callable[[], None]) -> list[Any]:
        """The reply's records. Windows cannot poll a pipe, so a thread does the blocking."""
        records: list[Any] = []
        self._spent = True
        exchange = threading.Thread(target=self._exchange, args=(data, records), name="pdf", daemon=True)
        exchange.start()
        try:
            exchange.join(_POLL_SECONDS)
            while exchange.is_alive():
                check()
                exchange.join(_POLL_SECONDS)
        except BaseException:
            self.kill()
            exchange.join()
            raise
        return records

    def _exchange(self, data: bytes, records: list[Any]) -> None:
        room = _MAX_OUTPUT
        # A child that dies leaves a broken pipe or half a line, and so a reply without its last record.
        with suppress(OSError, ValueError):
            self._requests.writelines((len(data).to_bytes(8, "big"), data))
            self._requests.flush()
            while line := self._replies.readline(room):
                room -= len(line)
                record = json.loads(line)
                if isinstance(record, dict):
                    records.append(record)
                    self._spent = len(data) + _MAX_OUTPUT - room > _RETIRE_AFTER_BYTES
                    return
                records.append([tuple(text_line) for text_line in record])

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()


def _arguments() -> list[str]:
    # Isolated mode keeps the current directory and PYTHONPATH off the child's path, so it is told where
    # the one library that it needs is. Finding the library does not load it.
    library = importlib.util.find_spec("pypdfium2")
    assert library and library.origin
    script = Path(__file__).with_name("pdf_child.py")
    folder = Path(library.origin).parent.parent
    return ["-S", str(script), str(folder), str(_MAX_PAGES_OUTPUT)]


def _content(records: list[Any]) -> PdfContent:
    if not records or not isinstance(records[-1], dict):
        raise Unreadable(_FAULTS["crashed"])
    *pages, details = records
    if "fault" in details:
        raise Unreadable(_FAULTS[details["fault"]])
    if not any(pages):
        raise Unreadable(_FAULTS["no text" if pages else "too large"])
    bookmarks = [tuple(bookmark) for bookmark in details["bookmarks"]]
    return PdfContent(pages, details["title"], details["created"], bookmarks, details["page_count"])
