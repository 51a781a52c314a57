"""Regions, however people spell them."""

import re
from typing import NamedTuple

# DuckDuckGo's code, the ISO country and language, and the names that people use. A country's first row is
# its default.
_TABLE = """
us-en us en usa america united-states english; us-es us es; uk-en gb en united-kingdom britain england
de-de de de germany german; fr-fr fr fr france french; es-es es es spain spanish; es-ca es ca
ct-ca es ca catalonia; it-it it it italy italian; pt-pt pt pt portugal portuguese
nl-nl nl nl netherlands dutch; cn-zh cn zh china chinese; jp-jp jp ja japan japanese
kr-kr kr ko korea south-korea korean; ru-ru ru ru russia russian; ar-es ar es argentina
au-en au en australia; at-de at de austria; be-fr be fr belgium; be-nl be nl; br-pt br pt brazil
bg-bg bg bg bulgaria; ca-en ca en canada; ca-fr ca fr; cl-es cl es chile; co-es co es colombia
hr-hr hr hr croatia; cz-cs cz cs czechia; dk-da dk da denmark; ee-et ee et estonia; fi-fi fi fi finland
gr-el gr el greece; hk-tzh hk zh hong-kong; hu-hu hu hu hungary; is-is is is iceland; in-en in en india
id-en id en indonesia; ie-en ie en ireland; il-en il en israel; lv-lv lv lv latvia; lt-lt lt lt lithuania
my-en my en malaysia; mx-es mx es mexico; nz-en nz en new-zealand; no-no no no norway; pk-en pk en pakistan
pe-es pe es peru; ph-en ph en philippines; pl-pl pl pl poland; ro-ro ro ro romania
xa-ar sa ar saudi-arabia arabic; sg-en sg en singapore; sk-sk sk sk slovakia; sl-sl si sl slovenia
za-en za en south-africa; se-sv se sv sweden; ch-de ch de switzerland; ch-fr ch fr; tw-tzh tw zh taiwan
th-en th en thailand; tr-tr tr tr turkey; ua-uk ua uk ukraine; vn-en vn en vietnam
"""
# ISO 3166-1, as each first letter with its second letters.
_COUNTRIES = {
    row[0] + second
    for row in re.findall(
        r"\w+",
        """adefgilmoqrstuwxz babdefghijlmnoqrstvwyz cacdfghiklmnoruvwxyz dejkmoz eceghrst fijkmor
        gabdefghilmnpqrstuwy hkmnrtu idelmnoqrst jemop keghimnprwyz labcikrstuvy macdefghklmnopqrstuvwxyz
        nacefgilopruz om paefghklmnrstwy qa reosuw sabcdeghijklmnorstvxyz tcdfghjklmnortvwz uagmsyz vaceginu
        wfs yet zamw""",
    )
    for second in row[1:]
}
# Languages that the table lacks, with the country that each stands for when it is given alone.
_MORE_LANGUAGES = dict(
    re.findall(
        r"(\w+):(\w+)",
        """af:za az:az bn:bd bs:ba eu:es fa:ir gl:es he:il hi:in hy:am id:id ka:ge kk:kz mk:mk mn:mn mr:in
        ms:my ne:np sq:al sr:rs sw:ke ta:in te:in th:th tl:ph ur:pk uz:uz vi:vn""",
    )
)
_COUNTRY_ALIASES = {"uk": "gb", "xa": "sa", "419": "mx"}
_LANGUAGE_ALIASES = {"jp": "ja", "kr": "ko", "tzh": "zh", "nb": "no", "nn": "no", "iw": "he", "fil": "tl"}
_SCRIPTS = {"hans": "cn", "hant": "tw"}
# The closed list of Brave's index, which You.com has too.
BRAVE_COUNTRIES = re.findall(
    r"\w+",
    """ar at au be br ca ch cl cn de dk es fi fr gb hk id in it jp kr mx my nl no nz ph pl pt ru sa se tr tw
    us za""",
)
_NOWHERE = ("", "wt-wt", "wt", "all", "any", "none", "global", "world", "worldwide")


class Region(NamedTuple):
    """All empty for no region."""

    country: str = ""
    language: str = ""
    duckduckgo: str = ""


_ROWS = [row.split() for row in re.split(r"[;\n]", _TABLE.strip())]
_NAMED = {name: Region(row[1], row[2], row[0]) for row in _ROWS for name in (row[0], *row[3:])}
_BY_PAIR = {(region.country, region.language): region for region in reversed(_NAMED.values())}
_BY_COUNTRY = {region.country: region for region in reversed(_NAMED.values())}
_HOME = _MORE_LANGUAGES | {region.language: region.country for region in reversed(_NAMED.values())}


def _pair(country: str, language: str) -> Region | None:
    country, language = _COUNTRY_ALIASES.get(country, country), _LANGUAGE_ALIASES.get(language, language)
    if country not in _COUNTRIES or language not in _HOME:
        return None
    nearest = _BY_PAIR.get((country, language)) or _BY_COUNTRY.get(country, Region())
    return Region(country, language, nearest.duckduckgo)


def _likelihood(region: Region) -> tuple[bool, bool, bool]:
    pair = (region.country, region.language)
    return (
        pair in _BY_PAIR,
        _HOME[region.language] == region.country,
        region.language in ("en", "ar", "fr", "es"),
    )


def parse_region(text: str) -> Region:
    """Raises `ValueError` with a phrase that completes "expected ..."."""
    typed = re.split(r"[-_/\s]+", text.strip().partition(".")[0])
    parts = [part.lower() for part in typed]
    if (name := "-".join(parts)) in _NOWHERE:
        return Region()
    if name in _NAMED:
        return _NAMED[name]
    if len(parts) > 1 and parts[1] in _SCRIPTS:
        parts = [parts[0], parts[2] if len(parts) > 2 else _SCRIPTS[parts[1]]]
    readings: list[Region | None] = []
    if len(parts) == 1:
        home = _HOME.get(_LANGUAGE_ALIASES.get(name, name), "")
        readings = [
            _BY_COUNTRY.get(_COUNTRY_ALIASES.get(name, name)) or _pair(home, name) or _pair(name, "en")
        ]
    elif len(parts) == 2:
        readings = [_pair(parts[0], parts[1]), _pair(parts[1], parts[0])]
        if typed[0].islower() and typed[-1].isupper() and readings[1]:  # a locale, such as ca-ES
            return readings[1]
    if region := max(filter(None, readings), key=_likelihood, default=None):
        return region
    raise ValueError("a country and a language, such as us-en, kr-kr or de-DE, or wt-wt for no region")


def named_country(text: str) -> str:
    """The country of a region, unless it is only inferred from a language, as from `zh` or `korean`."""
    country, words = parse_region(text).country, re.findall("[a-z]+", text.lower())
    names = {row[3] for row in _ROWS if row[1] == country and row[3:]}
    return country if {country, *names}.intersection(words) else ""


def accept_language(region: Region) -> dict[str, str]:
    """The header that asks for pages in the region's language, as a browser set to it would."""
    country, language, _ = region
    if not language:
        return {}
    names = [f"{language}-{country.upper()}"] * bool(country) + [language] + ["en"] * (language != "en")
    return {
        "Accept-Language": ",".join(f"{name};q=0.{10 - n}" if n else name for n, name in enumerate(names))
    }
