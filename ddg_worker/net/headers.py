"""A request's headers. Names match in any letter case, and values are their bytes read as Latin-1."""

import re
from collections.abc import Collection, Mapping

_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_BREAK = re.compile(r"[\x00\r\n]")
# These say where a request goes and ends, which only the backend may.
_FRAMING = ("host", "content-length", "transfer-encoding", "connection", "expect", "upgrade", "te")


def overlaid(*layers: Mapping[str, str]) -> dict[str, str]:
    """All the headers, a later one in the place of an earlier one of its name."""
    return dict({name.lower(): (name, value) for layer in layers for name, value in layer.items()}.values())


def without(headers: Mapping[str, str], names: Collection[str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name.lower() not in names}


def is_token(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def sendable(headers: Mapping[str, str]) -> dict[str, str]:
    """A caller's headers in UTF-8, less any that could change the request's shape."""
    return {
        name: value.strip(" \t").encode(errors="replace").decode("latin-1")
        for name, value in without(headers, _FRAMING).items()
        if is_token(name) and not _BREAK.search(value)
    }
