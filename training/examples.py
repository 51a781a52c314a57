"""A labelled page, cut into units by the package's own code."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ddg_worker.reading.html.content.groups import Units, group
from ddg_worker.reading.html.content.regions import Regions
from ddg_worker.reading.html.content.tokens import Words, gather
from ddg_worker.reading.html.parsing import parse
from training import corpus, labels

# Only these sets are trained on. Those with few pages or few labels would hardly count unweighted.
SET_WEIGHTS = {"wcxb": 1.0, "zyte": 2.0, "trafilatura": 1.8, "manuals": 0.8}
SNIPPET_WEIGHT = 10.0
MAX_PAGE_WEIGHT = 200.0


@dataclass
class Example:
    site: str
    kind: str
    title: str
    units: Units
    regions: Regions
    words: Words
    labels: np.ndarray
    # Zero where the label is unknown.
    weights: np.ndarray


def labelled(records: Iterable[dict]) -> list[Example]:
    examples = [one for one in map(example, records) if one and one.weights.any()]
    # A site's pages share their markup, so its tenth teaches less than its first.
    pages = Counter(one.site for one in examples)
    for one in examples:
        one.weights /= max(1, pages[one.site] / 2) ** 0.5
    return examples


def example(record: dict) -> Example | None:
    page = parse(record["body"], corpus.CONTENT_TYPE, record["url"], lambda: None)
    units = group(page, lambda: None)
    if len(units.heads) < 2:
        return None
    sizes = np.array(units.sizes, dtype=float)
    if record["text"]:
        known = np.array(labels.from_reference(page, units, record["text"]))
        found = np.nansum(known * sizes)
        # Scores are means over pages, in which a unit counts by its share of the page's content.
        weights = 55 * np.minimum((sizes + 10) / (found + 1000), 0.2) ** 0.9
        # A reference that is mostly not in the page was made from another copy of it.
        weights *= min(1, MAX_PAGE_WEIGHT / weights.sum()) * (found > len(record["text"]) / 2)
    else:
        known = np.array(labels.from_snippets(page, units, record["with"], record["without"]))
        weights = np.full(len(sizes), SNIPPET_WEIGHT * (record["set"] == "trafilatura"))
    weights = np.where(np.isnan(known), 0, weights * SET_WEIGHTS.get(record["set"], 0))
    words = gather(page, units)
    return Example(
        record["site"],
        record["type"],
        page.metadata.title,
        units,
        Regions(units),
        words,
        np.nan_to_num(known),
        weights,
    )
