"""The log, on stderr."""

import logging

_OWN = "ddg_worker"
# Libraries write URLs and message bodies into their records, whatever the level.
_CHATTY = ("urllib3", "mcp", "httpx2", "httpcore2", "client", "sse_starlette", "bs4")


def start_logging(level: str) -> None:
    logging.basicConfig(
        format="%(asctime)s %(levelname)s %(message)s", level=max(logging.WARNING, _number(level))
    )
    logging.getLogger(_OWN).setLevel(_number(level))
    for name in _CHATTY:
        logging.getLogger(name).setLevel(logging.WARNING if level == "debug" else logging.CRITICAL)


def _number(level: str) -> int:
    number: int = getattr(logging, level.upper())
    return number
