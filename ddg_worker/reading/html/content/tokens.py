"""The words that the model knows a page by: those in its markup's names and those that open its units."""

import re
import string
from collections.abc import Sequence
from typing import NamedTuple

from ddg_worker.reading.html.content.groups import Units
from ddg_worker.reading.html.parsing import Page

_CAMEL_CASE = re.compile(rb"[A-Z](?<=[a-z][A-Z])")
_UPPER, _LOWER = string.ascii_uppercase.encode(), string.ascii_lowercase.encode()
_SEPARATORS = string.punctuation.encode()
_DIGITS = string.digits.encode()
_NAME_LETTERS = bytes.maketrans(_UPPER + _SEPARATORS + _DIGITS, _LOWER + b" " * len(_SEPARATORS + _DIGITS))
_TEXT_LETTERS = bytes.maketrans(_SEPARATORS + _DIGITS, b" " * len(_SEPARATORS) + b"0" * len(_DIGITS))
_NAME_LENGTH = 120
_TEXT_LENGTH = 70


class Words(NamedTuple):
    # The distinct names on the page, and which one each box has.
    names: list[list[bytes]]
    of_box: list[int]
    # For each unit: the names of its first block's box and leading element, and its first words.
    of_head: list[int]
    of_lead: list[int]
    openings: list[list[bytes]]
    # The words of the page's address.
    address: list[bytes]


def gather(page: Page, units: Units) -> Words:
    # Pages repeat their names many times over, and are cut into words in a few bulk operations.
    distinct: dict[str, int] = {}
    place = distinct.setdefault
    of_box = [place(box.names, len(distinct)) for box in units.boxes]
    of_head = [place(head.box.names, len(distinct)) for head in units.heads]
    of_lead = [place(head.lead, len(distinct)) for head in units.heads]
    *names, address = _name_words([*distinct, page.base_url.partition("//")[2].partition("/")[2]])
    text = "\n".join([head.text[:_TEXT_LENGTH] for head in units.heads])
    lines = text.lower().encode().translate(_TEXT_LETTERS).split(b"\n")
    return Words(names, of_box, of_head, of_lead, list(map(bytes.split, lines)), address)


def _name_words(names: Sequence[str]) -> list[list[bytes]]:
    # The parser lets no NUL into an attribute.
    joined = "\0".join([name[:_NAME_LENGTH] for name in names]).encode("ascii", "ignore")
    lines = _CAMEL_CASE.sub(rb" \g<0>", joined).translate(_NAME_LETTERS).split(b"\0")
    return list(map(bytes.split, lines[: len(names)]))
