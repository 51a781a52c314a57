"""The usual proxy variables, or else the system's proxy, read once so that all backends agree."""

import ipaddress
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

from ddg_worker import values
from ddg_worker.errors import BadSetting
from ddg_worker.net import system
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


def _encoded(login: str) -> str:
    """People type a password raw or percent-encoded. Each library gets it encoded."""
    user, _, password = login.partition(":")
    return login and ":".join(quote(unquote_to_bytes(part), safe="") for part in (user, password))


def _parse(text: str) -> Proxy | None:
    opening = match[0] if (match := re.match(r"\w+://", text)) else ""
    login, _, place = text.removeprefix(opening).rpartition("@")
    with suppress(ValueError, KeyError):
        parts = urlsplit((opening or "http://") + place)
        # Desktops write a bare socks://, which neither backend knows.
        scheme = "socks5h" if parts.scheme == "socks" else parts.scheme
        default_port = _DEFAULT_PORTS[scheme]
        if parts.hostname:
            return Proxy(scheme, parts.hostname, parts.port or default_port, _encoded(login))
    return None


def _read_proxy(environ: Mapping[str, str], name: str) -> Proxy | None:
    if not (text := _variable(environ, name)):
        return None
    if proxy := _parse(text):
        return proxy
    raise BadSetting(f"{name} is not a proxy's URL: expected a host after one of {', '.join(_DEFAULT_PORTS)}")


def _exempts(entry: str, url: Url) -> bool:
    with suppress(ValueError):
        network = ipaddress.ip_network(entry.strip("[]"), strict=False)
        return url.address is not None and url.address in network
    name = re.sub(rf":{url.port}$", "", entry).strip("[]")
    return entry == "*" or within(url.host, name.lstrip("*").strip("."))


def _is_loopback(url: Url) -> bool:
    return within(url.host, "localhost") if url.address is None else url.address.is_loopback


class Proxies:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self.by_scheme = {
            scheme: _read_proxy(environ, f"{scheme.upper()}_PROXY") or _read_proxy(environ, "ALL_PROXY")
            for scheme in ("http", "https")
        }
        self._exempt = values.words(_variable(environ, "NO_PROXY").lower())
        self.from_system = False
        if not any(self.by_scheme.values()) and "*" not in self._exempt:
            found, self._system_exempts = system.proxies()
            self.by_scheme = {scheme: _parse(found.get(scheme, "")) for scheme in self.by_scheme}
            self.from_system = any(self.by_scheme.values())

    def for_url(self, url: Url) -> Proxy | None:
        proxy = self.by_scheme[url.scheme]
        if proxy is None or any(_exempts(entry, url) for entry in self._exempt):
            return None
        # Browsers, for which the system's proxy is set, never send it loopback.
        return None if self.from_system and (_is_loopback(url) or self._system_exempts(url.host)) else proxy
