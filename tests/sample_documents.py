"""One contract in each format, with every sort of part, and a word of its own in each."""

import io
import random
import zipfile

from PIL import Image

PLACES = (
    "heading body bold link address struck raised item deep corner column row cell note".split()
)
WEB_PLACES = [*PLACES, "code", "picture", "file", "title"]
WORD_PLACES = [*PLACES, "endnote", "header", "footer", "box", "field", "inserted", "control"]
UNPRINTED_PLACES = ["comment", "picture", "equation"]
FILLER = "The parties have read each of these terms with care and have taken advice on them. " * 3


def words(seed=0):
    rng = random.Random(seed)
    places = dict.fromkeys(WEB_PLACES + WORD_PLACES + UNPRINTED_PLACES)
    return {place: "".join(rng.choices("bcdgkmnprstvz", k=6)) for place in places}


def plain(w):
    return f"{w['heading']}\n\nThe tenant pays {w['body']}\neach month.\n\n- One {w['item']}\n"


def markdown(w):
    return """---
title: {title}
...
# Lease {heading}

The tenant pays {body} and **{bold}**
each month.[^1] See [the {link}](https://example.org/{address}) ~~{struck}~~ x<sup>{raised}</sup>.

1. One {item}
   - Two {deep}

| {corner} | {column} |
|---|---|
| {row} | {cell} |

    run {code}

![{picture}]({file}.png)

[^1]: It is {note}.
""".format(**w)


def html(w):
    return """<!doctype html><title>{title}</title><h1>Lease {heading}</h1>
<p>The tenant pays {body} and <b>{bold}</b> each month. See <a href="https://example.org/{address}">
the {link}</a> <del>{struck}</del> x<sup>{raised}</sup>.
<ol><li>One {item}<ul><li>Two {deep}</ul></ol>
<table><tr><th>{corner}<th>{column}<tr><td>{row}<td>{cell}</table><pre>run {code}</pre>
<img alt="{picture}" src="{file}.png"></body></html><p>It is {note}.""".format(**w)


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, look=""):
    content = "".join(own if own.startswith("<") else run(own) for own in runs)
    return f"<w:p><w:pPr>{look}</w:pPr>{content}</w:p>"


def item(text, depth=0, numbering=1):
    look = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{numbering}"/></w:numPr>'
    return paragraph(text, look=look)


def table(*rows):
    cell = '<w:tc><w:tcPr><w:tcW w:w="2400" w:type="dxa"/></w:tcPr>{}</w:tc>'.format
    grid = '<w:gridCol w:w="2400"/>' * len(rows[0])
    lines = (f"<w:tr>{''.join(cell(paragraph(own)) for own in row)}</w:tr>" for row in rows)
    return f"<w:tbl><w:tblGrid>{grid}</w:tblGrid>{''.join(lines)}</w:tbl>"


def field(instruction, result, form=""):
    step = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return step("begin", form) + code + step("separate", "") + run(result) + step("end", "")


def picture(words):
    return f"""<w:r><w:drawing><wp:inline><wp:extent cx="300000" cy="300000"/>
<wp:docPr id="1" name="Picture" descr="{words}"/><a:graphic><a:graphicData uri="{_PICTURE}">
<pic:pic><pic:nvPicPr><pic:cNvPr id="1" name="p"/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill>
<a:blip r:embed="image"/></pic:blipFill><pic:spPr/></pic:pic></a:graphicData></a:graphic>
</wp:inline></w:drawing></w:r>"""


def png(colour):
    Image.new("RGB", (8, 8), colour).save(data := io.BytesIO(), "png")
    return data.getvalue()


def word(w, colour="red", filler=1):
    by = 'w:author="A" w:date="2020-01-01T00:00:00Z"'
    body = [
        paragraph(f"Lease {w['heading']}", look='<w:pStyle w:val="Titre1"/>'),
        paragraph(
            f"The tenant pays {w['body']} and ",
            run(w["bold"], "<w:b/>"),
            " each month.",
            '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
            '<w:footnoteReference w:id="2"/></w:r>',
            " See ",
            f'<w:hyperlink r:id="link">{run("the " + w["link"])}</w:hyperlink>',
            " ",
            run(w["struck"], "<w:strike/>"),
            " x",
            run(w["raised"], '<w:vertAlign w:val="superscript"/>'),
            ".",
        ),
        item(f"One {w['item']}"),
        item(f"Two {w['deep']}", 1),
        table([w["corner"], w["column"]], [w["row"], w["cell"]]),
        *[paragraph(FILLER)] * filler,
        paragraph(
            "Signed by ",
            field("MERGEFIELD name", w["field"]),
            f'<w:ins w:id="1" {by}>{run(" " + w["inserted"])}</w:ins>',
            f'<w:del w:id="2" {by}><w:r><w:delText> gone</w:delText></w:r></w:del>' * (filler == 1),
            f"<w:sdt><w:sdtPr/><w:sdtContent>{run(' ' + w['control'])}</w:sdtContent></w:sdt>",
            '<w:r><w:endnoteReference w:id="2"/></w:r><w:r><w:commentReference w:id="2"/></w:r>',
        ),
        paragraph(f"<m:oMath><m:r><m:t>{w['equation']}</m:t></m:r></m:oMath>"),
        paragraph(
            picture(w["picture"]),
            '<w:r><w:pict><v:rect style="width:200pt;height:40pt"><v:textbox><w:txbxContent>'
            f"{paragraph('Boxed ' + w['box'])}</w:txbxContent></v:textbox></v:rect></w:pict></w:r>",
        ),
        '<w:sectPr><w:headerReference w:type="default" r:id="header"/>'
        '<w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/>'
        '<w:pgMar w:top="1440" w:bottom="1440" w:left="1440" w:right="1440" w:header="708" '
        'w:footer="708"/></w:sectPr>',
    ]
    small = run(f" It is {w['note']}.", '<w:sz w:val="16"/>')
    rules = '<w:{0} w:type="separator" w:id="0"><w:p/></w:{0}>'
    rules += '<w:{0} w:type="continuationSeparator" w:id="1"><w:p/></w:{0}>'
    note = (rules + '<w:{0} w:id="2">{1}</w:{0}>').format
    return docx(
        "".join(body),
        f"https://example.org/{w['address']}",
        colour,
        footnotes=note("footnote", paragraph(small)),
        endnotes=note("endnote", paragraph(f"Ends {w['endnote']}.")),
        comments=f'<w:comment w:id="2" {by}>{paragraph("Check " + w["comment"])}</w:comment>',
        header=paragraph(f"Draft {w['header']}"),
        footer=paragraph(f"Copy {w['footer']}, page ", field("PAGE", "1")),
    )


_OFFICE = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_OFFICE}/officeDocument/2006/relationships"
_PICTURE = f"{_OFFICE}/drawingml/2006/picture"
_SPACES = {
    "w": f"{_OFFICE}/wordprocessingml/2006/main",
    "r": _RELATIONS,
    "m": f"{_OFFICE}/officeDocument/2006/math",
    "a": f"{_OFFICE}/drawingml/2006/main",
    "wp": f"{_OFFICE}/drawingml/2006/wordprocessingDrawing",
    "pic": _PICTURE,
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}
_STYLES = """<w:style w:type="paragraph" w:styleId="Titre1"><w:name w:val="heading 1"/>
<w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:rPr><w:sz w:val="36"/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Gone"><w:name w:val="Gone"/><w:rPr><w:strike/></w:rPr>
</w:style>"""
_LEVEL = """<w:lvl w:ilvl="{}"><w:start w:val="1"/><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/>
<w:pPr><w:ind w:left="{}" w:hanging="500"/></w:pPr></w:lvl>""".format
_NUMBERING = f"""<w:abstractNum w:abstractNumId="0">{_LEVEL(0, "decimal", "%1.", 500)}
{_LEVEL(1, "decimal", "%1.%2", 1000)}{_LEVEL(2, "lowerRoman", "(%3)", 1400)}</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2">
<w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>
</w:num>"""


def docx(body, address="https://example.org", colour="red", strict=False, **parts):
    parts |= {"styles": _STYLES, "numbering": _NUMBERING}
    spaces = " ".join(f'xmlns:{name}="{uri}"' for name, uri in _SPACES.items())
    relation = f'<Relationship Id="{{0}}" Type="{_RELATIONS}/{{1}}" Target="{{2}}" {{3}}/>'.format
    listing = f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{{}}</Relationships>'
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    files = {
        "_rels/.rels": listing.format(relation("main", "officeDocument", "word/document.xml", "")),
        "word/_rels/document.xml.rels": listing.format(
            "".join(relation(name, name, f"{name}.xml", "") for name in parts)
            + relation("link", "hyperlink", address, 'TargetMode="External"')
            + relation("image", "image", "media/a.png", "")
        ),
    }
    types = '<Default Extension="png" ContentType="image/png"/><Default Extension="rels" '
    types += 'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    for name, content in (parts | {"document": f"<w:body>{body}</w:body>"}).items():
        root = {"header": "hdr", "footer": "ftr"}.get(name, name)
        files[f"word/{name}.xml"] = f"<w:{root} {spaces}>{content}</w:{root}>"
        own = name.replace("document", "document.main")
        types += f'<Override PartName="/word/{name}.xml" ContentType="{kind}.{own}+xml"/>'
    files["[Content_Types].xml"] = (
        f'<Types xmlns="{_OFFICE}/package/2006/content-types">{types}</Types>'
    )
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            for family in ("wordprocessingml", "officeDocument", "drawingml") if strict else ():
                text = text.replace(
                    f"{_OFFICE}/{family}/2006", f"http://purl.oclc.org/ooxml/{family}"
                )
            archive.writestr(name, text)
        archive.writestr("word/media/a.png", png(colour))
    return data.getvalue()


def pdf(*pages, annotations=""):
    """Each page is its content stream, in which /F is Helvetica and /B its bold."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>".format
    kids = " ".join(f"{3 + 2 * k} 0 R" for k in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for content in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R"
            f"/Annots[{annotations}]"
            f"/Resources<</Font<</F {font('Helvetica')}/B {font('Helvetica-Bold')}>>>>>>"
        )
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    text, places = "%PDF-1.4\n", ""
    for number, own in enumerate(objects, 1):
        places += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{own}\nendobj\n"
    size = len(objects) + 1
    text += (
        f"xref\n0 {size}\n0000000000 65535 f \n{places}"
        f"trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    )
    return text.encode("cp1252")


def lines(*texts, x=72, y=700, size=11, font="F"):
    shown = (text.replace("(", r"\(").replace(")", r"\)") for text in texts)
    return f"BT /{font} {size} Tf {x} {y} Td 14 TL {' T* '.join(f'({t}) Tj' for t in shown)} ET\n"
