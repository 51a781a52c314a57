"""Finds the page's own text in its state, among other pages' texts and the interface's strings.

The page's record is the one whose title or slug is the page's. Only an empty shell may do without that.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from ddg_worker.reading.characters import weight
from ddg_worker.reading.composing.fields import Record, text_at
from ddg_worker.reading.composing.page import tagged
from ddg_worker.reading.html.extractors.embedded import flight
from ddg_worker.reading.html.extractors.embedded.keys import is_left_out, label_of, role_of, withholds
from ddg_worker.reading.html.extractors.embedded.rich_text import RichText, plain
from ddg_worker.reading.html.extractors.embedded.shown import is_within, letters
from ddg_worker.reading.html.limits import Budget

_SENTENCE_END = re.compile(r"\w[.!?][\"'”’)]?(?:\s|$)|[。！？।؟]|[\u0e01-\u0e4e] ")
_TITLE_PARTS = re.compile(r" [-|–—·:]+ |[|ㅣ｜_]")
_WRAPPERS = ("fields", "attributes", "data", "frontmatter", "frontMatter", "meta", "metadata")
_LEAST_PROSE = 200
_LEAST_TITLE = 4
_MAX_TITLE = 400
_MAX_RECORDS = 50


class Identity:
    """What a page calls itself."""

    def __init__(self, titles: Iterable[str], url: str) -> None:
        # A title's last part is usually the site's name.
        names = [name for title in titles for name in (title, _TITLE_PARTS.split(title)[0])]
        self._titles = set(filter(None, map(letters, names)))
        self._slug = unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2]).removesuffix(".html")

    def has_title(self, title: str) -> bool:
        if not weight(title[:_MAX_TITLE]) >= _LEAST_TITLE or len(title) > _MAX_TITLE:
            return False
        bare = letters(plain(title))
        return any(bare in own and 2 * len(bare) > len(own) for own in self._titles)

    def has_address(self, address: str) -> bool:
        return len(self._slug) > 2 and address.rstrip("/").rpartition("/")[2] == self._slug


class _Place(NamedTuple):
    value: Any
    # Whether it is one of several, and whether anything around it is for those who pay.
    is_listed: bool
    around: "_Place | None"

    def is_withheld(self, budget: Budget) -> bool:
        place: _Place | None = self
        while place:
            budget.spend(len(place.value))
            if isinstance(place.value, dict) and withholds(place.value):
                return True
            place = place.around
        return False


class Found(NamedTuple):
    title: str
    markup: str
    text: str
    place: _Place


class State:
    """`states` are the page's JSON values, and `rows` its flight rows."""

    def __init__(
        self, states: Iterable[Any], rows: dict[str, Any], identity: Identity, budget: Budget
    ) -> None:
        self._writer, self._budget = RichText(rows, budget), budget
        self._own: list[_Place] = []
        self._unnamed: list[_Place] = []
        for place in _places([*states, *rows.values()], budget):
            if isinstance(place.value, dict) and _is_own(place.value, identity):
                self._own.append(place)
            elif not place.is_listed:
                self._unnamed.append(place)
        del self._own[_MAX_RECORDS:]

    def withholds(self) -> bool:
        return any(place.is_withheld(self._budget) for place in self._own)

    def own_text(self) -> Found | None:
        return next(iter(_texts(self._own, self._writer, ("body", "detail"))), None)

    def only_text(self) -> Found | None:
        """The text that has no rival, for a page whose record cannot be told by its name."""
        texts = _texts(self._unnamed, self._writer, ("body",))
        if not texts or (best := texts[0]).place.is_withheld(self._budget):
            return None
        rivals = (other for other in texts[1:] if 2 * len(other.text) > len(best.text))
        return best if all(is_within(rival.text, best.text) for rival in rivals) else None


def _places(roots: list[Any], budget: Budget) -> Iterator[_Place]:
    """Each record, and each React element that is at the top of a row."""
    stack = [_Place(root, False, None) for root in roots if isinstance(root, dict | list)]
    seen: set[int] = set()
    while stack:
        value = (place := stack.pop()).value
        if id(value) in seen:
            continue
        seen.add(id(value))
        budget.spend()
        if isinstance(value, dict):
            yield place
            stack += [
                _Place(member, place.is_listed, place)
                for key, member in value.items()
                if member and type(member) in (dict, list) and not is_left_out(key)
            ]
        elif flight.is_element(value):
            if not (place.around and place.around.around):
                yield place
            stack.append(_Place(value[3], False, place))
        else:
            is_listed = place.is_listed or (len(value) > 1 and _are_items(value))
            stack += [_Place(member, is_listed, place) for member in value if type(member) in (dict, list)]


def _are_items(members: list[Any]) -> bool:
    """A list of cached queries only holds the state's parts."""
    return isinstance(members[0], dict) and "queryKey" not in members[0]


def _is_own(record: Record, identity: Identity) -> bool:
    if identity.has_address(text_at(record, "slug") or text_at(record, "slug", "current")):
        return True
    return any(map(identity.has_title, _titles(record)))


def _titles(record: Record) -> Iterator[str]:
    for holder in (record, *(record[key] for key in _WRAPPERS if isinstance(record.get(key), dict))):
        for key, value in holder.items():
            if role_of(key) == "title":
                yield value if isinstance(value, str) else text_at(value, "rendered")


def _texts(places: list[_Place], writer: RichText, roles: tuple[str, ...]) -> list[Found]:
    """The prose of each place's longest field, longest first."""
    found = []
    for place in places:
        value = place.value
        is_record = isinstance(value, dict)
        fields = [each for each in value.items() if role_of(each[0]) in roles] if is_record else [("", value)]
        for key, member in fields:
            markup = writer.html(member)
            text = " ".join(plain(markup).split())
            if weight(text) >= _LEAST_PROSE and _SENTENCE_END.search(text):
                if role_of(key) == "detail" and "<h2>" not in markup:
                    markup = tagged("h2", label_of(key)) + markup
                title = text_at(value, "title") or text_at(value, "headline")
                found.append(Found(plain(title), markup, text, place))
    return sorted(found, key=lambda each: (len(each.text), len(each.markup)), reverse=True)
