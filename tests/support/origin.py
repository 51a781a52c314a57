"""A loopback web server that plays sites and engines, well-behaved or not."""

import contextlib
import socket
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

HTML = "text/html; charset=utf-8"


class Exchange(BaseHTTPRequestHandler):
    """What a route is given: the request, and ways to answer it."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        parts = urlsplit(self.path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fields = dict(parse_qsl(f"{parts.query}&{self.body.decode()}", keep_blank_values=True))
        self.server.record(Seen(self.command, parts.path, fields, self.headers, self.client_address[1]))
        self.fields = fields
        self.server.route_for(parts.path)(self)

    do_POST = do_HEAD = do_OPTIONS = do_PUT = do_PATCH = do_DELETE = do_GET

    def start(self, status=200, content_type=HTML, **headers):
        self.send_response_only(status)
        if content_type:
            self.send_header("Content-Type", content_type)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def reply(self, body="", status=200, content_type=HTML, **headers):
        body = body.encode() if isinstance(body, str) else body
        self.start(status, content_type, Content_Length=len(body), **headers)
        self.wfile.write(body)

    def hold(self):
        """Say nothing more until the client hangs up, and note that it did."""
        self.close_connection = True
        try:
            self.connection.recv(1)
        finally:
            self.server.hangups.release()

    def reset(self):
        self.close_connection = True
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.rfile.close()
        self.connection.close()

    def log_message(self, *_):
        pass


class Seen:
    def __init__(self, method, path, fields, headers, client_port):
        self.method, self.path, self.fields = method, path, fields
        self.headers, self.client_port = headers, client_port


def reply(*args, **kwargs):
    return lambda exchange: exchange.reply(*args, **kwargs)


def redirect(target, status=302, **headers):
    return reply("", status, Location=target, **headers)


def stall(exchange):
    exchange.hold()


def reset(exchange):
    exchange.reset()


def drip(exchange):
    exchange.start(Content_Length=100_000)
    exchange.close_connection = True
    while not exchange.server.stopping.wait(0.05):
        exchange.wfile.write(b"x")


def endless(exchange):
    exchange.start(Connection="close")
    while not exchange.server.stopping.is_set():
        exchange.wfile.write(b"endless " * 8192)


def in_turn(*routes):
    """Each request gets the next route, and the last one stays."""
    remaining = list(routes)
    return lambda exchange: (remaining.pop(0) if len(remaining) > 1 else remaining[0])(exchange)


class Origin(ThreadingHTTPServer):
    """`routes` maps a path to a function of an `Exchange`. A key that ends in `*` is a prefix."""

    request_queue_size = 512

    def __init__(self, routes=None, *, tls=None, host="127.0.0.1"):
        super().__init__((host, 0), Exchange)
        self.routes, self.seen, self._tls = dict(routes or {}), [], tls
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"
        self.hangups, self.arrivals = threading.Semaphore(0), threading.Semaphore(0)
        self.stopping = threading.Event()
        self._open = set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def record(self, seen):
        self.seen.append(seen)
        self.arrivals.release()

    def route_for(self, path):
        prefixed = (
            route for key, route in self.routes.items() if key[-1] == "*" and path.startswith(key[:-1])
        )
        return self.routes.get(path) or next(prefixed, reply("Not here", 404))

    def requests_to(self, prefix):
        return [seen for seen in self.seen if seen.path.startswith(prefix)]

    def finish_request(self, request, client_address):
        # Clients under test hang up at any moment.
        with contextlib.suppress(OSError, ValueError):
            connection = self._tls.wrap_socket(request, server_side=True) if self._tls else request
            with connection:
                self._open.add(connection)
                try:
                    super().finish_request(connection, client_address)
                finally:
                    self._open.discard(connection)

    def server_close(self):
        self.stopping.set()
        self.shutdown()
        for connection in list(self._open):
            with contextlib.suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)
        super().server_close()
