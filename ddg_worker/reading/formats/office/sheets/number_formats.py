"""Shows a number as its format code does. See ECMA-376 part 1, 18.8.30 and 18.8.31."""

import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from math import isfinite

from ddg_worker.reading.formats.office.sheets import dates

Show = Callable[[float], str]

# A file names these by number. Their currency sign and their order of day and month are the reader's own,
# so they get no sign and ISO dates.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd h:mm",
    32: "h:mm",
    33: "h:mm:ss",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((14, *range(27, 32), 34, 35, 36, *range(50, 59)), dates.ISO),
}

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].?|\[[^\]]*\]?|general|g/표준|g/通用格式|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|a{3,4}|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) ?(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS |= {"=": operator.eq, "<>": operator.ne}
_NOT_ZERO = re.compile("[1-9]")
_DIGITS = frozenset("0#?")
_GENERAL = frozenset({"general", "g/표준", "g/通用格式", "@"})
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
# Excel's own limit.
_MAX_CODE = 255


def general(value: float) -> str:
    """A sheet keeps 15 digits, so 0.1 + 0.2 is 0.3."""
    text = f"{value + 0:.15g}"
    return format(Decimal(text), "f") if "e" in text and 1e-10 < abs(value) < 1e20 else text.upper()


def formatter(code: str, calendar: dates.Calendar) -> Show:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code if 0 < len(code) <= _MAX_CODE else "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    # The last section may be for text.
    if len(sections) > 1 and "@" in sections[-1]:
        sections.pop()
    shows = [calendar.formatter(each, literal) or _section(each) for each in sections[:3]]
    conditions = [next(filter(None, map(_CONDITION.fullmatch, each)), None) for each in sections[:2]]
    # A format may show a loss only by its colour, which text does not have.
    is_coloured_only = len(shows) > 1 and shows[0](1).strip() == shows[1](1).strip()

    def show(value: float) -> str:
        if not isfinite(value):
            return "#NUM!"
        if any(conditions):
            met = (not each or _COMPARISONS[each[1]](value, float(each[2])) for each in conditions)
            index = next((index for index, holds in enumerate(met) if holds), len(shows) - 1)
        else:
            index = 1 if value < 0 and len(shows) > 1 else 2 if value == 0 and len(shows) > 2 else 0
        text = shows[index](abs(value)).strip()
        if value >= 0 or not _NOT_ZERO.search(text):
            return text
        if not any(conditions):
            says_loss = index == 1 and not is_coloured_only
        else:
            own = conditions[index] if index < len(conditions) else None
            says_loss = text.startswith(("-", "(")) or bool(own and own[0] == "[<0]")
        return text if says_loss else f"-{text}"

    return general if sections == [["General"]] else show


def literal(token: str) -> str:
    if token.startswith('"'):
        return token.strip('"')
    if token.startswith("[$"):
        return token[2:].rstrip("]").partition("-")[0]
    return {"\\": token[1:], "_": " ", "*": "", "[": ""}.get(token[0], token)


def _section(tokens: list[str]) -> Show:
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return lambda value: "".join(
            [general(value) if each.lower() in _GENERAL else literal(each) for each in tokens]
        )
    if "/" in tokens[places[0] :]:
        slash = tokens.index("/", places[0])
        if tokens[slash - 1] in _DIGITS and re.match(r"[1-9?#]", "".join(tokens[slash + 1 :])):
            return _fraction(tokens, places[0], slash)
    for index, token in enumerate(tokens):
        if token.lower() in ("e+", "e-"):
            return _scientific(tokens[:index], token, tokens[index + 1 :])
    return _fixed(tokens)


def _fixed(tokens: list[str]) -> Show:
    shape = "".join([each if each in _DIGITS or each in ".," else "x" for each in tokens])
    point = shape.find(".") if "." in shape else len(shape)
    is_grouped = bool(re.search(r"[0#?],+[0#?]", shape[:point]))
    # A comma after the digits divides by a thousand.
    thousands = sum(map(len, re.findall(r"(?<=[0#?]),+(?![0#?,])", shape)))
    scale = 2 * tokens.count("%") - 3 * thousands
    whole, part = ([each for each in side if each != ","] for side in (tokens[:point], tokens[point + 1 :]))
    slots = [index for index, each in enumerate(whole) if each in _DIGITS] or [len(whole)]
    pattern = "".join([each for each in whole if each in _DIGITS])
    least = len(pattern.lstrip("#?"))
    decimals = "".join([each for each in part if each in _DIGITS])
    least_decimals = len(decimals.rstrip("#?"))
    step = Decimal(1).scaleb(-len(decimals))
    before, after = ("".join(map(literal, side)) for side in (whole[: slots[0]], whole[slots[-1] + 1 :]))
    inner = whole[slots[0] : slots[-1] + 1]
    tail = "".join([literal(each) for each in part if each not in _DIGITS])

    def show(value: float) -> str:
        rounded = _EXACT.quantize(Decimal(f"{value:.15g}").scaleb(scale), step)
        digits, _, fraction = format(rounded, "f").partition(".")
        digits = digits.lstrip("0").zfill(least)
        if len(inner) > len(pattern):
            digits = _interleaved(digits, inner)
        elif is_grouped and len(digits) > 3:
            digits = f"{int(digits):0{len(digits) + (len(digits) - 1) // 3},}"
        fraction = fraction.rstrip("0").ljust(least_decimals, "0")
        return f"{before}{digits}{after}{'.' if fraction else ''}{fraction}{tail}"

    return show


def _interleaved(digits: str, tokens: list[str]) -> str:
    """Digits set among text, as in a telephone number. The first place takes all that are left over."""
    pieces = []
    for token in reversed(tokens[1:]):
        if token in _DIGITS:
            pieces.append(digits[-1:])
            digits = digits[:-1]
        else:
            pieces.append(literal(token))
    return digits + "".join(reversed(pieces))


def _scientific(mantissa: list[str], letter: str, exponent: list[str]) -> Show:
    whole = mantissa[: mantissa.index(".")] if "." in mantissa else mantissa
    # With several places before the point, the exponent is a multiple of their number.
    stride = max(1, sum(each in _DIGITS for each in whole))
    precision = sum(each in _DIGITS for each in mantissa[len(whole) :])
    show_mantissa, show_exponent = _fixed(mantissa), _fixed(exponent)

    def show(value: float) -> str:
        exact = Decimal(f"{value:.15g}")
        power = exact.adjusted() // stride * stride
        if _EXACT.quantize(exact.scaleb(-power), Decimal(1).scaleb(-precision)) >= 10**stride:
            power += stride
        sign = "-" if power < 0 else letter[1].strip("-")
        return f"{show_mantissa(float(exact.scaleb(-power)))}{letter[0]}{sign}{show_exponent(abs(power))}"

    return show


def _fraction(tokens: list[str], first: int, slash: int) -> Show:
    end = slash + 1
    while end < len(tokens) and (tokens[end] in _DIGITS or tokens[end].isdecimal()):
        end += 1
    below = "".join(tokens[slash + 1 : end])[:9]
    is_mixed = not _DIGITS.issuperset(tokens[first:slash])
    before, after = ("".join(map(literal, side)) for side in (tokens[:first], tokens[end:]))

    def show(value: float) -> str:
        if below.isdecimal() and int(below):
            top, bottom = int(Fraction(value) * int(below) + Fraction(1, 2)), int(below)
        else:
            top, bottom = Fraction(value).limit_denominator(10 ** max(1, len(below)) - 1).as_integer_ratio()
        whole, top = divmod(top, bottom) if is_mixed else (0, top)
        text = f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)
        return f"{before}{text}{after}"

    return show
