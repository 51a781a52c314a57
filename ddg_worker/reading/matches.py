"""Every place where a document has some exact text, each with its line and heading."""

from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from ddg_worker.reading.document import Document, Span
from ddg_worker.reading.folding import FoldedText
from ddg_worker.reading.plain_text import heading_title, spans_of
from ddg_worker.reading.quoting import defuse
from ddg_worker.reading.table_headers import header_of

_MAX_HEADING = 80
# A line up to this long is shown whole. Of a longer one, only what is around the match.
_WHOLE_LINE, _WHOLE_ROW = 400, 1200
_AROUND = 150
_BYTES_PER_SPAN = 150


class Matches(NamedTuple):
    total: int
    # How many come before those that are shown.
    skipped: int
    offsets: list[int]
    text: str
    # The offset of the first that did not fit.
    following: int | None


class Finder:
    """Immutable once built, and so safe to share between threads."""

    def __init__(self, document: Document, check: Callable[[], None]) -> None:
        self._document, self._folded = document, FoldedText(document, check)
        self._landmarks: dict[str, list[Span]] = {"heading": [], "page": []}
        for span in spans_of(document, check):
            if span.kind in self._landmarks:
                self._landmarks[span.kind].append(span)
        self.size = self._folded.size + _BYTES_PER_SPAN * sum(map(len, self._landmarks.values()))

    def find(self, wanted: str, start: int, max_length: int, check: Callable[[], None]) -> Matches:
        """The count, then as many of the matches from `start` on as fit, and at least one."""
        spelling = self._folded.spelling_of(wanted)
        total = self._folded.count(spelling)
        skipped, places = self._folded.places(spelling, start)
        parts = [f"{total} {'match' if total == 1 else 'matches'}"]
        offsets: list[int] = []
        room, shown, last_header = max_length - len(parts[0]), range(0), ""
        for place in places:
            check()
            if place.stop <= shown.stop:
                entry = f"\n[@{place.start} another match in the line above]"
            else:
                header = header_of(self._document, place.start)
                label = f"\n\n[@{place.start}{self._whereabouts(place.start)}]\n"
                above = f"{header}\n" if header and header != last_header else ""
                shown, context = self._context(place, _WHOLE_ROW if header else _WHOLE_LINE, _AROUND)
                if not offsets and len(label + above + context) > room:
                    above, around = "", max(0, room - len(label) - len(place) - 3) // 2
                    shown, context = self._context(place, 0, min(around, _AROUND))
                entry, last_header = label + defuse(above + context), header
            if offsets and len(entry) > room:
                return Matches(total, skipped, offsets, "".join(parts), place.start)
            parts.append(entry)
            offsets.append(place.start)
            room -= len(entry)
        return Matches(total, skipped, offsets, "".join(parts), None)

    def _whereabouts(self, offset: int) -> str:
        names = []
        for kind, spans in self._landmarks.items():
            if index := bisect_right(spans, offset, key=lambda span: span.start):
                markup = self._document.text[spans[index - 1].start : spans[index - 1].end]
                title = markup.strip("[]").lower() if kind == "page" else heading_title(markup, _MAX_HEADING)
                names.append(title.replace("[", "(").replace("]", ")"))
        return " " + ", ".join(names) if any(names) else ""

    def _context(self, place: range, whole: int, around: int) -> tuple[range, str]:
        text, reach = self._document.text, max(whole, around) + 1
        earliest, latest = max(0, place.start - reach), min(len(text), place.stop + reach)
        line_start = text.rfind("\n", earliest, place.start) + 1 or earliest
        line_end = found if (found := text.find("\n", place.stop, latest)) >= 0 else latest
        start, end = line_start, line_end
        if end - start > max(whole, len(place)):
            # Cut between words, so that no number is left with only some of its digits.
            if start < place.start - around:
                start = text.find(" ", place.start - around, place.start) + 1 or place.start - around
            if end > place.stop + around:
                end = max(text.rfind(" ", place.stop, place.stop + around + 1), 0) or place.stop + around
        return range(start, end), "…" * (start > line_start) + text[start:end].rstrip() + "…" * (
            end < line_end
        )
