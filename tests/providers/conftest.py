import pytest

from tests.providers.stand_in import StandIn
from tests.providers.support import KEY, toml


@pytest.fixture
def variables(variables):
    """Nothing is cached."""
    return variables | {"DDG_CACHE_TTL": "0", "MY_KEY": KEY}


@pytest.fixture
def providers_file(tmp_path):
    def write(**entries):
        path = tmp_path / "providers.toml"
        path.write_text(toml(entries), encoding="utf-8")
        return str(path)

    return write


@pytest.fixture
def stand_in(origin):
    origin.routes["/mcp"] = StandIn()
    return origin.routes["/mcp"]


@pytest.fixture
def hosted(make_worker, providers_file, origin, stand_in):
    """Makes a worker whose engine `mine` is `stand_in`. Keywords are its fields, or upper-case variables."""

    def make(**given):
        variables = {name: given.pop(name) for name in list(given) if name.isupper()}
        entry = {"url": f"{origin.url}/mcp", "tool": "search", "key_env": "MY_KEY", "allow_private": True}
        path = providers_file(mine=entry | given)
        return make_worker(**{"DDG_ENGINES": "mine", "DDG_PROVIDERS_FILE": path, **variables})

    return make
