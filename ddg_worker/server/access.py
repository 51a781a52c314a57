"""Who may call over HTTP: the Host and Origin allow-lists, and the bearer token."""

import hmac
import ipaddress
import logging
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ddg_worker.settings import Settings
from ddg_worker.text import quoted

_log = logging.getLogger(__name__)

_LOOPBACK = ("localhost:*", "127.0.0.1:*", "[::1]:*")
_PARTS = re.compile(r"(?:([a-z][a-z0-9+.-]*)://)?([\w.-]+|\[[0-9a-f:.]+\])(?::(\d+|\*))?", re.ASCII)


class Refusal(NamedTuple):
    status: int
    message: str


class _Place(NamedTuple):
    scheme: str
    host: str
    port: str


def _place(text: str) -> _Place:
    parts = _PARTS.fullmatch(text.lower())
    scheme, host, port = parts.groups("") if parts else ("", "", "")
    return _Place(scheme, host.rstrip("."), port)


def _admits(entries: Iterable[_Place], place: _Place, implied_ports: tuple[str, ...]) -> bool:
    return any(
        entry.host == place.host
        and (not entry.scheme or place.scheme in ("", entry.scheme))
        and (
            entry.port == "*"
            or place.port in ("", entry.port)
            or (not entry.port and place.port in implied_ports)
        )
        for entry in entries
    )


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True


class Access:
    def __init__(self, settings: Settings) -> None:
        self._checks_names = not settings.disable_dns_rebinding_protection
        self._hosts = [_place(entry) for entry in (*_LOOPBACK, *settings.allowed_hosts)]
        self._origins = [_place(entry) for entry in (*_LOOPBACK, *settings.allowed_origins)]
        self._own_port = (str(settings.port),)
        self._token = settings.auth_token.encode(errors="surrogateescape")

    def refusal(self, headers: Mapping[str, str], *, any_address: bool = False) -> Refusal | None:
        """`any_address` admits a Host that is an IP address, which a rebinding attack cannot present."""
        if self._checks_names:
            host, origin = _place(headers.get("host", "")), headers.get("origin")
            if not (_admits(self._hosts, host, self._own_port) or (any_address and _is_address(host.host))):
                return _not_listed(421, "Host", headers.get("host", ""), "DDG_ALLOWED_HOSTS")
            if origin and not _admits(self._origins, _place(origin), ()):
                return _not_listed(403, "Origin", origin, "DDG_ALLOWED_ORIGINS")
        if self._token:
            scheme, _, token = headers.get("authorization", "").partition(" ")
            if not (
                hmac.compare_digest(token.encode("latin-1").strip(), self._token)
                and scheme.lower() == "bearer"
            ):
                return Refusal(401, "Send the value of DDG_AUTH_TOKEN as 'Authorization: Bearer <token>'.")
        return None


def _not_listed(status: int, header: str, value: str, variable: str) -> Refusal:
    message = f"The {header} {quoted(value)} is refused. To admit it, add it to {variable}."
    _log.warning("%s", message)
    return Refusal(status, message)
