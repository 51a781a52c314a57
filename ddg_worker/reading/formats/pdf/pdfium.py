"""Opens a file in PDFium, and reads its strings."""

import ctypes
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2  # type: ignore[import-untyped]

from ddg_worker.errors import Unreadable

raw: Any = pypdfium2.raw
PdfiumError: Any = pypdfium2.PdfiumError


def quick(function: Any, result: Any, *arguments: Any) -> Any:
    """The same function with plain addresses for handles, which takes a third off the cost of a call."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


def address(handle: Any) -> int | None:
    # `ctypes.cast` would leave the handle in a cycle.
    return ctypes.c_void_p.from_buffer_copy(handle).value


@contextmanager
def opened(data: bytes) -> Iterator[Any]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            # Before any page is loaded, or its fields are blank.
            document.init_forms()
            yield document
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(
                "The PDF is encrypted and needs a password", "Look for an unprotected copy."
            ) from None
        raise Unreadable(
            "The PDF is damaged or incomplete", "Look for another copy or an HTML version."
        ) from None


def string(getter: Any, *arguments: object, encoding: str = "utf-16-le") -> str:
    """pypdfium2's own getters raise on the broken UTF-16 that real files hold."""
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, getter.argtypes[-2]), len(buffer))
    return buffer.raw.decode(encoding, "ignore").rstrip("\0")
