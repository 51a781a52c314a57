"""Files and pages of each kind at any size, made from a list of paragraphs."""

import io
import json
import zipfile
from html import escape

from PIL import Image, ImageDraw, ImageFont

_OFFICE = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_OFFICE}/officeDocument/2006/relationships"


def zipped(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _relations(kind, targets):
    rows = (
        f'<Relationship Id="r{n}" Type="{_RELATIONS}/{kind}" Target="{t}"/>' for n, t in enumerate(targets)
    )
    return f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{"".join(rows)}</Relationships>'


def _package(main, kind, parts):
    media_type = f"application/vnd.openxmlformats-officedocument.{kind}.main+xml"
    override = f'<Override PartName="/{main}" ContentType="{media_type}"/>'
    types = f'<Types xmlns="{_OFFICE}/package/2006/content-types">{override}</Types>'
    return zipped(
        {"[Content_Types].xml": types, "_rels/.rels": _relations("officeDocument", [main]), **parts}
    )


def docx(texts):
    body = "".join(f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in texts)
    xml = f'<w:document xmlns:w="{_OFFICE}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    return _package("word/document.xml", "wordprocessingml.document", {"word/document.xml": xml})


def workbook(rows):
    """`rows` is the sheet's XML."""
    space = f'xmlns="{_OFFICE}/spreadsheetml/2006/main"'
    sheets = '<sheets><sheet name="Data" sheetId="1" r:id="r0"/></sheets>'
    parts = {
        "xl/workbook.xml": f'<workbook {space} xmlns:r="{_RELATIONS}">{sheets}</workbook>',
        "xl/_rels/workbook.xml.rels": _relations("worksheet", ["worksheets/sheet1.xml"]),
        "xl/worksheets/sheet1.xml": f"<worksheet {space}><sheetData>{rows}</sheetData></worksheet>",
    }
    return _package("xl/workbook.xml", "spreadsheetml.sheet", parts)


def xlsx(texts):
    words = " ".join(texts).split()
    row = '<row><c t="inlineStr"><is><t>{}</t></is></c><c><v>{}</v></c></row>'
    return workbook("".join(row.format(escape(word), n) for n, word in enumerate(words[::4])))


def pptx(texts):
    spaces = f'xmlns:p="{_OFFICE}/presentationml/2006/main" xmlns:a="{_OFFICE}/drawingml/2006/main"'
    slide = f"<p:sld {spaces}><p:cSld><p:spTree><p:sp><p:txBody>"
    slide += "{}</p:txBody></p:sp></p:spTree></p:cSld></p:sld>"
    lines = [f"<a:p><a:r><a:t>{escape(text)}</a:t></a:r></a:p>" for text in texts]
    slides = {
        f"slides/slide{n}.xml": slide.format("".join(lines[n : n + 4])) for n in range(0, len(lines), 4)
    }
    ids = "".join(f'<p:sldId id="{256 + n}" r:id="r{n}"/>' for n in range(len(slides)))
    listing = (
        f'<p:presentation {spaces} xmlns:r="{_RELATIONS}"><p:sldIdLst>{ids}</p:sldIdLst></p:presentation>'
    )
    parts = {
        "presentation.xml": listing,
        "_rels/presentation.xml.rels": _relations("slide", slides),
        **slides,
    }
    return _package(
        "ppt/presentation.xml", "presentationml.presentation", {f"ppt/{n}": p for n, p in parts.items()}
    )


def notebook(texts):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in texts]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


def scan(texts):
    """One page, as a PNG."""
    page, font = Image.new("L", (1700, 2200), 255), ImageFont.load_default(30)
    for number, text in enumerate(texts[:45]):
        ImageDraw.Draw(page).text((100, 100 + 44 * number), text[:95], font=font)
    return png(page)


def png(picture):
    packed = io.BytesIO()
    picture.save(packed, "PNG")
    return packed.getvalue()


def thread(texts):
    post = (
        '<div class="post" id="p{0}"><div class="meta"><a class="username" href="/u/{1}">user{1}</a> '
        '<time datetime="2026-03-02">2 March 2026</time></div><div class="content"><p>{2}</p></div></div>'
    )
    posts = "".join(post.format(n, n % 17, escape(text)) for n, text in enumerate(texts))
    return f"<title>A thread</title><h1>A thread</h1><div class=topic>{posts}</div>"


def shell(script, attributes=""):
    return f"<title>An app</title><div id=root></div><script {attributes}>{script}</script><script src=a>"


def embedded(texts):
    article = {"@type": "Article", "headline": "An app", "articleBody": "\n\n".join(texts)}
    return shell(json.dumps(article), 'type="application/ld+json"')


def script_built(texts):
    """The text is encoded, so that only running the script gives it."""
    encoded = "".join(f"<p>{escape(text)}" for text in texts).encode("ascii", "ignore").hex()
    return shell(f"root.innerHTML = '{encoded}'.replace(/../g, pair => String.fromCharCode('0x' + pair))")
