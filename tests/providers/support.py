import json
import time

import pytest

from ddg_worker.errors import SearchFailed

KEY = "sk-Zq7/x+Y9=w0rds4nd5ymb0ls"
# What no spelling of the key can do without.
KEY_PART = "w0rds4nd5ymb0ls"


def _value(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name} = {_value(each)}" for name, each in value.items()) + "}"
    return json.dumps(value)


def toml(entries):
    lines = []
    for name, fields in entries.items():
        lines += [f"[providers.{name}]", *(f"{field} = {_value(value)}" for field, value in fields.items())]
    return "\n".join(lines)


def failure(worker, query="q", **arguments):
    with pytest.raises(SearchFailed) as caught:
        worker.search(query, **arguments)
    return str(caught.value)


def eventually(condition):
    give_up_at = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < give_up_at
        time.sleep(0.01)
