"""Every error that the package raises. Each has a `cause`, and `advice` on what to do next.

WorkerError
├── BadSetting
├── BadArgument
├── Overloaded
├── TimedOut
├── AddressRefused
├── NetworkError
│   ├── DNSError
│   ├── CertificateError
│   ├── ProtocolError
│   └── RedirectLoop
├── HTTPStatusError
├── Blocked
├── TooLarge
├── Unreadable
│   ├── NeedsScripts
│   └── Unrecognised
└── SearchFailed
"""

from ddg_worker.redaction import redact


class WorkerError(Exception):
    """The base of the tree. `cause` is a sentence without its full stop, and `advice` whole sentences."""

    def __init__(self, cause: str, advice: str = "") -> None:
        self.cause, self.advice = redact(cause), redact(advice)
        super().__init__(self.cause, self.advice)

    def __str__(self) -> str:
        return f"{self.cause}. {self.advice}".rstrip()

    @property
    def clause(self) -> str:
        """The cause, to go inside another sentence."""
        opening = self.cause.partition(" ")[0]
        return self.cause if opening[1:] != opening[1:].lower() else self.cause[:1].lower() + self.cause[1:]


class BadSetting(WorkerError):
    """A setting has a value that cannot be used."""


class BadArgument(WorkerError):
    """A call has an argument that cannot be used."""


class Overloaded(WorkerError):
    """A rate limit or a full queue refused the call."""

    def __init__(self, cause: str, advice: str = "", *, retry_after: float = 1.0) -> None:
        super().__init__(cause, advice)
        self.retry_after = retry_after


class TimedOut(WorkerError):
    """The deadline passed."""


class AddressRefused(WorkerError):
    """The address policy forbids the URL or one of its DNS answers."""


class NetworkError(WorkerError):
    """The exchange failed before a whole response arrived."""


class DNSError(NetworkError):
    """The name does not resolve."""


class CertificateError(NetworkError):
    """The server's certificate is not trusted."""


class ProtocolError(NetworkError):
    """The server was reached, but this backend could not agree on TLS with it or make out its reply."""


class RedirectLoop(NetworkError):
    """The redirects do not end."""


class HTTPStatusError(WorkerError):
    """The server answered with an error status."""

    def __init__(self, cause: str, advice: str = "", *, status: int = 0) -> None:
        super().__init__(cause, advice)
        self.status = status


class Blocked(WorkerError):
    """A site or an engine turned the request away as a robot's."""

    def __init__(self, cause: str, advice: str = "", *, retry_after: float | None = None) -> None:
        super().__init__(cause, advice)
        self.retry_after = retry_after


class TooLarge(WorkerError):
    """A response or a document is past a size limit."""


class Unreadable(WorkerError):
    """A response arrived whole, but its type, markup or state gives no text."""


class NeedsScripts(Unreadable):
    """Only a script would write the page's content."""


class Unrecognised(Unreadable):
    """An engine's reply holds neither results, a block notice nor its mark for an empty answer."""

    def __init__(self, cause: str, advice: str = "", *, page: bytes = b"") -> None:
        super().__init__(cause, advice)
        self.page = page


class SearchFailed(WorkerError):
    """No engine could answer."""
