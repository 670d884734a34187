"""Whatever a reader sees or follows is in a document's blocks, and nothing else is."""

import shutil
import subprocess
import textwrap
import zipfile
from pathlib import Path

import pytest
from PIL import Image

import aligncombo
import sample_documents as sample
from aligncombo.formats.documents import from_plain, read_prose
from aligncombo.language.languages import language
from aligncombo.language.splitting import sentence_spans
from aligncombo.language.tokens import tokenize
from conftest import fails, need
from sample_documents import docx, field, item, lines, paragraph, pdf, run, table

WORDS, OTHER = sample.words(0), sample.words(1)
FORMATS = {
    "a.txt": (sample.plain, ["heading", "body", "item"]),
    "a.md": (sample.markdown, sample.WEB_PLACES),
    "a.html": (sample.html, sample.WEB_PLACES),
    "a.docx": (sample.word, sample.WORD_PLACES + sample.UNPRINTED_PLACES),
}


def changed(place):
    return WORDS | {place: OTHER[place]}


def texts(path):
    prose = read_prose(path)
    return [prose.text_of(block) for block in prose.blocks]


def outline(prose):
    return [(block.kind, block.level, prose.text_of(block)) for block in prose.blocks]


def assert_noticed(old, new, word):
    differing = [own for own in aligncombo.diff(old, new, preset="fast") if own.status != "same"]
    assert word in " ".join(own.target or "" for own in differing)


@pytest.mark.parametrize("name", FORMATS)
def test_diff_notices_a_change_in_any_one_place(name, file):
    write, places = FORMATS[name]
    old = file(name, write(WORDS))
    for place in places:
        assert_noticed(old, file(f"new-{name}", write(changed(place))), OTHER[place])


@pytest.fixture(scope="module")
def libreoffice(tmp_path_factory):
    """A folder of what LibreOffice made of each variant of the Word file."""
    need(shutil.which("soffice"), "needs soffice, as in Debian's libreoffice-writer")
    folder = tmp_path_factory.mktemp("libreoffice")
    # Without its Math module, it drops equations.
    variants = {place: changed(place) for place in FORMATS["a.docx"][1] if place != "equation"}
    for name, words in (variants | {"old": WORDS}).items():
        (folder / f"{name}.docx").write_bytes(sample.word(words | {"equation": ""}))
    files = [own.name for own in folder.iterdir()]
    for name, words in {"long": WORDS, "other": OTHER}.items():
        (folder / f"{name}.docx").write_bytes(sample.word(words, filler=25))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    for kind, names in {"docx": files, "pdf": ["long.docx", "other.docx"]}.items():
        command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", "saved"]
        subprocess.run([*command, *names], cwd=folder, check=True, capture_output=True)
    return folder / "saved"


def test_word_files_that_libreoffice_saved(libreoffice):
    old = libreoffice / "old.docx"
    assert read_prose(old) == read_prose(libreoffice.parent / "old.docx")
    for place in set(FORMATS["a.docx"][1]) - {"equation"}:
        expected = read_prose(old).text.replace(WORDS[place], OTHER[place])
        assert OTHER[place] in expected
        assert read_prose(libreoffice / f"{place}.docx").text == expected
    for place in ("note", "header", "box"):
        assert_noticed(old, libreoffice / f"{place}.docx", OTHER[place])


def test_a_pdf_that_libreoffice_made(libreoffice):
    prose = read_prose(libreoffice / "long.pdf")
    found = {prose.text_of(block): block for block in prose.blocks}
    assert prose.text.split("\n").count(sample.FILLER.strip()) == 25
    assert found[f"Lease {WORDS['heading']}"].kind == "heading"
    assert found[f"1.1 Two {WORDS['deep']}"].level == 2
    assert found[WORDS["cell"]].cell[:5] == (0, 1, 1, WORDS["row"], WORDS["column"])
    assert found[f"Copy {WORDS['footer']}, page [page]"].part == "footer"
    assert found[f"1 It is {WORDS['note']}."].part == "note"
    assert f"~~{WORDS['struck']}~~ x^({WORDS['raised']})" in prose.text
    differences = aligncombo.diff(
        libreoffice / "long.pdf", libreoffice / "other.pdf", preset="fast"
    )
    noticed = " ".join(own.target or "" for own in differences if own.status != "same")
    unnoticed = [place for place in sample.WORD_PLACES if OTHER[place] not in noticed]
    assert set(unnoticed) <= {"address"}  # which some versions do not export


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.docx"])
def test_blocks_and_marks(name, file):
    prose = read_prose(file(name, FORMATS[name][0](WORDS)))
    kinds = [(block.kind, block.level, block.label) for block in prose.blocks[:3]]
    assert kinds == [("heading", 1, ""), ("paragraph", 0, ""), ("item", 1, "1.")]
    assert prose.blocks[3].level == 2
    assert prose.blocks[7].cell[:5] == (0, 1, 1, WORDS["row"], WORDS["column"])
    marks = [(m.kind, prose.text[slice(*m.words)], m.address) for m in prose.blocks[1].marks]
    assert marks[-3:] == [
        ("link", f"the {WORDS['link']}", f"https://example.org/{WORDS['address']}"),
        ("struck", WORDS["struck"], ""),
        ("raised", WORDS["raised"], ""),
    ]
    wording = read_prose(name, wording_only=True).text
    assert f"each month. See the {WORDS['link']} ~~" in wording and "\nOne " in wording
    assert "image" not in wording and WORDS["title"] not in wording


SYMBOL = '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'
HALF = "<m:f><m:num><m:r><m:t>a+b</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
BOX = '<w:ffData><w:checkBox><w:default w:val="0"/>{}</w:checkBox></w:ffData>'.format
LIST = '<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="a"/><w:listEntry w:val="b"/>'


@pytest.mark.parametrize(
    ("runs", "seen"),
    [
        (["50 ", '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "g"], "50 µg"),
        ([run("m\uf0a3\xb3", SYMBOL)], "µ≤≥"),
        (
            [
                '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>',
                '<w:r><w:sym w:font="X" w:char="F041"/></w:r>',
            ],
            "☑[X 41]",
        ),
        ([f"<m:oMath>{HALF}</m:oMath>"], "(a+b)/2"),
        (
            [field("FORMCHECKBOX", "", BOX("")), field("FORMCHECKBOX", "", BOX("<w:checked/>"))],
            "☐☒",
        ),
        ([field("FORMDROPDOWN", "", LIST + "</w:ddList></w:ffData>")], "b"),
        (
            [field('HYPERLINK "https://a.example/x" \\l "y"', "here")],
            "here <https://a.example/x#y>",
        ),
        (["10", run("5", '<w:vertAlign w:val="superscript"/>')], "10⁵"),
        (["1", run("st", '<w:vertAlign w:val="superscript"/>')], "1st"),
        (
            ["shall", run(" n", '<w:rStyle w:val="Gone"/>'), run("ot ", "<w:dstrike/>"), "pay"],
            "shall ~~not~~ pay",
        ),
        (["shall ", run("not ", "<w:vanish/>"), run("pay", '<w:strike w:val="0"/>')], "shall pay"),
        (['<w:r><w:t>one</w:t><w:br w:type="page"/><w:t>two</w:t></w:r>'], "one two"),
        (
            ["<w:r><w:t>pay</w:t><w:lastRenderedPageBreak/><w:softHyphen/><w:t>ment</w:t></w:r>"],
            "payment",
        ),
        ([f"<w:moveFrom>{run('a')}</w:moveFrom><w:moveTo>{run('b')}</w:moveTo>"], "b"),
    ],
)
@pytest.mark.parametrize("strict", [False, True])
def test_what_word_shows(runs, seen, strict, file):
    assert texts(file("a.docx", docx(paragraph(*runs), strict=strict))) == [seen]


def test_words_automatic_numbers(file):
    depths = [(0, 1), (1, 1), (1, 1), (2, 1), (2, 1), (0, 1), (1, 1), (0, 2), (0, 2)]
    gone = item("x").replace("</w:pPr>", "<w:rPr><w:del/></w:rPr></w:pPr><w:del>")
    body = gone.replace("</w:p>", "</w:del></w:p>") + "".join(item("x", *own) for own in depths)
    labels = [block.label for block in read_prose(file("a.docx", docx(body))).blocks]
    assert labels == ["1.", "1.1", "1.2", "(i)", "(ii)", "2.", "2.1", "7.", "8."]


def test_a_field_that_never_ends_hides_nothing_after_it(file):
    begun = paragraph('<w:r><w:fldChar w:fldCharType="begin"/></w:r>')
    assert texts(file("a.docx", docx(begun + paragraph("Pay 5.")))) == ["Pay 5."]


def test_a_picture_or_an_object_that_differs(file):
    red, blue = (texts(file("a.docx", sample.word(WORDS, own))) for own in ("red", "blue"))
    (only,) = set(red) - set(blue)
    assert only.startswith("[image")
    embedded = paragraph('<w:r><w:object><o:OLEObject r:id="image"/></w:object></w:r>')
    red, blue = (texts(file("a.docx", docx(embedded, colour=own))) for own in ("red", "blue"))
    assert red != blue and red[0].startswith("[embedded object")


def test_merged_and_nested_cells(file):
    html = """<table><tr><th rowspan=2>Drug<th colspan=2>Dose<tr><th>Adult<th>Child
    <tr><td>A<td><td>5<table><tr><td>x</table>mg"""
    prose = read_prose(file("a.html", html))
    cells = {prose.text_of(block): block.cell for block in prose.blocks}
    assert cells["5"][:5] == (0, 2, 2, "A", "Dose / Child") and cells["mg"] == cells["5"]
    assert cells["x"].outer == cells["5"] and cells["Adult"][:3] == (0, 1, 1)
    word = read_prose(file("a.docx", docx(table(["Drug", "Adult", "Child"], ["A", "", "5"]))))
    assert word.blocks[-1].cell[:5] == (0, 1, 2, "A", "Child")


DEEP = "".join(f"{'  ' * k}- a\n" for k in range(30))


@pytest.mark.parametrize(
    ("name", "text", "last"),
    [
        ("a.md", "Set the <title> tag.\n\nPay 5.", "Pay 5."),
        ("a.md", "<script> is a tag.\n\nPay 5.", "<script> is a tag. Pay 5."),
        ("a.md", "Pay 5.\n\n<script>\nx = 1\n</script>\n<!-- y -->", "Pay 5."),
        ("a.md", "<!-- unclosed\n\nPay 5.", "<!-- unclosed Pay 5."),
        ("a.md", "Send it to <manager> at <address>.", "Send it to <manager> at <address>."),
        ("a.md", DEEP + "\nPay 5.", "Pay 5."),
        ("a.md", "A fee.\n\n[^1]: Refundable.", "[1] Refundable."),
        ("a.md", "10<sup>5</sup> H<sub>2</sub>O <https://a.example>", "10⁵ H₂O https://a.example"),
        ("a.md", "```\nif a:\n    b\n```", "    b"),
        ("a.html", "<style>.c{text-decoration: line-through}</style>a <i class=c>b</i>", "a ~~b~~"),
        ("a.html", "shall <span hidden>not</span> pay", "shall [hidden: not] pay"),
        ("a.html", "<input type=checkbox checked>Yes <input value=5>", "☒ Yes 5"),
        ("a.html", "<ol type=a start=2><li>x<li><p>y</ol>", "c. y"),
        ("a.html", "<ol reversed><li>x<li>y</ol>", "1. y"),
        ("a.html", "<a href=/x><i class=icon></i></a>", "/x"),
    ],
)
def test_what_markup_shows(name, text, last, file):
    assert texts(file(name, text))[-1] == last


@pytest.mark.parametrize(
    "html",
    [
        "<svg><text>{}</text></svg>",
        "<svg><circle r={}></circle></svg>",
        "<math><mfrac linethickness={}><mn>1</mn><mn>2</mn></mfrac></math>",
        "<iframe src=/{}></iframe>",
        "<a href=/{}><img src=a.png></a>",
        "<style>p::after {{content: '{}'}}</style><p>a",
        "<title>unclosed<p>{}",
    ],
)
def test_the_last_net_of_html(html, file):
    assert texts(file("a.html", html.format(1))) != texts(file("a.html", html.format(2)))


def test_wrapping_bold_and_format_change_nothing(file):
    sentence = "The tenant shall ~~not ever~~ pay the rent on the first day of each month."
    same = [
        file("a.md", sentence),
        file("b.md", textwrap.fill(sentence.replace("tenant", "**ten**ant"), 20)),
        file("a.html", sentence.replace("~~not ever~~", "<s>not</s>\n<del><b>ever </b></del>")),
    ]
    assert read_prose(same[0]) == read_prose(same[1]) == read_prose(same[2])


def test_headings_and_items_that_were_typed():
    text = (
        "Do not\n\nTake more.\n\n3. Payment\n3.1 Pay monthly.\n\nBring:\n- a pen\n- Ink\n\nThanks."
    )
    kinds = [kind for kind, _, _ in outline(from_plain(text))]
    assert kinds == "heading paragraph heading item paragraph item item paragraph".split()


def test_a_pdfs_lines_are_joined_however_they_were_wrapped(file):
    text = (
        "The payment of the deposit is due at once, and it is non-refundable unless the landlord "
        "ends the agreement before the tenant has moved in, as is set out in clause 3. No other "
        "payment is due."
    )
    for width in range(45, 90, 4):
        wrapped = textwrap.wrap(text, width)
        assert texts(file("a.pdf", pdf(lines(*wrapped)))) == [text]
        broken = pdf(lines(*wrapped[:1], y=200), lines(*wrapped[1:]))
        assert texts(file("a.pdf", broken)) == [text]
    hyphenated = lines(
        "The tenant signs the agree-", "ment and pays a sum that is non-", "refundable."
    )
    assert texts(file("a.pdf", pdf(hyphenated))) == [
        "The tenant signs the agreement and pays a sum that is non-refundable."
    ]


def test_a_pdfs_running_heads_come_once_and_hide_no_change(file):
    def pages(*fees):
        heads = (lines(f"Fee: {fee} euros", y=800) for fee in fees)
        return [
            head + lines(f"Clause {'abc'[k]} holds.", y=500) + lines(f"Page {k + 1} of 3", y=30)
            for k, head in enumerate(heads)
        ]

    assert texts(file("a.pdf", pdf(*pages(50, 50, 50)))) == [
        *(f"Clause {letter} holds." for letter in "abc"),
        "Fee: 50 euros",
        "Page [page] of [pages]",
    ]
    assert "Fee: 51 euros" in texts(file("a.pdf", pdf(*pages(50, 51, 50))))


def test_a_pdfs_headings_lists_links_and_comments(file):
    content = lines("Dosage", size=18) + lines("Do not", y=670, font="B")
    content += lines("• take more than two", "• drive", y=650) + lines("See the terms.", y=600)
    content += "100 400 m 150 450 l 200 400 l f"
    link = "<</Subtype/Link/Rect[112 598 140 611]/A<</S/URI/URI(https://a.example/t)>>>>"
    comment = "<</Subtype/Text/Rect[0 0 9 9]/Contents(Too strict?)>>"
    found = outline(read_prose(file("a.pdf", pdf(content, annotations=link + comment))))
    assert found.pop(5)[2].startswith("[drawing")
    assert found == [
        ("heading", 1, "Dosage"),
        ("heading", 2, "Do not"),
        ("item", 1, "take more than two"),
        ("item", 1, "drive"),
        ("paragraph", 0, "See the terms <https://a.example/t>."),
        ("paragraph", 0, "Too strict?"),
    ]


def test_a_value_that_moves_to_the_next_column_of_a_pdf(file):
    head = lines("Drug") + lines("Adult", x=200) + lines("Child", x=300) + lines("A", y=680)
    for x, header in {200: "Adult", 300: "Child"}.items():
        prose = read_prose(file("a.pdf", pdf(head + lines("5 mg", x=x, y=680))))
        assert prose.blocks[-1].cell[3:5] == ("A", header)


def test_a_pdfs_table_runs_on_into_the_next_page(file):
    first, second = (
        lines("Drug", y=300) + lines("Dose", x=200, y=300),
        lines("A") + lines("5", x=200),
    )
    assert read_prose(file("a.pdf", pdf(first, second))).blocks[-1].cell[:5] == (
        0,
        1,
        1,
        "A",
        "Dose",
    )


def test_bad_files_are_named(file):
    Image.new("RGB", (50, 50)).save(scan := Path(file("scan.pdf", "")))
    with zipfile.ZipFile("sheet.docx", "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    bad = {
        scan: "a scan.*OCR",
        "sheet.docx": "not a Word document",
        file("cut.docx", sample.word(WORDS)[:-300]): "not a Word document, or a damaged one",
        file("xml.docx", docx("<w:p>")): "not a Word document, or a damaged one",
        file("cut.pdf", pdf(lines("a"))[:99]): "not a PDF, or a damaged one",
        file("logo.png", sample.png("red")): "an image",
        file("old.doc", b"\xd0\xcf\x11\xe0"): "an old or locked Office file",
        file("deep.md", "> " * 200 + "a"): "line 1.*nested past the limit",
    }
    for name, cause in bad.items():
        with fails(f"{name}.*{cause}"):
            read_prose(name)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Moreau et al. [2011] measured it.", "Nobody else did."],
        ["Moreau et al. (2011) measured it.", "Nobody else did."],
        ["Use System.IO for that.", "It costs 1 200,50 € a year."],
        ["It burned twice.[2]", "It was rebuilt.[3][4]", "It stands.¹", "So it goes."],
        ["See the terms <https://a.example/A.Html?Q=1>.", "Then sign."],
        ["Pay now.", "~~Pay twice.~~", "Then sign."],
    ],
)
def test_sentence_cuts(sentences):
    text = " ".join(sentences)
    assert [text[a:b].strip() for a, b in sentence_spans(text, "en")] == sentences


def test_a_name_in_code_is_one_word():
    assert tokenize("Use System.IO.", language("en")).tokens == ("Use", "System.IO", ".")
