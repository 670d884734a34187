"""Workbooks, documents and text files as other programs save them, and as they read ours."""

import datetime
import decimal
import json
import zipfile
from pathlib import Path

import docx
import duckdb
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from python_calamine import CalamineWorkbook

import aligncombo
from aligncombo.formats.documents import read_prose
from conftest import cli, fails

pytestmark = pytest.mark.filterwarnings("error::aligncombo.AligncomboWarning")
SHEET = "xl/worksheets/sheet1.xml"
GOLD = "".join(
    f"{k}\tthe {a} {k}\tthe {b} {k}\t0-0 1-1 2-2\n"
    for k, (a, b) in enumerate([("car", "auto"), ("sofa", "couch")] * 4)
)


def rewrite(name, part, old, pieces):
    """Put the pieces in the place of `old`, in one part of an archive."""
    with zipfile.ZipFile(name) as archive:
        parts = {own: archive.read(own) for own in archive.namelist()}
    before, after = parts.pop(part).split(old)
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for own, data in parts.items():
            archive.writestr(own, data)
        with archive.open(part, "w") as out:
            out.writelines([before, *pieces, after])


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in [("source", "target"), *rows]:
        book.active.append(row)
    book.save("in.xlsx")
    return "in.xlsx"


def pairs(name):
    run = cli("convert", name, "-")
    assert not run.warnings
    return [(row["source"], row["target"]) for row in run.rows]


def review(name="r.xlsx"):
    Path("g.tsv").write_text(GOLD)
    cli("table", "g.tsv", "-o", "synonyms.txt", "--review", name)
    return Path("synonyms.txt").read_text()


def row_of(sheet, word):
    (row,) = (row for row in sheet if word in (row[1].value, row[2].value))
    return row


TYPED = [
    (datetime.datetime(2026, 3, 4), "dd/mm/yyyy"),
    (0.5, "0%"),
    (0.5, '#,##0.00 "€"'),
    (7, "000"),
    ("7", "General"),
    (True, "General"),
    (datetime.time(9, 30), "h:mm"),
    ("VRAI", "General"),
    ("a_x005F_x000D_b", "General"),
    (7, "0.0"),
]


@pytest.mark.parametrize("others", [[], ["Notes"]])
def test_a_reviewers_values_follow_their_row(others, file):
    review()
    book = openpyxl.load_workbook("r.xlsx")
    sheet = book.active
    sheet.move_range("A2:M2", rows=2)
    sheet.insert_rows(1)
    sheet["A1"] = datetime.datetime(2026, 1, 2)
    number = next(c.row for c in sheet["B"][:9] if c.value in ("sofa", "couch"))
    for k, (value, shown) in enumerate(TYPED, 14):
        sheet.cell(2, k, f"mine {k}" if k < 13 + len(TYPED) else None)
        sheet.cell(number, k, value).number_format = shown
    sheet["A1048576"].number_format = "0.0"
    for title in others:
        book.create_sheet(title)
    book.save("r.xlsx")
    for _ in range(2):
        review()
        sheet = openpyxl.load_workbook("r.xlsx")["review"]
        assert [(c.value, c.number_format) for c in row_of(sheet, "sofa")[13:]] == TYPED
        assert [c.value for c in row_of(sheet, "car")[13:]] == [None] * len(TYPED)
        assert sheet["A1"].value == datetime.datetime(2026, 1, 2)


def test_a_reviewers_other_sheets_stay(file):
    assert "sofa" in review()
    book = openpyxl.load_workbook("r.xlsx")
    row_of(book.active, "sofa")[0].value = "reject"
    book.active.title = "Entries"
    notes = book.create_sheet("Notes", 0)
    notes.append(["Rejected", '=COUNTIF(Entries!A:A,"reject")', datetime.datetime(2026, 1, 2)])
    notes["A1"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("Hidden").sheet_state = "hidden"
    book.save("r.xlsx")
    assert "sofa" not in review() + review()
    saved = openpyxl.load_workbook("r.xlsx")
    assert saved.sheetnames == ["Notes", "Entries", "Hidden"]
    assert list(saved["Notes"].values) == list(notes.values) and saved["Notes"]["A1"].font.bold
    assert saved["Hidden"].sheet_state == "hidden"
    with zipfile.ZipFile("r.xlsx", "a") as archive:
        archive.writestr("xl/media/image1.png", b"")
    with fails("would lose its pictures"):
        review()


@pytest.mark.parametrize(("yes", "no"), [("VRAI", "FAUX"), ("WAHR", "FALSCH")])
def test_marks_in_a_spreadsheets_own_language(yes, no, file):
    review("r.csv")
    header, *lines = Path("r.csv").read_text("utf-8").splitlines()
    file("r.csv", "\n".join([header, *((no if "sofa" in row else yes) + row for row in lines)]))
    assert review("r.csv") == "auto, car\n"


def test_a_workbook_that_unpacks_to_something_huge(file):
    rewrite(workbook(("HERE", "b")), SHEET, b"HERE", [b"a" * 1_000_000] * 110)
    with fails("in.xlsx: unpacks to 110 MB"):
        pairs("in.xlsx")
    with fails("in.xlsx: unpacks to 110 MB"):
        review("in.xlsx")


def test_a_document_that_unpacks_to_something_huge(file):
    document = docx.Document()
    document.add_paragraph("HERE")
    document.save("in.docx")
    rewrite("in.docx", "word/document.xml", b"HERE", [b"word " * 200_000] * 110)
    with fails("in.docx: unpacks to 110 MB"):
        read_prose("in.docx")


def test_cells_that_hold_only_a_format_are_never_parsed(file, monkeypatch):
    empty = b'<row r="%d" ht="9"><c r="A%d" s="0"/><c r="B%d" s="0" t="n"></c></row>'
    rows = [empty % (k, k, k) for k in range(3, 50_000)]
    last = b'<row r="50000"><c r="A50000"><v>1</v></c><c r="B50000"><v>2</v></c></row></sheetData>'
    rewrite(workbook(("a car", "an auto")), SHEET, b"</sheetData>", [*rows, last])
    parser, parsed = openpyxl.worksheet._reader.WorkSheetParser, []
    parse = parser.parse_cell
    monkeypatch.setattr(parser, "parse_cell", lambda *a: parsed.append(1) or parse(*a))
    assert pairs("in.xlsx") == [("a car", "an auto"), ("1", "2")]
    assert 0 < len(parsed) < 50


@pytest.mark.parametrize("control", "\x01\x08\x1a\x1b")
def test_a_control_character_in_a_tiny_file(control, file):
    assert pairs(file("a.tsv", f"a{control} car\tan auto\n")) == [(f"a{control} car", "an auto")]


@pytest.mark.parametrize("end", ["\x1a", "\r\n\x1a"])
def test_the_end_mark_of_dos(end, file):
    assert pairs(file("a.tsv", f"a car\tan auto{end}")) == [("a car", "an auto")]


def test_a_name_in_a_script_without_spaces(file):
    name = file("a.tsv", "We met 山田太郎 in Tokyo.\tWe saw 山田太郎 in Tokyo.\n")
    assert not cli("align", name, "--preset", "fast").warnings


@pytest.mark.parametrize(
    ("head", "encoding", "text"),
    [
        ('<meta charset="iso-8859-15">', "iso-8859-15", "Un œuf coûte 5 €."),
        ("<META CHARSET=ISO-8859-1>", "cp1252", "L’œuf coûte 5 €."),
        ('<meta http-equiv="Content-Type" content="text/html; charset=koi8-r">', "koi8-r", "Да."),
        ('<?xml version="1.0" encoding="iso-8859-2"?>', "iso-8859-2", "Łódź is big."),
        ('<meta charset="iso-8859-15">', "utf-8", "Un œuf coûte 5 €."),
    ],
)
def test_html_names_its_encoding(head, encoding, text, file):
    assert read_prose(file("a.html", f"{head}<p>{text}</p>".encode(encoding))).text == text


def test_json_columns_through_parquet_twice(file):
    duckdb.sql(
        """COPY (SELECT 'a car' AS source, 'an auto' AS target, j::JSON AS j, [j::JSON] AS many,
        {'inner': j::JSON} AS nested
        FROM unnest(['{"k": [1, "é, ''x''"]}', '"text"', '1.10', 'null', NULL]) t(j))
        TO '0.parquet'"""
    )
    for k in range(2):
        cli("convert", f"{k}.parquet", f"{k + 1}.parquet", "--format", "rows-parquet")
    given = pyarrow.parquet.read_table("0.parquet")
    found = pyarrow.parquet.read_table("2.parquet").select(given.column_names)
    assert (found.to_pydict(), found.schema.types) == (given.to_pydict(), given.schema.types)


def test_a_json_object_through_parquet_twice(file):
    file("0.jsonl", json.dumps({"source": "a", "target": "b", "meta": {"k": [1]}}))
    cli("convert", "0.jsonl", "1.parquet", "--format", "rows-parquet")
    cli("convert", "1.parquet", "2.parquet", "--format", "rows-parquet")
    (meta,) = pyarrow.parquet.read_table("2.parquet").to_pydict()["meta"]
    assert json.loads(meta) == {"k": [1]}


def test_values_that_excel_would_change_are_text(file):
    texts = ["a_x000D_b", "a\rb", "_x005F_", "_x0041\r", "_x0041_x0042_"]
    theirs = {
        "source": texts,
        "target": texts,
        "old": [datetime.date(1850, 3, 1)] * 5,
        "new": [datetime.date(1950, 3, 1)] * 5,
        "long": [decimal.Decimal("0.12345678901234567891")] * 5,
        "short": [decimal.Decimal("1.10")] * 5,
    }
    pyarrow.parquet.write_table(pyarrow.table(theirs), "in.parquet")
    cli("convert", "in.parquet", "out.xlsx")
    _, *rows = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0).to_python()
    rest = ["1850-03-01", datetime.date(1950, 3, 1), "0.12345678901234567891", 1.1]
    assert rows == [[text, text, *rest] for text in texts]
    assert pairs("out.xlsx") == [(text, text) for text in texts]


def test_escapes_among_the_shared_strings_that_excel_writes(file):
    inline = b't="inlineStr"><is><t>HERE</t></is>'
    rewrite(workbook(("HERE", "b")), SHEET, inline, [b't="s"><v>0</v>'])
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    entry = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    rewrite("in.xlsx", "[Content_Types].xml", b"</Types>", [entry.encode()])
    with zipfile.ZipFile("in.xlsx", "a") as archive:
        archive.writestr(
            "xl/sharedStrings.xml",
            '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
            "<si><t>a_x005F_x000D_b_x000D_c_xD83D__xDE00_</t></si></sst>",
        )
    assert pairs("in.xlsx") == [("a_x000D_b\rc😀", "b")]


def test_a_csv_file_tells_excel_its_encoding(file):
    name = file("a.tsv", "source\ttarget\n" + "a bar\ta pub\n" * 2000 + "a café\ta bar\n")
    cli("convert", name, "out.csv")
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    assert pairs("out.csv") == pairs(name)
    assert cli("convert", name, "-", "--format", "csv").out.startswith("id,")


def test_a_table_as_csv_tells_excel_that_it_is_utf_8(file):
    cli("convert", file("t.solr", "café, bistro\n"), "t.csv")
    assert Path("t.csv").read_bytes().startswith(b"\xef\xbb\xbfsource,")
    assert [entry.target for entry in aligncombo.load_table("t.csv").lookup("bistro")] == ["café"]
