"""What the cells of an Excel workbook share: their number formats."""

from ddg_worker.reading.formats.office.draft import Draft
from ddg_worker.reading.formats.office.grid import cell_text
from ddg_worker.reading.formats.office.sheets.dates import Calendar
from ddg_worker.reading.formats.office.sheets.number_formats import BUILT_IN, Show, formatter


class Formats:
    def __init__(self, draft: Draft) -> None:
        self.calendar = Calendar(draft.left_out)
        self.codes = dict(BUILT_IN)
        # The number of each cell style's format.
        self.of_styles: list[int] = []
        self._shows: dict[int, Show] = {}

    def shown(self, value: float, style: int) -> str:
        number = self.of_styles[style] if style < len(self.of_styles) else 0
        if not (show := self._shows.get(number)):
            show = self._shows[number] = formatter(self.codes.get(number, ""), self.calendar)
        return cell_text(show(value))
