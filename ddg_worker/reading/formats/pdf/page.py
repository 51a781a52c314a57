"""Reads one page of a PDF."""

import re
from contextlib import closing
from typing import Any

from ddg_worker.reading.document import Link
from ddg_worker.reading.formats.pdf import marks
from ddg_worker.reading.formats.pdf.annotations import MAX_ANNOTATIONS, Annotations, link_target, place_values
from ddg_worker.reading.formats.pdf.arrangement import arranged, plain_line
from ddg_worker.reading.formats.pdf.characters import Characters
from ddg_worker.reading.formats.pdf.graphics import Graphics
from ddg_worker.reading.formats.pdf.layout import Page
from ddg_worker.reading.formats.pdf.line_numbers import LineNumbers
from ddg_worker.reading.formats.pdf.measuring import (
    level_off,
    measured_lines,
    part_words,
    part_words_near_gaps,
    take_watermarks,
)
from ddg_worker.reading.formats.pdf.words import Box, Run, Word

# In characters. A scan may carry a header and a footer as text, and a stamp between them.
_MAX_MARGIN_TEXT, _MAX_STAMP = 600, 50
# A page with more is read line by line, since comparing its lines with each other would take too long.
_MAX_ARRANGED_LINES = 5000
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


class PageReader:
    """Takes a file's pages in order, and gathers what they have in common."""

    def __init__(self, document: Any, *, hides_spaces: bool, base_url: str, shows_links: bool) -> None:
        self._document, self._hides_spaces = document, hides_spaces
        self._base_url, self._shows_links = base_url, shows_links
        self._monospaced_lead = 0.0
        self.links: list[Link] = []
        self.watermarks: dict[str, None] = {}
        self.has_crowded_page = False
        self.line_numbers = LineNumbers()

    def read(self, index: int) -> Page:
        with closing(self._document[index]) as page:
            # PDFium orders the text as the page is shown, so it is shown with its text level.
            shown = page.get_rotation()
            if shown:
                page.set_rotation(0)
            characters = Characters(page.get_textpage())
            if characters.turns:
                page.set_rotation(90 * characters.turns)
                characters = Characters(page.get_textpage())
            try:
                return self._page(page, characters)
            finally:
                if shown or characters.turns:
                    page.set_rotation(shown)

    def _page(self, page: Any, characters: Characters) -> Page:
        graphics = Graphics(page, characters.frame)
        length = sum(map(len, characters.text.split()))
        if len(_UNMAPPED.findall(characters.text)) > 0.4 * length:
            return Page([], is_scan=True)
        characters.mend()
        lines = measured_lines(characters, hides_spaces=self._hides_spaces)
        if len(lines) > _MAX_ARRANGED_LINES:
            self.has_crowded_page = True
            return Page(list(map(plain_line, map(Run, map(marks.mark_scripts, lines)))))
        self.watermarks.update(dict.fromkeys(take_watermarks(lines, characters)))
        level_off(lines, characters)
        part_words_near_gaps(lines, characters)
        self._annotate(lines, page, characters, graphics)
        runs = self.line_numbers.removed([Run(marks.mark_scripts(line)) for line in lines])
        self._monospaced_lead += sum([(run.right - run.left) * (1 if run.monospaced else -4) for run in runs])
        is_scan = _is_scan(runs, graphics, Box(*page.get_bbox()).turned(characters.frame))
        return Page(arranged(runs, graphics.rules, is_typewritten=self._monospaced_lead > 0), is_scan)

    def _annotate(
        self, lines: list[list[Word]], page: Any, characters: Characters, graphics: Graphics
    ) -> None:
        notes = Annotations(self._document, page, characters.frame)
        self.has_crowded_page |= notes.count > MAX_ANNOTATIONS
        for line in lines if notes.values or len(graphics.rules.upright) > 2 else ():
            part_words(line, characters)
        struck = marks.strike_out(lines, sorted(graphics.rules.level + notes.strikes), characters)
        areas = [(box, url) for box, target in notes.links if (url := link_target(self._base_url, target))]
        if self._shows_links:
            self.links += marks.write_marks(
                struck, marks.link_words(lines, areas, characters), characters.text
            )
        else:
            marks.write_marks(struck, [], "")
            self.links += [Link(url, "") for _, url in areas]
        place_values(lines, notes.values)


def _is_scan(runs: list[Run], graphics: Graphics, page: Box) -> bool:
    height = page.top - page.bottom
    area = (page.right - page.left) * height
    if not runs:
        # Letters may also have been turned into outlines.
        return graphics.picture_area > 0.02 * area or graphics.paths > 20
    if graphics.picture_area < 0.4 * area:
        return False
    # A slide's background is a picture too, but has the slide's text on it.
    middle = [run for run in runs if page.bottom + 0.15 * height < run.baseline < page.top - 0.15 * height]
    total, inner = (sum(len(run.text) for run in each) for each in (runs, middle))
    return total < _MAX_MARGIN_TEXT and inner < _MAX_STAMP
