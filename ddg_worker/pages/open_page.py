"""A version of a page, as a view sees it."""

from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ddg_worker.pages.parser import Parser
from ddg_worker.pages.store import Store, Version
from ddg_worker.reading.document import Document
from ddg_worker.reading.formats.format import Check, Options
from ddg_worker.results import Page
from ddg_worker.runtime.cache import Sized

T = TypeVar("T")
S = TypeVar("S", bound=Sized)

FROM_FULL_NOTE = "This comes from the full page, since the main content had no match"


@dataclass
class OpenPage:
    store: Store
    parser: Parser
    version: Version
    # As the call asked for it.
    options: Options
    # The fragments at which reading may start, the first that the page has.
    fragments: tuple[str, ...]
    end: float
    # The URL to page by, if it is not the one that the reply names.
    paging_url: str = ""
    # What each reply from it must say.
    notes: tuple[str, ...] = ()
    # What this call has made of it, which the cache may have no room for.
    _made: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def full(self) -> Options:
        """The options for the whole visible page, which are `options` if that has no more."""
        return self.options._replace(full=True) if "full" in self.version.varies_with else self.options

    async def document(self, options: Options | None = None) -> Document:
        version = self.version
        wanted = version.narrowed(options or self.options)
        if wanted == version.options and version.document:
            return version.document

        async def render() -> Document:
            _, document = await self.parser.read(version.download, wanted, self.end, settled=True)
            assert isinstance(document, Document), "a format must read a settled download"
            return document

        return await self.kept(wanted, render)

    async def kept(self, key: Hashable, make: Callable[[], Awaitable[S]], pins: int = 0) -> S:
        if key not in self._made:
            self._made[key] = await self.store.derived(self.version, key, make, pins)
        made: S = self._made[key]
        return made

    async def compute(self, document: Document, job: Callable[[Check], T]) -> T:
        return await self.parser.compute(len(document.text), lambda deadline: job(deadline.check))

    async def derived(self, make: Callable[[Document, Check], S], options: Options | None = None) -> S:
        """What `make`, such as an index's class, makes of a document. It is kept for the next call."""
        document = await self.document(options)
        key = (make, self.version.narrowed(options or self.options))
        pins = 0 if document is self.version.document else document.size
        return await self.kept(key, lambda: self.compute(document, lambda check: make(document, check)), pins)

    def reply(self, document: Document, options: Options, content: str, *notes: str, **fields: Any) -> Page:
        """A page whose `content` was taken from `document`, which was read with `options`."""
        needs = [f"url={self.paging_url}"] * bool(self.paging_url)
        needs += ["view=full"] * options.full + ["links=true"] * options.links
        if options.page > 1 and "page" in document.varies_with:
            needs.append(f"#page={options.page} on the URL")
        download = self.version.download
        return Page(
            url=download.url,
            content=content,
            total_length=len(document.text),
            notes=(*self.notes, *download.notes, *document.notes, *notes),
            offsets_need=" and ".join(needs),
            **document.metadata._asdict(),
            **fields,
        )
