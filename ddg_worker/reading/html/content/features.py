"""What the trees know about each unit, as columns of bytes from 0 to 127."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import exp, log2
from operator import mul, sub, truediv

from ddg_worker.reading.html.blocks import HEADINGS
from ddg_worker.reading.html.content.forest import TOP
from ddg_worker.reading.html.content.groups import Units
from ddg_worker.reading.html.content.lexicon import Scores
from ddg_worker.reading.html.content.regions import ARTICLE, ASIDE, FOOTER, MAIN, Regions, smallest_holding

Columns = dict[str, bytes]

# Ordered so that one threshold can split off related tags.
_TAG_ORDER = "h1 h2 h3 h4 h5 h6 dt summary pre table blockquote dd p ol ul li td div figcaption figure button"
_TAG_CODES = {tag: code for code, tag in enumerate(_TAG_ORDER.split())}
_ENDINGS = {
    mark: code for code, marks in enumerate(("…", "", ":：", "!?！？", '"”“»」)', ".。．।")) for mark in marks
}
_FLAGS = {
    name: bytes(bool(value & bit) for value in range(256))
    for name, bit in (("main", MAIN), ("article", ARTICLE), ("aside", ASIDE), ("footer", FOOTER))
}
_LOGS = bytes(round(7 * log2(1 + value)) for value in range(4096))
# Log odds are kept in eighths, with even odds in the middle.
_EVEN = 64
_PROBABILITIES = [1 / (1 + exp((_EVEN - level) / 8)) for level in range(TOP + 1)]
_RAMP = bytes(_EVEN) + bytes(range(TOP)) + bytes([TOP]) * 256


def measure(units: Units, regions: Regions, scores: Scores, title: str) -> Columns:
    """The columns of a page with at least two units."""
    tags = regions.from_boxes([box.tag for box in units.boxes])
    headline = _headline(units, tags, title)
    columns = _shape(units, regions, tags, headline)
    columns |= _wording(units, regions, scores, tags, headline)
    columns |= _context(units, regions, columns["odds"], columns["path"])
    return columns


def _shape(units: Units, regions: Regions, tags: Sequence[str], headline: int) -> Columns:
    count = len(tags)
    texts = [head.text for head in units.heads]
    size_before = [0, *accumulate(units.sizes)]
    prose_before = [0, *accumulate(map(sub, units.sizes, units.linked))]
    region_sizes = regions.totals(size_before)
    region_prose = regions.totals(prose_before)
    repeats = Counter(texts)
    first_places = dict(zip(reversed(texts), range(count - 1, -1, -1), strict=True))
    mean_sizes = map(truediv, regions.pattern_sizes, regions.pattern_counts)
    pattern_linked = regions.by_pattern(units.linked)
    at_headline = prose_before[headline]
    return {
        **_with_neighbours("size", _logs(units.sizes)),
        **_with_neighbours("linked", _ratios(units.linked, units.sizes)),
        **_with_neighbours("tag", bytes([_TAG_CODES.get(tag, 30) for tag in tags])),
        **_with_neighbours(
            "ending", bytes([_ENDINGS.get(text[-1], 1) * (text[-3:] != "...") for text in texts])
        ),
        "repeats": _logs(map(repeats.__getitem__, texts)),
        "seen": bytes([first_places[text] < place for place, text in enumerate(texts)]),
        "place": _shares(prose_before[:-1], prose_before[-1]),
        "page_units": _logs([count]) * count,
        "page_prose": _logs([prose_before[-1]]) * count,
        "after_headline": (bytes(headline) + bytes(range(_EVEN, TOP))).ljust(count, bytes([TOP]))[:count],
        "from_headline": _logs([abs(before - at_headline) for before in prose_before[:-1]]),
        "with_headline": _shared_with(regions.of_unit[headline], regions, region_prose),
        "pattern_count": bytes(regions.from_patterns(_logs(regions.pattern_counts))),
        "pattern_size": bytes(regions.from_patterns(_logs(map(int, mean_sizes)))),
        "pattern_linked": bytes(regions.from_patterns(_ratios(pattern_linked, regions.pattern_sizes))),
        **_upwards("size", regions, _logs(map(int, region_sizes))),
        **_upwards("prose", regions, _ratios(region_prose, region_sizes)),
        **_upwards("twins", regions, _logs(regions.twins)),
        **{name: regions.landmarks.translate(flag) for name, flag in _FLAGS.items()},
    }


def _wording(units: Units, regions: Regions, scores: Scores, tags: Sequence[str], headline: int) -> Columns:
    """What the lexicon says of each unit."""
    sums, lows = [0.0], [0.0]
    for score, parent in zip(scores.boxes[1:], units.parents[1:], strict=True):
        sums.append(sums[parent] + score)
        lows.append(score if score < lows[parent] else lows[parent])
    paths = regions.from_boxes(sums)
    openings = _levels(scores.openings)
    level = _EVEN
    sections = bytes(
        [level := own if tag in HEADINGS else level for own, tag in zip(openings, tags, strict=True)]
    )
    pattern_openings = map(truediv, regions.by_pattern(scores.openings), regions.pattern_counts)
    level = TOP
    return {
        **_with_neighbours("odds", _levels(map(sum, zip(paths, scores.names, scores.openings, strict=True)))),
        **_with_neighbours("opening", openings),
        "path": _levels(paths),
        "worst_box": _levels(regions.from_boxes(lows)),
        "names": _levels(scores.names),
        "section": sections,
        "worst_section": bytes(headline)
        + bytes([level := own if own < level else level for own in sections[headline:]]),
        "pattern_opening": bytes(regions.from_patterns(_levels(pattern_openings))),
        **{f"page_{kind}": _levels([odds]) * len(tags) for kind, odds in scores.kinds.items()},
    }


def _context(units: Units, regions: Regions, odds: bytes, paths: bytes) -> Columns:
    """How each unit stands to the text that the lexicon alone takes for content: the page's mass."""
    count = len(odds)
    masses = list(map(mul, map(_PROBABILITIES.__getitem__, odds), units.sizes))
    before = [0.0, *accumulate(masses)]
    size_before = [0, *accumulate(units.sizes)]
    total = before[-1]
    held = regions.totals(before)
    by_pattern = regions.by_pattern(masses)
    half, most = smallest_holding(held, 0.5), smallest_holding(held, 0.8)

    def typical(values: Iterable[int]) -> int:
        return int(sum(map(mul, values, masses)) / total)

    return {
        "page_mass": _logs([int(total)]) * count,
        "page_likely": _shares([total], size_before[-1] - sum(units.linked) + total) * count,
        "page_typical_size": _logs([typical(units.sizes)]) * count,
        "page_half": _shares([held[half]], total) * count,
        "relative_odds": odds.translate(_centred_on(typical(odds))),
        "relative_path": paths.translate(_centred_on(typical(paths))),
        "mass_before": _shares(before[:-1], total),
        "mean_ahead": _ratios(_ahead(before), [size + 50 for size in _ahead(size_before)]),
        **_upwards("share", regions, _shares(held, total)),
        **_upwards("mean", regions, _ratios(held, regions.totals(size_before))),
        "pattern_share": bytes(regions.from_patterns(_shares(by_pattern, total))),
        "pattern_mean": bytes(regions.from_patterns(_ratios(by_pattern, regions.pattern_sizes))),
        "with_half": _shared_with(half, regions, held),
        "in_half": _inside(regions.extents[half], count),
        "in_most": _inside(regions.extents[most], count),
    }


def _headline(units: Units, tags: Sequence[str], title: str) -> int:
    """The heading that best repeats the page's title, or else its first <h1>."""
    title = title.lower()
    best, found = 0, 0
    for place, tag in enumerate(tags):
        if tag in HEADINGS:
            text = units.heads[place].text
            merit = (units.sizes[place] if text[:40].lower() in title else 0) + (20 if tag == "h1" else 0)
            if merit > best:
                best, found = merit, place
    return found


def _logs(values: Iterable[int]) -> bytes:
    return bytes([_LOGS[value] if value < 4096 else min(TOP, round(7 * log2(value))) for value in values])


def _levels(log_odds: Iterable[float]) -> bytes:
    return bytes([int(odds * 8 + _EVEN) if -8 < odds < 7.9 else 0 if odds < 0 else TOP for odds in log_odds])


def _ratios(parts: Iterable[float], wholes: Iterable[float]) -> bytes:
    return bytes([int(TOP * ratio) for ratio in map(truediv, parts, wholes)])


def _shares(parts: Iterable[float], whole: float) -> bytes:
    scale = TOP / (whole + 1)
    return bytes([int(part * scale) for part in parts])


def _ahead(before: Sequence[float]) -> Iterable[float]:
    """The sum over the six units after each, given a running total."""
    return map(sub, [*before[7:], *[before[-1]] * 6], before[1:])


def _with_neighbours(name: str, column: bytes) -> Columns:
    return {name: column, f"{name}_before": b"\0" + column[:-1], f"{name}_after": column[1:] + b"\0"}


def _upwards(name: str, regions: Regions, by_region: bytes) -> Columns:
    """A measure of each of the three smallest regions around each unit."""
    return {
        f"region{rank}_{name}": bytes(spread(by_region)) for rank, spread in enumerate(regions.from_regions)
    }


def _shared_with(region: int, regions: Regions, totals: Sequence[float]) -> bytes:
    """For each unit, the page's share that lies in the smallest region holding both it and the given one."""
    column = bytearray(len(regions.of_unit))
    for around in reversed(regions.outwards(region)):
        first, end = regions.extents[around]
        column[first:end] = _shares([totals[around]], totals[0]) * (end - first)
    return bytes(column)


def _inside(extent: tuple[int, int], count: int) -> bytes:
    first, end = extent
    return bytes(first) + b"\2" * (end - first) + b"\1" * (count - end)


def _centred_on(level: int) -> bytes:
    """A translation table that moves this level to the middle."""
    return _RAMP[2 * _EVEN - level :][:256]
