"""Edits: that they turn the source into the target, where they are cut, and their output."""

import csv
import json
import random
import subprocess
import sys

import pytest

import aligncombo

WORDS = "the The a of in cat cats dog sat sits mat red big quickly Paris and , . ( ) 10".split()


@pytest.fixture(scope="module")
def fast():
    return aligncombo.load("fast")


def applied(result):
    """The source without the edits' old words, and with the new ones put in their places."""
    gone = [k for edit in result.edits if edit.source_span for k in range(*edit.source_span)]
    assert len(gone) == len(set(gone))
    tokens = [token for k, token in enumerate(result.source) if k not in gone]
    for edit in sorted((e for e in result.edits if e.target_span), key=lambda e: e.target_span):
        tokens[edit.target_span.start : edit.target_span.start] = edit.target_text.split()
    return tuple(tokens)


def revised(tokens, rng, times):
    tokens = list(tokens)
    for _ in range(times):
        start = rng.randint(0, len(tokens))
        end = start + rng.randint(0, 3)
        old, tokens[start:end] = tokens[start:end], rng.choices(WORDS, k=rng.randint(0, 2))
        if rng.random() < 0.4:
            place = rng.randint(0, len(tokens))
            tokens[place:place] = old
    return tokens


@pytest.mark.filterwarnings("ignore::aligncombo.AligncomboWarning")
def test_the_edits_turn_the_source_into_the_target(fast):
    rng = random.Random(0)
    sources = [rng.choices(WORDS, k=rng.randint(0, 20)) for _ in range(300)]
    pairs = [(source, revised(source, rng, rng.randint(0, 6))) for source in sources]
    long = rng.choices(WORDS, k=400)
    pairs += [(long, revised(long, rng, 60)), ([], []), (["a"], []), ([], ["a"]), (["A"], ["a"])]
    for result in fast.align_all(pairs, edits=True):
        assert applied(result) == result.target
        for edit in result.edits:
            assert 0 <= edit.same_meaning <= 1
            if edit.source_text == edit.target_text:
                assert edit.kind == "moved"


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("She left.", "She left.", []),
        ("We met in paris.", "We met in Paris.", [("paris", "Paris")]),
        ("He bought a car.", "He bought a red car.", [(None, "red")]),
        ("It is very cold here.", "It is cold here.", [("very", None)]),
        (
            "The old car often stops here.",
            "The old cars often stop here.",
            [("car", "cars"), ("stops", "stop")],
        ),
        (
            "She signed on Monday the long lease of the house.",
            "She signed the long lease of the house on Monday.",
            [("on Monday", "on Monday")],
        ),
    ],
)
def test_edits_are_cut_as_a_person_would(fast, source, target, expected):
    edits = fast.align(source, target, edits=True).edits
    assert [(edit.source_text, edit.target_text) for edit in edits] == expected
    for edit in edits:
        assert edit.source_text == (edit.source_chars and source[slice(*edit.source_chars)])
        assert edit.target_text == (edit.target_chars and target[slice(*edit.target_chars)])


def test_edits_are_left_out_unless_asked_for(fast):
    result = fast.align("He bought a car.", "He bought a red car.")
    assert result.edits is None
    assert "edits" not in result.to_dict()


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_frame_gets_a_column_of_edits(fast, library):
    frame = pytest.importorskip(library).DataFrame(
        {"source": ["A car.", "A car.", "A red car."], "target": ["A car.", "A red car.", "A car."]}
    )
    edits = fast.align_frame(frame, edits=True)["edits"].to_list()
    assert [[edit["target_text"] for edit in own] for own in edits] == [[], ["red"], [None]]


def align(tmp_path, name, *options):
    pairs, output = tmp_path / "pairs.tsv", tmp_path / name
    pairs.write_text("source\ttarget\nHe bought a car.\tHe bought a red car.\n", "utf-8")
    command = ["align", pairs, "--preset", "fast", "--edits", "-o", output, *options]
    done = subprocess.run(
        [sys.executable, "-m", "aligncombo", *command], capture_output=True, text=True, check=False
    )
    return done, output


def test_json_lines_hold_the_edits(tmp_path):
    _, output = align(tmp_path, "out.jsonl")
    (edit,) = json.loads(output.read_text("utf-8"))["edits"]
    assert (edit["source_span"], edit["target_span"]) == (None, [3, 4])
    assert (edit["target_text"], edit["target_chars"]) == ("red", [12, 15])


def test_sheets_and_the_terminal_show_the_edits(fast, tmp_path):
    import duckdb

    from aligncombo.formats.writing import write_results
    from aligncombo.report.terminal import show_results

    results = [fast.align("He bought a car.", "He bought a red car.", edits=True)]
    write_results(results, tmp_path / "out.csv", "csv")
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    assert row["edits"].endswith(": {+red+}")
    write_results(results, tmp_path / "out.parquet", "parquet")
    [([edit],)] = duckdb.read_parquet(str(tmp_path / "out.parquet")).select("edits").fetchall()
    assert (edit["source_span"], edit["target_span"]) == (None, [3, 4])
    with (tmp_path / "out.txt").open("w", encoding="utf-8") as out:
        show_results(results, out)
    assert "{+red+}" in (tmp_path / "out.txt").read_text("utf-8")


def test_a_format_of_links_alone_refuses_edits(tmp_path):
    done, output = align(tmp_path, "out.links")
    assert done.returncode != 0
    assert "no place for --edits" in done.stderr
    assert not output.exists()
