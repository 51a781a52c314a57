"""The allowed and blocked domains of a search."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from ddg_worker.errors import AddressRefused, BadArgument
from ddg_worker.net import urls
from ddg_worker.text import quoted


def read_site(typed: str) -> tuple[str, str]:
    """The domain and the path, if any, of a site as people type one. Raises `AddressRefused`."""
    url = urls.parse("https://" + re.sub(r"(?i)^(site:)?(\w+://)?\*?\.?", "", typed.strip("[]\"'")))
    return url.host.rstrip("."), _path(url).rstrip("/")


def _path(url: urls.Url) -> str:
    return unquote(urlsplit(url.href).path).lower()


def _domain(parameter: str, typed: str) -> str:
    try:
        return read_site(typed)[0]
    except AddressRefused:
        raise BadArgument(f"{parameter} holds {quoted(typed)}", "Pass domains such as example.com.") from None


def _covers(site: str, url: urls.Url) -> bool:
    domain, _, path = site.partition("/")
    # Whoever names www.example.com means example.com too.
    if not (urls.within(url.host, domain) or f"www.{url.host}" == domain):
        return False
    if not path:
        return True
    if "*" in path:
        return fnmatchcase(_path(url), f"/{path}*")
    # /docs covers /docs/a and /docs.html, but not /docs-old.
    return re.match(rf"/{re.escape(path)}(?![\w-])", _path(url)) is not None


def _home(domain: str) -> str:
    return f"https://[{domain}]" if ":" in domain else f"https://{domain}"


def _any_covers(sites: Iterable[str], url: urls.Url) -> bool:
    return any(_covers(site, url) for site in sites)


class Domains(NamedTuple):
    """Each entry is a domain. One from a `site:` operator may have a path after it."""

    allowed: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()

    @classmethod
    def parse(cls, allowed: Iterable[str], blocked: Iterable[str]) -> "Domains":
        domains = cls(
            tuple(sorted({_domain("allowed_domains", typed) for typed in allowed})),
            tuple(sorted({_domain("blocked_domains", typed) for typed in blocked})),
        )
        if domains.allowed and not any(domains.admit(_home(domain)) for domain in domains.allowed):
            raise BadArgument("blocked_domains covers every one of allowed_domains", "Drop one or the other.")
        return domains

    @property
    def restrict(self) -> bool:
        return bool(self.allowed or self.blocked)

    @property
    def sites(self) -> list[str]:
        """The allowed domains as an engine is told them: wide enough for all that `admit` accepts."""
        return list(dict.fromkeys(site.partition("/")[0].removeprefix("www.") for site in self.allowed))

    def admit(self, url: str) -> bool:
        if not self.restrict:
            return True
        parsed = urls.parse(url)
        return not _any_covers(self.blocked, parsed) and (
            not self.allowed or _any_covers(self.allowed, parsed)
        )
