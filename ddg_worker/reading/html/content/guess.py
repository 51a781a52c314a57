"""The model's guess at a page's main content, with rules against losing the body of a manual or any code."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, compress
from math import exp
from operator import mul, sub

from ddg_worker.reading.html.blocks import HEADINGS, Box
from ddg_worker.reading.html.content.draft import Draft
from ddg_worker.reading.html.content.features import measure
from ddg_worker.reading.html.content.groups import Units, group
from ddg_worker.reading.html.content.lexicon import Scores
from ddg_worker.reading.html.content.model import Model
from ddg_worker.reading.html.content.regions import Regions, smallest_holding
from ddg_worker.reading.html.content.tokens import gather
from ddg_worker.reading.html.parsing import Page

# With more blocks than this, clutter is a rounding error and choosing would only cost time and memory.
_BOOK_LENGTH = 40_000
# Sizes of a page's text.
_LITTLE_TEXT = 150
_SMALL_PAGE = 1200
# Shares of a page's or a region's text.
_ALMOST_NOTHING = 0.08
_MOSTLY_KEPT = 0.6
_BELOW_HEADLINE = 0.8
_FEW_LINKS = 0.03
# Log odds. A pair is for a unit that is mostly links, and for any other.
_MANUAL_ODDS = -0.6
_MANUAL_ODDS_WITH_CODE = -2.2
_CLUTTER_ODDS = -0.8
_LEAST_ODDS_IN_BODY = (-1.0, -2.5)
_LEAST_ODDS_IN_CLEAN_BODY = (-3.0, -9.0)

_MIN_COPY = 25
_CODE_REACH = 12
_TITLES = frozenset({*HEADINGS, "dt", "summary"})
_SUBSTANCE = frozenset({"pre", "dt", "dd"})
_CLUTTER_TAGS = frozenset({"nav", "footer", "button"})
_MAIN_NAME = re.compile(r"(?:^| )main(?: |$)")


def guess(page: Page, model: Model, check: Callable[[], None]) -> Draft:
    in_tables = sum([table.end - table.first for table in page.tables])
    if len(page.layout.blocks) - in_tables > _BOOK_LENGTH:
        return Draft(page, check)
    units = group(page, check)
    if len(units.heads) < 2 or sum(units.sizes) < _LITTLE_TEXT:
        return Draft(page, check)
    check()
    regions = Regions(units)
    check()
    words = gather(page, units)
    scores = model.lexicon.score(units, words)
    check()
    columns = measure(units, regions, scores, page.metadata.title)
    odds = model.forest.log_odds([columns[name] for name in model.columns], check)
    kept = _choose(units, regions, scores, odds)
    check()
    return Draft(
        page, check, _by_block(units, kept, len(page.layout.blocks)), scores.kinds, _series(units, regions)
    )


def _choose(units: Units, regions: Regions, scores: Scores, odds: Sequence[float]) -> list[bool]:
    kept = _best_guess(odds, units.sizes)
    prose = list(map(sub, units.sizes, units.linked))
    tags = regions.from_boxes([box.tag for box in units.boxes])
    if sum(compress(units.sizes, kept)) < _ALMOST_NOTHING * sum(prose):
        return _outside_clutter(kept, units, scores)
    has_code = not _SUBSTANCE.isdisjoint(compress(tags, kept))
    is_manual = scores.kinds["documentation"] > (_MANUAL_ODDS_WITH_CODE if has_code else _MANUAL_ODDS)
    # Manuals are full of short, link-heavy lines that would be clutter anywhere else, and a small or plain
    # page gives the model little to go on.
    if is_manual or sum(units.sizes) < _SMALL_PAGE:
        body, is_marked = _body(kept, prose, units, regions)
        clear = _outside_clutter(kept, units, scores)
        for place in _plausible(range(*body), is_marked, odds, tags, units):
            kept[place] |= clear[place]
    else:
        _drop_copies(kept, odds, tags, units)
        _drop_last_heading(kept, tags)
    _drop_leading_links(kept, prose, tags, units)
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


def _body(
    kept: Sequence[bool], prose: Sequence[int], units: Units, regions: Regions
) -> tuple[tuple[int, int], bool]:
    """The widest mostly kept region around the kept text, and whether the page marks it as its content."""
    held = regions.totals([0, *accumulate(map(mul, prose, kept))])
    whole = regions.totals([0, *accumulate(prose)])
    marked = {
        extent
        for box, extent in zip(units.boxes, units.extents, strict=True)
        if box.tag in ("main", "article") or ("main" in box.names and _MAIN_NAME.search(box.names))
    }
    chain = regions.outwards(smallest_holding(held, 0.8))
    body = regions.extents[chain[0]]
    for region in chain:
        if held[region] < _MOSTLY_KEPT * whole[region] and whole[region] > _SMALL_PAGE:
            break
        body = regions.extents[region]
        if body in marked:
            return body, True
    return body, False


def _plausible(
    body: range, is_marked: bool, odds: Sequence[float], tags: Sequence[str], units: Units
) -> Iterator[int]:
    """The units of the body that the model is not sure are clutter."""
    sizes, linked = units.sizes, units.linked
    is_clean = is_marked or sum(linked[body.start : body.stop]) < _FEW_LINKS * sum(
        sizes[body.start : body.stop]
    )
    least_for_links, least_for_prose = _LEAST_ODDS_IN_CLEAN_BODY if is_clean else _LEAST_ODDS_IN_BODY
    for place in body:
        is_prose = sizes[place] > 2 * linked[place] or (is_marked and tags[place] in HEADINGS)
        if odds[place] > (least_for_prose if is_prose else least_for_links) or tags[place] in _SUBSTANCE:
            yield place


def _outside_clutter(kept: Sequence[bool], units: Units, scores: Scores) -> list[bool]:
    """For each unit, whether it is clear of every box that is named as clutter and was mostly dropped."""
    kept_before = [0, *accumulate(kept)]
    clear = [True] * len(kept)
    cleared_to = 0
    for box, (first, end), score in zip(units.boxes, units.extents, scores.boxes, strict=True):
        is_clutter = (score < _CLUTTER_ODDS or box.tag in _CLUTTER_TAGS) and end > cleared_to
        if is_clutter and (kept_before[end] - kept_before[first]) * 2 < end - first:
            clear[first:end] = kept[first:end]
            cleared_to = end
    return clear


def _drop_copies(kept: list[bool], odds: Sequence[float], tags: Sequence[str], units: Units) -> None:
    """Pages repeat text in other boxes for other screen sizes. The likeliest copy stays."""
    originals: dict[tuple[str, int], int] = {}
    for place in sorted(compress(range(len(kept)), kept), key=odds.__getitem__, reverse=True):
        if units.sizes[place] >= _MIN_COPY and tags[place] not in ("pre", "table"):
            holder = units.parents[units.homes[place]]
            kept[place] = (
                originals.setdefault((units.heads[place].text, units.sizes[place]), holder) == holder
            )


def _drop_last_heading(kept: list[bool], tags: Sequence[str]) -> None:
    """A heading with nothing under it announced clutter."""
    *others, last = compress(range(len(kept)), kept)
    kept[last] = tags[last] not in HEADINGS or not others


def _drop_leading_links(kept: list[bool], prose: Sequence[int], tags: Sequence[str], units: Units) -> None:
    """Links above the headline are navigation, when the text is below it."""
    headline = next((place for place, tag in enumerate(tags) if tag == "h1" and not units.linked[place]), 0)
    held = list(map(mul, prose, kept))
    if sum(held[headline:]) > _BELOW_HEADLINE * sum(held):
        for place in range(headline):
            kept[place] &= prose[place] > units.linked[place]


def _mend(kept: list[bool], tags: Sequence[str]) -> None:
    """Keep code in or just after the kept text, tables amid it, and the titles above it."""
    first, last = kept.index(True), len(kept) - 1 - kept[::-1].index(True)
    for place in range(first + 1, len(kept)):
        if tags[place] == "pre" and place <= last + _CODE_REACH:
            kept[place] = True
            last = max(last, place)
    for place in range(last - 1, first, -1):
        if kept[place + 1] and not kept[place]:
            kept[place] = tags[place] in _TITLES or (tags[place] == "table" and kept[place - 1])


def _series(units: Units, regions: Regions) -> list[list[Box]]:
    alike = defaultdict(list)
    for box, path, twins in zip(regions.boxes, regions.paths, regions.twins, strict=True):
        if twins > 1:
            alike[path].append(units.boxes[box])
    return list(alike.values())


def _by_block(units: Units, kept: Sequence[bool], count: int) -> bytearray:
    """The kept units' blocks, with the images that stand between two of them."""
    blocks = bytearray(count)
    previous_end = 0
    follows_kept = False
    for (first, end), keep in zip(units.ranges, kept, strict=True):
        if keep:
            start = previous_end if follows_kept or not previous_end else first
            blocks[start:end] = b"\1" * (end - start)
        previous_end, follows_kept = end, keep
    if follows_kept:
        blocks[previous_end:] = b"\1" * (count - previous_end)
    return blocks
