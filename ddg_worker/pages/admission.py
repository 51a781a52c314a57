"""The rate limits on downloads: one for the process, and one for each host."""

from typing import Literal

from cachetools import LRUCache

from ddg_worker.errors import Overloaded
from ddg_worker.runtime.bucket import TokenBucket
from ddg_worker.settings import Settings

# A call's "first" page waits its turn. Its "further" ones let every first page go before them, and leave
# part of the burst alone. So do "spare" ones, which the caller did not name, and they never wait.
Priority = Literal["first", "further", "spare"]

_HOSTS_REMEMBERED = 4096
_BURST_SHARE_FOR_FIRST_PAGES = 0.25


class RateLimits:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.process = TokenBucket(settings.fetch_rpm, settings.fetch_burst, name="page downloads")
        self._hosts: LRUCache[str, TokenBucket] = LRUCache(_HOSTS_REMEMBERED)

    def of_host(self, host: str) -> TokenBucket:
        host = host.rstrip(".")
        if host not in self._hosts:
            rate, burst = self._settings.fetch_host_rpm, self._settings.fetch_host_burst
            self._hosts[host] = TokenBucket(rate, burst, name=f"page downloads from {host}")
        return self._hosts[host]


class Admission:
    """The tokens of one page: one from the process, and one from each host that is asked for it."""

    def __init__(self, limits: RateLimits, start_by: float, priority: Priority) -> None:
        self._limits, self._start_by, self._priority = limits, start_by, priority
        # Whether each token that is held has been used.
        self._held: dict[TokenBucket, bool] = {}

    async def admit(self, host: str) -> float:
        """Returns the seconds waited. The host goes first, so that its queue holds none of others' tokens."""
        waited = await self._take(self._limits.of_host(host), 0)
        return waited + await self._take(self._limits.process, _BURST_SHARE_FOR_FIRST_PAGES)

    def spend(self, host: str) -> None:
        """A request has left for that host."""
        for bucket in (self._limits.of_host(host), self._limits.process):
            self._held[bucket] = True

    def give_back_unspent(self) -> None:
        for bucket, is_spent in self._held.items():
            if not is_spent:
                bucket.give_back()
        self._held.clear()

    async def _take(self, bucket: TokenBucket, keep_share: float) -> float:
        if bucket in self._held:
            return 0.0
        waited = 0.0
        if self._priority != "spare":
            waited = await bucket.take(
                self._start_by, extra=self._priority == "further", keep_share=keep_share
            )
        elif not bucket.take_spare(keep_share):
            raise Overloaded(f"The rate limit for {bucket.name} has no token to spare", "Try again later.")
        self._held[bucket] = False
        return waited
