"""Cuts the results out of an engine's page, so that html5lib, which is slow, sees nothing else."""

import turbohtml
from bs4 import BeautifulSoup, Tag
from turbohtml import Document, Element

from ddg_worker.errors import Unrecognised
from ddg_worker.reading.html.limits import refuse_dense

_NEVER_READ = "script, style, svg"
_ATTRIBUTES_READ = frozenset(("class", "href", "aria-label", "mu", "data-log"))
# html5lib drops these outside a table.
_TABLE_PARTS = ("tr", "td", "th")
# Several times what a real page has. They bound html5lib's time, since no deadline can stop it.
_MAX_ROWS = 300
_MAX_ELEMENTS = 1000
_MAX_CHARACTERS = 300_000


def parse_page(body: bytes) -> Document:
    refuse_dense(body)
    return turbohtml.parse(body, encoding="utf-8", positions=False, allow_declarative_shadow_roots=False)


def cut_rows(page: Document, rows: str, parts: str, without: str) -> list[Tag]:
    """The elements that match `rows`, each holding only its `parts`, or its text if none are named.

    Whatever matches `without` is dropped first. The rows are changed in `page` too.
    """
    found = page.select(rows)
    if len(found) > _MAX_ROWS:
        raise _too_much()
    kept = f"{rows}, {parts}" if parts else rows
    outermost = [row for row in found if not (isinstance(row.parent, Element) and row.parent.closest(rows))]
    elements: list[Element] = []
    for row in outermost:
        row.remove(f"{_NEVER_READ}, {without}" if without else _NEVER_READ)
        if parts:
            row.prune(parts)
        row.strip_tags(f":not({kept})")
        elements += (row, *row.select("*"))
        if len(elements) > _MAX_ELEMENTS:
            raise _too_much()
    is_row = [element.matches(rows) for element in elements]
    for element, marked in zip(elements, is_row, strict=True):
        _trim(element, is_row=marked)
    markup = "".join(row.html for row in outermost)
    if len(markup) > _MAX_CHARACTERS:
        raise _too_much()
    return list(BeautifulSoup(markup, "html5lib").find_all(row=True)) if markup else []


def _trim(element: Element, *, is_row: bool) -> None:
    attributes = element.attrs
    for name in [name for name in attributes if name not in _ATTRIBUTES_READ]:
        del attributes[name]
    if element.tag in _TABLE_PARTS:
        element.tag = "div"
    if is_row:
        attributes["row"] = ""


def _too_much() -> Unrecognised:
    return Unrecognised("Its reply has far more markup than a page of results")
