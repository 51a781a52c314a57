import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker import NetworkError
from ddg_worker.redaction import redact, redact_address
from ddg_worker.text import quoted


@pytest.mark.parametrize(
    "login",
    ["bob", "bob:pw", "bob:Hunter@20,24", "bob:a/b#c?d", "bob:two words", ":pw", "me@a.test:p/w", "b:12"],
)
def test_a_login_is_hidden_however_it_was_typed(login):
    assert redact(f"Bad 'socks5://{login}@proxy:80/x' here") == "Bad 'socks5://…@proxy:80/x' here"


@pytest.mark.parametrize(
    "text",
    [
        "https://medium.test/@me",
        "https://a.test:8443/@me",
        "http://[::1]:80/?to=me@a.test",
        "http://a.test:80 is down. Write to me@a.test",
        "https://a.test/x:y@z",
    ],
)
def test_other_text_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize("opening", ["", "http:/", "http://"])
def test_an_address_needs_no_scheme_to_lose_its_login(opening):
    assert redact_address(f"{opening}bob:secret@a.test/x") == f"{opening}…@a.test/x"
    assert redact_address("http://bob:se/cret@a.test") == "http://…@a.test"


def test_each_url_of_a_list_is_redacted():
    assert redact("a=http://u:p@a.test,b=http://u:q@b.test") == "a=http://…@a.test,b=http://…@b.test"


def test_an_error_holds_no_login_in_any_form():
    error = NetworkError("http://u:secret@a.test failed", "Try http://u:secret@b.test.")
    assert "secret" not in f"{error} {error!r} {error.clause} {error.advice}"


def test_a_value_is_redacted_before_it_is_cut():
    assert "secret" not in quoted("http://u:" + "secret" * 30 + "@a.test")


@given(st.text("Zz:@/#?%' 1", max_size=30))
def test_no_part_of_a_password_is_left(password):
    assert "Z" not in redact(f"http://bob:Z{password.replace('@', '')}@Z@proxy")
