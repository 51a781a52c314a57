"""A response's status and headers, read as leniently as a browser reads them, for both backends."""

import re

# As in libcurl. Interim replies count toward it.
MAX_HEAD_BYTES = 300 * 1024

_STATUS_LINE = re.compile(r"HTTP/([0-9.]{1,3}) +([1-9][0-9][0-9])(?![0-9])")


class BadHead(ValueError):
    pass


class Head:
    """Is fed lines, and skips interim replies such as 103 Early Hints."""

    def __init__(self) -> None:
        self.version, self.status = "", 0
        self.fields: list[tuple[str, str]] = []
        self.is_whole = False
        self._size = 0

    def feed(self, line: bytes) -> None:
        """Raises `BadHead`."""
        self._size += len(line)
        if self._size > MAX_HEAD_BYTES:
            raise BadHead(f"its headers are larger than {MAX_HEAD_BYTES // 1024} KB")
        text = line.decode("latin-1").rstrip("\r\n")
        if not self.status:
            if text:
                self._begin(text)
        elif not text:
            if self.status < 200:
                self.status, self.fields = 0, []
            else:
                self.is_whole = True
        elif text[0] in " \t" and self.fields:
            name, value = self.fields[-1]
            self.fields[-1] = name, value + " " + text.strip(" \t")
        elif ":" in text:
            name, _, value = text.partition(":")
            self.fields.append((name.strip().lower(), value.strip(" \t")))

    def _begin(self, text: str) -> None:
        if not (match := _STATUS_LINE.match(text)) or match[2] == "101":
            raise BadHead("its reply is not HTTP")
        self.version, self.status = match[1], int(match[2])
