"""A document's headings with their offsets, fitted to a length."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ddg_worker.reading.document import Document, Span
from ddg_worker.reading.plain_text import heading_title, marker_name, spans_of

_MAX_TITLE = 100
_PAGE_OPENING = 60


class _Item(NamedTuple):
    depth: int
    line: str
    offset: int


def outline(document: Document, max_length: int, check: Callable[[], None] = lambda: None) -> str:
    """One line for each heading, such as `  - Title (@1234)`, or "" if there are none."""
    items = list(_headings(document, check)) or list(_pages(document))
    if not items:
        return ""
    deepest = max(item.depth for item in items)
    # A lone title says nothing, so the level below it counts as the top.
    shallowest = next((depth for depth in range(deepest) if len(_down_to(items, depth)) > 1), deepest)
    for depth in range(deepest, shallowest - 1, -1):
        shown = _down_to(items, depth)
        text = "\n".join(item.line for item in shown)
        if len(text) <= max_length:
            note = f"\n({len(items) - len(shown)} deeper headings left out)"
            return text + note if depth < deepest and len(text + note) <= max_length else text
    return _cut(_down_to(items, shallowest), max_length)


def _down_to(items: list[_Item], depth: int) -> list[_Item]:
    return [item for item in items if item.depth <= depth]


def _cut(items: list[_Item], max_length: int) -> str:
    def note(kept: int) -> str:
        return f"(cut: {len(items) - kept} more from @{items[kept].offset})"

    kept = used = 0
    while kept + 1 < len(items) and used + len(items[kept].line) + 1 + len(note(kept + 1)) <= max_length:
        used += len(items[kept].line) + 1
        kept += 1
    return "\n".join([*(item.line for item in items[:kept]), note(kept)])[:max_length]


def _headings(document: Document, check: Callable[[], None]) -> Iterator[_Item]:
    ranks: list[int] = []
    page = ""
    for span in spans_of(document, check):
        if span.kind == "page":
            page = f", {marker_name(document.text, span.start, span.level)}"
        elif span.kind == "heading" and (title := _title(document, span, _MAX_TITLE)):
            while ranks and ranks[-1] >= span.level:
                ranks.pop()
            yield _Item(len(ranks), f"{'  ' * len(ranks)}- {title} (@{span.start}{page})", span.start)
            ranks.append(span.level)


def _pages(document: Document) -> Iterator[_Item]:
    for number, span in enumerate(document.spans):
        if span.kind == "page":
            opening = [each for each in document.spans[number + 1 : number + 2] if each.kind != "page"]
            words = "".join(f": {_title(document, each, _PAGE_OPENING)}" for each in opening)
            name = marker_name(document.text, span.start, span.level).capitalize()
            yield _Item(0, f"- {name}{words} (@{span.start})", span.start)


def _title(document: Document, span: Span, limit: int) -> str:
    return heading_title(document.text[span.start : span.end], limit)
