"""The bytes of one version of a page."""

from typing import NamedTuple

from ddg_worker.net.urls import Url

# Fragments that choose the page itself: a script's route, or a sheet of a workbook.
_ROUTES = ("/", "!", "gid=")


class Download(NamedTuple):
    # As the reply names it: after redirects, but never the address of an API or a copy that stood in for it.
    url: str
    content_type: str
    body: bytes
    # The address that links are relative to, if it is not `url`.
    base_url: str = ""
    # Where the text came from, or what it lacks. Every reply's footer says so.
    notes: tuple[str, ...] = ()
    # The fragment that a redirect named.
    fragment: str = ""
    # A cookie from an earlier hop was sent, so `url` alone may give another page.
    needed_cookie: bool = False


def is_route(fragment: str) -> bool:
    return fragment.startswith(_ROUTES)


def address_of(url: Url) -> str:
    """What tells one page from another."""
    return f"{url.href}#{url.fragment}" if is_route(url.fragment) else url.href
