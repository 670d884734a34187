"""The user's rows and columns come back unchanged, as other libraries read them."""

import csv
import datetime
import decimal
import json
import pickle
from pathlib import Path

import joblib
import openpyxl
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest

import aligncombo
from conftest import cli, fails, loaded, texts

THEIRS = {
    "ref": ["007", "008", "1e5"],
    "sentence1": ["She gave up.", "It doesn’t rain.", "=1+1"],
    "sentence2": ["She quit.", "", "two"],
    "score": ["-5", 'a, "b"\nc', "NA"],
    "label": ["1", "0", "0"],
}
SHEETS = ["csv", "tsv", "xlsx", "parquet"]
DETAILS = ["link_probabilities", "source_offsets", "target_offsets"]
FAST = "--preset", "fast"
pytestmark = pytest.mark.filterwarnings("ignore:.*is empty")


def save(columns, name):
    frame, kind = pandas.DataFrame(columns), Path(name).suffix
    if kind == ".parquet":
        frame.to_parquet(name)
    elif kind == ".xlsx":
        book = openpyxl.Workbook()
        for row in [list(columns), *frame.values.tolist()]:
            book.active.append(row)
        for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
        book.save(name)
    else:
        frame.to_csv(name, sep="," if kind == ".csv" else "\t", index=False)
    return name


def columns_of(name):
    kind = Path(name).suffix
    if kind == ".parquet":
        return pyarrow.parquet.read_table(name).to_pydict()
    if kind == ".xlsx":
        sheet = openpyxl.load_workbook(name).active
        assert not [cell for row in sheet for cell in row if cell.data_type == "f"]
        rows = list(sheet.values)
    else:
        with open(name, encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file, delimiter="," if kind == ".csv" else "\t"))
        assert not [cell for row in rows for cell in row if cell.startswith("=")]
        rows = [[cell.removeprefix(" ") for cell in row] for row in rows]
    return {name: list(cells) for name, *cells in zip(*rows, strict=True)}


def filled(cells):
    return ["" if cell is None else cell for cell in cells]


@pytest.mark.parametrize("written", SHEETS)
@pytest.mark.parametrize("read", SHEETS)
def test_align_keeps_every_row_and_column(read, written, file):
    cli("align", save(THEIRS, f"in.{read}"), *FAST, "--id-column", "ref", "-o", f"out.{written}")
    found = columns_of(f"out.{written}")
    theirs = ["ref", "sentence1", "sentence2", "input_score", "label"]
    if written in ("csv", "tsv"):
        assert list(found) == ["id", "source", "target", "links", *theirs, "score", "phrases"]
        assert found["id"] == THEIRS["ref"] and found["source"][0] == "She gave up ."
    else:
        details = DETAILS if written == "parquet" else []
        assert list(found) == [*theirs, "links", "score", "phrases", *details]
    assert [filled(found[name]) for name in theirs] == list(THEIRS.values())
    assert float(found["score"][0]) == loaded("fast").align("She gave up.", "She quit.").score
    if written == "parquet":
        assert found["links"][0] == [[0, 0], [1, 1], [2, 1], [3, 2]]
        assert found["phrases"][0][0]["source_text"] == "gave up"
    else:
        assert (found["links"][0], found["phrases"][0]) == ("0-0 1-1 2-1 3-2", "gave up = quit")


@pytest.mark.parametrize("suffix", SHEETS)
def test_a_sheet_of_results_gives_the_table_of_its_pairs(suffix, file):
    pairs = {"source": ["Sadly, she gave up."], "target": ["Sadly, she quit."]}
    cli("align", save(pairs, "in.csv"), *FAST, "-o", f"out.{suffix}")
    rows = cli("table", f"out.{suffix}", "-o", "-", *(FAST if "sv" not in suffix else ())).rows
    assert [(row["source"], row["target"]) for row in rows][0] == ("gave up", "quit")
    if "sv" not in suffix:  # its links count tokens that it does not hold
        with fails("needs links"):
            cli("evaluate", f"out.{suffix}", *FAST)


def test_parquet_keeps_its_types(file):
    noon = datetime.datetime(2026, 1, 2, 12, 30, 1, 5)
    theirs = pyarrow.table(
        {
            "q1": ["she gave up", None],
            "q2": ["she quit", None],
            'n "x"': pyarrow.array([7, None], pyarrow.int16()),
            "big": [2**62 + 1, 0],
            "ratio": [0.1, float("inf")],
            "price": [decimal.Decimal("1.10"), None],
            "at": [noon, None],
            "zoned": pyarrow.array([noon, None], pyarrow.timestamp("us", "UTC")),
            "day": [noon.date(), None],
            "tags": [["a", "b"], []],
            "meta": [{"k": 1}, None],
            "raw": [b"\x00\xff'", None],
            "nothing": pyarrow.array([None, None], pyarrow.float64()),
        }
    )
    pyarrow.parquet.write_table(theirs, "in.parquet")
    cli("align", "in.parquet", "--columns", "q1,q2", *FAST, "-o", "out.parquet")
    found = pyarrow.parquet.read_table("out.parquet").select(theirs.column_names)
    assert found.to_pydict() == theirs.to_pydict()
    assert [found[name].type for name in ('n "x"', "nothing")] == ["int16", "double"]


def test_a_workbook_as_people_keep_it(file):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Pairs")
    for row in (["Our pairs"], [], ["id", "Source", "Target", "seen"], [7, 2026, "next year"]):
        sheet.append(row)
    sheet.append([8, "a\tcar", "an auto", datetime.date(2026, 1, 2)])
    sheet["A4"].number_format = "000"
    book.save("in.xlsx")
    rows = cli("convert", "in.xlsx", "-", "--sheet", "pairs").rows
    assert [(row["id"], row["source"]) for row in rows] == [("007", "2026"), ("8", "a\tcar")]
    cli("align", "in.xlsx", "--sheet", "Pairs", *FAST, "-o", "out.xlsx")
    assert columns_of("out.xlsx")["seen"] == [None, datetime.datetime(2026, 1, 2)]
    with fails("unknown sheet 'x'; choose from: Sheet, Pairs"):
        cli("convert", "in.xlsx", "-", "--sheet", "x")
    with fails("one column"), pytest.warns(match="only the sheet 'Sheet' is read; --sheet"):
        aligncombo.evaluate("in.xlsx", "in.xlsx")


@pytest.mark.parametrize("name", ["in.xlsx", "in.parquet"])
def test_a_damaged_file(name, file):
    file(name, Path(save(THEIRS, name)).read_bytes()[:300])
    with fails(f"{name}: .*damaged"):
        cli("convert", name, "-")


def test_json_lines_keep_their_keys_and_our_probabilities(file):
    given = {"id": "a", "q": "she gave up", "r": "she quit", "meta": {"k": [1]}, "score": 3}
    aligned = cli("align", file("a.jsonl", json.dumps(given)), "--columns", "q,r", *FAST)
    (row,) = aligned.rows
    assert (row["q"], row["meta"], row["input_score"]) == ("she gave up", {"k": [1]}, 3)
    assert cli("convert", file("b.jsonl", aligned.out), "-").out == aligned.out
    (turned,) = cli("convert", "b.jsonl", "-", "--swap").rows[0]["phrases"]
    assert (turned["source_text"], turned["source_span"]) == ("quit", [1, 2])


def test_probabilities_and_offsets_are_read_back_as_ours(file):
    given = {"source": "Zoë  gave up, alas", "target": "alas, Zoë quit", "big": 2**70}
    aligned = cli("align", file("a.jsonl", json.dumps(given)), *FAST)
    (row,) = aligned.rows
    assert row["big"] == 2**70
    for side in ("source", "target"):
        assert [given[side][a:b] for a, b in row[f"{side}_offsets"]] == row[side]
    chances = dict(zip(map(tuple, row["links"]), row["link_probabilities"], strict=True))
    assert len(set(chances.values())) > 1 and all(0 < p <= 1 for p in chances.values())

    (turned,) = cli("convert", file("b.jsonl", aligned.out), "-", "--swap").rows
    assert turned["source_offsets"] == row["target_offsets"]
    assert turned["link_probabilities"] == [chances[i, j] for j, i in turned["links"]]
    assert "offsets" not in cli("convert", "b.jsonl", "-", "--format", "csv").out
    assert "input_source_offsets" not in cli("align", "b.jsonl", *FAST).out

    row["links"].pop()
    (edited,) = cli("convert", file("c.jsonl", json.dumps(row)), "-").rows
    assert "link_probabilities" not in edited


def test_a_users_own_offsets_stay_theirs(file):
    given = {"source": "she gave up", "target": "she quit", "source_offsets": "p. 3"}
    (row,) = cli("align", file("a.jsonl", json.dumps(given)), *FAST).rows
    assert row["input_source_offsets"] == "p. 3"


def test_a_key_that_comes_late_gets_its_column(file):
    rows = [{"source": "a", "target": "b"}] * 1500 + [{"source": "a", "target": "b", "x": "y"}]
    cli("convert", file("a.jsonl", "\n".join(map(json.dumps, rows))), "out.csv")
    assert columns_of("out.csv")["x"] == [""] * 1500 + ["y"]


def test_a_skipped_row_keeps_its_cells(file):
    name = file("a.csv", "source,target,note\na,b,c\nd,e,f,g\n")
    cli("align", name, *FAST, "--on-error", "skip", "-o", "out.xlsx")
    found = columns_of("out.xlsx")
    assert (found["note"], found["column_4"]) == (["c", "f"], [None, "g"])


def test_parquet_is_a_table_unless_rows_are_asked_for(file):
    cli("convert", save(THEIRS, "in.csv"), "out.parquet", "--format", "rows-parquet")
    assert columns_of("out.parquet") == THEIRS
    with fails("not an aligncombo table.*rows-parquet"):
        cli("convert", "out.parquet", "again.parquet")


@pytest.mark.parametrize("suffix", SHEETS)
def test_the_other_commands_write_sheets(suffix, file):
    name, out = save(THEIRS, f"in.{suffix}"), f"out.{suffix}"
    cli("recognize", name, "--method", "base1", "-o", out)
    found = columns_of(out)
    assert found["input_label"] == THEIRS["label"] and found["ref"] == THEIRS["ref"]
    assert found["label"] == ["paraphrase", "not_paraphrase", "paraphrase"]
    cli("rank", name, "--method", "bleu", "-o", out)
    assert [str(rank) for rank in filled(columns_of(out)["rank"])] == ["1", "", "1"]
    with fails("sheet"):
        cli("view", name, "-o", out)


@pytest.mark.parametrize("name", ["in.csv", "in.xlsx"])
def test_paraphrase_reads_one_column(name, file):
    theirs = {"intent": ["time", "none"], "utterance": ["We need a lot of time.", ""]}
    cli("paraphrase", save(theirs, name), "-o", "out.parquet")
    found = columns_of("out.parquet")
    assert list(found) == ["intent", "utterance", "paraphrases"] and not found["paraphrases"][1]
    assert found["paraphrases"][0][0]["text"].endswith("time.")


def test_a_pandas_frame(fast):
    frame = pandas.DataFrame(
        {"a": [None, "she gave up", 12], "b": ["hi", "she quit", pandas.NA], "score": [1, 2, 3]},
        index=["x", "x", "z"],
    )
    found = fast.align_frame(frame, "a", "b")
    assert list(found)[:6] == ["a", "b", "input_score", "links", "score", "phrases"]
    assert len(found["link_probabilities"].iloc[1]) == 3
    assert found["target_offsets"].iloc[1] == [[0, 3], [4, 8]]
    assert list(found.index) == ["x", "x", "z"] and list(frame) == ["a", "b", "score"]
    assert found["links"].tolist() == [[], [[0, 0], [1, 1], [2, 1]], []]
    assert fast.align_frame(frame[:0], "a", "b").shape == (0, 9)
    with fails("unknown column 'c'; choose from: a, b, score"):
        fast.align_frame(frame, "a", "c")


def test_a_polars_frame(fast):
    frame = polars.DataFrame({"source": [None, "she gave up"], "target": ["hi", "she quit"]})
    assert fast.align_frame(frame)["phrases"].to_list()[1][0]["target_text"] == "quit"
    assert fast.align_frame(frame[:0]).shape == (0, 8)
    judged = aligncombo.load_recognizer(method="base1").recognize_frame(frame)
    assert judged["label"].to_list() == ["not_paraphrase", "paraphrase"]


def test_dicts_reach_their_results(fast):
    given = {"id": 7, "sentence1": "she gave up", "sentence2": "she quit", "by": "Ann"}
    first, second = fast.align_all([given, {"source": float("nan"), "target": "a"}], jobs=2)
    assert (first.id, first.row.columns, texts(first)) == ("7", given, {("gave up", "quit")})
    assert (second.id, second.row.origin, second.links) == ("2", "pair 2", [])


def test_pipelines_pickle(fast):
    expected = fast.align("she gave up", "she quit")
    assert pickle.dumps(fast) == pickle.dumps(aligncombo.load("fast"))
    one, other = (pickle.loads(pickle.dumps(fast)) for _ in "ab")
    one.adapt([("she gave up", "she zorped")] * 50)
    assert other.align("she gave up", "she quit") == expected
    assert (other.signature, pickle.dumps(one) == pickle.dumps(other)) == (fast.signature, False)
    task = joblib.delayed(fast.align)("she gave up", "she quit")
    assert joblib.Parallel(2)([task]) == [expected]
    recognizer = pickle.loads(pickle.dumps(aligncombo.load_recognizer(method="base1")))
    assert recognizer.recognize("a", "b").label == "paraphrase"


def test_any_job_runs_on_a_cluster(file):
    distributed = pytest.importorskip("distributed")
    name = file("a.tsv", "she gave up\tshe quit\n" * 400)
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **local) as cluster:
        for job in (("align", name, *FAST), ("recognize", name, "--method", "base1")):
            assert cli(*job, "--scheduler", cluster.scheduler_address).out == cli(*job).out


def test_the_terminal_and_notebooks_show_the_text_as_typed(file, fast):
    both = "It doesn’t (really) ra\xadin, Ann.", "It isn't raining!"
    shown = cli("align", file("a.tsv", "\t".join(both)), *FAST, "--format", "text").out
    assert shown.splitlines()[1:3] == [text.replace("\xad", "") for text in both]
    assert "does</span><span" in fast.align(*both)._repr_html_()
