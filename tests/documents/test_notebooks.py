import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker import Unreadable
from tests.documents.builders import read

PNG = "iVBORw0KGgo1" * 200


def notebook(*cells):
    about = {"language_info": {"name": "python"}}
    return json.dumps({"cells": cells, "metadata": about, "nbformat": 4}).encode()


def test_text_code_and_output_are_kept_and_base64_is_not():
    outputs = [
        {"output_type": "stream", "text": ["10%\r100%\n", "done\n"]},
        {
            "output_type": "display_data",
            "data": {"image/png": PNG, "text/plain": "<Figure size 6x4 with 1 Axes>"},
        },
        {"output_type": "execute_result", "data": {"text/plain": f"b'{PNG}'"}},
        {"output_type": "error", "ename": "E", "evalue": "x", "traceback": ["\x1b[31mKeyError\x1b[0m: 3"]},
    ]
    document = read(
        notebook(
            {"cell_type": "markdown", "source": ["# Fit\n", "\n", f"![plot](data:image/png;base64,{PNG})"]},
            {"cell_type": "code", "source": "# not a heading\nx = 1", "outputs": outputs},
        )
    )
    assert document.text == (
        "# Fit\n\n![plot]()\n\n```python\n# not a heading\nx = 1\n```\n\n```output\n100%\ndone\n```\n\n"
        "```output\nb'…'\n```\n\n```output\nKeyError: 3\n```"
    )
    assert [span.kind for span in document.spans].count("heading") == 1
    assert (document.metadata.title, document.notes) == ("Fit", ("Left out: 2 pictures, base64 data",))


def test_format_3():
    code = {
        "cell_type": "code",
        "language": "python",
        "input": ["1+1"],
        "outputs": [{"text": ["2"], "png": PNG}],
    }
    cells = [{"cell_type": "heading", "level": 2, "source": ["Sum"]}, code]
    body = json.dumps({"metadata": {}, "nbformat": 3, "worksheets": [{"cells": cells}]}).encode()
    assert read(body).text == "## Sum\n\n```python\n1+1\n```\n\n```output\n2\n```"


@pytest.mark.parametrize("body", [b'{"cells": [1, 2]}', b'{"metadata": {"kernelspec": 1}}'])
def test_other_json_is_not_a_notebook(body):
    assert json.loads(read(body).text) == json.loads(body)


def test_a_notebook_that_is_cut_short_is_named():
    with pytest.raises(Unreadable, match="notebook is damaged"):
        read(notebook({"cell_type": "code", "source": "x"})[:-20])


KEYS = st.sampled_from(
    ["source", "outputs", "data", "text", "text/plain", "ename", "traceback", "level", "language"]
)
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.sampled_from(["code", "markdown", "heading"]), st.dictionaries(KEYS, VALUES))
def test_any_cell_gives_text_or_an_error(kind, cell):
    try:
        assert read(notebook({"cell_type": kind, **cell})).text.encode()
    except Unreadable as error:
        assert error.advice
