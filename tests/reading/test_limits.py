"""Markup that the parser of Python 3.10 mishandles is refused there, and read everywhere else."""

import pytest

from ddg_worker.errors import TooLarge
from ddg_worker.reading.html.limits import IS_OLD_PARSER
from tests.reading.pages import markdown


@pytest.mark.parametrize(
    "markup",
    [
        "".join(f"<body a{number}>" for number in range(20_000)),
        "<table>" + "words</x> </x>" * 20_000 + "</table>",
        "<select>" + "<selectedcontent></selectedcontent>" * 2000 + "<option>a</select>",
        "<div>" * 507 + "<table><tr><td>a<td>b</table>",
    ],
    ids=["merged attributes", "stray tags in a table", "copied options", "a cell at the nesting limit"],
)
def test_tangled_markup_is_read_to_its_end_or_refused(markup):
    if IS_OLD_PARSER:
        with pytest.raises(TooLarge, match=r"Python 3\.10"):
            markdown(f"{markup}<p>The end")
    else:
        assert markdown(f"{markup}<p>The end").endswith("The end")
