import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker.net import urls
from ddg_worker.net.cookies import Jar
from ddg_worker.net.exchange import Response
from tests.support.origin import redirect, reply

HOME = "https://www.a.test/dir/page"


def sent(*lines, to=HOME, by=HOME, fixed=None):
    jar, response = Jar(), Response(urls.parse(by), None)
    response.begin(200, [("Set-Cookie", line) for line in lines])
    jar.store(response, fixed or {})
    return jar.header(urls.parse(to), fixed or {})


@pytest.mark.parametrize(
    "line",
    [
        "id=한글à".encode().decode("latin-1"),
        "id=1; Max-Age=soon",
        "id=1; Port=1; Version=9; Partitioned",
        "id=1; Expires=never",
        'id="a b"; Path=/; HttpOnly',
    ],
)
def test_a_cookie_that_browsers_keep_crosses_a_hop(ask, origin, line):
    origin.routes |= {"/": redirect("/b", Set_Cookie=line), "/b": reply()}
    ask(origin.url)
    assert origin.seen[1].headers["Cookie"] == line.partition(";")[0]


@pytest.mark.parametrize(
    ("attributes", "to", "goes"),
    [
        ("", "https://sub.www.a.test/dir/", False),
        ("", "https://www.a.test/dir", True),
        ("", "https://www.a.test/dirty", False),
        ("", "http://www.a.test/dir/x", True),
        ("Secure", "http://www.a.test/dir/x", False),
        ("Path=/", "https://www.a.test/x", True),
        ("Domain=.A.test", "https://b.a.test/dir/", True),
        ("Domain=a.test", "https://ba.test/dir/", False),
        ("Domain=b.test", "https://b.test/dir/", False),
        ("Domain=test", "https://b.test/dir/", False),
        ("Max-Age=0", HOME, False),
        ("Expires=Thu, 01-Jan-1970 00:00:01 GMT", HOME, False),
        ("Max-Age=600; Expires=Thu, 01 Jan 1970 00:00:01 GMT", HOME, True),
    ],
)
def test_where_a_cookie_goes(attributes, to, goes):
    assert sent(f"id=1; {attributes}", to=to) == ("id=1" if goes else "")


def test_an_address_has_no_subdomains():
    assert sent("id=1; Domain=0.0.1", by="http://127.0.0.1/", to="http://128.0.0.1/") == ""


def test_a_later_cookie_replaces_and_a_fixed_one_overrides():
    assert sent("a=1; Path=/", "b=1", "b=2", "c=1", "d=1", fixed={"c": "9", "d": ""}) == "c=9; b=2; a=1"


def test_a_full_jar_loses_its_oldest():
    kept = sent(*(f"c{n}=1" for n in range(200))).split("; ")
    assert (len(kept), kept[-1]) == (180, "c199=1")


@given(
    st.lists(
        st.sampled_from(["a", "=", ";", "Max-Age=", "Expires=", "1 Jan ", "99999", "\r"])
        | st.text(max_size=3)
    )
)
def test_no_cookie_can_break_a_header(pieces):
    assert not set(sent("".join(pieces))) & set("\r\n\0")
