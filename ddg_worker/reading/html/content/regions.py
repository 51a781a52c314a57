"""How a page's units nest and repeat, for measuring each unit against those around it and those like it."""

from collections import Counter
from collections.abc import Sequence
from operator import itemgetter

from ddg_worker.reading.html.content.groups import Units

MAIN, ARTICLE, ASIDE, FOOTER = 1, 2, 4, 8
_LANDMARKS = {"main": MAIN, "article": ARTICLE, "aside": ASIDE, "nav": ASIDE, "footer": FOOTER}


class Regions:
    """A region is a distinct range of two or more units that some box holds. The first is the whole page.

    Units share a pattern when the same tags and first classes lead down to them.
    """

    def __init__(self, units: Units) -> None:
        self.extents = extents = [(0, len(units.heads))]
        self.outer = outer = [0]
        # The outermost box of each region.
        self.boxes = boxes = [0]
        of_box, paths, landmarks = [0], [-1], [0]
        known: dict[tuple[int, str, str], int] = {}
        for box, parent, extent in zip(units.boxes[1:], units.parents[1:], units.extents[1:], strict=True):
            region = of_box[parent]
            if extent[1] - extent[0] > 1 and extent != extents[region]:
                outer.append(region)
                region = len(extents)
                extents.append(extent)
                boxes.append(len(of_box))
            of_box.append(region)
            paths.append(known.setdefault((paths[parent], box.tag, box.names.partition(" ")[0]), len(known)))
            landmarks.append(landmarks[parent] | _LANDMARKS.get(box.tag, 0))

        # Each of these turns a value for each box, region or pattern into a value for each unit.
        self.from_boxes = itemgetter(*units.homes)
        self.of_unit: Sequence[int] = self.from_boxes(of_box)
        first = itemgetter(*self.of_unit)
        second = itemgetter(*first(outer))
        self.from_regions = (first, second, itemgetter(*second(outer)))
        numbers: dict[int, int] = {}
        self._patterns = [numbers.setdefault(path, len(numbers)) for path in self.from_boxes(paths)]
        self.from_patterns = itemgetter(*self._patterns)

        self.landmarks = bytes(self.from_boxes(landmarks))
        self.pattern_counts = list(Counter(self._patterns).values())
        self.pattern_sizes = self.by_pattern(units.sizes)
        self.paths = [paths[box] for box in boxes]
        # How many regions are built like each: posts and cards have many twins.
        self.twins = list(map(Counter(self.paths).__getitem__, self.paths))

    def by_pattern(self, values: Sequence[float]) -> list[float]:
        totals = [0.0] * len(self.pattern_counts)
        for pattern, value in zip(self._patterns, values, strict=True):
            totals[pattern] += value
        return totals

    def outwards(self, region: int) -> list[int]:
        """The region and all those around it, from the inside out."""
        chain = [region]
        while chain[-1]:
            chain.append(self.outer[chain[-1]])
        return chain

    def totals(self, before: Sequence[float]) -> list[float]:
        """Each region's sum of a measure, given its running total over the units."""
        return [before[end] - before[first] for first, end in self.extents]


def smallest_holding(totals: Sequence[float], share: float) -> int:
    """The innermost region with more than this share, a half at least, of the page's total."""
    least = share * totals[0]
    return next((region for region in range(len(totals) - 1, 0, -1) if totals[region] > least), 0)
