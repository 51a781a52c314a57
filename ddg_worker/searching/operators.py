"""The `site:` and `-site:` operators in a query's text, which bind whether or not an engine obeys them."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ddg_worker.errors import AddressRefused
from ddg_worker.searching.domains import Domains, read_site

# Compiled on first use, for a quick start.
_TOKEN = r"""(?x)
    (?<![^\s(|,"”]) (?:(?P<minus>-|NOT\s)|\+)? (?i:site)[:：]
        (?: ["“'] (?P<quoted>[^"”'\s]+) ["”'] | (?P<bare>[^\s()|,"“”]+) )
    | ["“] [^"”]* ["”]  # A phrase, in which an operator is only words.
    | (?P<negated_group> (?<!\S) (?:-|NOT\s) \( )
    | (?P<group_end> \) )
"""
# Stands for an operator, while the brackets and connectives around it are cleared away.
_GAP = "\0"
_JOINED = rf"(?:(?:\b(?:OR|AND)|[|,]) ?)?{_GAP}(?: ?(?:(?:OR|AND)\b|[|,]))?"
_EMPTIED_GROUP = rf"(?:-|NOT )?\([ {_GAP}]*{_GAP} ?\)"


class Operators(NamedTuple):
    # Several `site:` are alternatives, with or without OR between them.
    domains: Domains
    # The rest of the text, for whatever would take an operator for a word.
    words: str


@lru_cache(maxsize=256)
def read_operators(text: str) -> Operators:
    allowed: list[str] = []
    blocked: list[str] = []
    in_negated_group = False

    def take(token: re.Match[str]) -> str:
        nonlocal in_negated_group
        if token["negated_group"] or token["group_end"]:
            in_negated_group = bool(token["negated_group"])
        elif typed := token["quoted"] or token["bare"]:
            with suppress(AddressRefused):  # What names no site stays a word.
                site = "".join(read_site(typed.rstrip(".;:!?")))
                (blocked if token["minus"] or in_negated_group else allowed).append(site)
                return _GAP
        return token[0]

    rest = re.sub(_EMPTIED_GROUP, _GAP, re.sub(_JOINED, _GAP, re.sub(_TOKEN, take, text)))
    words = " ".join(rest.replace(_GAP, " ").split())
    return Operators(Domains(tuple(allowed), tuple(blocked)), words or text)
