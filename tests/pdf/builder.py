"""Builds small PDFs for tests."""

import zlib

PROSE, CODE, HEADING = b"/F1 10 Tf", b"/F2 10 Tf", b"/F1 16 Tf"


def make_pdf(pages, *, title="", created="", bookmarks=(), encrypted=False):
    """One page for each string, in Windows-1252, with a line of type for each of its lines.

    Leading spaces indent a line. After them, `$ ` sets it in Courier and `# ` in large type.
    `bookmarks` holds (title, page number) pairs.
    """
    streams = [_typeset(page) for page in pages]
    return assemble(streams, title=title, created=created, bookmarks=bookmarks, encrypted=encrypted)


def slow_pdf():
    """A small file whose one page draws a hundred million nested forms."""
    return assemble([b"/X0 Do"], nested_forms=8)


def text(x, y, words, size=10, font="F1"):
    return f"BT /{font} {size} Tf {x} {y} Td <{words.encode('cp1252').hex()}> Tj ET "


def grid(rows, lefts, top=700, step=14, font="F1"):
    """Cells drawn row by row. An empty one draws nothing."""
    return "".join(
        text(left, top - step * number, cell, font=font)
        for number, row in enumerate(rows)
        for left, cell in zip(lefts, row, strict=False)
        if cell
    )


def lines(texts, left=72, top=700, step=12):
    return grid([[each] for each in texts], [left], top, step)


def rule(x1, y1, x2, y2):
    return f"{x1} {y1} m {x2} {y2} l S "


def picture(image, width=612, height=792):
    """A Pillow image, drawn from the page's corner."""
    pixels = zlib.compress(image.convert("L").tobytes()).hex()
    entries = f"/W {image.width}/H {image.height}/BPC 8/CS/G/F[/AHx/Fl]"
    return f"q {width} 0 0 {height} 0 0 cm BI {entries} ID {pixels}> EI Q "


def drawn(*pages, **details):
    return assemble([page.encode() for page in pages], **details)


def assemble(
    streams,
    *,
    title="",
    created="",
    bookmarks=(),
    encrypted=False,
    nested_forms=0,
    rotate=0,
    annotations=(),
    meanings=None,
):
    """A PDF with one page for each content stream.

    `annotations` holds the entries of those on every page. `meanings` gives the text that letters stand for.
    """
    objects = [b"", b"", b""]  # the catalogue, the page tree and the outline come first

    def add(body):
        objects.append(body)
        return b"%d 0 R" % len(objects)

    def add_stream(content, entries=b""):
        packed = zlib.compress(content)
        head = b"<<%s/Filter/FlateDecode/Length %d>>" % (entries, len(packed))
        return add(head + b"stream\n" + packed + b"\nendstream")

    font = b"<</Type/Font/Subtype/Type1/BaseFont/%s/Encoding/WinAnsiEncoding%s>>"
    mapping = b"/ToUnicode " + add_stream(_character_map(meanings)) if meanings else b""
    fonts = b"/Font<</F1 %s/F2 %s>>" % (add(font % (b"Helvetica", mapping)), add(font % (b"Courier", b"")))
    forms = b""
    for _ in range(nested_forms):
        entries = b"/Subtype/Form/BBox[0 0 1 1]/Resources<<%s>>" % forms
        forms = b"/XObject<</X0 %s>>" % add_stream(b"/X0 Do " * 10, entries)
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<<%s>>/Contents %s%s>>"
    notes = [add(b"<<%s>>" % entries.encode()) for entries in annotations]
    fields = [note for note, entries in zip(notes, annotations, strict=True) if "/FT" in entries]
    extras = b"/Rotate %d/Annots[%s]" % (rotate, b" ".join(notes))
    pages = [add(page % (fonts + forms, add_stream(stream), extras)) for stream in streams]
    first_bookmark = len(objects) + 1
    for number, (name, page_number) in enumerate(bookmarks, 1):
        following = b"/Next %d 0 R" % (first_bookmark + number) if number < len(bookmarks) else b""
        add(b"<</Title%s/Parent 3 0 R/Dest[%s/Fit]%s>>" % (_unicode(name), pages[page_number - 1], following))
    form = b"/AcroForm<</Fields[%s]>>" % b" ".join(fields) if fields else b""
    objects[0] = b"<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R%s>>" % form
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), b" ".join(pages))
    objects[2] = b"<</First %d 0 R>>" % first_bookmark if bookmarks else b"<<>>"
    trailer = b"/Root 1 0 R/Info " + add(
        b"<</Title%s/CreationDate%s>>" % (_unicode(title), _unicode(created))
    )
    if encrypted:
        lock = b"<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (b"ab" * 32, b"cd" * 32)
        trailer += b"/ID[<00><00>]/Encrypt " + add(lock)
    return _file(objects, trailer)


def _typeset(page):
    commands = []
    for row, line in enumerate(page.split("\n")):
        text = line.lstrip(" ")
        left = 72 + 6 * (len(line) - len(text))
        font = {"$ ": CODE, "# ": HEADING}.get(text[:2], PROSE)
        digits = (text if font is PROSE else text[2:]).encode("cp1252").hex().encode()
        commands.append(b"BT %s %d %d Td <%s> Tj ET" % (font, left, 740 - 13 * row, digits))
    return b"\n".join(commands)


def _character_map(meanings):
    pairs = "".join(
        f"<{ord(code):02x}> <{means.encode('utf-16-be').hex()}>\n" for code, means in meanings.items()
    )
    ranges = "1 begincodespacerange <00> <ff> endcodespacerange"
    return f"begincmap {ranges} {len(meanings)} beginbfchar\n{pairs}endbfchar endcmap".encode()


def _unicode(text):
    return b"<feff%s>" % text.encode("utf-16-be", "surrogatepass").hex().encode()


def _file(objects, trailer):
    body = bytearray(b"%PDF-1.4\n")
    table = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    end = b"trailer\n<</Size %d%s>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, trailer, len(body))
    return bytes(body) + table + end
