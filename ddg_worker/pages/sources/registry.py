"""Every source, in the order in which they are tried."""

from ddg_worker.errors import Unreadable, WorkerError
from ddg_worker.pages.download import Download
from ddg_worker.pages.sources import browser, derived, plain
from ddg_worker.pages.sources.source import Retrieval, Source
from ddg_worker.reading.document import Document

SOURCES: tuple[Source, ...] = (*derived.BEFORE_PLAIN, plain.get, *derived.AFTER_PLAIN, browser.get)


async def retrieve(retrieval: Retrieval) -> tuple[Download, Document]:
    """The first document that a source gives, or else the last error."""
    try:
        for source in (browser.get,) if retrieval.backend == "browser" else SOURCES:
            try:
                found = await source(retrieval)
            except WorkerError as error:
                retrieval.setback = error
                continue
            if found and isinstance(found.outcome, Document):
                return found.download, found.outcome
            retrieval.setback = found or retrieval.setback
        if isinstance(retrieval.setback, WorkerError):
            raise retrieval.setback
        raise Unreadable("The page only points to another, which could not be read", "Use another source.")
    finally:
        # An error's traceback holds this frame, and with it a whole download. Break the cycle.
        retrieval.setback = None
