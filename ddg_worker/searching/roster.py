"""From the names in the settings to engines."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from ddg_worker.net.client import Client
from ddg_worker.runtime.pool import Pool
from ddg_worker.searching.engine import Engine
from ddg_worker.searching.engines import MODULES
from ddg_worker.searching.regions import named_country
from ddg_worker.searching.scraping import SiteEngine
from ddg_worker.searching.site import Site
from ddg_worker.settings import TABLE, Settings

if TYPE_CHECKING:
    from ddg_worker.searching.providers.declaring.declaration import Declaration
    from ddg_worker.searching.providers.reaching.connection import Connection

_ALIASES = {"ddg": "duckduckgo", "duckduckgo-html": "duckduckgo"}
# Listing the first lists the second too.
_COVERS = {"duckduckgo": ("duckduckgo-news",), "bing": ("bing-news",)}
# Each joins the default list, after Bing, where the operator's own region names its country.
_REGIONAL = {"cn": "baidu", "kr": "naver"}


def _chosen(settings: Settings) -> list[str]:
    names = list(settings.engines)
    with suppress(ValueError):  # The service refuses a bad region.
        if "engines" not in settings.given and (regional := _REGIONAL.get(named_country(settings.region))):
            names.insert(names.index("bing") + 1, regional)
    return names


def _listed(settings: Settings) -> Iterator[str]:
    for name in _chosen(settings):
        name = _ALIASES.get(name, name)
        yield from (name, *_COVERS.get(name, ()))


def _built_in(name: str, settings: Settings, client: Client, pool: Pool) -> Engine:
    site: Site = import_module(f"ddg_worker.searching.engines.{MODULES[name]}").SITE
    if not (site.host or name in settings.engine_urls):
        raise TABLE["engines"].refuse(name, f"its address too, as DDG_ENGINE_URLS={name}=https://host")
    return SiteEngine(name, site, settings, client, pool)


def _declarations(settings: Settings, names: Sequence[str]) -> Mapping[str, "Declaration"]:
    """The providers that may be listed. Nothing of theirs is loaded unless a name or a file calls for it."""
    if not settings.providers_file and names and all(name in MODULES for name in names):
        return {}
    from ddg_worker.searching.providers.declaring.presets import PRESETS

    if not settings.providers_file:
        return PRESETS
    from ddg_worker.searching.providers.declaring.providers_file import read_declarations

    return PRESETS | read_declarations(settings.providers_file, {*MODULES, *_ALIASES})


def listed_engines(settings: Settings, client: Client, pool: Pool) -> list[Engine]:
    """In the operator's order. Raises `BadSetting` for a name that is unknown or cannot work."""
    names = list(dict.fromkeys(_listed(settings)))
    declarations = _declarations(settings, names)
    choices = [*MODULES, *declarations]
    if not names or any(name not in choices for name in names):
        raise TABLE["engines"].refuse(settings.engines, f"names from {', '.join(choices)}")
    connections: set[Connection] = set()

    def engine(name: str) -> Engine:
        if name in MODULES:
            return _built_in(name, settings, client, pool)
        from ddg_worker.searching.providers.provider import Provider

        return Provider(declarations[name], settings, client, pool, connections)

    return [engine(name) for name in names]


def key_variables(settings: Settings) -> list[str]:
    """The variables that hold the keys which the listed engines need, or have been given."""
    names = list(_listed(settings))
    declarations = _declarations(settings, names)
    listed = [declarations[name] for name in names if name in declarations]
    wanted = (r.key_env for r in listed if not r.key_is_optional or settings.environ.get(r.key_env))
    return list(dict.fromkeys(filter(None, wanted)))
