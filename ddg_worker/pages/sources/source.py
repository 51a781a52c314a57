"""What a source is given to work with, and what it gives back."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ddg_worker.browser.renderer import Renderer
from ddg_worker.errors import AddressRefused, DNSError, WorkerError
from ddg_worker.net import urls
from ddg_worker.net.client import Client, Visit
from ddg_worker.net.exchange import Response
from ddg_worker.net.policy import Policy
from ddg_worker.pages.admission import Admission
from ddg_worker.pages.download import Download
from ddg_worker.pages.parser import Parser
from ddg_worker.reading.formats.format import Options, Outcome
from ddg_worker.runtime.notifier import Notifier
from ddg_worker.runtime.pool import Pool
from ddg_worker.settings import Settings


class Means(NamedTuple):
    """What all retrievals share."""

    settings: Settings
    policy: Policy
    client: Client
    pool: Pool
    parser: Parser
    notifier: Notifier
    # Sent with each request for a page.
    headers: Mapping[str, str]
    browser: Renderer | None


class Found(NamedTuple):
    download: Download
    outcome: Outcome


@dataclass
class Retrieval:
    """One attempt to get a URL's page, which the sources take up in turn."""

    means: Means
    admission: Admission
    url: urls.Url
    backend: str
    options: Options
    # When the first caller's time is up.
    end: float
    # What the last source that tried came to, if that was not a document.
    setback: Found | WorkerError | None = None

    def visit(self, url: urls.Url) -> Visit:
        return Visit(url, self.means.policy, self.means.parser.limit_of, headers=self.means.headers)

    async def send(self, visit: Visit, backend: str) -> Response:
        """Follow redirects to a final response, under the address rules and each host's limit."""
        visit.follows = lambda target: target.host == visit.url.host
        while True:
            response = await self.send_to_one_host(visit, backend)
            self.means.notifier.progress("%s gave HTTP %d on %s", visit.url.href, response.status, backend)
            if not response.location:
                return response
            visit.redirect(urls.join(visit.url, response.location), response.status)

    async def read(self, download: Download, *, settled: bool = False) -> Found:
        return Found(*await self.means.parser.read(download, self.options, self.end, settled=settled))

    async def send_to_one_host(self, visit: Visit, backend: str) -> Response:
        """`visit.follows` must not let it leave that host."""
        host, responses = visit.url.host, visit.responses
        self.means.policy.check_url(visit.url)
        await self.admission.admit(host)
        has_left = False

        def leave() -> None:
            nonlocal has_left
            has_left = True

        try:
            return await self.means.pool.run(partial(self.means.client.send, visit, backend), leave)
        except (AddressRefused, DNSError):
            has_left = visit.responses > responses
            raise
        finally:
            if has_left:
                self.admission.spend(host)


# Gives None if it does not apply. An error of its own takes the place of an earlier source's.
Source = Callable[[Retrieval], Awaitable[Found | None]]
