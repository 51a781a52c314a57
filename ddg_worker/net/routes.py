"""From a URL to the checked addresses, and the proxy, through which it may be reached."""

import ipaddress
from contextlib import suppress
from typing import NamedTuple

from ddg_worker.errors import DNSError
from ddg_worker.net.policy import Policy
from ddg_worker.net.proxies import Proxies, Proxy
from ddg_worker.net.resolver import Resolver
from ddg_worker.net.urls import Address, Url
from ddg_worker.runtime.deadline import Deadline
from ddg_worker.settings import Settings

# For each address but the last, so that a dead one leaves time for the next.
CONNECT_PATIENCE = 2.0

_DNS_PATIENCE = 10.0
# Behind a proxy, local DNS is often absent altogether.
_DNS_PATIENCE_WITH_PROXY = 2.0


class Route(NamedTuple):
    url: Url
    # Empty only if a proxy will resolve the name.
    addresses: tuple[Address, ...]
    proxy: Proxy | None = None
    proxy_addresses: tuple[Address, ...] = ()


class Router:
    def __init__(self, settings: Settings) -> None:
        self.proxies = Proxies(settings.environ)
        self._trust_proxy_dns = settings.trust_proxy_dns
        self._resolver = Resolver()

    def route(self, url: Url, policy: Policy, deadline: Deadline) -> Route:
        """Check the URL, resolve it once and check every answer. Blocks."""
        policy.check_url(url)
        proxy = self.proxies.for_url(url)
        if url.address is not None:
            addresses: tuple[Address, ...] = (url.address,)
        else:
            addresses = self._resolve_name(url.host, policy, proxy, deadline)
            policy.check_answers(url.host, addresses)
        if proxy is None:
            return Route(url, addresses)
        return Route(url, addresses, proxy if addresses else proxy.by_name(), self._locate(proxy, deadline))

    def _resolve_name(
        self, host: str, policy: Policy, proxy: Proxy | None, deadline: Deadline
    ) -> tuple[Address, ...]:
        if proxy is None:
            return self._resolver.resolve(host, deadline, _DNS_PATIENCE)
        if policy.allow_private and not proxy.takes_addresses:
            return ()
        try:
            return self._resolver.resolve(host, deadline, _DNS_PATIENCE_WITH_PROXY)
        except DNSError as error:
            if policy.allow_private or self._trust_proxy_dns:
                return ()
            raise DNSError(
                f"DNS could not resolve {host} here, so its address cannot be checked",
                "Check the spelling. "
                "If only the proxy resolves names, and guards private addresses, set DDG_TRUST_PROXY_DNS=1.",
            ) from error

    def _locate(self, proxy: Proxy, deadline: Deadline) -> tuple[Address, ...]:
        with suppress(ValueError):
            return (ipaddress.ip_address(proxy.host),)
        try:
            return self._resolver.resolve(proxy.host, deadline, _DNS_PATIENCE)
        except DNSError as error:
            raise DNSError(
                f"DNS could not resolve the proxy {proxy!r}", "Check the proxy variables."
            ) from error
