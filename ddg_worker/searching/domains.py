"""The allowed and blocked domains of a search."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ddg_worker.errors import AddressRefused, BadArgument
from ddg_worker.net import urls
from ddg_worker.text import quoted


def _domain(parameter: str, typed: str) -> str:
    bare = re.sub(r"(?i)^(site:)?(\w+://)?\*?\.?", "", typed.strip("[]\"'"))
    try:
        return urls.parse(f"https://{bare}").host.rstrip(".")
    except AddressRefused:
        raise BadArgument(
            f"{parameter} holds {quoted(typed)}: expected domains such as example.com"
        ) from None


def _matches(host: str, domains: Iterable[str]) -> bool:
    # Whoever names www.example.com means example.com too.
    return any(urls.within(host, domain) or f"www.{host}" == domain for domain in domains)


class Domains(NamedTuple):
    allowed: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()

    @classmethod
    def parse(cls, allowed: Iterable[str], blocked: Iterable[str]) -> "Domains":
        domains = cls(
            tuple(sorted({_domain("allowed_domains", typed) for typed in allowed})),
            tuple(sorted({_domain("blocked_domains", typed) for typed in blocked})),
        )
        if domains.allowed and all(_matches(domain, domains.blocked) for domain in domains.allowed):
            raise BadArgument("blocked_domains covers every one of allowed_domains", "Drop one or the other.")
        return domains

    @property
    def restrict(self) -> bool:
        return bool(self.allowed or self.blocked)

    @property
    def sites(self) -> list[str]:
        """The allowed domains as an engine is told them: wide enough for all that `admit` accepts."""
        return list(dict.fromkeys(domain.removeprefix("www.") for domain in self.allowed))

    def admit(self, url: str) -> bool:
        if not self.restrict:
            return True
        host = urls.parse(url).host
        return not _matches(host, self.blocked) and (not self.allowed or _matches(host, self.allowed))
