"""The certificate authorities that every backend trusts."""

import os
import ssl
import threading
from functools import cached_property

from ddg_worker.errors import BadSetting
from ddg_worker.net import system
from ddg_worker.settings import Settings
from ddg_worker.text import quoted

CA_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")


class Trust:
    def __init__(self, settings: Settings) -> None:
        self.verify = settings.ssl_verify
        named = [
            ("DDG_CA_CERTS", settings.ca_certs),
            *((v, settings.environ.get(v, "")) for v in CA_VARIABLES),
        ]
        self._variable, self._named = next(((v, path) for v, path in named if path.strip()), ("", ""))
        # The store of macOS or Windows is trusted as well as `path`.
        self.uses_system = self.verify and not self._named and system.has_own_settings()
        self._threads_own = threading.local()
        if self.verify and self._named and (settings.ca_certs or not os.path.exists(self._named)):
            self.context  # noqa: B018 - a file that cannot be loaded stops the start

    @cached_property
    def path(self) -> str:
        """A PEM file, or a folder of them."""
        import certifi

        openssl = ssl.get_default_verify_paths().openssl_cafile
        return self._named or (openssl if os.path.isfile(openssl) else certifi.where())

    @property
    def context(self) -> ssl.SSLContext:
        """Shared by all threads, since loading the authorities costs more than a whole fetch.

        But truststore's holds a lock through each handshake, so each thread has its own of those.
        """
        kept = vars(self._threads_own if self.uses_system else self)
        context: ssl.SSLContext = kept.get("_context") or kept.setdefault("_context", self.new_context())
        return context

    def new_context(self) -> ssl.SSLContext:
        if self.uses_system:
            import truststore

            context: ssl.SSLContext = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        else:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if not self.verify:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            return context
        # As in curl, a trusted intermediate is enough.
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        try:
            context.load_verify_locations(**{"capath" if os.path.isdir(self.path) else "cafile": self.path})
        except OSError as error:
            message = f"{self._variable} is {quoted(self.path)}: expected a readable PEM file of certificates"
            raise BadSetting(message) from error
        return context
