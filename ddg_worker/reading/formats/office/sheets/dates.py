"""Shows a count of days as the date, time or duration that its format code asks for."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import lru_cache

from ddg_worker.reading.formats.office.omissions import Omissions

ISO = "yyyy-mm-dd"

_FIELD = re.compile(r"y+|m+|d+|h+|s+|a{3,4}|\[(?:h+|m+|s+)\]")
# Not those of `calendar`, which follow the process's locale.
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_REMEMBERED = 10_000
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_NAMES = {"d": "day", "m": "month", "y": "year"}
# Formats that stand for the reader's own long date, and those of calendars other than the Gregorian.
_NOT_FIXED = re.compile(r"\[\$-(?:f800|x-sysdate)\]|[geb]")


class Calendar:
    def __init__(self, left_out: Omissions, *, from_1904: bool = False) -> None:
        self._left_out, self.from_1904 = left_out, from_1904

    def serial(self, moment: datetime) -> float:
        return (moment.replace(tzinfo=None) - self._epoch(61)) / timedelta(days=1)

    def formatter(self, tokens: list[str], literal: Callable[[str], str]) -> Callable[[float], str] | None:
        """None if the format is not for dates or times."""
        codes = [token.lower() for token in tokens]
        if not any(map(_FIELD.fullmatch, codes)):
            return None
        if any(map(_NOT_FIXED.fullmatch, codes)):
            tokens = codes = ["yyyy", "-", "mm", "-", "dd"]
        codes = _with_minutes(codes)
        precision = min(codes.count("0"), 3)
        has_noon = "am/pm" in codes or "a/p" in codes
        numeric = [_NAMES[code[0]] for code in codes if code in ("d", "dd", "m", "mm", "yy", "yyyy")]
        is_ambiguous = {"day", "month"} <= set(numeric) and next(filter(_FIELD.fullmatch, codes)) != "yyyy"
        order = order_note(numeric)
        texts = list(map(literal, tokens))

        @lru_cache(_REMEMBERED)
        def show(value: float) -> str:
            try:
                elapsed = round(value * 86400, precision or None)
                moment = self._epoch(value) + timedelta(seconds=elapsed)
            except OverflowError:
                return f"{value:.15g}"
            if is_ambiguous:
                self._left_out.remark(order)
            fraction = iter(f"{moment.microsecond:06}")
            return "".join(
                [
                    next(fraction, "0") if code == "0" else _field(code, moment, elapsed, has_noon) or text
                    for code, text in zip(codes, texts, strict=True)
                ]
            )

        return show

    def _epoch(self, value: float) -> datetime:
        # Excel counts a 29 February 1900.
        return datetime(1904, 1, 1) if self.from_1904 else datetime(1899, 12, 30 if value >= 60 else 31)


def order_note(fields: Sequence[str]) -> str:
    """01/02/2024 is two different days, depending on who wrote it."""
    return f"Some dates are written in the order {', '.join(fields)}"


def _with_minutes(codes: list[str]) -> list[str]:
    """An "m" after hours or before seconds is minutes, which becomes "n"."""
    fields = [index for index, code in enumerate(codes) if _FIELD.fullmatch(code)]
    letters = ["", *(codes[index].lstrip("[")[0] for index in fields), ""]
    renamed = list(codes)
    for place, index in enumerate(fields):
        if codes[index] in ("m", "mm") and (letters[place] == "h" or letters[place + 2] == "s"):
            renamed[index] = "n" * len(codes[index])
    return renamed


def _field(code: str, moment: datetime, elapsed: float, has_noon: bool) -> str:
    letter, size = code[0], len(code)
    if letter == "y":
        return f"{moment.year % 100:02}" if size < 3 else str(moment.year)
    if size > 2 and letter in "mda" and "/" not in code:
        name = _MONTHS.split()[moment.month - 1] if letter == "m" else _DAYS.split()[moment.weekday()]
        return name[: {3: 3, 5: 1}.get(size)]
    if letter in "mdhns":
        hour = (moment.hour % 12 or 12) if has_noon else moment.hour
        number = (moment.month, moment.day, hour, moment.minute, moment.second)["mdhns".index(letter)]
        return str(number).zfill(min(size, 2))
    if code in ("am/pm", "a/p"):
        return code.upper().split("/")[moment.hour >= 12]
    if letter == "[" and _FIELD.fullmatch(code):
        return str(int(elapsed // _SECONDS[code[1]])).zfill(size - 2)
    return ""
