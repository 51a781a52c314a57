"""A page's title, and the author, dates and description that it declares. See `header` for those shown."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import unquote

import turbohtml
from turbohtml import Element

from ddg_worker.reading.characters import one_line
from ddg_worker.reading.document import Metadata
from ddg_worker.reading.html.dates import iso_date as iso_date
from ddg_worker.reading.html.declared import Declared, Item, listed, types_of

# Each from the most explicit statement to the least. The JSON-LD property ranks after the first.
_PUBLISHED = (
    "article:published_time og:article:published_time og:published_time article:published "
    "citation_publication_date citation_date citation_online_date dc.date.issued dcterms.issued "
    "dcterms.created dc.date.created pubdate og:pubdate parsely-pub-date publishdate publish-date "
    "publish_date publication_date published_time article.published sailthru.date dc.date dcterms.date date"
)
_UPDATED = (
    "article:modified_time og:article:modified_time og:updated_time dcterms.modified dc.date.modified "
    "article.updated last-updated"
)
_AUTHORS = (
    "citation_author author article:author og:article:author parsely-author dc.creator dcterms.creator "
    "sailthru.author byl dable:author"
)
_DESCRIPTIONS = ("description", "og:description", "twitter:description", "dc.description")
_WORK = re.compile(r"Article$|Posting$|^(?:Recipe|HowTo|Report|Question|Dataset|PodcastEpisode|Thesis)$")
_BY = re.compile(
    r"^(?:(?:written|posted|words|story|authored|recipe|geschrieben|publié|écrit|escrito) )?"
    r"(?:by|von|par|por|di|door|av|af|autor(?:in)?|author|auteur|автор|作者|text)(?: ?[:：] ?| )",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"https?:|www\.|^\W*$|^[\d\W]+$|^(?:admin(?:istrator)?|author|unknown|null|none)$|\{\{", re.I
)
_TAG = re.compile(r"</?(?:p|br|b|i|a|em|strong|span|div)(?:\s[^<>]{0,500})?/?>")
_MAX_TITLE = 300
_MAX_NAME = 150
_MAX_AUTHORS = 12
_MAX_DESCRIPTION = 700


def read(
    tree: turbohtml.Document, found: Mapping[str, Sequence[Element]], declared: Declared, url: str
) -> Metadata:
    """`found` has the page's elements of some tags. It is called before any extractor changes the tree."""
    name = title(found["title"], declared.meta, found["h1"])
    titles = " ".join([name, declared.meta.get("og:title", ""), *[h1.text[:500] for h1 in found["h1"][:1]]])
    titles = one_line(titles).lower()
    items = _own_items(declared.json_ld, titles, url)
    if not any("datePublished" in item for item in items):
        items += _own_items(declared.microdata, titles, url)
    return Metadata(
        name,
        next(filter(None, map(names_line, _authors(declared, items))), ""),
        _date(declared.meta, _PUBLISHED, items, ("datePublished", "dateCreated", "uploadDate")),
        _date(declared.meta, _UPDATED, items, ("dateModified",)),
        _description(declared.meta, items),
    )


def title(titles: Sequence[Element], metas: Mapping[str, str], headings: Sequence[Element]) -> str:
    own = next((element.text for element in titles if not element.closest("svg")), "")
    text = title_line(own) or title_line(metas.get("og:title", ""))
    return text or (title_line(headings[0].text).rstrip("¶ ") if headings else "")


def title_line(text: str) -> str:
    return one_line(text)[:_MAX_TITLE].rstrip()


def _own_items(items: Sequence[Item], titles: str, url: str) -> list[Item]:
    """Those that describe this page. A list of posts, or a post's teasers, declare others' too."""
    typed = [(item, types_of(item)) for item in items]
    works = [item for item, types in typed if any(map(_WORK.search, types)) or _is_untyped(item)]
    pages = [item for item, types in typed if any(name.endswith("Page") for name in types)]
    own = [item for item in works if _is_titled(item, titles) or _path(url) in _paths(item)]
    if not own and len(works) == 1 and not (_paths(works[0]) and _name(works[0])):
        own = works
    videos = [item for item, types in typed if "VideoObject" in types and _is_titled(item, titles)]
    return (own or videos)[:3] + pages[:1]


def _is_untyped(item: Item) -> bool:
    return "datePublished" in item and not item.get("@type")


def _name(item: Item) -> str:
    return _text(item.get("headline") or item.get("name"))


def _is_titled(item: Item, titles: str) -> bool:
    name = _name(item).lower()
    return bool(name) and (name[:40] in titles or titles[:40] in name)


def _paths(item: Item) -> list[str]:
    values = [item.get("url"), item.get("mainEntityOfPage"), item.get("@id")]
    addresses = [value.get("@id") if isinstance(value, dict) else value for value in values]
    return [_path(address) for address in addresses if isinstance(address, str) and "/" in address]


def _path(url: str) -> str:
    """What is left of an address without its host, query and fragment."""
    path = url.partition("#")[0].partition("?")[0]
    return unquote(path.partition("//")[2].partition("/")[2] if "//" in path else path).strip("/")


def _text(value: Any) -> str:
    """Many pages escape their JSON-LD and their attributes as HTML once too often."""
    if not isinstance(value, str):
        value = next((each for each in listed(value) if isinstance(each, str)), "")
    text = value[: 4 * _MAX_DESCRIPTION]
    return one_line(_TAG.sub(" ", turbohtml.unescape(text)) if "&" in text or "<" in text else text)


def _date(metas: Mapping[str, str], names: str, items: Sequence[Item], keys: Sequence[str]) -> str:
    first, *others = [metas.get(name, "") for name in names.split()]
    stated = [first, *[_text(item[key]) for key in keys for item in items if key in item], *others]
    return next(filter(None, map(iso_date, filter(None, stated))), "")


def _authors(declared: Declared, items: Sequence[Item]) -> Iterator[list[str]]:
    for item in items:
        people = map(declared.resolved, listed(item.get("author") or item.get("creator"))[:100])
        yield [
            _text(name)
            for person in people
            for name in listed(person.get("name") if isinstance(person, dict) else person)
        ]
    for name in _AUTHORS.split():
        if name in declared.metas:
            yield list(map(_text, declared.metas[name][:100]))


def names_line(names: Iterable[str]) -> str:
    """People's names for the header, without "By" and whatever is no name."""
    bare = (_BY.sub("", name).strip(" ,|·•-–") for name in names)
    kept = list(dict.fromkeys(name for name in bare if len(name) <= _MAX_NAME and not _NO_NAME.search(name)))
    joint = "; " if any("," in name for name in kept) else ", "
    return joint.join(kept[:_MAX_AUTHORS]) + (" and others" if len(kept) > _MAX_AUTHORS else "")


def _description(metas: Mapping[str, str], items: Sequence[Item]) -> str:
    """The fullest, since one is often cut short for search engines."""
    stated = {
        *[metas.get(name) for name in _DESCRIPTIONS],
        *[_text(item.get("description")) for item in items],
    }
    texts = sorted(map(_text, stated), key=lambda text: (len(text) <= _MAX_DESCRIPTION, len(text), text))
    longest = texts[-1] or max(texts, key=len)
    return longest if len(longest) <= _MAX_DESCRIPTION else f"{longest[: _MAX_DESCRIPTION - 1].rstrip()}…"
