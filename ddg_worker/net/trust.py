"""The certificate authorities that every backend trusts."""

import os
import ssl
from functools import cached_property

from ddg_worker.errors import BadSetting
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
        if self.verify and self._named and (settings.ca_certs or not os.path.exists(self._named)):
            self.context  # noqa: B018 - a file that cannot be loaded stops the start

    @cached_property
    def path(self) -> str:
        """A PEM file, or a folder of them."""
        import certifi

        system = ssl.get_default_verify_paths().openssl_cafile
        return self._named or (system if os.path.isfile(system) else certifi.where())

    @cached_property
    def context(self) -> ssl.SSLContext:
        """Shared by all threads, since loading the authorities costs more than a whole fetch."""
        return self.new_context()

    def new_context(self) -> ssl.SSLContext:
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
