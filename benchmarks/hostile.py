"""Origins and documents that try to hang a reader, exhaust it, or pass garbage off as a page."""

import gzip
import json
import random
import zlib

import brotli
from PIL import Image

from benchmarks import samples
from ddg_worker.net.compression import zstd
from tests.pdf.builder import make_pdf
from tests.support import pages
from tests.support.origin import drip, endless, redirect, reply, reset, stall

MEBIBYTE = 1 << 20
LIMIT = 16 * MEBIBYTE


def _pack(compress, finish, mebibytes):
    return b"".join(compress(bytes(MEBIBYTE)) for _ in range(mebibytes)) + finish()


def gzip_bomb(mebibytes):
    packer = zlib.compressobj(wbits=31)
    return _pack(packer.compress, packer.flush, mebibytes)


def _raw(head, forever=b"", pause=0.0):
    def route(exchange):
        exchange.close_connection = True
        exchange.wfile.write(head)
        while forever and not exchange.server.stopping.wait(pause):
            exchange.wfile.write(forever)

    return route


def slow_origins():
    """Each must end in an error at the deadline, or sooner."""
    ok = b"HTTP/1.1 200 OK\r\n"
    return {
        "silence": stall,
        "dripping body": drip,
        "dripping headers": _raw(ok + b"X-Slow: ", b"x", 0.05),
        "endless 100 Continue": _raw(b"", b"HTTP/1.1 100 Continue\r\n\r\n", 0.01),
        "endless empty gzip": _raw(
            ok + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b"")[:10], b"\0\0\0\xff\xff" * 999, 0.001
        ),
        "endless trailers": _raw(
            ok + b"Transfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\n", b"X: y\r\n", 0.01
        ),
    }


def broken_origins():
    """Each must end in an error, without a wait."""
    ok, text = b"HTTP/1.1 200 OK\r\n", " ".join(pages.prose(300)).encode()
    half = gzip.compress(random.Random(0).randbytes(4000).hex(" ").encode() + text)[:3000]
    return {
        "reset": reset,
        "short body": _raw(ok + b"Content-Length: 9999\r\n\r\nhalf a page"),
        "two lengths": _raw(ok + b"Content-Length: 4\r\nContent-Length: 90\r\n\r\nhalf a page"),
        "bad chunk": _raw(ok + b"Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\nzz\r\n"),
        "cut-off gzip": _raw(ok + b"Content-Encoding: gzip\r\n\r\n" + half),
        "cut-off headers": _raw(ok + b"Content-Ty"),
        "endless headers": _raw(ok, b"X-More: " + b"y" * 900 + b"\r\n"),
        "redirect loop": lambda exchange: exchange.reply("", 302, Location=exchange.path),
        "bad redirect": redirect("http://[/"),
        "404": reply(pages.article(), 404),
        "503": reply(pages.article(), 503),
        "image": reply(b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(20_000), 200, "text/html"),
        "script shell": reply("<div id=root></div><script src=app.js></script>"),
    }


def bombs():
    """Each must end in an error, in little memory."""
    packed, br, zs = gzip_bomb(256), brotli.Compressor(quality=3), zstd.ZstdCompressor()
    return {
        "endless body": endless,
        "gzip": reply(packed, Content_Encoding="gzip"),
        "nested gzip": reply(gzip.compress(packed), Content_Encoding="gzip, gzip"),
        "brotli": reply(_pack(br.process, br.finish, 256), Content_Encoding="br"),
        "zstd": reply(_pack(zs.compress, zs.flush, 256), Content_Encoding="zstd"),
        "bomb on a redirect": reply(packed, 302, Content_Encoding="gzip", Location="/missing"),
        "bomb on an error": reply(packed, 503, Content_Encoding="gzip"),
    }


def full_size_page():
    block = "".join(f"<p>{text} <a href=/x>More</a> 😀</p>" for text in pages.prose(50)).encode()
    return b"<title>Long</title><article>" + block * ((LIMIT - 100) // len(block))


def documents():
    """Each must be read, or refused with a reason."""
    pdf, chance = make_pdf(pages.prose(20)), random.Random(0)
    html = {
        "deep nesting": "<div>" * 100_000 + "Deep down.",
        "deep lists and quotes": "<ul><li><blockquote>x" * 30_000,
        "unclosed formatting": "".join(f"<p><b id={n}>x" for n in range(30_000)),
        "long table": "<table>" + "<tr><td>Pro<td>10<td>29" * 50_000,
        "huge spans": "<table>" + "<tr><td colspan=1000 rowspan=65534>x<td>y" * 5000,
        "nested tables": "<table><tr><td>x" * 30_000,
        "tiny tags": "<i>x</i>" * 2_000_000,
        "tiny blocks": "<p>x" * 390_000,
        "many attributes": "<p " + " ".join(f"a{n}=1" for n in range(200_000)) + ">Text.",
        "endless word": "<p>" + "x" * 15_000_000,
        "lone surrogates": "<title>&#xD800;</title><p>Half &#xD83D; of an emoji.",
    }
    return {name: reply(page) for name, page in html.items()} | {
        "endless plain word": reply("x" * 15_000_000, 200, "text/plain"),
        "utf-16 surrogates": reply(
            "half \ud83d an emoji".encode("utf-16", "surrogatepass"), 200, "text/plain"
        ),
        "cut-off PDF": reply(pdf[: len(pdf) // 2], 200, "application/pdf"),
        "scrambled PDF": reply(_scrambled(pdf, chance)),
    }


def _scrambled(data, chance):
    return bytes(byte if index < 9 or chance.random() > 0.02 else 0 for index, byte in enumerate(data))


def files():
    """Each must be read, or refused with a reason."""
    texts, chance = pages.prose(200), random.Random(0)
    whole = {kind.__name__: kind(texts) for kind in (samples.docx, samples.xlsx, samples.pptx, samples.scan)}
    whole |= {"gzip": gzip.compress(samples.docx(texts)), "notebook": samples.notebook(texts).encode()}
    corners = '<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row>'
    made = {
        "900,000 paragraphs": samples.docx("x" * 900_000),
        "zip bomb": samples.zipped({"word/document.xml": bytes(400 * MEBIBYTE)}),
        "50,000 members": samples.zipped({f"word/{n}.xml": "x" for n in range(50_000)}),
        "far corners": samples.workbook(corners),
        "gzip bomb": gzip_bomb(256),
        "gzip in gzip": gzip.compress(gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"x"))))),
        "deep RTF": b"{\\rtf1" + b"{" * 2_000_000 + b"x",
        "noise as OLE": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + chance.randbytes(100_000),
        "400 million pixels": samples.png(Image.new("1", (20_000, 20_000))),
        "a line of 15 million": b"Title\n" + b"=" * 15_000_000,
    }
    for name, data in whole.items():
        made |= {f"cut-off {name}": data[: len(data) // 2], f"scrambled {name}": _scrambled(data, chance)}
    return {name: reply(data, 200, "application/octet-stream") for name, data in made.items()}


def tangled_pages():
    """Each must be read, or refused with a reason."""
    declared = 'type="application/ld+json"'
    state = json.dumps({f"key{n}": [{"text": "Some words. " * 12}] for n in range(60_000)})
    twin = '<link rel=alternate type=text/markdown href="{}">'
    made = {
        "deep JSON-LD": samples.shell('{"@graph":[' * 100_000, declared),
        "nested JSON-LD": samples.shell('{"mainEntity":' * 900 + "{}" + "}" * 900, declared),
        "deep state": samples.shell("window.state = " + "[" * 500_000),
        "huge state": samples.shell(f"window.state = {state}"),
        "many assignments": samples.shell("a = {" * 400_000),
        "huge article body": samples.embedded(pages.prose(40_000)),
        "10,000 posts": samples.thread(pages.prose(10_000)),
        "deep replies": "<ul><li class=comment><a class=author href=/u>Ann</a><p>So say I, and so say all."
        * 5000,
        "ping": "<iframe src=/pong></iframe>",
        "pong": "<frameset><frame src=/ping></frameset>",
        "twin": twin.format("/other%20twin") + samples.shell(""),
        "other twin": twin.format("/twin") + samples.shell(""),
        "50,000 links": "".join(f"<a href=/{n}>Link {n}</a> " for n in range(50_000)),
    }
    return {name: reply(page) for name, page in made.items()}


def restless_pages():
    """For the browser. Each must be read, or refused with a reason."""
    scripts = {
        "ticking": "setInterval(() => root.append('tick '), 10)",
        "looping": "root.append('Before'); for (;;);",
        "polling": "root.append('Polling'); (function poll() { fetch('/ticking').finally(poll) })()",
        "reloading": "root.append('Again'); setTimeout(() => location.reload(), 20)",
        "hoarding": "root.append('Full'); for (const all = [];;) all.push(new Array(1e6).fill(0.5))",
        "swelling": "root.hidden = true; root.append('word '.repeat(1e7))",
        "asking": "root.append('Asked'); setInterval(() => confirm('Sure?'))",
    }
    return {name: reply(samples.shell(script)) for name, script in scripts.items()}
