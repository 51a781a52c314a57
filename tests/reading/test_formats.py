import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddg_worker.errors import Unreadable
from ddg_worker.reading.document import Document
from tests.reading.pages import SHARED, URL, needs_shared
from training.documents import read

SOURCE = "List<String> xs;\n\n  if (a<b and b>0) get('?x=1&copy=2');\r\n"
PNG = b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
KOREAN = "항만 위원회는 화요일에 북쪽 부두를 다시 짓기로 결정했다."


@pytest.mark.parametrize(
    ("text", "content_type"),
    [
        (SOURCE, "text/plain"),
        (SOURCE, "text/x-java; charset=utf-8"),
        (SOURCE, "application/octet-stream"),
        (SOURCE, "video/mp2t"),
        (SOURCE, ""),
        ('{"a": "<b>&copy=2</b>"}', "application/json"),
        ('{"a": "<b>&copy=2</b>"}', "text/html"),
        ("<div>Markdown may start with a tag</div>\n# Title", "text/markdown"),
        ("<!doctype html><p>The source of a page", "text/plain"),
        ("a,b\n1,2\n", "text/csv"),
        ('<?xml version="1.0"?><urlset><url>a</url></urlset>', "application/xml"),
    ],
)
def test_text_comes_back_unchanged(text, content_type):
    assert read(text.encode(), content_type, URL) == Document(text)


@pytest.mark.parametrize(
    "content_type", ["", "application/octet-stream", "application/xhtml+xml", "text/xml"]
)
def test_html_is_known_by_its_bytes(content_type):
    body = b'<?xml version="1.0"?>\n<!-- saved --><html><script src="a.js"/><p>Hi</p></html>'
    assert read(body, content_type, "file:///page").text == "Hi"


@pytest.mark.parametrize(
    ("body", "content_type", "named"),
    [
        (PNG, "image/png", "PNG image"),
        (PNG, "text/html", "PNG image"),
        (b"PK\x03\x04....", "text/plain", "ZIP archive"),
        (b"<svg></svg>", "image/svg+xml", "image/svg"),
        (bytes(range(256)), "application/x-thing", "application/x-thing"),
        (bytes(range(256)), "text/html", "binary data"),
    ],
)
def test_a_binary_is_refused_by_name(body, content_type, named):
    with pytest.raises(Unreadable, match=named):
        read(body, content_type, URL)


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (f'<meta charset="euc-kr"><p>{KOREAN}'.encode("euc-kr"), "text/html"),
        (f"<p>{KOREAN}".encode("euc-kr"), 'text/html; charset="EUC-KR"'),
        (f"<p>{KOREAN}".encode(), "text/html; charset=nonsense"),
        (f"<p>{KOREAN}".encode("utf-16"), ""),
        (KOREAN.encode("euc-kr"), "text/plain; charset=ks_c_5601-1987"),
        (KOREAN.encode("euc-kr"), "text/plain"),
        (KOREAN.encode("utf-8-sig"), "text/plain; charset=latin1"),
        (KOREAN.encode("utf-16"), "text/plain"),
    ],
)
def test_charsets_are_decoded(body, content_type):
    assert read(body, content_type, URL).text == KOREAN


@needs_shared
def test_every_real_charset_sample_decodes():
    folder = SHARED / "charsets"
    for sample in json.loads((folder / "index.json").read_bytes()):
        page = read((folder / sample["file"]).read_bytes(), sample["content_type"], URL, full=True)
        assert sample["phrase"] in " ".join(page.text.split()), sample["file"]


RSS = """<?xml version="1.0"?><rss version="2.0"><channel><title>Coast &amp; Harbour</title>
<item><title><![CDATA[Pier <2>]]></title><link>https://example.com/1</link><category/>
<pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>
<description><![CDATA[<p>It is <b>open.]]></description></item>
<item><title>Tides</title><description>&lt;h1&gt;High&lt;/h1&gt;</description></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Coast &amp; Harbour</title>
<entry><title>Pier &lt;2&gt;</title><link href="/1"/><updated>2024-03-05T10:00:00Z</updated>
<summary>It is open.</summary></entry>
<entry><title>Tides</title><content type="html">&lt;h1&gt;High&lt;/h1&gt;</content></entry></feed>"""


@pytest.mark.parametrize("content_type", ["application/rss+xml", "text/xml", "text/html", ""])
@pytest.mark.parametrize("feed", [RSS, ATOM], ids=["rss", "atom"])
def test_a_feed_is_a_list_of_entries(feed, content_type):
    page = read(feed.encode(), content_type, URL)
    assert page.metadata.title == "Coast & Harbour"
    assert (
        page.text
        == "## [Pier <2>](https://example.com/1)\n\n2024-03-05\n\nIt is open.\n\n## Tides\n\n### High"
    )


def entry(markup):
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry>{markup}</entry></feed>'
    return read(feed.encode(), "application/atom+xml", URL).text.removeprefix("## Untitled\n\n")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<summary type="text">Result&lt;Job&gt; &amp;amp; &lt;b&gt;</summary>', "Result<Job> &amp; <b>"),
        ("<content>Result&lt;Job&gt;</content>", "Result<Job>"),
        ("<content>&lt;p&gt;Undeclared&lt;/p&gt;</content>", "Undeclared"),
        ('<content type="xhtml"><div><p>a &lt;b&gt;</p><p>c</p></div></content>', "a <b>\n\nc"),
        ('<title type="html">&lt;i&gt;Pier&lt;/i&gt; &amp;lt;2&amp;gt;</title>', "## Pier <2>"),
        ('<title type="xhtml"><div>The <b>pier</b></div></title>', "## The pier"),
        ("<media:group><media:description>a\nb</media:description></media:group>", "a\nb"),
        ("<itunes:summary>On tides</itunes:summary>", "On tides"),
        ('<link rel="enclosure" href="/a.pdf"/>', "[Enclosure](https://example.com/a.pdf)"),
        (
            '<enclosure url="/a.mp3" type="audio/mpeg"/>',
            "[Enclosure (audio/mpeg)](https://example.com/a.mp3)",
        ),
    ],
)
def test_an_entry_is_read_by_its_declared_types_with_its_files(markup, expected):
    assert entry(markup) == expected


@pytest.mark.parametrize("content_type", ["application/json", "text/plain"])
def test_letters_that_json_escapes_are_written_out(content_type):
    body = rb'{"a": "\u6d5a \ud83d\ude00 \\u0041 \u0022 \u200b\u00e9 \ud800"}'
    assert read(body, content_type, URL).text == r'{"a": "浚 😀 \\u0041 \u0022 \u200bé \ud800"}'


def test_escapes_in_source_code_stay():
    assert read(rb'name = "\u00e9"', "text/plain", URL).text == r'name = "\u00e9"'


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from('\\u"0')))
def test_json_means_the_same_with_its_letters_written_out(text):
    body = json.dumps([text])
    assert json.loads(read(body.encode(), "application/json", URL).text.encode()) == json.loads(body)


def test_one_stray_byte_in_json_is_one_replacement_mark():
    lines = json.dumps([KOREAN] * 300, ensure_ascii=False)
    body = lines.encode().replace(b'", "', b'\xe9", "', 1)
    assert read(body, "application/json", URL).text == lines.replace('", "', '\ufffd", "', 1)
