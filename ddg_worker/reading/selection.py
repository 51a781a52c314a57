"""Chooses a page's main content."""

from collections.abc import Callable

from ddg_worker.reading.page import Page


def main_blocks(page: Page, check: Callable[[], None]) -> list[int]:
    dropped: set[int] = set()
    for box in page.layout.boxes:
        if box.tag in ("nav", "footer", "aside"):
            dropped.update(range(box.first, box.end))
    everything = range(len(page.layout.blocks))
    return [index for index in everything if index not in dropped] or list(everything)
