"""Parses an engine's page, in bounded time."""

import re
import warnings
from collections.abc import Callable
from typing import Any

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning

from ddg_worker.errors import Unrecognised

_MAX_ELEMENTS = 20_000
_MAX_TAG_BYTES = 20_000
# html5lib is slow, and this is most of a result page's bytes and none of its results. Groups are kept.
_BALLAST = re.compile(
    rb"""(="[^"<]*<[^"]*")  # an attribute that only mentions a tag, as a title or the query may
    | <!--.*?(?:-->|\Z)
    | (<(script|style|svg|select)(?:\s[^<>]*)?(?<!/)>) .*? (</\3\s*>|\Z)""",
    re.DOTALL | re.VERBOSE,
)
_INDENT = re.compile(rb"\n\s+")
# html5lib compares each attribute of a tag with all the others, where no deadline can stop it.
_ENDLESS_TAG = re.compile(rb"(?:\A|>)[^>]{%d}" % _MAX_TAG_BYTES)

# An engine may send anything, and the outcome already says so.
warnings.filterwarnings("ignore", category=UnusualUsageWarning, module=__name__)


def parse_page(body: bytes, check: Callable[[], None]) -> BeautifulSoup:
    slim = _INDENT.sub(b"\n", _BALLAST.sub(rb"\1\2\4", body))
    if any(
        run[0].count(b" ") + run[0].count(b"=") > _MAX_TAG_BYTES // 10 for run in _ENDLESS_TAG.finditer(slim)
    ):
        raise Unrecognised("Its reply is not a page of results", page=body)
    return _CheckedSoup(slim.decode(errors="replace"), check)


class _CheckedSoup(BeautifulSoup):
    def __init__(self, markup: str, check: Callable[[], None]) -> None:
        self._check, self._elements = check, 0
        super().__init__(markup, "html5lib")

    def new_tag(self, *args: Any, **kwargs: Any) -> Tag:
        self._check()
        self._elements += 1
        if self._elements > _MAX_ELEMENTS:
            raise Unrecognised("Its reply has far more markup than a page of results")
        return super().new_tag(*args, **kwargs)
