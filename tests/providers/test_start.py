import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ddg_worker import Settings
from ddg_worker.errors import BadSetting
from ddg_worker.searching.providers.declaring.keys import read_key
from ddg_worker.searching.providers.declaring.presets import PRESETS
from ddg_worker.searching.providers.declaring.providers_file import read_declarations
from ddg_worker.searching.roster import key_variables
from tests.providers.support import KEY, KEY_PART
from tests.support.servers import run

HOSTED = {"url": "https://search.test/mcp", "tool": "search"}
CHILD = {"command": "server", "tool": "search"}
ENTRY = '[providers.mine]\nurl = "https://search.test/mcp"\ntool = "search"\n'


@pytest.mark.parametrize(
    ("name", "fields", "field"),
    [
        ("mine", {"tool": "search"}, "url"),
        ("mine", HOSTED | CHILD, "url"),
        ("mine", {"url": HOSTED["url"]}, "tool"),
        ("mine", HOSTED | {"url": f"https://me:{KEY}@search.test/"}, "url"),
        ("mine", HOSTED | {"url": "file:///etc/hosts"}, "url"),
        ("mine", HOSTED | {"api_key": KEY}, "api_key"),
        ("mine", HOSTED | {"key_env": KEY}, "key_env"),
        ("mine", HOSTED | {"key_in": "bearer"}, "key_in"),
        ("mine", HOSTED | {"key_env": "K", "key_in": "env"}, "key_in"),
        ("mine", HOSTED | {"key_env": "K", "key_in": "header"}, "key_name"),
        ("mine", HOSTED | {"key_env": "K", "key_name": "X-Key"}, "key_name"),
        ("mine", HOSTED | {"args": ["a"]}, "args"),
        ("mine", HOSTED | {"timeout": 0}, "timeout"),
        ("mine", HOSTED | {"max_results": True}, "max_results"),
        ("mine", HOSTED | {"allow_private": "perhaps"}, "allow_private"),
        ("mine", HOSTED | {"extra_arguments": "a=1"}, "extra_arguments"),
        ("mine", HOSTED | {"name": "other"}, "name"),
        ("mine", CHILD | {"args": "-y package"}, "args"),
        ("mine", CHILD | {"env": {"A": [1]}}, "env"),
        ("mine", CHILD | {"key_env": "K", "key_in": "query"}, "key_in"),
        ("yahoo", HOSTED, "name"),
        ("ddg", HOSTED, "name"),
        ("tavily", {"url": HOSTED["url"]}, "url"),
    ],
)
def test_a_mistake_names_its_entry_and_field_even_if_unlisted(
    make_worker, providers_file, name, fields, field
):
    with pytest.raises(BadSetting, match=f"entry '{name}', field '{field}'") as caught:
        make_worker(providers_file=providers_file(**{name: fields}))
    assert KEY_PART not in str(caught.value)


def test_an_unknown_field_lists_the_known_ones(providers_file):
    with pytest.raises(BadSetting, match=r"url, command, .*allow_private"):
        read_declarations(providers_file(mine=HOSTED | {"urls": "x"}), ())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ENTRY.encode("utf-16"), "Save it as UTF-8"),
        (ENTRY.replace('"search"', "“search”").encode(), "line 3.*straight quotes"),
        (ENTRY.replace("providers.", "").encode(), r"'mine' is not inside an entry.*\[providers.NAME\]"),
        (ENTRY.replace(".mine", "").encode(), "entry 'url' is not a table"),
        (b"[[providers]]\ntool = 'a'", "entry '1', field 'name'"),
        ((ENTRY + ENTRY.replace("mine", "Mine")).encode(), "entry 'Mine', field 'name'"),
        ((ENTRY + "extra_arguments = { since = 2026-01-01 }").encode(), "date in quotes"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, content, cause):
    (path := tmp_path / "providers.toml").write_bytes(content)
    with pytest.raises(BadSetting, match=cause):
        read_declarations(str(path), ())


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + ENTRY.replace("\n", "\r\n"),
        ENTRY.replace("[providers.mine]", '[[providers]]\nname = "MINE"'),
    ],
)
def test_a_file_is_read_as_people_write_it(tmp_path, text):
    (path := tmp_path / "providers.toml").write_bytes(text.encode())
    assert read_declarations(str(path), ())["mine"].url == HOSTED["url"]


def test_the_manuals_examples_are_valid(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "providers.md").read_text(encoding="utf-8")
    examples = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        (path := tmp_path / "providers.toml").write_text(example, encoding="utf-8")
        assert read_declarations(str(path), ())


def test_a_key_can_come_from_a_file(tmp_path):
    (path := tmp_path / "secret").write_bytes(f"\ufeff{KEY}\r\n".encode())
    assert read_key(PRESETS["tavily"], {"TAVILY_API_KEY_FILE": str(path)}).value == KEY


@pytest.mark.parametrize(
    ("environ", "cause"),
    [
        ({"TAVILY_API_KEY": " "}, "Set TAVILY_API_KEY or TAVILY_API_KEY_FILE"),
        ({"TAVILY_API_KEY": f"{KEY}\n{KEY}"}, "one line"),
        ({"TAVILY_API_KEY_FILE": KEY}, "TAVILY_API_KEY_FILE names cannot be read"),
        ({"TAVILY_API_KEY_FILE": os.devnull}, "is empty"),
        ({"TAVILY_API_KEY": KEY, "TAVILY_API_KEY_FILE": os.devnull}, "both set"),
    ],
)
def test_an_unusable_key_stops_the_start(make_worker, environ, cause):
    with pytest.raises(BadSetting, match=cause) as caught:
        make_worker(engines="tavily", **environ)
    assert KEY_PART not in str(caught.value)


def test_a_missing_npx_stops_the_start_with_status_2(variables, tmp_path):
    done = run("--engines", "duckduckgo-npm", **variables, PATH=str(tmp_path))
    assert (done.returncode, "'npx' was not found" in done.stderr) == (2, True)


def test_an_unknown_name_is_offered_presets_and_entries(make_worker, providers_file):
    with pytest.raises(BadSetting, match=r"yahoo, .*tavily, .*mine"):
        make_worker(engines="tavly", providers_file=providers_file(mine=HOSTED))


def test_key_variables_are_known_without_the_keys(providers_file):
    path = providers_file(mine=HOSTED | {"key_env": "MY_KEY"})
    settings = Settings(environ={}, engines="mine,yahoo,brave-api,duckduckgo-npm", providers_file=path)
    assert key_variables(settings) == ["MY_KEY", "BRAVE_API_KEY"]


@pytest.mark.parametrize(
    ("engines", "unloaded"), [("yahoo", "providers|mcp|httpx2"), ("yahoo,exa", "mcp|httpx2")]
)
def test_nothing_is_imported_before_it_is_needed(variables, engines, unloaded):
    code = "import sys, ddg_worker; ddg_worker.Worker(); print(*sys.modules)"
    env = os.environ | variables | {"DDG_ENGINES": engines}
    modules = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    assert "roster" in modules and not re.search(unloaded, modules)
