"""Which hosts and addresses a page may be fetched from. Pure functions of their input."""

from collections.abc import Iterable
from ipaddress import IPv6Address, ip_network
from typing import NamedTuple

from ddg_worker.errors import AddressRefused
from ddg_worker.net.urls import Address, Url, within
from ddg_worker.settings import Network, Settings

# An explicit table, because `is_global` differs between Python versions and admits NAT64 and multicast.
_NOT_PUBLIC = tuple(
    ip_network(network)
    for network in (
        *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"),
        *("192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "192.168.0.0/16", "198.18.0.0/15"),
        *("198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3"),
        "168.63.129.16/32",  # Azure's host service
        *("::/3", "4000::/2", "8000::/1"),  # everything outside 2000::/3
        *("2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20"),
    )
)
_FAKE_IP = ip_network("198.18.0.0/15")
_LOCAL_DOMAINS = ("localhost", "local", "internal", "home.arpa")
_PRIVATE_ADVICE = "Use a public URL, or have the operator set DDG_ALLOW_PRIVATE_URLS=1."


def _unmapped(address: Address) -> Address:
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


def is_public(address: Address) -> bool:
    address = _unmapped(address)
    return not any(address in network for network in _NOT_PUBLIC)


class Policy(NamedTuple):
    allow_private: bool = False
    # These admit DNS answers only, never an address written in a URL.
    allow_networks: tuple[Network, ...] = ()

    @classmethod
    def of(cls, settings: Settings) -> "Policy":
        return cls(settings.allow_private_urls, settings.allow_networks)

    def check_url(self, url: Url) -> None:
        if self.allow_private:
            return
        if url.address is not None:
            if not is_public(url.address):
                raise AddressRefused(f"{url.host} is refused: it is not a public address", _PRIVATE_ADVICE)
        elif "." not in url.host.rstrip(".") or any(within(url.host, name) for name in _LOCAL_DOMAINS):
            raise AddressRefused(f"{url.host} is refused: it is a local, private name", _PRIVATE_ADVICE)

    def check_answers(self, host: str, answers: Iterable[Address]) -> None:
        """Refuse the name if any one of its answers is not allowed."""
        if self.allow_private:
            return
        for address in map(_unmapped, answers):
            if is_public(address) or any(address in network for network in self.allow_networks):
                continue
            if address in _FAKE_IP:
                raise AddressRefused(
                    f"{host} is refused: it resolves to {address}, in the range that fake-IP proxies "
                    f"(Clash, sing-box, Surge) answer from",
                    f"Behind one, set DDG_ALLOW_NETWORKS={_FAKE_IP}.",
                )
            raise AddressRefused(
                f"{host} is refused: it resolves to a private or reserved address",
                "Use a public URL, or have the operator list that range in DDG_ALLOW_NETWORKS.",
            )


# For the addresses that the operator or this package chose: engines, presets and proxies.
TRUSTED = Policy(allow_private=True)
