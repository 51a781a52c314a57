from functools import partial

import pytest

from ddg_worker import service
from ddg_worker.runtime.cache import Cache


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def cache_clock(monkeypatch):
    """The clock by which the caches of this test's workers expire."""
    clock = Clock()
    monkeypatch.setattr(service, "Cache", partial(Cache, clock=clock))
    return clock
