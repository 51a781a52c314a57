"""The document that a reader is writing, and what it has left out so far."""

from ada_url import join_url

from ddg_worker.errors import Unreadable
from ddg_worker.reading import notation
from ddg_worker.reading.document import Document, DocumentBuilder, Metadata
from ddg_worker.reading.formats.format import Content
from ddg_worker.reading.formats.office.grid import Allowance
from ddg_worker.reading.formats.office.marks import lines_of
from ddg_worker.reading.formats.office.omissions import Omissions
from ddg_worker.reading.formats.office.titles import titled

_MAX_URL = 2000


class Draft(DocumentBuilder):
    def __init__(self, content: Content) -> None:
        super().__init__()
        self.metadata = Metadata()
        self.left_out = Omissions()
        self.allowance = Allowance()
        self._content = content
        self.has_links = False

    def add_slide(self, number: int) -> None:
        self.add_page(number, "Slide")
        self.anchors[f"page={number}"] = self.spans[-1].start

    def add_heading(self, text: str, level: int) -> None:
        if lines := lines_of(text):
            self.add(f"{'#' * level} {' '.join(lines)}", "heading", level)

    def add_paragraph(self, text: str) -> None:
        if lines := lines_of(text):
            self.add("\n".join(lines))

    def add_item(self, text: str) -> None:
        self.add(text, "item", gap="\n" if self.spans and self.spans[-1].kind == "item" else "\n\n")

    def add_speaker_notes(self, text: str) -> None:
        if text.strip():
            self.add_paragraph(f"Speaker notes: {text.strip()}")

    def link(self, text: str, reference: str) -> str:
        """The text, with its target if the call asked for links."""
        self.has_links = True
        if not self._content.options.links or not text.strip():
            return text
        try:
            url = join_url(self._content.url or "file:///", reference)
        except ValueError:
            return text
        if not url.startswith(("http:", "https:", "mailto:", "ftp:", "tel:")) or len(url) > _MAX_URL:
            return text
        self.allowance.spend(0, len(url))
        before, core, after = text.partition(text.strip())
        return f"{before}[{core}]({notation.link_target(url)}){after}"

    def finish(self) -> Document:
        if all(span.kind == "page" for span in self.spans):
            only = f": it has only {self.left_out.listed}" if self.left_out.listed else ""
            raise Unreadable(f"The document has no text to read{only}", "Try another source.")
        varies_with = frozenset({"links"} if self.has_links else ())
        return titled(self.build(self.metadata, notes=self.left_out.notes, varies_with=varies_with))
