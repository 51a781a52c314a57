"""The usual proxy variables, read once so that every backend gets the same answer."""

import ipaddress
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from ddg_worker import values
from ddg_worker.errors import BadSetting
from ddg_worker.net.urls import Url, within

_DEFAULT_PORTS = {"http": 80, "https": 443, "socks4": 1080, "socks4a": 1080, "socks5": 1080, "socks5h": 1080}
_RESOLVING_TWIN = {"socks4": "socks4a", "socks5": "socks5h"}


class Proxy(NamedTuple):
    scheme: str
    host: str
    port: int
    userinfo: str = ""  # percent-encoded

    def __repr__(self) -> str:
        """Without the password."""
        return self._replace(userinfo="").url

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{self.userinfo}{'@' if self.userinfo else ''}{host}:{self.port}"

    @property
    def credentials(self) -> tuple[str, str]:
        user, _, password = self.userinfo.partition(":")
        return unquote(user), unquote(password)

    @property
    def takes_addresses(self) -> bool:
        """Whether it is sent the address that we resolved, rather than the name."""
        return self.scheme in _RESOLVING_TWIN

    def by_name(self) -> "Proxy":
        return self._replace(scheme=_RESOLVING_TWIN.get(self.scheme, self.scheme))


def _variable(environ: Mapping[str, str], name: str) -> str:
    return (environ.get(name.lower()) or environ.get(name) or "").strip()


def _read_proxy(environ: Mapping[str, str], name: str) -> Proxy | None:
    if not (text := _variable(environ, name)):
        return None
    with suppress(ValueError, KeyError):
        parts = urlsplit(text if "://" in text else f"http://{text}")
        # Desktops write a bare socks://, which neither backend knows.
        scheme = "socks5h" if parts.scheme == "socks" else parts.scheme
        default_port = _DEFAULT_PORTS[scheme]
        if parts.hostname:
            return Proxy(scheme, parts.hostname, parts.port or default_port, parts.netloc.rpartition("@")[0])
    raise BadSetting(f"{name} is not a proxy's URL: expected a host after one of {', '.join(_DEFAULT_PORTS)}")


def _exempts(entry: str, url: Url) -> bool:
    with suppress(ValueError):
        network = ipaddress.ip_network(entry.strip("[]"), strict=False)
        return url.address is not None and url.address in network
    name = re.sub(rf":{url.port}$", "", entry).strip("[]")
    return entry == "*" or within(url.host, name.lstrip("*").strip("."))


class Proxies:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self.by_scheme = {
            scheme: _read_proxy(environ, f"{scheme.upper()}_PROXY") or _read_proxy(environ, "ALL_PROXY")
            for scheme in ("http", "https")
        }
        self._exempt = values.words(_variable(environ, "NO_PROXY").lower())

    def for_url(self, url: Url) -> Proxy | None:
        proxy = self.by_scheme[url.scheme]
        return None if proxy is None or any(_exempts(entry, url) for entry in self._exempt) else proxy
