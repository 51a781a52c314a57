"""What a document has that its text does not show."""

from collections import Counter


class Omissions:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._kinds: dict[str, None] = {}
        self._remarks: dict[str, None] = {}

    def count(self, noun: str, number: int = 1) -> None:
        """`noun` takes an "s" in the plural."""
        self._counts[noun] += number

    def add(self, kind: str) -> None:
        self._kinds[kind] = None

    def remark(self, note: str) -> None:
        self._remarks[note] = None

    @property
    def listed(self) -> str:
        counted = [
            f"{number:,} {noun}{'s' * (number > 1)}" for noun, number in self._counts.items() if number
        ]
        return ", ".join([*counted, *self._kinds])

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"Left out: {self.listed}", *self._remarks) if self.listed else tuple(self._remarks)

    def add_margin(self, text: str) -> None:
        """A page header or footer, which is only worth a word if it holds more than a page number."""
        if sum(map(str.isalpha, text)) > len("Page of"):
            self.add("page headers and footers")
