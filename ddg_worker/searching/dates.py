"""The dates that engines print beside results."""

import re
from contextlib import suppress
from datetime import date

DAYS_IN = {"day": 1, "week": 7, "month": 31, "year": 365}

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def iso_date(shown: str, *, month_first: bool = True) -> str:
    """As YYYY-MM-DD where it is a whole date, or else as shown, since "5 hours ago" tells something too."""
    shown = shown.strip()
    with suppress(ValueError):
        if parts := re.fullmatch(r"(\d{4})[年./-] ?(\d\d?)[月./-] ?(\d\d?)[日.]?", shown):
            year, month, day = parts.groups()
        elif parts := re.fullmatch(r"(\d\d?)[./](\d\d?)[./](\d{4})", shown):
            month, day, year = parts.group(1, 2, 3) if month_first else parts.group(2, 1, 3)
        elif parts := re.fullmatch(r"([A-Za-z]{3}) (\d\d?), (\d{4})", shown):
            month, day, year = _MONTHS.index(parts[1].lower()) + 1, parts[2], parts[3]
        else:
            return shown
        return date(int(year), int(month), int(day)).isoformat()
    return shown
