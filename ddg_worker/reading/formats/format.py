"""What a format is given, and what it gives back. A format never touches the network."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from ddg_worker.errors import Unreadable
from ddg_worker.reading.document import Document

# How much of a body `Format.accepts` is shown.
HEAD_BYTES = 4096
MEGABYTE = 1024 * 1024

# Called every so often, and raises to stop the work.
Check = Callable[[], None]


class Options(NamedTuple):
    """What a call wants of a download."""

    full: bool = False
    links: bool = False
    image: bool = False
    # The page to draw, or the one at which OCR starts.
    page: int = 1


class Ocr(NamedTuple):
    program: str
    languages: tuple[str, ...]
    # A child inherits no variables, so these are the ones that the program needs.
    variables: tuple[tuple[str, str], ...] = ()


class Content(NamedTuple):
    body: bytes
    content_type: str = ""
    url: str = ""
    options: Options = Options()
    # These bytes are the page, so the outcome must not say that it is elsewhere.
    settled: bool = False
    # The most that may be unpacked from the body.
    max_bytes: int = 64 * MEGABYTE
    ocr: Ocr | None = None
    # For work that can give a part, rather than run past the call's deadline.
    seconds_left: float = 3600.0


class Refresh(NamedTuple):
    """A stub page that only sends its reader on to `target`, which may be relative."""

    target: str


class Unpacked(NamedTuple):
    """The body only wraps or encodes another, which is read in its place."""

    body: bytes
    content_type: str = ""
    # What the wrapping had that this lacks, or where this came from.
    notes: tuple[str, ...] = ()


class Pointer(NamedTuple):
    kind: Literal["frame", "markdown", "api", "docc"]
    # Absolute.
    target: str
    # What the reply lacks if its text comes from there.
    notes: tuple[str, ...] = ()


class Elsewhere(NamedTuple):
    """The page has next to no text, and names the places that hold it, the likeliest first."""

    pointers: tuple[Pointer, ...]
    title: str = ""
    # How much it says itself. A place that says no more is not its content.
    own_size: int = 0
    # What is read if none can be. Without this, the page is read as settled.
    fallback: Unpacked | None = None


Outcome = Document | Refresh | Unpacked | Elsewhere


def in_process(body: bytes) -> int:
    return 0


def in_child(body: bytes) -> int:
    """For a native parser, which may crash, ignore the deadline or take all the memory."""
    return 512 * MEGABYTE


class Format(NamedTuple):
    # As a message names it: "The PDF is ...".
    name: str
    # Given the body's head, its content type and its URL.
    accepts: Callable[[bytes, str, str], bool]
    # A module-level function, so that a child can import it. It imports heavy libraries itself.
    read: Callable[[Content, Check], Outcome]
    # Whether its limit is DDG_MAX_PDF_MB, rather than DDG_MAX_PAGE_MB.
    is_bulky: bool = False
    # The memory cap of the child that must read this body, or 0 if it needs none.
    child_memory: Callable[[bytes], int] = in_process


def carry_on() -> None:
    """The check where there is no deadline, or where the deadline ends the whole process."""


def empty_page() -> Unreadable:
    return Unreadable(
        "The page is empty: it has no text to read", "Check the address, or try another source."
    )
