"""From the names in the settings to engines."""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from ddg_worker.net.client import Client
from ddg_worker.runtime.pool import Pool
from ddg_worker.searching.engine import Engine
from ddg_worker.searching.engines import MODULES
from ddg_worker.searching.scraping import Site, SiteEngine
from ddg_worker.settings import TABLE, Settings

if TYPE_CHECKING:
    from ddg_worker.searching.providers.connection import Connection
    from ddg_worker.searching.providers.recipe import Recipe

_ALIASES = {"ddg": "duckduckgo", "duckduckgo-html": "duckduckgo"}
# Listing the first lists the second too.
_COVERS = {"duckduckgo": ("duckduckgo-news",)}


def _listed(settings: Settings) -> Iterator[str]:
    for name in settings.engines:
        name = _ALIASES.get(name, name)
        yield from (name, *_COVERS.get(name, ()))


def _built_in(name: str, settings: Settings, client: Client, pool: Pool) -> Engine:
    site: Site = import_module(f"ddg_worker.searching.engines.{MODULES[name]}").SITE
    base_url = settings.engine_urls.get(name, "")
    if not (site.host or base_url):
        raise TABLE["engines"].refuse(name, f"its address too, as DDG_ENGINE_URLS={name}=https://host")
    return SiteEngine(name, site, base_url, settings.search_backend, client, pool)


def _recipes(settings: Settings, names: Sequence[str]) -> Mapping[str, "Recipe"]:
    """The providers that may be listed. Nothing of theirs is loaded unless a name or a file calls for it."""
    if not settings.providers_file and names and all(name in MODULES for name in names):
        return {}
    from ddg_worker.searching.providers.presets import PRESETS

    if not settings.providers_file:
        return PRESETS
    from ddg_worker.searching.providers.custom import read_recipes

    return PRESETS | read_recipes(settings.providers_file, {*MODULES, *_ALIASES})


def listed_engines(settings: Settings, client: Client, pool: Pool) -> list[Engine]:
    """In the operator's order. Raises `BadSetting` for a name that is unknown or cannot work."""
    names = list(dict.fromkeys(_listed(settings)))
    recipes = _recipes(settings, names)
    choices = [*MODULES, *recipes]
    if not names or any(name not in choices for name in names):
        raise TABLE["engines"].refuse(settings.engines, f"names from {', '.join(choices)}")
    connections: set[Connection] = set()

    def engine(name: str) -> Engine:
        if name in MODULES:
            return _built_in(name, settings, client, pool)
        from ddg_worker.searching.providers.provider import Provider

        return Provider(recipes[name], settings, client, pool, connections)

    return [engine(name) for name in names]


def key_variables(settings: Settings) -> list[str]:
    """The variables that hold the keys which the listed engines need, or have been given."""
    names = list(_listed(settings))
    recipes = _recipes(settings, names)
    listed = [recipes[name] for name in names if name in recipes]
    wanted = (r.key_env for r in listed if not r.key_is_optional or settings.environ.get(r.key_env))
    return list(dict.fromkeys(filter(None, wanted)))
