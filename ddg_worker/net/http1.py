"""http.client's response, with our reading of its head and a look at what follows its end."""

import io
import socket
import ssl
from http.client import HTTPException, HTTPResponse, RemoteDisconnected
from typing import Any

from ddg_worker.net.head import MAX_HEAD_BYTES, BadHead, Head

_FRAMING = ("content-length", "transfer-encoding", "connection", "keep-alive", "proxy-connection")


class Http1Response(HTTPResponse):
    """The stock one takes a 103 for the answer, refuses 100 headers, and drops all after a malformed one."""

    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        self._sock = sock
        # Kept from urllib3 and requests, which would copy each three times and parse every cookie twice.
        self.other_fields: list[tuple[str, str]] = []
        # Whether it is known that nothing came after the body.
        self.ended_cleanly = False

    def begin(self, **kwargs: Any) -> None:
        head = self._read_head()
        framing = "".join(f"{name}: {value}\r\n" for name, value in head.fields if name in _FRAMING)
        summary = f"HTTP/{head.version} {head.status}\r\n{framing}\r\n".encode("latin-1")
        wire, self.fp = self.fp, io.BytesIO(summary)  # type: ignore[assignment]
        try:
            super().begin(**kwargs)
        finally:
            self.fp = wire
        self.other_fields = [field for field in head.fields if field[0] not in _FRAMING]

    def _read_head(self) -> Head:
        head = Head()
        while not head.is_whole:
            if not (line := self.fp.readline(MAX_HEAD_BYTES + 1)):
                raise RemoteDisconnected("it closed before the headers ended")
            try:
                head.feed(line)
            except BadHead as error:
                raise HTTPException(str(error)) from error
        return head

    # A private hook of http.client. If it stopped being called, the test of reused connections would fail.
    def _close_conn(self) -> None:
        if self.will_close is False:
            self.ended_cleanly = self._is_drained()
        super()._close_conn()  # type: ignore[misc]

    def _is_drained(self) -> bool:
        """Bytes may wait in our buffer or in TLS's, where a poll of the socket does not see them."""
        try:
            self._sock.settimeout(0)  # urllib3 sets it again for each request.
            return not self.fp.peek(1)
        except ssl.SSLWantReadError:
            return True
        except (OSError, ValueError):
            return False
