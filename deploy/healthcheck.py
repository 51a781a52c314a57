"""The image's health check. It reads the server's variables, and cannot see its flags."""

import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from ddg_worker.settings import Settings

_LOOPBACK_FOR_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_PATIENCE = 5


def fault(settings: Settings) -> str | None:
    if settings.transport == ("stdio",):
        return None  # There is no port to ask, and the container ends when the server does.
    host = settings.host.strip("[]")
    host = _LOOPBACK_FOR_WILDCARD.get(host, host)
    # Unlike urllib, http.client ignores the proxy variables that are there for the engines.
    with closing(HTTPConnection(host, settings.port, timeout=_PATIENCE)) as connection:
        try:
            connection.request("GET", "/healthz")
            status = connection.getresponse().status
        except (OSError, HTTPException) as error:
            return f"No answer from {host}, port {settings.port}: {error}"
    return None if status == 200 else f"/healthz answered HTTP {status}"


if __name__ == "__main__":
    sys.exit(fault(Settings()))
