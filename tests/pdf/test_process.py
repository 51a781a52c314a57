"""The child process: its errors, its limits and its life."""

import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from ddg_worker.errors import TimedOut, Unreadable
from ddg_worker.runtime import pdf_child, pdf_process
from ddg_worker.runtime.pdf_process import PdfReader
from tests.pdf.builder import assemble, make_pdf, slow_pdf

HELLO = make_pdf(["Hello there"])


def carry_on():
    pass


def first_line(reader, data=HELLO):
    return reader.extract(data, carry_on).pages[0][0][0]


@pytest.fixture
def started(monkeypatch):
    """Every process that is started during the test, with the options that it was given."""
    processes = []

    class Recorded(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.options = options
            processes.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return processes


@pytest.fixture
def fresh(started):
    with closing(PdfReader()) as reader:
        yield reader


def test_pages_details_and_bookmarks_come_back_as_plain_data(reader):
    data = make_pdf(["One", "Two\nThree"], title="제목", created="D:20240131120000Z", bookmarks=[("Two", 2)])
    content = reader.extract(data, carry_on)
    assert [[line[0] for line in page] for page in content.pages] == [["One"], ["Two", "Three"]]
    assert content[1:] == ("제목", "D:20240131120000Z", [(1, "Two", 2, 0.0)], 2)


def test_a_title_in_broken_utf16_is_no_error(reader):
    assert reader.extract(make_pdf(["One"], title="a\ud800b"), carry_on).title == "ab"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (make_pdf(["Secret"], encrypted=True), "encrypted"),
        (b"%PDF-1.4\nnothing more", "damaged"),
        (HELLO[:200], "damaged"),
        (b"", "damaged"),
        (assemble([b"0 0 100 100 re f"]), "image-only"),
    ],
    ids=["encrypted", "header", "cut", "empty", "drawing"],
)
def test_an_unreadable_file_names_its_cause_and_spoils_nothing(reader, data, cause):
    with pytest.raises(Unreadable, match=f"{cause}.*Look for"):
        reader.extract(data, carry_on)
    assert first_line(reader) == "Hello there"


def test_corrupted_files_give_text_or_a_clear_error(reader):
    generator = random.Random(0)
    original = make_pdf(["# Title\nSome text", "More text"], bookmarks=[("Title", 1), ("More", 2)])
    outcomes = set()
    for _ in range(150):
        data = bytearray(original)
        for _ in range(8):
            data[generator.randrange(len(data))] = generator.randrange(256)
        try:
            outcomes.add(any(reader.extract(bytes(data), carry_on).pages))
        except Unreadable:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_one_child_serves_file_after_file(fresh, started):
    assert [first_line(fresh) for _ in range(3)] == ["Hello there"] * 3
    assert len(started) == 1


def test_many_threads_get_their_own_text_from_at_most_two_children(fresh, started):
    texts = [f"File number {number}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: first_line(fresh, make_pdf([text])), texts)) == texts
    assert len(started) <= 2


def test_a_dead_child_is_replaced(fresh, started):
    first_line(fresh)
    started[0].kill()
    started[0].wait()
    assert first_line(fresh) == "Hello there"


def test_a_child_that_dies_while_reading_is_an_error(fresh, started):
    def kill_it():
        for process in started:
            process.kill()

    with pytest.raises(Unreadable, match="crashed"):
        fresh.extract(slow_pdf(), kill_it)
    assert first_line(fresh) == "Hello there"


def test_a_check_that_raises_ends_the_child(fresh, started):
    def check():
        if started:
            raise TimedOut("Too slow.")

    with pytest.raises(TimedOut):
        fresh.extract(slow_pdf(), check)
    assert started[0].returncode is not None
    assert first_line(fresh) == "Hello there"


def test_closing_ends_the_children_and_refuses_more(fresh, started):
    first_line(fresh)
    fresh.close()
    assert started[0].returncode is not None
    with pytest.raises(Unreadable, match="closing"):
        first_line(fresh)


def test_a_busy_child_exits_when_its_parents_end_of_the_pipe_closes():
    data = slow_pdf()
    with pdf_process.start_python(pdf_process._arguments()) as child:
        child.communicate(len(data).to_bytes(8, "big") + data, timeout=30)
    assert child.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_childs_memory_is_capped(fresh, started):
    first_line(fresh)
    limits = Path(f"/proc/{started[0].pid}/limits").read_text().splitlines()
    assert str(pdf_child.MAX_MEMORY) in next(line for line in limits if "address space" in line)


def test_pages_past_the_output_cap_are_left_out(fresh, monkeypatch):
    monkeypatch.setattr(pdf_process, "_MAX_PAGES_OUTPUT", 200)
    content = fresh.extract(make_pdf(["Some words"] * 20), carry_on)
    assert 0 < len(content.pages) < content.page_count == 20


def test_the_child_gets_no_secrets_and_no_modules_from_around_it(fresh, started, tmp_path, monkeypatch):
    for name in ("json", "pypdfium2"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("DDG_AUTH_TOKEN", "made-up")
    assert first_line(fresh) == "Hello there"
    assert "DDG_AUTH_TOKEN" not in started[0].options["env"]
    assert sorted(os.listdir(tmp_path)) == ["json.py", "pypdfium2.py"]
