"""Ties the marks in a text to the notes that they point to."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from turbohtml import Element

from ddg_worker.reading.html.blocks import Layout

_MARK = re.compile(r"[\[(]?((?:note |nb |n )?\d{1,3}|[a-z]|[ivx]{1,4}|[*†‡§]{1,3})[\])]?", re.IGNORECASE)
_NAMED_NOTE = re.compile(r"note|fn|ftn|edn|cite|bib", re.IGNORECASE)
_MAX_NOTE_BLOCKS = 12


def marks(layout: Layout, kept: set[int]) -> dict[Element, tuple[str, str]]:
    """For each link in the kept blocks that marks a note: the mark without brackets, and the note's name."""
    found = {}
    for link, index in layout.links:
        if index in kept and "#" in (href := link.attr("href") or ""):
            block, name = layout.blocks[index], href.partition("#")[2]
            if (
                block.linked < block.size
                and (mark := _MARK.fullmatch(link.text.strip()))
                and _is_note(link, name)
            ):
                found[link] = mark[1], unquote(name)
    return found


def _is_note(link: Element, name: str) -> bool:
    names = f"{name} {link.attr('class')} {link.attr('role')} {link.attr('rel')}"
    is_raised = link.find("sup") or link.closest("sup")
    return bool(is_raised or _NAMED_NOTE.search(names)) and "back" not in names and "fnref" not in name


def with_notes(layout: Layout, kept: Sequence[int], names: set[str]) -> Sequence[int]:
    """The kept blocks and the notes of these names, which pages often put in a footer or a sidebar."""
    chosen = set(kept)
    missing = {
        element: index
        for name, element, index, _ in layout.anchors
        if name in names and index not in chosen and index < len(layout.blocks)
    }
    if not missing:
        return kept
    ends = {box.element: box.end for box in layout.boxes if box.names}
    for element, index in missing.items():
        box = layout.blocks[index].box
        # A note's name is often on its number, which has a cell or a term to itself.
        is_number = layout.blocks[index].size <= 5 and box.end == index + 1
        end = ends.get(element, index + 1) + is_number
        if end - index <= _MAX_NOTE_BLOCKS and (end > index + is_number):
            chosen.update(range(index, min(end, len(layout.blocks))))
    return sorted(chosen)
