from contextlib import closing

import pytest

from ddg_worker.runtime.pdf_process import PdfReader


@pytest.fixture(scope="module")
def reader():
    with closing(PdfReader()) as reader:
        yield reader
