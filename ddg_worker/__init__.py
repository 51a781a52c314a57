"""Web search and page reading with no API key: an MCP server, a command and a Python API."""

from importlib import import_module
from typing import TYPE_CHECKING

from ddg_worker.errors import (
    AddressRefused,
    BadArgument,
    BadSetting,
    Blocked,
    CertificateError,
    DNSError,
    HTTPStatusError,
    NetworkError,
    Overloaded,
    SearchFailed,
    TimedOut,
    TooLarge,
    Unreadable,
    WorkerError,
)

if TYPE_CHECKING:
    from ddg_worker.api import afetch, asearch, fetch, search
    from ddg_worker.results import Page, SearchResult, SearchResults
    from ddg_worker.settings import Settings
    from ddg_worker.worker import Worker

__all__ = [
    "AddressRefused",
    "BadArgument",
    "BadSetting",
    "Blocked",
    "CertificateError",
    "DNSError",
    "HTTPStatusError",
    "NetworkError",
    "Overloaded",
    "Page",
    "SearchFailed",
    "SearchResult",
    "SearchResults",
    "Settings",
    "TimedOut",
    "TooLarge",
    "Unreadable",
    "Worker",
    "WorkerError",
    "afetch",
    "asearch",
    "fetch",
    "search",
]

# Loaded on first use, so that `ddg-worker --help` stays instant.
_MODULE_OF = {
    **dict.fromkeys(("afetch", "asearch", "fetch", "search"), "api"),
    **dict.fromkeys(("Page", "SearchResult", "SearchResults"), "results"),
    "Settings": "settings",
    "Worker": "worker",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
