"""Reads a date as pages write it, in figures or in the words of some thirty languages."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

_MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari stycznia styczeń января январь січня ocak "
    "tammikuuta ledna ianuarie január ιανουαρίου يناير जनवरी ינואר gener",
    "february februar février fevrier febrero febbraio fevereiro februari lutego luty февраля февраль лютого "
    "şubat helmikuuta února februarie február φεβρουαρίου فبراير फ़रवरी फरवरी פברואר",
    "march märz maerz mrz mars marzo março maart mrt marts marca marzec марта березня mart maaliskuuta "
    "března martie maret március μαρτίου مارس मार्च מרץ",
    "april avril abril aprile kwietnia kwiecień апреля апрель квітня nisan huhtikuuta dubna aprilie április "
    "απριλίου أبريل ابريل अप्रैल אפריל",
    "may mai mayo maggio maio mei maj maja мая май травня mayıs toukokuuta května május μαΐου "
    "مايو मई מאי maig",
    "june juni juin junio giugno junho czerwca czerwiec июня июнь червня haziran kesäkuuta června iunie "
    "június ιουνίου يونيو जून יוני juny",
    "july juli juillet julio luglio julho lipca lipiec июля июль липня temmuz heinäkuuta července iulie "
    "július ιουλίου يوليو जुलाई יולי juliol",
    "august août aout agosto augustus augusti sierpnia sierpień августа серпня ağustos elokuuta srpna "
    "agustus augusztus αυγούστου أغسطس अगस्त אוגוסט",
    "september septembre septiembre settembre setembro września wrzesień сентября сентябрь вересня eylül "
    "syyskuuta září septembrie szeptember σεπτεμβρίου سبتمبر सितंबर ספטמבר setembre",
    "october oktober octobre octubre ottobre outubro października październik октября октябрь жовтня ekim "
    "lokakuuta října octombrie október οκτωβρίου أكتوبر अक्टूबर אוקטובר",
    "november novembre noviembre novembro listopada ноября ноябрь листопада kasım marraskuuta listopadu "
    "noiembrie νοεμβρίου نوفمبر नवंबर נובמבר",
    "december dezember décembre decembre diciembre dicembre dezembro desember grudnia grudzień декабря "
    "декабрь грудня aralık joulukuuta prosince decembrie δεκεμβρίου ديسمبر दिसंबर דצמבר desembre",
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NAME = r"(?P<name>[^\s\d.,/()|:-]{2,13})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|°)?"
_FORMS = (
    rf"{_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)[日일]?",
    rf"{_DAY}\.?[ /-]?(?:of |de |d’)?{_NAME}[.,]{{0,2}}[ /-]?(?:del? )?{_YEAR}(?!\d)",
    rf"(?<![^\W\d]){_NAME}\.? {_DAY} ?,? {_YEAR}(?!\d)",
    rf"{_YEAR}\.?[ /-]{_NAME}\.?[ /-]{_DAY}(?!\d)",
    rf"(?P<day>\d\d?) tháng (?P<month>\d\d?),? (?:năm )?{_YEAR}",
    rf"(?P<day>\d\d?)(?P<mark>[./-]) ?(?P<month>\d\d?)(?P=mark) ?{_YEAR}(?!\d)",
)
_COMPACT = re.compile(rf"\s*{_YEAR}(\d\d)(\d\d)(?:\d{{4}}|\d{{6}})?(?!\d)")
_ISO = re.compile(rf"{_YEAR}-(\d\d)-(\d\d)(?!\d)")
_CLOCK = re.compile(r" \d\d:\d\d:\d\d(?: [A-Z]{3,4}| [+-]\d{4})?(?= \d{4}$)")
_IN_PATH = re.compile(rf"/{_YEAR}([/-]?)(\d\d|[a-z]{{3}})\2(\d\d)(?=[/_-]|\.html?|$)")
_MAX_TEXT = 300


class Mention(NamedTuple):
    start: int
    end: int
    # YYYY-MM-DD.
    date: str


def iso_date(text: str) -> str:
    """YYYY-MM-DD from a value that is one date, or nothing if it is none or could be either of two."""
    if match := _ISO.match(text) or _COMPACT.match(text[:80]):
        return _valid(*map(int, match.groups()))
    found = mentions(_CLOCK.sub("", " ".join(text[:80].split())))
    return found[0].date if found else ""


def date_in_path(path: str) -> str:
    if not (match := _IN_PATH.search(path)):
        return ""
    month = int(match[3]) if match[3].isdecimal() else _month_numbers().get(match[3], 0)
    return _valid(int(match[1]), month, int(match[4]))


def mentions(text: str, *, day_first: bool = False) -> list[Mention]:
    """The dates in a short line, in order. Without `day_first`, 03/04/2020 is none."""
    found: list[Mention] = []
    for mention in _candidates(text[:_MAX_TEXT], day_first):
        if all(mention.end <= other.start or other.end <= mention.start for other in found):
            found.append(mention)
    return sorted(found)


def _candidates(text: str, day_first: bool) -> Iterator[Mention]:
    for form in _forms():
        for match in form.finditer(text):
            fields = match.groupdict()
            day = int(fields["day"])
            if "name" in fields:
                month = _month_numbers().get(fields["name"].lower(), 0)
            else:
                month = int(fields["month"])
            if "mark" in fields:
                if month > 12:
                    day, month = month, day
                elif day <= 12 and day != month and not day_first and fields["mark"] != ".":
                    continue
            if written := _valid(int(fields["year"]), month, day):
                yield Mention(*match.span(), written)


@cache
def _forms() -> list[re.Pattern[str]]:
    return [re.compile(rf"(?<!\d){form}") for form in _FORMS]


@cache
def _month_numbers() -> dict[str, int]:
    """By each name, and each short form that means one month."""
    names = {name: number for number, line in enumerate(_MONTHS, 1) for name in line.split()}
    short: dict[str, int] = {}
    for name, number in names.items():
        for start in {name[:3], name[:4], name[:5]}:
            short[start] = number if short.get(start, number) == number else 0
    return short | {"mar": 3} | names


def _valid(year: int, month: int, day: int) -> str:
    try:
        # Systems with no date to give write the start of their clock.
        return (
            date(year, month, day).isoformat() if year > 1900 and (year, month, day) != (1970, 1, 1) else ""
        )
    except ValueError:
        return ""
