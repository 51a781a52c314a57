"""The only URL parser. Whatever is checked or dialled comes from its result."""

import ipaddress
import re
from functools import lru_cache
from typing import NamedTuple

from ddg_worker.errors import AddressRefused
from ddg_worker.redaction import redact_address
from ddg_worker.text import quoted

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

MAX_URL_LENGTH = 8192

_AUTHORITY = re.compile(r"https?://([^/?#]*)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_STRAY_PERCENT = re.compile(r"%(?![0-9a-fA-F]{2})")


class Url(NamedTuple):
    href: str  # without the fragment
    scheme: str
    host: str  # ASCII, and without brackets
    port: int
    fragment: str
    address: Address | None  # if the host is a literal


def _refuse(text: str, why: str) -> AddressRefused:
    shown = quoted(redact_address(text))
    return AddressRefused(f"The URL {shown} is refused: {why}", "Pass one like https://example.com/page.")


@lru_cache(maxsize=64)  # One call asks about its URL several times.
def parse(text: str) -> Url:
    """Parse an absolute URL. The WHATWG parser repairs input silently, so the raw text is judged too."""
    import ada_url  # Kept out of the server's start.

    if len(text) > MAX_URL_LENGTH:
        raise _refuse(text, f"it is longer than {MAX_URL_LENGTH} characters")
    if _CONTROL.search(text):
        raise _refuse(text, "it holds a control character")
    if not text.lower().startswith(("http:", "https:")):
        raise _refuse(text, "only the http and https schemes are allowed")
    authority = match[1] if (match := _AUTHORITY.match(text)) else ""
    if not authority:
        raise _refuse(text, "it names no host")
    if "@" in authority or "\\" in authority:
        raise _refuse(text, "a user name, password or backslash before the path is not allowed")
    try:
        url = ada_url.URL(text)
    except ValueError:
        raise _refuse(text, "its host or port is not valid") from None
    host, scheme = url.hostname, url.protocol[:-1]
    is_name = url.host_type == ada_url.HostType.DEFAULT
    if url.port == "0" or (is_name and (len(host) > 254 or not _NAME.fullmatch(host))):
        raise _refuse(text, "its host or port is not valid")
    if url.host_type == ada_url.HostType.IPV4 and authority.partition(":")[0] != host:
        raise _refuse(text, "an IPv4 address must be written as four decimal numbers")
    host = host.strip("[]")
    href, _, fragment = url.href.partition("#")
    # On meeting one stray percent sign, urllib3 would encode every valid escape a second time.
    href = _STRAY_PERCENT.sub("%25", href)
    port = int(url.port or (443 if scheme == "https" else 80))
    return Url(href, scheme, host, port, fragment, None if is_name else ipaddress.ip_address(host))


def join(base: Url, reference: str) -> Url:
    import ada_url

    try:
        return parse(ada_url.join_url(base.href, reference))
    except ValueError:
        raise _refuse(reference, "the site redirects to it, but it is not valid") from None


def within(host: str, domain: str) -> bool:
    """Whether `host` is `domain` or one of its subdomains."""
    return f".{host.rstrip('.')}".endswith(f".{domain}")
