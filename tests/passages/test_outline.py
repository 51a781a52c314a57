import pytest

from ddg_worker.reading.headings import outline
from tests.passages.pages import html_page, text_page

BOOK = text_page(
    "# Book\n\n" + "".join(f"## Part {part}\n\n" + "### Chapter\n\nText.\n\n" * 5 for part in range(10))
)


def test_headings_are_nested_and_have_their_offsets():
    page = html_page("<h4>Deep <code>name</code></h4><p>Text.</p>")
    guide, before, deep, after = (page.text.index(mark) for mark in ("# G", "## B", "#### D", "## A"))
    assert outline(page, 500) == (
        f"- Guide (@{guide})\n  - Before (@{before})\n    - Deep name (@{deep})\n  - After (@{after})"
    )


def test_depth_is_dropped_first():
    text = outline(BOOK, 400)
    assert text.count("Part") == 10 and "Chapter" not in text
    assert text.endswith("(50 deeper headings left out)")


def test_a_cut_top_level_says_where_the_rest_starts():
    text = outline(BOOK, 100)
    shown = text.count("Part")
    assert shown > 0
    assert text.endswith(f"(cut: {10 - shown} more from @{BOOK.text.index(f'## Part {shown}')})")


def test_every_length_is_kept_to():
    assert all(0 < len(outline(BOOK, length)) <= length for length in range(1, 1500, 7))


@pytest.mark.parametrize(
    "text",
    [
        "Just a sentence.",
        "```sh\n# a comment\n```",
        "#!/bin/sh\n\n# a comment\nx=1\n",
        "# a comment\nimport os\n",
        "1. First step\n2. Second step\n",
        '{"a": 1}',
    ],
)
def test_text_without_headings_has_no_outline(text):
    assert outline(text_page(text), 500) == ""


def test_markdown_that_is_mostly_code_keeps_its_headings():
    text = "# Tool\n\n```js\n" + "x = 1;\n" * 20_000 + "```\n\n## Usage\n"
    assert outline(text_page(text), 500) == f"- Tool (@0)\n  - Usage (@{text.index('## Usage')})"


def test_front_matter_is_no_heading():
    assert outline(text_page("---\ntitle: Tool\n---\n\n# Usage\n"), 500) == "- Usage (@21)"


def test_underlined_and_numbered_headings_count():
    text = "Title\n=====\n\nText.\n\n1.1.  Terms Used\n\n   Text.\n"
    assert outline(text_page(text), 500) == "- Title (@0)\n  - 1.1. Terms Used (@20)"


def test_a_heading_cannot_forge_an_offset():
    assert outline(text_page("# Go (@77)\n"), 500) == "- Go (@ 77) (@0)"
