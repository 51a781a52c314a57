"""Gives scanned pages their text by OCR, for as long as the deadline allows."""

import time
from collections.abc import Callable, Sequence
from statistics import median

from PIL.Image import Image

from ddg_worker.errors import TimedOut, Unreadable, WorkerError
from ddg_worker.reading.formats.format import Ocr
from ddg_worker.reading.formats.pdf.arrangement import arranged
from ddg_worker.reading.formats.pdf.layout import Line, Page, letters_of
from ddg_worker.reading.formats.pdf.words import UNSPACED, Rules, Run, Style, Word
from ddg_worker.reading.ocr import OutOfTime, SeenLines, recognise

# The rest of the time is for laying the text out, choosing passages and replying.
_SHARE_OF_TIME = 0.8
# Whatever its resolution, a page is measured as if its type had this size.
_SIZE = 10.0


class ScanReader:
    def __init__(self, ocr: Ocr, seconds_left: float, first_page: int) -> None:
        self._ocr, self._first_page = ocr, first_page
        self._end = time.monotonic() + _SHARE_OF_TIME * seconds_left
        self._failure: WorkerError | None = None
        self.notes: tuple[str, ...] = ()
        # Whether every scan was tried, so that starting at another page would give no more.
        self.is_complete = True

    def read(self, pages: Sequence[Page], draw: Callable[[int], Image]) -> None:
        scans = [(number, page) for number, page in enumerate(pages, 1) if page.is_scan]
        for number, page in scans:
            page.ocr = "skipped"
            self.is_complete &= number >= self._first_page
        slowest = 0.0
        for number, page in scans:
            if number < self._first_page:
                continue
            start = time.monotonic()
            if start + slowest > self._end:
                return self._stop_at(number)
            try:
                lines = _laid_out(recognise(draw(number - 1), self._ocr, self._end))
            except OutOfTime:
                # A page that had all the time to itself would stop the next call too.
                return self._stop_at(number, may_repeat=not slowest and number < len(pages))
            except Unreadable as error:
                lines, self._failure, self.notes = [], error, (error.cause,)
            page.ocr = "read" if lines else "illegible"
            # A stamp that the page has as text is seen again.
            known = letters_of("".join(line.text for line in page.lines))
            page.lines += [line for line in lines if not known or letters_of(line.text) not in known]
            slowest = max(slowest, time.monotonic() - start)
        return None

    def _stop_at(self, number: int, *, may_repeat: bool = False) -> None:
        self.is_complete = False
        advice = (
            f"For more, put #page={number} on the URL" + f", or #page={number + 1} to skip it" * may_repeat
        )
        self.notes += (f"OCR stopped at page {number} to meet the deadline. {advice}",)

    def nothing_read(self, noun: str, advice: str) -> WorkerError:
        if not self.is_complete:
            return TimedOut(f"OCR of the {noun} did not finish within the deadline", advice)
        return self._failure or Unreadable(
            f"OCR found no text in the {noun} that it could read with confidence "
            f"as {' or '.join(self._ocr.languages)}",
            advice,
        )


def _laid_out(seen: SeenLines) -> list[Line]:
    if not seen:
        return []
    # A line's tallest word is about nine tenths of its type's size.
    scale = 0.9 * _SIZE / max(1, median(max(word.height for word in line) for line in seen))
    runs = []
    for line in seen:
        # Some words reach below the baseline, and none ends above it but a stray mark.
        bottoms = sorted(word.top + word.height for word in line)
        style = Style(-scale * bottoms[len(bottoms) // 3], _SIZE)
        words: list[Word] = []
        for word in line:
            joins = bool(words and UNSPACED.match(words[-1].text[-1]) and UNSPACED.match(word.text))
            words.append(
                Word(word.text, scale * word.left, scale * (word.left + word.width), style, not joins)
            )
        runs.append(Run(words))
    return arranged(runs, Rules([], []))
