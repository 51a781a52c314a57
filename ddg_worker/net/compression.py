"""Undoes a Content-Encoding in bounded steps.

Done here for both backends, because each of them passes off a compressed stream that was cut short as whole.
"""

import sys
import zlib
from collections.abc import Iterator
from typing import Any, Protocol

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ACCEPTED = "gzip, deflate, br, zstd"

_STEP = 64 * 1024
_MAX_LAYERS = 3
_ZSTD_WINDOW_LOG = 23  # RFC 9659


class Damaged(Exception):
    pass


class _Layer(Protocol):
    @property
    def finished(self) -> bool: ...

    def feed(self, data: bytes) -> Iterator[bytes]: ...


class _Zlib:
    def __init__(self) -> None:
        self._stream: Any = None

    @property
    def finished(self) -> bool:
        return self._stream is None or bool(self._stream.eof)

    def feed(self, data: bytes) -> Iterator[bytes]:
        if self._stream is None:
            # "deflate" is sent with and without its wrapper.
            is_wrapped = data[0] == 0x1F or data[0] & 0x0F == zlib.DEFLATED
            self._stream = zlib.decompressobj(zlib.MAX_WBITS | 32 if is_wrapped else -zlib.MAX_WBITS)
        piece = b""
        while data or len(piece) == _STEP:
            if self._stream.eof:
                if not data.startswith(b"\x1f"):
                    return  # Browsers ignore what trails the last gzip member.
                self._stream = zlib.decompressobj(zlib.MAX_WBITS | 16)
            yield (piece := self._stream.decompress(data, _STEP))
            data = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail


class _Brotli:
    def __init__(self) -> None:
        self._stream = brotli.Decompressor()

    @property
    def finished(self) -> bool:
        return bool(self._stream.is_finished())

    def feed(self, data: bytes) -> Iterator[bytes]:
        while (piece := self._stream.process(data, output_buffer_limit=_STEP)) or data:
            yield piece
            data = b""


class _Zstd:
    def __init__(self) -> None:
        self._stream = self._new_frame()

    @staticmethod
    def _new_frame() -> zstd.ZstdDecompressor:
        return zstd.ZstdDecompressor(options={zstd.DecompressionParameter.window_log_max: _ZSTD_WINDOW_LOG})

    @property
    def finished(self) -> bool:
        return self._stream.eof

    def feed(self, data: bytes) -> Iterator[bytes]:
        while data or not (self._stream.eof or self._stream.needs_input):
            if self._stream.eof:
                self._stream = self._new_frame()
            yield self._stream.decompress(data, _STEP)
            data = self._stream.unused_data


_LAYERS: dict[str, type[_Layer]] = {
    "gzip": _Zlib,
    "x-gzip": _Zlib,
    "deflate": _Zlib,
    "br": _Brotli,
    "zstd": _Zstd,
}


class Decompressor:
    """Raises `Damaged`. Unknown codings, such as a misplaced "utf-8", are ignored as browsers ignore them."""

    def __init__(self, content_encoding: str) -> None:
        names = [name for part in content_encoding.lower().split(",") if (name := part.strip()) in _LAYERS]
        if len(names) > _MAX_LAYERS:
            raise Damaged("it is compressed too many times over")
        self._layers = [_LAYERS[name]() for name in reversed(names)]
        self._has_begun = False

    def feed(self, data: bytes, depth: int = 0) -> Iterator[bytes]:
        """Pieces of the body. Empty ones come too, so that the caller can stop between any two steps."""
        if not data or depth == len(self._layers):
            yield data
            return
        self._has_begun = True
        try:
            for piece in self._layers[depth].feed(data):
                yield from self.feed(piece, depth + 1)
        except (zlib.error, brotli.error, zstd.ZstdError) as error:
            raise Damaged("it cannot be decompressed") from error

    def finish(self) -> None:
        if self._has_begun and not all(layer.finished for layer in self._layers):
            raise Damaged("its compressed data ends early")
