"""A recipe's ingredients, steps, times and nutrition. What it declares shows where they are."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import islice
from typing import Any

from ddg_worker.reading.html.blocks import HEADINGS
from ddg_worker.reading.html.content.draft import Draft, outwards
from ddg_worker.reading.html.content.repeats import outermost
from ddg_worker.reading.html.content.wording import MAX_LINE
from ddg_worker.reading.html.declared import listed

_WORD = re.compile(r"[^\W\d_]{3,}|[^\x00-\u2fff]")
_INGREDIENTS = re.compile(r"ingredi|zutaten", re.IGNORECASE)
_FACT_NAME = re.compile(
    r"nutri|n(?:ae|a)hrwert|(?:prep|cook|total)\w{0,7}[-_]?time|yield|servings"
    r"|recipe[-_]{0,2}(?:meta|details|times?)\b",
    re.IGNORECASE,
)
_FACT = re.compile(
    r"(?:(?:prep|cook|total|active|rest|bak)\w{0,7} time|prep|cook|total|servings|serves|yields?|makes"
    r"|calories|\w{3,12}zeit|portionen|temps de \w{3,12}|préparation|cuisson)\b:?(?P<value> ?\d)?",
    re.IGNORECASE,
)
_MAX_FACTS = 1200
_MAX_INGREDIENTS = 3000
_MAX_LABEL = 40
_MAX_AMOUNT = 16
_MAX_ROW = 4
_REACH = 25
_MAX_DEPTH = 4


def extract(draft: Draft) -> None:
    if draft.is_whole or draft.kind == "thread":
        return
    recipes = draft.declared("Recipe", may_be_marked="ecipe" in draft.names or "ngredient" in draft.names)
    if recipes:
        recipe = recipes[0]
        lists = (
            recipe.get("recipeIngredient") or recipe.get("ingredients"),
            recipe.get("recipeInstructions"),
        )
        found = [run for value in lists if (run := _where(draft, " ".join(_texts(value))))]
    elif "ngredient" in draft.names:
        found = []
    else:
        return
    found = found or _named_ingredients(draft)
    if found:
        # Goods have ingredients too.
        draft.kind = "recipe" if recipes else ""
        for run in found:
            has_heading = run.start > 0 and draft.blocks[run.start - 1].box.tag in HEADINGS
            draft.keep(run.start - has_heading, run.stop)
        _join_amounts(draft, found[0])
        first = min(run.start for run in found)
        _keep_facts(draft, min(draft.headline or first, first), max(run.stop for run in found) + _REACH)


def _texts(value: Any, depth: int = 0) -> Iterator[str]:
    for part in listed(value):
        if isinstance(part, str):
            yield unescape(part)
        elif isinstance(part, dict) and depth < _MAX_DEPTH:
            yield from _texts(part.get("itemListElement") or part.get("text") or part.get("name"), depth + 1)


def _where(draft: Draft, declared: str) -> range:
    """The run of blocks in which the declared words most outnumber all others."""
    words = _WORD.findall(declared.lower())
    wanted = set(words)
    best, found = len(wanted) / 3, range(0)
    total, start = 0.0, 0
    for place, block in enumerate(draft.blocks if wanted else ()):
        own = _WORD.findall(block.text.lower())
        hits = sum(map(wanted.__contains__, own))
        # Of two copies, the one that is kept already wins.
        gain = hits * (1.1 if draft.kept[place] else 1) - (len(own) - hits) * (
            0.5 if hits * 2 > len(own) else 1
        )
        if total <= 0 and own:
            total, start = 0, place
        total += gain
        if total > best:
            best, found = total, range(start, place + 1)
    if not found:
        return found
    # An amount has no words, and may have a box of its own.
    first, last = draft.blocks[found.start].box, draft.blocks[found.stop - 1].box
    rows = [
        box.parent if box.parent and box.parent.end - box.parent.first <= 3 else box for box in (first, last)
    ]
    return range(max(rows[0].first, found.start - 2), min(rows[1].end, found.stop + 2))


def _join_amounts(draft: Draft, run: range) -> None:
    """An amount on a line of its own could be for the ingredient above it or the one below."""
    end = 0
    for place in run:
        block = draft.blocks[place]
        row = next((box for box in islice(outwards(block.box), _MAX_ROW) if box.end > place + 1), None)
        if place >= end and row and block.text[:1].isnumeric() and block.size < _MAX_AMOUNT:
            texts = [
                part.text for part in draft.blocks[place : min(row.end, place + 2 * _MAX_ROW)] if part.text
            ]
            is_row = (
                draft.size(row.first, place) == 0
                and row.end - place <= _MAX_ROW
                and draft.size(place, row.end) < MAX_LINE
            )
            if (
                is_row
                and sum([text[:1].isnumeric() for text in texts]) == 1
                and not row.element.closest("table, dl")
            ):
                draft.add(place, " ".join(texts))
                draft.drop(row.first, end := row.end)


def _named_ingredients(draft: Draft) -> list[range]:
    boxes = [
        box
        for box in draft.boxes
        if _INGREDIENTS.search(box.names)
        and box.end - box.first > 2
        and draft.size(box.first, box.end) < min(_MAX_INGREDIENTS, 2 * draft.prose(box.first, box.end))
    ]
    return [range(box.first, box.end) for box in outermost(boxes)][:1]


def _keep_facts(draft: Draft, first: int, end: int) -> None:
    for box in draft.boxes:
        if first <= box.first < end and _FACT_NAME.search(box.names) and not box.element.closest("a, aside"):
            size = draft.size(box.first, box.end)
            if size < _MAX_FACTS and draft.prose(box.first, box.end) * 4 > 3 * size:
                draft.keep(box.first, box.end)
    for place, block in enumerate(draft.blocks[first : min(end, len(draft.blocks) - 1)], first):
        if block.size < _MAX_LABEL and not block.linked and (match := _FACT.match(block.text)):
            if match["value"]:
                draft.keep(place, place + 1)
            elif match.end() == len(block.text) and draft.blocks[place + 1].text[:1].isdigit():
                draft.keep(place, place + 2)
