import gzip
import json
import math
import os
import random
import re
import subprocess
from pathlib import Path

import duckdb
import pytest

import aligncombo
from aligncombo import Entry
from aligncombo.formats.tables.engine_reading import ENGINES
from aligncombo.formats.tables.reading import TABLE_FORMATS, read_table
from conftest import cli, fails

AWKWARD = 'a|b ||| [sic] </p> => #1 1,000 & &amp; =1+1 <script> nan NULL "q" it\'s \\ été'.split()
CANNOT_HOLD = {"ppdb": {"|||"}, "terp": {"</p>"}, "solr": {"|||", "=>", "&", "\\"}}
CANNOT_HOLD["solr"] |= {"[sic]", "</p>", "#1", "&amp;", "=1+1", "<script>", '"q"'}  # edge symbols
CANNOT_HOLD |= dict.fromkeys(ENGINES, CANNOT_HOLD["solr"])
CANNOT_HOLD["rules"] = {"=>", "=1+1", "#1"}


def as_jsonl(entries):
    return "".join(json.dumps(entry._asdict()) + "\n" for entry in entries)


@pytest.mark.parametrize("name", TABLE_FORMATS)
def test_round_trip_with_awkward_phrases(name, file, capsys):
    rng, entries = random.Random(0), {}
    for _ in range(150):
        a, b = (" ".join(rng.choices(AWKWARD, k=rng.randint(1, 2))) for _ in "ab")
        p, q, n = rng.randint(1, 999) / 1000, rng.randint(1, 999) / 1000, rng.randint(1, 9)
        if a != b:
            entries[a, b] = Entry(a, b, p, q, p / 2, q / 2, n, 20, 30, links="0-0")
            entries[b, a] = Entry(b, a, q, p, q / 2, p / 2, n, 30, 20, links="0-0")
    cli("convert", file("in.jsonl", as_jsonl(entries.values())), "out", "--format", name)
    back = {entry[:2]: entry for entry in read_table("out")}
    held = {k for k in entries if not CANNOT_HOLD.get(name, set()) & {*" ".join(k).split()}}
    long = set()
    if name == "meilisearch":  # it splits at marks, and looks up three words at most
        long = {k for k in held if len(re.findall(r"\w+", k[0])) > 3}
    assert back.keys() == held - long
    if name in CANNOT_HOLD:
        assert f"{len(entries) - len(held)}  {name} cannot hold" in capsys.readouterr().err
    fields = {"solr": 2, "rules": 2, "meteor": 3, "terp": 3, "ppdb": 4}.get(name, 9)
    fields = 2 if name in ENGINES else fields
    for key in back:
        assert back[key][2:fields] == pytest.approx(entries[key][2:fields], rel=1e-4)
    if name == "moses":
        subprocess.run(["sort", "-c", "out"], env=os.environ | {"LC_ALL": "C"}, check=True)
    if name in ("tsv", "csv"):
        assert "\n=" not in Path("out").read_text()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("moses", "gave up ||| it &apos;s ||| 0.25 0.1 0.5 0.2 ||| 0-0 1-0 ||| 8 4 2\n"),
        ("ppdb", "[X] ||| gave up ||| it 's ||| p(e|f)=0.69315 p(f|e)=1.38629 ||| 0-0 1-0\n"),
        ("terp", "0.5 <p>gave up</p> <p>it 's</p>\n0.25 <p>it 's</p> <p>gave up</p>\n"),
        ("synonyms", "gave up => gave up, it's\n"),
        ("meteor", "0.5\ngave up\nit 's\n"),
    ],
)
def test_each_format_to_the_letter(name, text, file):
    entry = Entry("gave up", "it 's", 0.5, 0.25, 0.2, 0.1, 2, 4, 8, links="0-0 1-0")
    cli("convert", file("in.jsonl", as_jsonl([entry])), "out", "--format", name)
    written = Path("out").read_bytes()
    assert (gzip.decompress(written) if name == "meteor" else written).decode() == text


def test_real_tables(data):
    moses = list(read_table(data / "tables/moses-es-en.gz"))
    assert moses[2][:9] == (
        "Atlántico",
        "Atlantic",
        0.910256,
        0.541985,
        0.91579,
        0.550633,
        71,
        78,
        131,
    )
    assert (len(moses), moses[7].target) == (15117, "'s politicians")
    first = next(read_table(data / "tables/ppdb-1.0.txt"))
    assert first[:4] == pytest.approx(("67.20", "67,20", math.exp(-0.64436), math.exp(-1.20397)))
    with pytest.warns(match="1 rows were left out: rules with slots"):
        assert not list(read_table(data / "tables/ppdb-2.0.txt"))
    terp = [entry[:3] for entry in read_table(data / "tables/terp-sample.txt")]
    assert (len(terp), terp[1], terp[4]) == (
        16,
        ("sharp drop", "sharp fall", 0.2),
        ("ez", "e.z.", None),
    )


def test_ppdb_2_relations_and_missing_values(file):
    row = "[NN] ||| {} ||| -logp(e1|e2)=NA -logp(e2|e1)=0 -logp(e2|e1,LHS)=9 ||| 0-0 ||| {}\n"
    table = file(
        "t", row.format("car ||| auto", "Equivalence") + row.format("hot ||| cold", "Exclusion")
    )
    with pytest.warns(match="Exclusion"):
        assert [entry[:4] for entry in read_table(table)] == [("car", "auto", 1, None)]


@pytest.mark.parametrize(
    "rows",
    [
        "a ||| b ||| 1 1 1 1\n\nc ||| d ||| 1 x 1 1\n",
        "a ||| b ||| 1 1 1 1\n\nc ||| d\n",
        "[X] ||| a ||| b ||| p(e|f)=1\n\n[X] ||| c ||| d ||| p(e|f)=high\n",
        "[X] ||| a ||| b ||| p(e|f)=1\n\n[X] ||| c ||| d ||| p(e|f)=1 ||| 0-0 x\n",
        "1 <p>a</p> <p>b</p>\n\n1 <p></p> <p>b</p>\n",
        "a, b\n# a comment\nc => d => e\n",
        "source,target,count\na,b,1\nc,d,many\n",
        '{"source": "a", "target": "b", "count": 1}\n\n{"source": "a"}\n',
    ],
)
def test_a_malformed_row_is_named_and_the_earlier_table_stays(rows, file):
    file("out.parquet", "earlier")
    with fails("bad.txt, line 3"):
        cli("convert", file("bad.txt", rows), "out.parquet")
    assert Path("out.parquet").read_text() == "earlier"


def test_a_meteor_table_cut_short(file):
    with fails("line 4.*three lines"):
        cli("convert", file("t", "0.5\na\nb\n0.5\nc\n"), "out.parquet")


def test_a_newer_foreign_or_damaged_parquet_file(file):
    duckdb.sql("COPY (SELECT 1) TO 'new.parquet' (KV_METADATA {aligncombo_table: '99'})")
    duckdb.sql("COPY (SELECT 1) TO 'other.parquet'")
    file("cut.parquet", Path("new.parquet").read_bytes()[:40])
    for name, message in (
        ("new", "version 99.*upgrade"),
        ("other", "not an aligncombo"),
        ("cut", "cut short"),
    ):
        with fails(message):
            aligncombo.load_table(f"{name}.parquet")


@pytest.mark.parametrize("count", ['"1,200"', "1.200", "1\u00a0200", "1200.0"])
def test_a_count_with_a_thousands_mark(count, file):
    (entry,) = read_table(file("t.csv", f"source,target,count\ncar,auto,{count}\n"))
    assert entry.count == 1200


def test_rules_pasted_from_a_page(file):
    (entry,) = read_table(file("rules", "a lot of NN1 -> 5 000 NN1".replace(" ", "\u00a0")))
    assert entry[:2] == ("a lot of NN1", "5\u00a0000 NN1")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("my.rules", "big = large\n"),
        ("synonyms.txt", "# ours\nbig, large,\nalone\n"),
        ("mine", "big => large\nlarge => big,\n"),
    ],
)
def test_typed_tables_convert_to_columns(name, text, file):
    cli("convert", file(name, text), "out.csv")
    assert [entry[:2] for entry in read_table("out.csv")] == [("big", "large"), ("large", "big")]


def test_a_terp_line_with_two_numbers_is_two_entries(file):
    entries = read_table(file("t", "0.15 0.6 <p>a</p> <p>b</p>\n"))
    assert [entry[:3] for entry in entries] == [("a", "b", 0.15), ("b", "a", 0.6)]


@pytest.mark.parametrize("folder", ["lang=en", "source=news", "a=1"])
def test_a_folder_is_no_column(folder, file):
    gold = file("g.tsv", "a car\ta auto\t0-0 1-1\n")
    cli("table", gold, "-o", f"{folder}/t.parquet")
    assert [row["source"] for row in cli("convert", f"{folder}/t.parquet", "-").rows] == [
        "auto",
        "car",
    ]
    assert aligncombo.load_table(f"{folder}/t.parquet").lookup("car")[0].target == "auto"


@pytest.mark.parametrize("phrase", ["laptop", "LAPTOP", "men’s wear", "ÉTÉ"])
def test_a_look_up_ignores_letter_case(phrase, file):
    name = file("synonyms.txt", "Laptop, Found\nMen's Wear, Found\nÉté, Found\n")
    assert [entry.target for entry in aligncombo.load_table(name).lookup(phrase)] == ["Found"]
    assert cli("lookup", name, phrase).rows[0]["target"] == "Found"


@pytest.mark.parametrize("phrase", [None, 5, "\ud800"], ids=ascii)
def test_a_look_up_of_what_is_no_text(phrase, file):
    with fails("expected a phrase"):
        aligncombo.load_table(file("synonyms.txt", "a, b\n")).lookup(phrase)


@pytest.mark.parametrize("source", ["[" * 200_000, '"\\ud800"'], ids=["deep", "surrogate"])
def test_broken_json_in_a_table(source, file):
    with fails("line 1"):
        cli("convert", file("t.jsonl", f'{{"source": {source}, "target": "b"}}'), "out.parquet")


def test_counting_out_of_memory(file, monkeypatch):
    monkeypatch.setenv("ALIGNCOMBO_MEMORY", "1MB")
    with fails("out of memory.*ALIGNCOMBO_MEMORY"):
        cli("convert", file("synonyms.txt", "a, b\n"), "out.parquet")


@pytest.mark.parametrize("wrapping", ["```json\n{}\n```\n", "// from the shop\n{}\n"])
@pytest.mark.parametrize(
    "body",
    [
        '{"synonyms_set": [{"id": "1", "synonyms": "gave up => quit"}]}',
        '{"gave up": ["quit"]}',
        '{"items": [{"id": "1", "root": "gave\u00a0up", "synonyms": ["quit"]}]}',
    ],
)
def test_an_engines_json_as_it_is_copied_from_a_page(wrapping, body, file):
    entries = read_table(file("a.json", wrapping.format(body)))
    assert [entry[:2] for entry in entries] == [("gave up", "quit")]


@pytest.mark.parametrize("body", ['[\n["big", "large"],\n["a", "b"]\n]', '[{"a": "b => c"}]'])
def test_other_json_is_no_list_of_synonyms(body, file):
    with fails("a.json, line 1: .*a jsonl row looks like"):
        list(read_table(file("a.json", body)))


def test_a_term_that_has_no_synonyms_yet(file):
    with pytest.warns() as said:
        entries = list(read_table(file("a.csv", "Term,Synonyms\nbed,\nsofa,couch\n")))
    assert [entry[:2] for entry in entries] == [("sofa", "couch")]
    assert "1 rows were left out: only one term" in str(said[-1].message)
