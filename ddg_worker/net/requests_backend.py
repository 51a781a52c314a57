"""The `requests` backend: an ordinary client that says what it is."""

import base64
import ssl
import warnings
from http.client import HTTPException
from typing import Any
from urllib.parse import unquote_to_bytes, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests.structures import CaseInsensitiveDict

from ddg_worker.net import compression
from ddg_worker.net.dialling import POOL_CLASSES, Dialler
from ddg_worker.net.exchange import HOSTS_KEPT, Hop, Response, bad_certificate, broken, root_cause
from ddg_worker.net.head import BadHead
from ddg_worker.net.headers import overlaid
from ddg_worker.net.trust import Trust
from ddg_worker.runtime.deadline import Deadline
from ddg_worker.version import version

_FROM_A_SCRIPT = {"Accept": "*/*"}
_CHUNK_BYTES = 64 * 1024
# Only a backstop for reads: it is the deadline that ends an exchange.
_SOCKET_TIMEOUT = 3600.0


class _Adapter(HTTPAdapter):
    def __init__(self, trust: Trust) -> None:
        self._trust = trust
        super().__init__(pool_connections=HOSTS_KEPT, pool_maxsize=1)
        self.poolmanager.pool_classes_by_scheme = POOL_CLASSES

    def proxy_manager_for(self, proxy: str, **kwargs: Any) -> Any:
        context = self._trust.context if proxy.startswith("https") else None
        manager = super().proxy_manager_for(proxy, proxy_ssl_context=context)
        manager.pool_classes_by_scheme = POOL_CLASSES
        return manager

    def get_connection_with_tls_context(
        self, request: Any, verify: Any, proxies: Any = None, cert: Any = None
    ) -> Any:
        if proxies:
            return super().get_connection_with_tls_context(request, verify, proxies, cert)
        # The stock method parses the URL several times over, to tell apart TLS settings that never differ.
        url = urlsplit(request.url)
        return self.poolmanager.connection_from_host(url.hostname, url.port, url.scheme)

    def proxy_headers(self, proxy: str) -> dict[str, str]:
        # The stock method fails on a password outside Latin-1.
        login = base64.b64encode(unquote_to_bytes(urlsplit(proxy).netloc.rpartition("@")[0])).decode()
        return {"Proxy-Authorization": f"Basic {login}"} if login else {}

    def cert_verify(self, conn: Any, url: str, verify: object, cert: object) -> None:
        # The stock method names a CA file, which is then loaded again for every connection.
        if conn.scheme == "https":
            conn.conn_kw["ssl_context"] = self._trust.context
            conn.cert_reqs = self._trust.context.verify_mode


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """None, or requests would read a redirect's whole body to prepare a hop that it never makes."""


class RequestsBackend:
    def __init__(self, trust: Trust) -> None:
        self._session = _Session()
        self._session.trust_env = False
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, _Adapter(trust))
        # A browser's name over Python's handshake draws more blocks than a plain one.
        self._headers = {
            "User-Agent": f"Mozilla/5.0 (compatible; ddg-worker/{version()})",
            "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
            "Accept-Language": "en-US,en;q=0.9",
            "Accept-Encoding": compression.ACCEPTED,
        }
        if not trust.verify:
            warnings.simplefilter("ignore", urllib3.exceptions.InsecureRequestWarning)

    def send(self, hop: Hop, response: Response, deadline: Deadline) -> None:
        dialler = Dialler(hop.route, deadline)
        try:
            with dialler:
                try:
                    self._exchange(hop, response, dialler)
                except requests.ConnectionError:
                    if dialler.dialled or response.status or deadline.expired:
                        raise
                    # The server closed a kept connection just as we reused it. curl retries too.
                    self._exchange(hop, response, dialler)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            cause = root_cause(error)
            if isinstance(cause, ssl.SSLCertVerificationError):
                raise bad_certificate(hop.route, getattr(cause, "verify_message", str(cause))) from error
            if isinstance(cause, ConnectionError):
                disagreed = dialler.shaking_hands
            else:
                disagreed = isinstance(cause, ssl.SSLError | HTTPException | BadHead)
            detail = getattr(cause, "strerror", None) or str(cause)
            raise broken(hop.route, response, detail, disagreed=disagreed) from error

    def _exchange(self, hop: Hop, response: Response, dialler: Dialler) -> None:
        url, _, proxy, _ = hop.route
        request = requests.PreparedRequest()
        request.method, request.url = hop.method, url.href
        headers = overlaid(self._headers, _FROM_A_SCRIPT if hop.from_script else {}, hop.headers)
        request.headers = CaseInsensitiveDict({name: value for name, value in headers.items() if value})
        request.body = hop.body or None
        request.prepare_content_length(request.body)
        # The dialler speaks SOCKS, so to requests such a connection is a direct one.
        proxies = {url.scheme: proxy.url} if proxy and proxy.scheme.startswith("http") else {}
        with self._session.send(
            request, stream=True, allow_redirects=False, proxies=proxies, timeout=_SOCKET_TIMEOUT
        ) as reply:
            others = dialler.response.other_fields if dialler.response else []
            if not response.begin(reply.status_code, [*reply.raw.headers.items(), *others]):
                return
            if all(map(response.write, reply.raw.stream(_CHUNK_BYTES, decode_content=False))):
                response.end()

    def close(self) -> None:
        self._session.close()
