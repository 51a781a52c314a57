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
from ddg_worker.reading.formats.pdf.words import Run, Word

# A scan may carry this much text as a stamp, a header or a caption.
_MAX_STAMP = 300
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
        width, height = page.get_size()
        is_picture = graphics.picture_area > (0.4 if length else 0.02) * width * height
        # Letters may also have been turned into outlines.
        is_scan = length < _MAX_STAMP and (is_picture or (not length and graphics.paths > 20))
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
