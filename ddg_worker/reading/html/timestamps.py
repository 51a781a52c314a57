"""Completes dates that mean nothing away from the moment at which the page was made."""

from collections.abc import Iterable

from turbohtml import Element, Text

from ddg_worker.reading.html.content.wording import ISO_DATE, YEAR, date_in

TAGS = ("time", "relative-time", "time-ago")
_MAX_SIBLINGS = 8
# In a longer text, the date is part of a sentence.
_MAX_LINE = 80


def add_years(stamps: Iterable[Element]) -> None:
    """Follow "2 days ago" and "15 Jan" with the date that their markup has."""
    for stamp in stamps:
        stated = ISO_DATE.match(stamp.attr("datetime") or "")
        line = stamp.parent
        if stated and line is not None and len(line) <= _MAX_SIBLINGS and not stamp.find(TAGS[0]):
            shown = " ".join(stamp.text[: 4 * _MAX_LINE].split())
            if (
                not YEAR.search(shown)
                and date_in(shown)
                and len(line.text.strip()) <= len(stamp.text) + _MAX_LINE
            ):
                stamp.append(Text(f" ({stated[0]})"))
