import gzip
import random
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker import NetworkError
from ddg_worker.net.compression import Damaged, Decompressor, zstd
from tests.support.origin import reply

TEXT = (random.Random(0).randbytes(3000).hex(" ") + " so on" * 40_000).encode()
PACKED = [
    ("gzip", gzip.compress(TEXT)),
    ("GZIP", gzip.compress(TEXT[:99]) + gzip.compress(TEXT[99:])),
    ("deflate", zlib.compress(TEXT)),
    ("deflate", zlib.compress(TEXT)[2:-4]),
    ("br", brotli.compress(TEXT, quality=1)),
    ("zstd", zstd.compress(TEXT[:99]) + zstd.compress(TEXT[99:])),
    ("gzip, br", brotli.compress(gzip.compress(TEXT))),
]


def unpack(coding, data, step):
    decompressor = Decompressor(coding)
    pieces = [
        piece
        for start in range(0, len(data), step)
        for piece in decompressor.feed(data[start : start + step])
    ]
    decompressor.finish()
    return pieces


@given(st.sampled_from(PACKED), st.integers(1, 20_000))
def test_any_split_of_the_input_gives_the_whole_in_small_pieces(packed, step):
    pieces = unpack(*packed, step)
    assert b"".join(pieces) == TEXT
    assert max(map(len, pieces)) < 200_000


@given(st.sampled_from(PACKED), st.integers(1, 2000))
def test_a_stream_that_is_cut_short_is_damaged(packed, cut):
    with pytest.raises(Damaged):
        unpack(packed[0], packed[1][:-cut], 4096)


@pytest.mark.parametrize(
    ("coding", "packed"), [*PACKED, ("utf-8", TEXT), ("gzip", PACKED[0][1] + b"\n")], ids=range(9)
)
def test_both_backends_decompress(make_worker, origin, backend, coding, packed):
    origin.routes["/"] = reply(packed, 200, "text/plain", Content_Encoding=coding)
    assert make_worker().fetch(origin.url, backend=backend).total_length == len(TEXT)


def test_a_cut_off_stream_of_the_declared_length_is_an_error(make_worker, origin, backend):
    origin.routes["/"] = reply(gzip.compress(TEXT)[:2000], 200, "text/plain", Content_Encoding="gzip")
    with pytest.raises(NetworkError, match="cut off"):
        make_worker().fetch(origin.url, backend=backend)
