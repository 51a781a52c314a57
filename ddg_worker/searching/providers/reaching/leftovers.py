"""Keeps bytes that follow one reply from being read as the next.

httpcore notices those that wait in the socket, but not those that its parser or the TLS layer holds.
"""

from typing import Any

import httpcore2
import httpx2

# Only bytes that have already arrived are looked for.
_GLANCE = 0.0001


def _parser_holds_bytes(stream: Any) -> bool:
    # httpx and httpcore wrap the body twice, and offer no public way to the connection's parser.
    return bool(stream._httpcore_stream._stream._connection._h11_state.trailing_data[0])


async def close_if_out_of_step(response: httpx2.Response, stream: httpx2.AsyncByteStream) -> None:
    """Call once the body has been read from `stream`, and before the connection goes back to its pool."""
    connection = response.extensions["network_stream"]
    if not _parser_holds_bytes(stream):
        try:
            await connection.read(1, timeout=_GLANCE)
        except httpcore2.ReadTimeout:
            return
        except httpcore2.ReadError:
            pass
    await connection.aclose()
