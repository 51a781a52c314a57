"""What macOS and Windows keep in their own settings. A desktop app starts us with none of it in variables."""

import sys
from collections.abc import Callable, Mapping

# The public getproxies() would ignore the system as soon as NO_PROXY is set.
_SOURCES = {"darwin": "macosx_sysconf", "win32": "registry"}


def has_own_settings() -> bool:
    return sys.platform in _SOURCES


def proxies() -> tuple[Mapping[str, str], Callable[[str], object]]:
    """The system's fixed proxies by scheme, and the test of whether a host is exempt. PAC is not read."""
    if not has_own_settings():
        return {}, lambda _: False
    from urllib import request  # Slow to import.

    source = _SOURCES[sys.platform]
    found = getattr(request, f"getproxies_{source}", request.getproxies)()
    if socks := found.get("socks"):
        # macOS writes its SOCKS proxy as http://.
        found = dict.fromkeys(("http", "https"), "socks5h://" + socks.rpartition("://")[2]) | found
    return found, getattr(request, f"proxy_bypass_{source}", request.proxy_bypass)
