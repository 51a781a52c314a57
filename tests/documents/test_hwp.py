import struct
import sys
from importlib.util import find_spec

import pytest

from ddg_worker import Unreadable
from tests.documents.builders import compound, hwpx, read

needs_extra = pytest.mark.skipif(not find_spec("unhwp"), reason="the hwp extra is not installed")


def run(text, shape=0):
    return f'<hp:run charPrIDRef="{shape}"><hp:t>{text}</hp:t></hp:run>'


@needs_extra
def test_raised_text_notes_and_formulas_do_not_fuse_or_vanish():
    note = f"<hp:ctrl><hp:footNote><hp:subList><hp:p>{run('5개')}</hp:p></hp:subList></hp:footNote></hp:ctrl>"
    formula = "<hp:equation><hp:script>a over b</hp:script></hp:equation>"
    body = hwpx(f"{run('면적 10')}{run('3', 1)}{run(' a_b 320')}<hp:run>{note}{formula}</hp:run>")
    assert read(body).text == "면적 10^3 a_b 320 [Footnote: 5개] $a over b$"


@needs_extra
def test_the_stand_in_notice_is_never_a_success():
    with pytest.raises(Unreadable, match="view-only"):
        read(hwpx(run("이 문서는 상위 버전의 배포용 문서입니다.")))


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "unhwp", None)
    with pytest.raises(Unreadable, match=r"ddg-worker\[hwp\]"):
        read(hwpx(run("글")))


@pytest.mark.parametrize(("flags", "cause"), [(2, "password"), (4, "view-only"), (16, "DRM")])
def test_a_protected_file_is_refused(flags, cause):
    with pytest.raises(Unreadable, match=cause):
        read(compound("FileHeader", struct.pack("<36sI", b"HWP Document File", flags)))
