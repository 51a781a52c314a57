"""URLs as people and models paste them: quoted, in a Markdown link, with no scheme or amid punctuation."""

import re

from ddg_worker.errors import AddressRefused
from ddg_worker.net.urls import MAX_URL_LENGTH, Url, parse

# In "example.com:8080/a" the colon starts a port.
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"""!?\[.{0,500}?\]\( ?<?([^\s<>]+)>?(?: +["'][^"]*["'])? ?\)[.,;:!?]?""")
_ESCAPED_AMPERSAND = re.compile(r"&(?:amp|#0?38|#x26);", re.IGNORECASE)
_CLOSER_OF = dict(zip("<\"'`“‘([*（「", ">\"'`”’)]*）」", strict=True))
_OPENER_OF = {")": "(", "]": "[", "}": "{", "）": "（", "」": "「"}
# Nearly always a sentence's, not the URL's.
_STRAY = ',;">`”’，。、；'
# As often the URL's own, as in "Inc." or "Yahoo!".
_DOUBTFUL = ".!?:'*"
_MAX_TRIMMED = 8


def readings(text: str) -> list[Url]:
    """What the text may mean, likeliest first. Only a site can say whether a final mark is part of a URL."""
    if len(text) > MAX_URL_LENGTH:
        return [parse(text)]
    text = _unwrapped(text)
    path, mark, query = text.partition("?")
    text = path + mark + _ESCAPED_AMPERSAND.sub("&", query)
    if not _SCHEME.match(text):
        text = f"https://{text.removeprefix('//')}"
    likeliest = _trimmed(text)
    found: dict[str, Url] = {}
    refusals = []
    for spelling in (likeliest, _trimmed(text, _DOUBTFUL), text):
        try:
            url = parse(spelling)
            found.setdefault(url.href, url)
        except AddressRefused as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    first, *others = found.values()
    return [first, *(url for url in others if url.host == first.host)]


def _unwrapped(text: str) -> str:
    for _ in range(3):
        if link := _MARKDOWN_LINK.fullmatch(text):
            return link[1]
        inner = text.rstrip(".,;:!?")
        if len(inner) < 2 or _CLOSER_OF.get(inner[0]) != inner[-1] or re.fullmatch(r"\[[\da-f:.]+\]", inner):
            break
        text = inner[1:-1].strip()
    return text


def _trimmed(text: str, also: str = "") -> str:
    """Without the closing brackets and the marks that belong to the sentence around it."""
    for _ in range(_MAX_TRIMMED):
        bare = text.rstrip(_DOUBTFUL)
        last = bare[-1:]
        is_unopened = last in _OPENER_OF and bare.count(last) > bare.count(_OPENER_OF[last])
        if not (last and (last in _STRAY or is_unopened)):
            break
        text = bare[:-1]
    # "/.." is a step up, not two full stops.
    return text if text.endswith("/..") else text.rstrip(also)
