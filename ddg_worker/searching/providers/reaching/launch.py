"""The program and the environment with which a provider's child is started."""

import os
import shutil
from collections.abc import Mapping
from typing import NamedTuple

from ddg_worker.errors import BadSetting
from ddg_worker.net.client import Client
from ddg_worker.net.trust import CA_VARIABLES
from ddg_worker.searching.providers.declaring.declaration import Declaration
from ddg_worker.searching.providers.declaring.keys import Key
from ddg_worker.settings import Settings
from ddg_worker.text import quoted

_BASICS = ("HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "USER")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_AUTHORITIES = (*CA_VARIABLES, "NODE_EXTRA_CA_CERTS")


class Launch(NamedTuple):
    program: str
    env: Mapping[str, str]


def _network(settings: Settings, client: Client) -> dict[str, str]:
    environ = settings.environ
    env = {name: environ[name] for name in (*_PROXIES, *map(str.lower, _PROXIES)) if environ.get(name)}
    if (proxies := client.router.proxies).from_system:
        env |= {f"{scheme.upper()}_PROXY": proxy.url for scheme, proxy in proxies.by_scheme.items() if proxy}
        env.setdefault("NO_PROXY", "localhost,127.0.0.1,::1")
    if env:
        env["NODE_USE_ENV_PROXY"] = "1"  # Without it, Node's fetch ignores the others.
    named = {name: os.path.abspath(environ[name]) for name in _AUTHORITIES if environ.get(name, "").strip()}
    if settings.ca_certs:
        named = dict.fromkeys(_AUTHORITIES, os.path.abspath(settings.ca_certs))
    if named:
        env |= {"NODE_EXTRA_CA_CERTS": next(iter(named.values()))} | named
    if client.trust.uses_system:
        env["NODE_USE_SYSTEM_CA"] = "1"
    if not settings.ssl_verify:
        env["NODE_TLS_REJECT_UNAUTHORIZED"] = "0"
    return env


def prepare_launch(declaration: Declaration, key: Key, settings: Settings, client: Client) -> Launch:
    """Raises `BadSetting` if the program is not installed."""
    inherited = {**os.environ, **settings.environ}
    env = {name: inherited[name] for name in _BASICS if name in inherited}
    env |= {
        **_network(settings, client),
        **declaration.env,
        **({declaration.key_name: key.value} if key.value else {}),
    }
    program = shutil.which(os.path.expanduser(declaration.command), path=env.get("PATH"))
    if program is None:
        advice = "Install Node.js" if declaration.command == "npx" else "Put only the program in command"
        command = quoted(declaration.command.partition(" -")[0])
        cause = f"DDG_ENGINES lists {declaration.name}, whose command {command} was not found"
        raise BadSetting(cause, f"{advice}, and check PATH.")
    return Launch(os.path.abspath(program), env)
