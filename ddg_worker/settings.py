"""The one table of settings, which yields each one's variable, flag and help."""

import ipaddress
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Generic, TypeVar
from urllib.parse import urlsplit

from ddg_worker import values
from ddg_worker.errors import BadSetting
from ddg_worker.text import quoted

T = TypeVar("T")
Network = ipaddress.IPv4Network | ipaddress.IPv6Network

MEGABYTE = 1024 * 1024


class Setting(Generic[T]):
    """One row of the table. Read from a `Settings` instance, it gives the value in force."""

    def __init__(
        self,
        read: Callable[[object], T],
        default: str,
        help: str,
        *,
        variable: str = "",
        is_list: bool = False,
        is_secret: bool = False,
        may_hold_login: bool = False,
        follows: str = "",
    ) -> None:
        """If only the setting that this one `follows` is given, this one takes the same value."""
        self.follows, self.may_hold_login = follows, may_hold_login
        self.read, self.default, self.help = read, default, help
        self.variable, self.is_list, self.is_secret = variable, is_list, is_secret

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.variable = self.variable or f"DDG_{name.upper()}"
        self.flag = "--" + name.replace("_", "-")

    def __get__(self, settings: "Settings", owner: type) -> T:
        value: T = vars(settings)[self.name]
        return value

    def __set__(self, settings: "Settings", value: T) -> None:
        raise AttributeError("Settings are read once; make a new Settings instead.")

    def refuse(self, value: object, expected: object) -> BadSetting:
        shown = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        # A password may hold commas and spaces, and an entry may lack its scheme, so no part is safe to show.
        if self.is_secret or (self.may_hold_login and "@" in shown):
            return BadSetting(f"{self.variable} cannot be used: expected {expected}")
        return BadSetting(f"{self.variable} ({self.flag}) is {quoted(shown)}: expected {expected}")


def _between(least: float, most: float) -> Callable[[object], float]:
    def read(value: object) -> float:
        if not least <= (number := values.number(value)) <= most:
            raise ValueError(f"a number from {least} to {most}")
        return number

    return read


def _whole(least: int, most: int) -> Callable[[object], int]:
    def read(value: object) -> int:
        if (number := _between(least, most)(value)) % 1:
            raise ValueError(f"a whole number from {least} to {most}")
        return int(number)

    return read


def _names(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.lower().replace("_", "-") for name in values.words(value)))


def _transports(value: object) -> tuple[str, ...]:
    aliases = {"both": ("sse", "streamable-http"), "http": ("streamable-http",)}
    names = tuple(dict.fromkeys(each for name in _names(value) for each in aliases.get(name, (name,))))
    if names != ("stdio",) and not (names and set(names) <= {"sse", "streamable-http"}):
        raise ValueError("stdio alone, or sse, streamable-http or both of those")
    return names


def _hosts(value: object) -> tuple[str, ...]:
    entries = tuple(word.lower().rstrip("/") for word in values.words(value))
    for entry in entries:
        if entry in ("*", "*:*"):
            raise ValueError("host names; to admit every one, set DDG_DISABLE_DNS_REBINDING_PROTECTION=1")
        if not re.fullmatch(r"([a-z][a-z0-9+.-]*://)?([\w.-]+|\[[0-9a-f:.]+\])(:(\d+|\*))?", entry, re.ASCII):
            raise ValueError("entries of the form host, host:port or host:*")
    return entries


def _base_urls(value: object) -> Mapping[str, str]:
    if isinstance(value, Mapping):
        value = [f"{name}={url}" for name, url in value.items()]
    entries = ",".join(values.items(value))
    # Anywhere, since a password that holds a slash would pass for a path.
    if "@" in entries:
        raise ValueError("URLs with no user name or password; write an @ in a path as %40")
    urls = {}
    for entry in values.words(re.sub(r"\s*=\s*", "=", entries)):
        name, _, url = entry.partition("=")
        if not name or not re.fullmatch(r"https?://[^/?#][^?#]*", url, re.I) or not urlsplit(url).hostname:
            raise ValueError("entries of the form name=https://host/path, with no query")
        urls[name.lower().replace("_", "-")] = url.rstrip("/")
    return urls


def _networks(value: object) -> tuple[Network, ...]:
    try:
        return tuple(ipaddress.ip_network(word, strict=False) for word in values.words(value))
    except ValueError:
        raise ValueError("address ranges such as 198.18.0.0/15") from None


def _path(value: object) -> str:
    path = os.path.expanduser(values.text(value))
    if path and not os.path.exists(path):
        raise ValueError("a path that exists")
    return path


def _tool_name(value: object) -> str:
    name = values.text(value).lower()
    if not re.fullmatch(r"[a-z0-9_-]{1,64}", name) or name == "fetch_content":
        raise ValueError("a name of letters, digits, _ and -, such as search or web_search")
    return name


def _contact(value: object) -> str:
    if not re.fullmatch(r"[ -'*-\[\]-~]{0,200}", contact := values.text(value)):
        raise ValueError("an email address or a URL, in ASCII and with no round brackets")
    return contact


def _browser(value: object) -> str:
    """Nothing if it is off, or else `auto`, a program's name or its path."""
    with suppress(ValueError):
        return "auto" if values.boolean(value) else ""
    named = values.text(value).strip("\"'")
    return "auto" if named.lower() == "auto" else os.path.expanduser(named)


def _languages(value: object) -> tuple[str, ...]:
    # Tesseract itself joins them with plus signs.
    names = values.words(",".join(values.items(value)).replace("+", ","))
    if not all(re.fullmatch(r"\w+(/\w+)?", name, re.ASCII) for name in names):
        raise ValueError("Tesseract's names for languages, such as eng,kor")
    return names


_RATE = _between(0.001, 10**12)
_BURST = _whole(1, 10**12)
_SIZE = _between(0.001, 4096)


class Settings:
    """The settings in force: each keyword given, or else its environment variable, or else its default."""

    transport = Setting(
        _transports, "stdio", "stdio, or sse, streamable-http or both", variable="TRANSPORT", is_list=True
    )
    host = Setting(values.text, "127.0.0.1", "address to listen on", variable="HOST")
    port = Setting(_whole(0, 65535), "8000", "port to listen on", variable="PORT")
    json_response = Setting(values.boolean, "on", "answer /mcp with one JSON body; off frames replies as SSE")
    disable_progress_notifications = Setting(values.text, "", "no effect: progress always goes to the log")
    allowed_hosts = Setting(_hosts, "", "Host headers to admit besides loopback names", is_list=True)
    allowed_origins = Setting(_hosts, "", "Origin headers to admit besides loopback names", is_list=True)
    disable_dns_rebinding_protection = Setting(values.boolean, "off", "admit every Host and Origin")
    auth_token = Setting(values.text, "", "bearer token that HTTP clients must send", is_secret=True)

    safe_search = Setting(values.choice("STRICT", "MODERATE", "OFF"), "MODERATE", "STRICT, MODERATE or OFF")
    region = Setting(values.text, "", "region for searches that name none, such as us-en")
    max_results = Setting(_whole(1, 50), "10", "results for searches that give no count")
    search_backend = Setting(values.backend, "auto", "HTTP client for engines: auto, requests or curl")
    fetch_backend = Setting(values.backend, "auto", "HTTP client for pages: auto, requests or curl")
    engines = Setting(
        _names,
        "duckduckgo,duckduckgo-lite,yahoo,bing,brave,wikipedia",
        "engines to ask, in order",
        is_list=True,
    )
    engine_urls = Setting(
        _base_urls, "", "name=base-url entries that move an engine", is_list=True, may_hold_login=True
    )
    engine_interval = Setting(_between(0, 3600), "1", "least seconds between searches on one scraped engine")
    search_mode = Setting(
        values.choice("fallback", "merge"), "fallback", "fallback, or merge to ask all engines at once"
    )
    search_tool_name = Setting(_tool_name, "search", "name under which the search tool is listed")
    providers_file = Setting(_path, "", "TOML file of custom MCP search servers")

    search_rpm = Setting(_RATE, "30", "queries a minute")
    search_burst = Setting(_BURST, "5", "queries allowed at once, on top of the rate")
    fetch_rpm = Setting(_RATE, "200", "page downloads a minute")
    fetch_burst = Setting(_BURST, "60", "page downloads allowed at once, on top of the rate")
    fetch_host_rpm = Setting(_RATE, "20", "page downloads a minute from one host", follows="fetch_rpm")
    fetch_host_burst = Setting(_BURST, "20", "page downloads at once from one host", follows="fetch_burst")
    workers = Setting(_whole(1, 1024), "16", "threads in the pool")
    timeout = Setting(_between(0.1, 3600), "25", "seconds for a whole call")
    cache_ttl = Setting(_between(0, 10**9), "300", "seconds that answers are kept; 0 turns the cache off")
    cache_mb = Setting(_between(0, 10**6), "64", "size of the cache; 0 turns it off")
    max_page_mb = Setting(_SIZE, "16", "largest page, after decompression")
    max_pdf_mb = Setting(_SIZE, "64", "largest PDF, Office file or picture, after decompression")

    contact = Setting(_contact, "", "email address or URL for the User-Agent of APIs that ask for one")
    site_rules = Setting(
        values.boolean, "on", "reach some sites through their APIs; off asks only the URL given"
    )
    browser = Setting(_browser, "off", "render script-built pages: off, auto or the path of a Chromium")
    browser_sandbox = Setting(values.boolean, "on", "run the browser in its sandbox, which root cannot")
    ocr_languages = Setting(
        _languages, "", "Tesseract's languages, such as eng,kor; turns OCR on", is_list=True
    )

    allow_private_urls = Setting(values.boolean, "off", "let pages be fetched from any address")
    allow_networks = Setting(_networks, "", "private ranges that DNS answers may fall in", is_list=True)
    trust_proxy_dns = Setting(values.boolean, "off", "behind a proxy, fetch names that only it can resolve")
    ca_certs = Setting(_path, "", "PEM file of the certificate authorities to trust")
    ssl_verify = Setting(values.boolean, "on", "check servers' certificates")

    output_format = Setting(values.choice("text", "json"), "text", "form of replies: text or json")
    log_level = Setting(
        values.choice("debug", "info", "warning", "error", "critical", warn="warning"),
        "info",
        "debug, info, warning or error; only debug shows queries and URLs",
    )

    def __init__(self, *, environ: Mapping[str, str] | None = None, **given: object) -> None:
        if unknown := given.keys() - TABLE.keys():
            raise BadSetting(
                f"There is no setting {quoted(min(unknown))}", f"Choose from {', '.join(TABLE)}."
            )
        # Proxies, certificate files and providers' keys are read from this one snapshot too.
        self.environ = dict(os.environ if environ is None else environ)
        # The names of the settings that were given a value.
        self.given: set[str] = set()
        for name, setting in TABLE.items():
            sources = [given.get(name), self.environ.get(setting.variable)]
            if setting.follows:
                sources += [given.get(setting.follows), self.environ.get(TABLE[setting.follows].variable)]
            if name in ("host", "port") and self.transport == ("stdio",):
                # Shells and platforms set HOST and PORT for reasons of their own.
                sources.pop()
            chosen = [source for source in sources if not values.is_unset(source)]
            value = chosen[0] if chosen else setting.default
            if chosen:
                self.given.add(name)
            try:
                vars(self)[name] = setting.read(value)
            except ValueError as error:
                raise setting.refuse(value, error) from None


TABLE: Mapping[str, Setting[Any]] = {
    name: row for name, row in vars(Settings).items() if isinstance(row, Setting)
}
