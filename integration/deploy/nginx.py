"""Runs nginx on deploy/nginx.conf, with nothing changed but the port numbers."""

import re
import socket
import subprocess
import time
from contextlib import contextmanager

from integration.programs import ROOT
from tests.support.servers import PATIENCE

_MAIN = """
daemon off;
worker_processes 2;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    include site.conf;
}
"""


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition):
    end = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < end, "The wait timed out."
        time.sleep(0.02)


@contextmanager
def balancer(folder, replica_ports):
    """Yields nginx's own port."""
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    ports = dict(zip(("8000", "8001", "8002", "8003"), (port, *replica_ports), strict=True))
    site = (ROOT / "deploy" / "nginx.conf").read_text("utf-8")
    site = re.sub(r"(?<=127\.0\.0\.1:)\d+", lambda shipped: str(ports[shipped[0]]), site)
    (folder / "site.conf").write_text(site, "utf-8")
    (folder / "nginx.conf").write_text(_MAIN, "utf-8")
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_until(lambda: nginx.poll() is not None or is_listening(port))
            assert nginx.poll() is None, "nginx did not start."
            yield port
        finally:
            nginx.terminate()
