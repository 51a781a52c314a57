"""Pictures."""

import re
from typing import NoReturn

from ddg_worker.errors import Unreadable
from ddg_worker.reading.formats.format import Check, Content, Format

_SIGNATURE = re.compile(rb"\x89PNG")


def read(content: Content, check: Check) -> NoReturn:
    raise Unreadable("This is a PNG image, which has no text to read", "Look for a page that describes it.")


FORMAT = Format("picture", lambda head, content_type, url: bool(_SIGNATURE.match(head)), read, is_bulky=True)
