"""How pages word dates and prices, in the commonest languages."""

import re

# A longer block is prose that happens to mention one.
MAX_LINE = 160

ISO_DATE = re.compile(r"(?:19|20)\d\d-\d\d-\d\d")
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")

_MONTH = (
    r"(?:jan(?:uary?|vier|uari)?|feb(?:ruary?|rero|braio|ruari)?|févr?(?:ier)?|mar(?:ch|s|zo|ço)?|mär?z?|mrz"
    r"|apr(?:ile?)?|avr(?:il)?|abr(?:il)?|ma[yi]o?|mei|mag(?:gio)?|jun(?:e|io?|ho)?|juin|giu(?:gno)?"
    r"|jul(?:y|io?|ho)?|juil(?:let)?|lug(?:lio)?|aug(?:ust)?|août|ago(?:sto)?|sep(?:t|tembre|tember|tiembre)?"
    r"|o[ck]t(?:ober|obre|ubre)?|nov(?:ember|embre|iembre)?|d[eé][cz](?:ember|embre)?|dic(?:i?embre)?"
    r"|ene(?:ro)?|(?:янв|фев|мар|апр|ма[йя]|ию[нл]|авг|сен|окт|ноя|дек)[а-я]{0,5})\b\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:(?:19|20)\d\d|['’]\d\d)(?!\d)"
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b)?"
_DATE = re.compile(
    r"\b(?:(?:19|20)\d\d ?[-/.年년] ?\d\d? ?[-/.月월] ?\d\d?[日일]?"
    r"|\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:19|20)?\d\d(?![.\d])"
    rf"|{_DAY}[ -](?:de )?{_MONTH}(?:,?[ -](?:de )?{_YEAR})?"
    rf"|{_MONTH}[ -](?:{_DAY}\b(?:,?[ -]{_YEAR})?|{_YEAR})"
    r"|(?:\d{1,3} ?|an? )[a-z]{1,7}\.?(?:,? \d\d? [a-z]{3,7})? ago\b"
    r"|(?:vor|il y a|hace) (?:\d{1,3}|eine[mr]) \w{3,9}"
    r"|\d{1,3} ?(?:分钟|小时|天|个月|年|分|時間|日|분|시간|일|년) ?[前전]|\d{1,3} \w{3,7} назад"
    rf"|(?:yesterday|today|gestern|heute|hier|\w{{3,6}}day)(?=,? (?:at |um |à )?{_CLOCK}))"
    rf"(?:,? (?:at |um |à |- |@ )?{_CLOCK})?",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
# Every date has one of these signs, which are many times quicker to look for.
_IN_FIGURES = re.compile(r"\d(?: ?[-/.年년] ?\d\d? ?[-/.月월]|:\d\d| ?[分小天个年時日분시일년])")
_IN_WORDS = re.compile(
    r"[^a-zа-я](?:jan|f[eé][bv]|ma[ryig]|mä|mrz|mei|a[pvb]r|ju[nli]|giu|lug|aug|aoû|ago|sep|o[ck]t|nov|d[eéi][cz]"
    r"|ene|vor |il y a|hace |янв|фев|ма|апр|ию|авг|сен|окт|ноя|дек|назад)"
)
# How far before its first digit a date or a price may start.
_LEAD = 16

_CURRENCY = (
    r"(?:[$€£¥￥₹₩₽₺₪₫₱฿₴₦]|\b(?:USD|EUR|GBP|CHF|[ACHNST][UAKZGW]D|[SND][EOK]K|PLN|CZK|HUF|RON|BRL|MXN|INR|JPY"
    r"|CNY|RMB|ZAR|AED|SAR|[KkF]r|Rs|RM|Rp)\b\.?)"
)
_UNIT = r"(?:[円元원]|ر\.س|د\.إ|,-|:-|(?:zł|Kč|Ft|lei|kr|TL|руб|грн|лв|р\.|[Ee]uros?|đ|тг|Kn|din)(?!\w))"
PRICE = re.compile(rf"{_CURRENCY} ?\d|\d ?(?:{_CURRENCY}|{_UNIT}|(?:USD|EUR|GBP|CHF)\b)|\bR ?\d{{2}}")


def date_in(text: str) -> str:
    """The first date in a short line, as the page words it."""
    if len(text) > MAX_LINE:
        return ""
    if " ago" in text or "vor e" in text:
        start = 0
    elif digit := _DIGIT.search(text):
        start = max(0, digit.start() - _LEAD)
        if not (_IN_FIGURES.search(text, start) or _IN_WORDS.search(f" {text[start:].lower()}")):
            return ""
    else:
        return ""
    match = _DATE.search(text, start)
    return match[0] if match else ""


def has_price(text: str) -> bool:
    digit = _DIGIT.search(text)
    return digit is not None and PRICE.search(text, max(0, digit.start() - _LEAD // 2)) is not None
