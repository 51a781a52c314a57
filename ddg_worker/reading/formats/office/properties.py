"""A document's title, author and dates, without those that a program or a template put there."""

import re
import struct
from contextlib import suppress
from datetime import date, datetime, timedelta
from xml.etree.ElementTree import Element

from ddg_worker.reading.document import Metadata
from ddg_worker.reading.formats.office.archive import local_name
from ddg_worker.reading.formats.office.compound import Compound, number_at
from ddg_worker.text import one_line

_STOCK_TITLE = re.compile(
    r"(?:untitled|unknown|no slide|title|slide|document|word document|presentation|book|sheet|folie|제목"
    r"|슬라이드|幻灯片|diapositiv[ae])(?: title| document| presentation| spreadsheet)? ?\d*"
    r"|microsoft \w+ - .*|(?:\w+[ -]){0,3}powerpoint(?:[ -]\w+)?"
    r"|.*\.(?:do[ct]|pp[st]|xls|od[tps]|rtf|hwp)[xm]?",
    re.IGNORECASE,
)
_STOCK_AUTHOR = re.compile(
    r"(?:(?:microsoft office|microsoft|windows) )?(?:user|admin|administrator|owner|author|unknown|pc)\d*"
    r"|unknown \w+|un-named|python-\w+|openpyxl|apache poi|xlsxwriter|sheetjs|php\w+|odfpy|steve canny",
    re.IGNORECASE,
)
# When the templates of Office and of python-docx and python-pptx were made.
_STOCK_TIMES = ("2006-08-16T00:00", "2006-09-16T00:00", "2013-12-23T23:15", "2013-01-27T09:1")
# A file that was begun longer than this before its last change is usually a copy of an earlier edition.
_MAX_DRAFTING = timedelta(days=366)
_SUMMARY = "\x05SummaryInformation"
_CODE_PAGE, _TITLE, _AUTHOR, _CREATED, _SAVED = 1, 2, 4, 12, 13
_MAX_PROPERTIES = 100


def trusted(title: str, author: str, created: str, modified: str) -> Metadata:
    """The times are in ISO 8601."""
    title, author = one_line(title[:2000], 300), one_line(author[:2000], 200)
    first, last = _day(created), _day(modified)
    if first and last and not timedelta() <= last - first <= _MAX_DRAFTING:
        first = None
    return Metadata(
        "" if _STOCK_TITLE.fullmatch(title) else title,
        "" if _STOCK_AUTHOR.fullmatch(author) else author,
        first.isoformat() if first else "",
        last.isoformat() if last and last != first else "",
    )


def _day(time: str) -> date | None:
    with suppress(ValueError):
        day = date.fromisoformat(time[:10])
        if date(1981, 1, 1) < day <= date.today() + timedelta(days=1) and not time.startswith(_STOCK_TIMES):
            return day
    return None


def fields(root: Element) -> dict[str, str]:
    return {local_name(element): (element.text or "").strip() for element in root.iter()}


def of_office(core: Element) -> Metadata:
    found = fields(core)
    return trusted(*(found.get(name, "") for name in ("title", "creator", "created", "modified")))


def of_open_document(meta: Element) -> Metadata:
    found = fields(meta)
    # Here dc:creator is whoever saved the file last.
    return trusted(*(found.get(name, "") for name in ("title", "initial-creator", "creation-date", "date")))


def of_compound(file: Compound) -> Metadata:
    """See [MS-OLEPS]."""
    with suppress(struct.error, LookupError, OverflowError, ValueError):
        stream = file.read(_SUMMARY)
        data = stream[number_at(stream, 44) :]
        count = min(number_at(data, 4), _MAX_PROPERTIES)
        places = dict(struct.iter_unpack("<II", data[8 : 8 + 8 * count]))
        page = number_at(data, places[_CODE_PAGE] + 4, "H")
        codec = {1200: "utf-16-le", 10000: "mac-roman"}.get(page, f"cp{page}")
        keys = (_TITLE, _AUTHOR, _CREATED, _SAVED)
        return trusted(*(_property(data, places[key], codec) if key in places else "" for key in keys))
    return Metadata()


def _property(data: bytes, at: int, codec: str) -> str:
    kind = number_at(data, at, "H")
    if kind == 0x40:
        return (datetime(1601, 1, 1) + timedelta(microseconds=number_at(data, at + 4, "Q") // 10)).isoformat()
    size, codec = (2, "utf-16-le") if kind == 0x1F else (1, codec)
    return data[at + 8 : at + 8 + size * number_at(data, at + 4)].decode(codec, "replace").partition("\0")[0]
