"""The Markdown file that a docsify site would draw for a route."""

import re
from collections.abc import Iterator
from itertools import islice

from ddg_worker.reading.formats.format import Pointer

_COMMENT = re.compile(r"(?:^|(?<=[\s,{]))//.*", re.MULTILINE)
_ALIASES = re.compile(r"\balias\s{0,20}:\s{0,20}\{([^{}]{0,20000})")
_PAIR = re.compile(r"""["']([^"'\n]{1,200})["']\s{0,80}:\s{0,80}["']([^"'\n]{1,500})["']""")
_WILDCARD = re.compile(r"(\(\.[*+]\??\)|\.[*+]\??)")
_MAX_ROUTE = 300
_MAX_ALIASES = 100
_MAX_WILDCARDS = 2


def markdown_of(scripts: str, url: str) -> Iterator[Pointer]:
    if "$docsify" not in scripts:
        return
    settings = _COMMENT.sub("", scripts[scripts.index("$docsify") :])
    address, _, fragment = url.partition("#")
    route, base = fragment.removeprefix("!") or "/", _setting(settings, "basePath")
    if _setting(settings, "routerMode") == "history":
        route, base = "/" + "/".join(address.split("/")[3:]), base or "/"
        route = route.removeprefix(base.rstrip("/"))
    route = _aliased(route.partition("?")[0][:_MAX_ROUTE], settings)
    extension = _setting(settings, "ext") or ".md"
    if route == "/":
        route = _setting(settings, "homepage") or f"README{extension}"
    elif not route.endswith((extension, ".html")):
        route += "README" * route.endswith("/") + extension
    is_absolute = "://" in route or route.startswith("//")
    yield Pointer(
        "markdown", route if is_absolute else f"{base.rstrip('/') if base else '.'}/{route.lstrip('/')}"
    )


def _setting(settings: str, name: str) -> str:
    match = re.search(rf"""\b{name}["']?\s{{0,20}}:\s{{0,20}}["']([^"'\n]{{0,500}})["']""", settings)
    return match[1] if match else ""


def _aliased(route: str, settings: str) -> str:
    """An alias is a regular expression. Only its wildcards count, so that none can run for ever."""
    aliases = _ALIASES.search(settings)
    for alias in islice(_PAIR.finditer(aliases[1] if aliases else ""), _MAX_ALIASES):
        parts = _WILDCARD.split(alias[1])
        pattern = "".join(part if place % 2 else re.escape(part) for place, part in enumerate(parts))
        if len(parts) // 2 <= _MAX_WILDCARDS and (match := re.fullmatch(pattern, route)):
            first, second = (*match.groups(), "", "")[:2]
            return alias[2].replace("$1", first).replace("$2", second)
    return route
