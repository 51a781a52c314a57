"""The log, on stderr."""

import logging

from ddg_worker.redaction import redact
from ddg_worker.text import one_line

_OWN = "ddg_worker"
# Libraries write URLs and message bodies into their records, whatever the level.
_CHATTY = ("urllib3", "mcp", "httpx2", "httpcore2", "client", "sse_starlette", "bs4")


class _Redacting(logging.Formatter):
    """Covers tracebacks and libraries' records too."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        """One line. mcp 2.3.0 logs a client's session id as it came."""
        line = super().formatMessage(record)
        return line if line.isprintable() else one_line(line)

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler], level=max(logging.WARNING, _number(level)))
    logging.getLogger(_OWN).setLevel(_number(level))
    for name in _CHATTY:
        logging.getLogger(name).setLevel(logging.WARNING if level == "debug" else logging.CRITICAL)


def _number(level: str) -> int:
    number: int = getattr(logging, level.upper())
    return number
