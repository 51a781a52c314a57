"""Third-party captures, which are read in place from beside the checkout when they are there."""

import json
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"

needs_shared = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is not there")


def index_of(folder):
    path = DATA / folder / "index.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else []
