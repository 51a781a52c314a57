"""Chooses a page's main content: the model's best guess, and then rules against losing any."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, compress
from math import exp
from operator import mul, sub

from ddg_worker.reading.blocks import HEADINGS
from ddg_worker.reading.features import measure
from ddg_worker.reading.lexicon import PAGE_TAGS, Scores
from ddg_worker.reading.model import Model
from ddg_worker.reading.page import Page
from ddg_worker.reading.regions import Regions, smallest_holding
from ddg_worker.reading.units import Units, group
from ddg_worker.reading.words import gather

_LITTLE_TEXT = 150
_SMALL_PAGE = 1200
_ALMOST_NOTHING = 0.08
_FEW_NAMES = 20
_MOSTLY_KEPT = 0.6
_CHROME_ODDS = -0.8
_CHROME_TAGS = frozenset({"nav", "footer", "button"})
_MAIN_NAME = re.compile(r"(?:^| )main(?: |$)")


def main_blocks(page: Page, model: Model, check: Callable[[], None]) -> Sequence[int]:
    units = group(page)
    if len(units.heads) < 2 or sum(units.sizes) < _LITTLE_TEXT:
        return range(len(page.layout.blocks))
    check()
    regions = Regions(units)
    check()
    words = gather(page, units)
    scores = model.lexicon.score(units, words)
    check()
    columns = measure(units, regions, scores, page.title)
    odds = model.forest.log_odds([columns[name] for name in model.columns], check)
    kept = choose(units, regions, scores, odds, len(words.names))
    check()
    return _blocks(units, kept, len(page.layout.blocks))


def choose(units: Units, regions: Regions, scores: Scores, odds: Sequence[float], names: int) -> list[bool]:
    kept = _best_guess(odds, units.sizes)
    prose = list(map(sub, units.sizes, units.linked))
    tags = regions.from_boxes([box.tag for box in units.boxes])
    if sum(compress(units.sizes, kept)) < _ALMOST_NOTHING * sum(prose) or sum(units.sizes) < _SMALL_PAGE:
        _fill(kept, 0, units, regions, scores)
    elif names <= _FEW_NAMES or _is_reference(tags, kept):
        _fill(kept, _body(kept, prose, units, regions), units, regions, scores)
    _mend(kept, tags)
    return kept


def _best_guess(odds: Sequence[float], sizes: Sequence[int]) -> list[bool]:
    """Keep units down to the odds at which the page's expected F1 is greatest."""
    ranked = sorted(zip(odds, sizes, strict=True), reverse=True)
    masses = [size / (1 + exp(-value)) for value, size in ranked]
    expected = sum(masses)
    taken = accumulate([size for _, size in ranked], initial=expected)
    next(taken)
    merits = [found / length for found, length in zip(accumulate(masses), taken, strict=True)]
    least = ranked[merits.index(max(merits))][0]
    return [value >= least for value in odds]


def _is_reference(tags: Sequence[str], kept: Sequence[bool]) -> bool:
    """Manuals are full of short, link-heavy lines that would be clutter anywhere else."""
    chosen = list(compress(tags, kept))
    return "pre" in chosen or chosen.count("dt") + chosen.count("dd") > len(chosen) // 10


def _body(kept: Sequence[bool], prose: Sequence[int], units: Units, regions: Regions) -> int:
    """The region that the kept text belongs to: the widest that is still mostly kept, within the main element."""
    held = regions.totals([0, *accumulate(map(mul, prose, kept))])
    whole = regions.totals([0, *accumulate(prose)])
    landmarks = {
        extent
        for box, extent in zip(units.boxes, units.extents, strict=True)
        if box.tag in ("main", "article") or ("main" in box.names and _MAIN_NAME.search(box.names))
    }
    chain = regions.outwards(smallest_holding(held, 0.8))
    body = chain[0]
    for region in chain:
        if held[region] < _MOSTLY_KEPT * whole[region]:
            break
        body = region
        if regions.extents[region] in landmarks:
            break
    return body


def _fill(kept: list[bool], region: int, units: Units, regions: Regions, scores: Scores) -> None:
    """Keep the whole region, but for boxes that are named as clutter and in which nothing was kept."""
    first, end = regions.extents[region]
    kept_before = [0, *accumulate(kept)]
    wanted = bytearray(len(kept))
    wanted[first:end] = b"\1" * (end - first)
    for box, (start, stop), score in zip(units.boxes, units.extents, scores.boxes, strict=True):
        is_chrome = (score < _CHROME_ODDS or box.tag in _CHROME_TAGS) and box.tag not in PAGE_TAGS
        if is_chrome and kept_before[start] == kept_before[stop]:
            wanted[start:stop] = bytes(stop - start)
    kept[:] = [bool(old or new) for old, new in zip(kept, wanted, strict=True)]


def _mend(kept: list[bool], tags: Sequence[str]) -> None:
    """Keep the headings of kept sections, the terms of kept descriptions, and code or tables amid kept text."""
    first = kept.index(True)
    for place in range(len(kept) - 2, first, -1):
        if kept[place + 1] and not kept[place]:
            tag = tags[place]
            kept[place] = (
                tag in HEADINGS or tag in ("dt", "summary") or (tag in ("pre", "table") and kept[place - 1])
            )


def _blocks(units: Units, kept: Sequence[bool], count: int) -> list[int]:
    """The kept units' blocks, with the images that stand between two of them."""
    blocks: list[int] = []
    previous_end = 0
    follows_kept = False
    for (first, end), keep in zip(units.ranges, kept, strict=True):
        if keep:
            blocks += range(previous_end if follows_kept or not previous_end else first, end)
        previous_end, follows_kept = end, keep
    if follows_kept:
        blocks += range(previous_end, count)
    return blocks
