"""The labelled pages, and their split into folds by site."""

import gzip
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from training import manuals

FOLDS = 5
CONTENT_TYPE = "text/html; charset=utf-8"


def records(folder: Path, manuals_root: Path) -> Iterator[dict]:
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                record["body"] = record.pop("html").encode("utf-8", "replace")
                record["site"] = site(record)
                yield record
    yield from manuals.records(manuals_root)


def site(record: dict) -> str:
    """The registered name, roughly, so that a site's subdomains and countries stay together."""
    labels = (urlsplit(record["url"]).hostname or "").split(".")[:-1]
    if len(labels) > 1 and labels[-1] in ("co", "com", "org", "net", "ac", "gov", "edu", "or"):
        labels.pop()
    return labels[-1] if labels else record["id"]


def fold(name: str, folds: int = FOLDS, salt: str = "") -> int:
    return int(hashlib.sha256((salt + name).encode()).hexdigest(), 16) % folds


def fold_model(folder: Path, number: int) -> Path:
    """Where the model that was trained without this fold is kept."""
    return folder / f"without-fold-{number}.json.gz"
