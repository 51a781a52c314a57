"""One result as a provider wrote it, before it is cleaned."""

from typing import NamedTuple


class Hit(NamedTuple):
    title: str
    url: str
    snippet: str = ""
    published: str = ""
