"""A loopback proxy that speaks HTTP and SOCKS, and sends every name to 127.0.0.1."""

import contextlib
import select
import socket
import socketserver
import threading
from urllib.parse import urlsplit


class _Handler(socketserver.StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        with contextlib.suppress(OSError):
            first = self.rfile.read(1)
            host, port, forward = {b"\x05": self._socks5, b"\x04": self._socks4}.get(first, self._http)(first)
            self.server.targets.append(host)
            with socket.create_connection(("127.0.0.1", port)) as upstream:
                upstream.sendall(forward)
                peers = {self.connection: upstream, upstream: self.connection}
                while data := (source := select.select(list(peers), [], [])[0][0]).recv(65536):
                    peers[source].sendall(data)

    def _socks4(self, _):
        def word():
            return b"".join(iter(lambda: self.rfile.read(1), b"\0"))

        head, _user = self.rfile.read(7), word()
        host = word().decode() if head[3] == 0 else socket.inet_ntoa(head[3:])
        self.wfile.write(b"\0\x5a" + bytes(6))
        return host, int.from_bytes(head[1:3], "big"), b""

    def _socks5(self, _):
        read, write = self.rfile.read, self.wfile.write
        if 2 in read(read(1)[0]):
            write(b"\x05\x02")
            self.server.logins.append((read(read(2)[1]), read(read(1)[0])))
            write(b"\x01\x00")
        else:
            write(b"\x05\x00")
        host = socket.inet_ntoa(read(4)) if read(4)[3] == 1 else read(read(1)[0]).decode()
        port = int.from_bytes(read(2), "big")
        write(b"\x05\x00\x00\x01" + bytes(6))
        return host, port, b""

    def _http(self, head):
        while not head.endswith(b"\r\n\r\n") and (line := self.rfile.readline()):
            head += line
        self.server.logins += [line for line in head.splitlines() if line.lower().startswith(b"proxy-auth")]
        method, target, _ = head.decode().split(None, 2)
        url = urlsplit(target if "://" in target else f"//{target}")
        if method != "CONNECT":
            return url.hostname, url.port, head
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        return url.hostname, url.port, b""


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.targets, self.logins = [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()
