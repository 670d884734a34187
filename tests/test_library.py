"""Python does what the commands do."""

import csv
import json
import pickle
from pathlib import Path

import openpyxl
import pandas
import polars
import pytest

import aligncombo
from conftest import cli, fails

ROWS = [
    ("my car", "my auto", "0-0 1-1"),
    ("the car is red", "the auto is red", "0-0 1-1 2-2 3-3"),
    ("a big dog", "a large dog", "0-0 1-1 2-2"),
    ("he is in town", "he is at town", "0-0 1-1 2-2 3-3"),
]
DICTS = [dict(zip(("source", "target", "links"), row, strict=True)) for row in ROWS]
TUPLES = [(a, b, [tuple(map(int, x.split("-"))) for x in own.split()]) for a, b, own in ROWS]


def tsv(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def phrases(table):
    return {entry[:2] for entry in table if entry.source < entry.target}


@pytest.fixture
def gold(file):
    return file("g.tsv", tsv(ROWS))


@pytest.fixture(scope="module")
def table():
    return aligncombo.build_table(TUPLES)


@pytest.mark.parametrize("given", [DICTS, pandas.DataFrame(DICTS), polars.DataFrame(DICTS)])
def test_every_kind_of_input(given, gold, table):
    assert list(aligncombo.build_table(given)) == list(table)
    assert aligncombo.stats(given) == json.loads(cli("stats", gold, "--json").out)
    assert aligncombo.agreement(given, gold).phrase.f1 == 100


def test_results_and_aligned_frames_give_the_table_of_their_sentences(fast):
    pairs = [("Well, she bought a car.", "Well, she purchased a car.")]
    table = aligncombo.build_table(pairs, fast)
    assert phrases(table) == {("bought", "purchased")}
    assert list(aligncombo.build_table(fast.align_all(pairs))) == list(table)
    frame = fast.align_frame(pandas.DataFrame(pairs, columns=["source", "target"]))
    assert list(aligncombo.build_table(frame, fast)) == list(table)
    with fails("pipeline is for en"):
        aligncombo.build_table(pairs, fast, lang="fr")


def test_save_gives_the_commands_bytes(gold, table):
    for suffix in ("parquet", "moses", "solr", "csv", "moses", "parquet"):
        cli("table", gold, "-o", f"cli.{suffix}")
        table.save(f"py.{suffix}")
        assert Path(f"py.{suffix}").read_bytes() == Path(f"cli.{suffix}").read_bytes()
    assert table.save("t.terp") == 4 and table.filter(keep="all").save("t.terp") == 6
    assert table.save("t.xlsx", review="r.csv") == table.save("t.xlsx", review="r.csv") == 6
    assert list(aligncombo.load_table("t.xlsx")) == list(table)


def test_filters_add_up_and_leave_the_table_as_it_is(table):
    assert phrases(table.filter(min_count=2)) == {("auto", "car")}
    fewer = table.filter(drop="function-word").filter(stopwords=["Car"])
    assert phrases(fewer) == {("big", "large")} and not fewer.lookup("car")
    assert len(table.filter(keep="function word").filter(keep=["name"])) == 0
    assert [e.target for e in table.filter(lambda entry: entry.source == "big")] == ["large"]
    assert list(pickle.loads(pickle.dumps(fewer))) == list(fewer)
    assert len(table) == len(table.to_dataframe()) == 6


def test_merging_adds_counts(table):
    merged = table.merge(table.filter(min_count=2))
    assert (merged.lookup("car")[0].count, merged.lookup("big")[0].count) == (4, 1)
    with fails("en and fr"):
        table.merge(aligncombo.build_table(TUPLES, lang="fr"))


def test_another_tools_table_is_scored_only_in_the_filtered_copy(file):
    theirs = aligncombo.load_table(file("t.csv", "source,target\ncar,cars\ncar,cars\nin,at\n"))
    assert [entry[:2] for entry in theirs.filter(keep="inflection")] == [("car", "cars")]
    assert {entry.kind for entry in theirs} == {None} and theirs.save("o.tsv") == 2


def test_pivoting(file):
    moses = "car ||| voiture ||| 0.5 1 1 1\nauto ||| voiture ||| 0.5 1 1 1\n"
    table = aligncombo.pivot_table(file("t.moses", moses))
    assert [entry[:3] for entry in table] == [("auto", "car", 0.5), ("car", "auto", 0.5)]
    cli("pivot", "t.moses", "-o", "p.csv")
    cli("pivot", "t.moses", "-o", "p.xlsx")
    assert len(pandas.read_csv("p.csv")) == openpyxl.load_workbook("p.xlsx").active.max_row - 1 == 2
    bitext = [("car", "voiture"), ("auto", "voiture"), ("dog", "chien")] * 5
    assert phrases(aligncombo.pivot_table(bitext)) == {("auto", "car")}


def test_stats_in_workers(gold):
    found = json.loads(cli("stats", gold, "--json", "--lang", "de", "--jobs", 2).out)
    assert found == aligncombo.stats(TUPLES, "de") and found["tokens"] == 26


def test_comparing_systems(gold, file):
    half = file("half.tsv", tsv((a, b, "0-0 1-1") for a, b, _ in ROWS))
    whole, partial = aligncombo.compare(DICTS, {"whole": TUPLES, "half": half}, report="r.html")
    assert (whole.link.recall, partial.link.recall) == (100, pytest.approx(800 / 13))
    assert "whole" in partial.p_values and "half" in Path("r.html").read_text("utf-8")
    cli("evaluate", gold, "--system", gold, "--system", half, "-o", "s.csv")
    rows = list(csv.DictReader(Path("s.csv").read_text().splitlines()))
    assert [float(row["link_recall"]) for row in rows] == [100, partial.link.recall]
    with fails("stands for a sheet"):
        cli("evaluate", gold, "--system", half, "--report", "r.xlsx")
    with fails("stands for a sheet"):
        cli("train", gold, "--task", "paraphrase", "-o", "m", "--plot", "p.csv")


def test_rankers_from_a_frame_and_from_a_named_sheet(file):
    rows = [
        (f"We saw {n} cars.", candidate, mark, mark)
        for n in ("two", "six", "ten")
        for candidate, mark in ((f"We saw {n} autos.", 1.0), (f"Cars {n} of of.", 0.25))
    ]
    frame = pandas.DataFrame(rows, columns=["source", "candidate", "grammaticality", "meaning"])
    with pandas.ExcelWriter("j.xlsx") as book:
        frame[["source"]].to_excel(book, sheet_name="notes")
        frame.to_excel(book, sheet_name="marks", index=False)
    aligncombo.train_rankers(frame, methods="svr-base").save("m")
    found = aligncombo.evaluate_rankers(rows, "m")["svr-base"]
    how = "--task", "generation", "--model", "m", "--sheet", "marks"
    cli("evaluate", "j.xlsx", *how, "-o", "s.xlsx")
    assert list(pandas.read_excel("s.xlsx").iloc[0])[:-1] == ["svr-base", *found, len(rows)]
    with fails("the judgements.*is not a mark"):
        aligncombo.train_rankers([("a", "b", 7, 1)])


def test_an_experiment(file):
    from aligncombo.evaluation.datasets import datasets
    from aligncombo.evaluation.gold import gold_records

    name = next(name for name, own in datasets().items() if own.lang == "en" and not own.url)
    pairs = [(r.source, r.target, r.links) for r in gold_records(name)]
    findings = aligncombo.run_experiment(
        pairs[:12], pairs[12:18], "fast", aligners=["em", "edit"], folds=2
    )
    findings.save("out")
    stored = json.loads(Path("out/results.json").read_text())
    assert (stored["train_pairs"], stored["test_pairs"]) == (12, 6) and "title" not in stored
