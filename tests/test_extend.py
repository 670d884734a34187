"""`--extend` keeps the user's file, and adds what it lacks."""

import csv
import json
from pathlib import Path

import pytest

import aligncombo
from conftest import cli, fails

LEARNED = [("couch", "sofa"), ("e-mail", "mail"), ("café", "coffee shop"), ("teh", "tea")]
MINE = "# Café terms\r\nSofa,Couch ,  settee\r\n\r\nlonely\r\nmail => mail, e mail\r\nteh => the"
ADDED = "\r\ncafé, coffee shop\r\ntea => tea, teh\r\n"


@pytest.fixture
def learned(file):
    rows = [
        json.dumps({"source": a, "target": b, "score": 0.95, "kind": "synonym", "count": 5})
        for pair in LEARNED
        for a, b in (pair, pair[::-1])
    ]
    return file("learned.jsonl", "\n".join(rows))


@pytest.mark.parametrize(
    ("mark", "codec"),
    [
        ("", "utf-8"),
        ("\ufeff", "utf-8"),
        ("\ufeff", "utf-16-le"),
        ("\ufeff", "utf-16-be"),
        ("", "cp1252"),
    ],
)
def test_the_bytes_stay_and_only_what_lacks_is_added(mark, codec, learned, file):
    file("mine.txt", (mark + MINE).encode(codec))
    cli("convert", learned, "out.txt", "--extend", "mine.txt")
    wanted = (mark + MINE + ADDED).encode(codec)
    assert Path("out.txt").read_bytes() == wanted
    cli("convert", learned, "out.txt", "--extend", "out.txt")
    assert Path("out.txt").read_bytes() == wanted


def test_from_a_corpus_and_from_python(file):
    file("mine.txt", "tv, telly\n")
    file("a.txt", "We measured the body mass index (BMI).")
    cli("table", "a.txt", "--preset", "fast", "--keep", "all", "--extend", "mine.txt", "-o", "a")
    table = aligncombo.build_table("a.txt", "fast").filter(keep="all")
    assert table.save("b", extend="mine.txt") == 2
    assert Path("a").read_text() == Path("b").read_text() == "tv, telly\nbmi, body mass index\n"


@pytest.mark.parametrize(
    ("name", "mine"),
    [
        ("elasticsearch", '{ "synonyms_set":[ {"id":"x", "synonyms":"sofa,couch"}\n ] }'),
        ("typesense", '{"items":[{"id":"x","locale":"en","synonyms":["sofa","couch"]}],"n":[1]}'),
        ("typesense", '{"items": []}'),
        ("meilisearch", '{\n    "tea": ["chai"],\n    "sofa": ["couch"], "couch": ["sofa"]\n}\n'),
    ],
)
def test_an_engines_json_only_gains_bytes(name, mine, learned, file):
    def pairs(path):
        return {entry[:2] for entry in aligncombo.load_table(path)}

    path = file(f"mine.{name}.json", mine)
    cli("convert", learned, f"out.{name}.json", "--extend", path)
    out = Path(f"out.{name}.json").read_text("utf-8")
    assert pairs(f"out.{name}.json") == pairs(path) | pairs(learned)
    rest = iter(out)
    assert all(character in rest for character in mine)
    assert out.count("couch") == max(1, mine.count("couch"))


def test_what_cannot_be_extended_is_refused(learned, file):
    file("mine.txt", "sofa, couch\n")
    with fails("in the format solr.*cannot be parquet"):
        cli("convert", learned, "out.parquet", "--extend", "mine.txt")
    with fails("a tsv table.*aligncombo convert"):
        cli("convert", learned, "out.txt", "--extend", file("a.tsv", "sofa\tcouch\n"))
    with fails("no such file to extend"):
        cli("convert", learned, "out.txt", "--extend", "mien.txt")
    with fails("would replace the input"):
        cli("convert", learned, "out.txt", "--extend", "mine.txt", "--review", "mine.txt")


def test_the_sheet_flags_the_rules_that_the_text_speaks_against(file):
    frames = "my card was {} yesterday", "why was my transfer {}", "the payment was {} at the shop"
    words = "declined", "accepted", "rejected"
    file("log.txt", "\n".join(frame.format(word) for frame in frames for word in words))
    mine = "declined, rejected\nDeclined => declined, accepted\nsofa, couch\n"
    extend = "--extend", file("mine.txt", mine), "--review", "r.csv"
    cli("table", "log.txt", "--preset", "fast", "-o", "out.txt", *extend)
    assert Path("out.txt").read_text().startswith(mine)
    with open("r.csv", encoding="utf-8-sig") as sheet:
        first, *others = csv.DictReader(sheet)
    assert (first["source"], first["target"]) == ("declined", "accepted")
    assert first["status"].endswith("the text speaks against it")
    assert "declined" in first["example"] + first["reworded"]
    assert not any("speaks against" in row["status"] for row in others)
    assert aligncombo.load_table("r.csv").lookup("declined")
