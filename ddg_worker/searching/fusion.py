"""Folds duplicates, and fuses rankings by reciprocal rank."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from ddg_worker.results import SearchResult

# Small, so that the top of one list can still outweigh the bottom of another.
_RANK_OFFSET = 10
# Compiled on first use, for a quick start.
_TRACKING = (
    r"(?i)(utm_\w+|[gd]clid|[gw]braid|fbclid|msclkid|msockid|yclid|srsltid|igshid|mc_[ce]id|_ga|ref_src)(=|$)"
)
_PARTS = r"(?is)\w+://(?:www\.)?([^/?#]*?)(?::80|:443)?(/[^?#]*)?(?:\?([^#]*))?(?:#(.*))?"


class Ranking(NamedTuple):
    # Of the rankings with one voter, only the best rank of a result counts.
    voter: Hashable
    results: Sequence[SearchResult]
    weight: float = 1.0


def identity(url: str) -> Hashable:
    """Equal for URLs that differ only in scheme, `www.`, a trailing slash, tracking or an anchor."""
    parts = re.fullmatch(_PARTS, url)
    if parts is None:
        return url
    host, path, query, fragment = parts.groups("")
    parameters = tuple(sorted(p for p in query.split("&") if p and not re.match(_TRACKING, p)))
    route = fragment if fragment[:1] in ("/", "!") else ""
    return host.lower(), unquote(path).rstrip("/"), parameters, route


def fuse(rankings: Iterable[Ranking]) -> list[SearchResult]:
    """Each result is shown as the earliest ranking has it. Ties keep that order too."""
    shown: dict[Hashable, SearchResult] = {}
    votes: dict[Hashable, dict[Hashable, float]] = defaultdict(dict)
    for voter, results, weight in rankings:
        for rank, result in enumerate(results, 1):
            key = identity(result.url)
            first = shown.setdefault(key, result)
            if first is not result:
                snippet, published = first.snippet or result.snippet, first.published or result.published
                shown[key] = replace(first, snippet=snippet, published=published)
            votes[key][voter] = max(votes[key].get(voter, 0.0), weight / (_RANK_OFFSET + rank))
    return [shown[key] for key in sorted(shown, key=lambda key: -sum(votes[key].values()))]
