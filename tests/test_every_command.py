"""The same kinds of fault, for each command that reads sentences."""

import gzip
import json
import os
import resource
import subprocess
from pathlib import Path

import pytest
import typer

from aligncombo.cli.main import app
from conftest import cli, command, fails, program

FAST = "--preset", "fast"
THESIS = "--method", "init"
FOR_PAIRS = {
    "align": ("align", *FAST),
    "table": ("table", *FAST, "--format", "jsonl"),
    "view": ("view", *FAST),
    "pivot": ("pivot", "--format", "jsonl"),
    "recognize": ("recognize", *THESIS),
    "rank": ("rank",),
    "stats": ("stats", "--json"),
    "convert": ("convert", "--format", "jsonl"),
}
FOR_GOLD = {
    "evaluate": ("evaluate", *FAST, "--json"),
    "train": ("train", *FAST),
    "experiment": ("experiment", *FAST),
    "agreement": ("agreement", "--json"),
    "table": ("table", "--format", "jsonl"),
    "view": ("view",),
    "stats": ("stats", "--json"),
    "convert": ("convert", "--format", "jsonl"),
}
WITH_PLUGINS = ("align", "table", "view", "evaluate", "train", "experiment")
PAIRS = [
    ("The café closed, sadly.", "The café shut, sadly."),
    ("The café shut, sadly.", "The café shut, sadly."),
    ("The field is NULL", "The field is nan"),
    ("We bought a car", "We purchased a car"),
    ("We purchased a car", "We purchased a car"),
]
CLEAN = "".join(f"{a}\t{b}\n" for a, b in PAIRS)
SAVED = {
    "bars": CLEAN.replace("\t", "||| ").encode(),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "excel": ("My pairs;\n\nSource;Target\n" + CLEAN.replace("\t", ";") + ";\n").encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
}


def arguments(name, path, *more, commands=FOR_PAIRS):
    head, *flags = commands.get(name) or FOR_GOLD.get(name) or (name,)
    places = {
        "convert": ["out"],
        "stats": [],
        "agreement": [path],
        "experiment": [path, "-o", "out"],
    }
    return head, path, *places.get(name, ["-o", "out"]), *flags, *more


def run(name, path, *more, commands=FOR_PAIRS):
    """What the command wrote, and its warnings."""
    found = cli(*arguments(name, path, *more, commands=commands))
    return Path("out").read_text("utf-8") if Path("out").is_file() else found.out, found.warnings


def rows(text):
    return list(map(json.loads, text.splitlines()))


@pytest.mark.parametrize("name", FOR_PAIRS)
def test_a_file_as_people_save_it_gives_the_clean_result(name, file):
    clean, _ = run(name, file("in", CLEAN))
    assert clean
    for kind, content in SAVED.items():
        found, _ = run(name, file("in", content))
        if (name, kind) == ("recognize", "excel"):  # a verdict has no text, so named columns stay
            theirs = [{"Source": source, "Target": target} for source, target in PAIRS]
            assert rows(found) == [a | b for a, b in zip(rows(clean), theirs, strict=True)]
        else:
            assert found == clean


def test_sentences_as_people_save_them(file):
    text = "The café closed.\n\nWe bought\u2028a car\n"
    clean, _ = run("paraphrase", file("in", text))
    assert [row["source"] for row in rows(clean)] == text.split("\n")[:3]
    for encoding in ("utf-8-sig", "utf-16"):
        assert (
            run("paraphrase", file("in", text.replace("\n", "\r\n").encode(encoding)))[0] == clean
        )


def test_a_pile_as_people_save_it(file):
    text = "When does the café open?\n\nWhen does the café open today?\nWhen does the café open\n"
    clean, _ = run("pair", file("in", text), *FAST)
    assert ([0], [3]) in [(row["source_places"], row["target_places"]) for row in rows(clean)]
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        saved = file("in", text.replace("\n", "\r\n").encode(encoding))
        assert run("pair", saved, *FAST)[0] == clean


def test_a_document_as_people_save_it(file):
    text = "The café opens at nine.\n\nIt closes at six.\n"
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        saved = file("saved", text.replace("\n", "\r\n").encode(encoding))
        out, _ = run("diff", file("in", text), saved, *FAST)
        assert [row["status"] for row in rows(out)] == ["same", "same"]


@pytest.mark.parametrize("name", ["align", "recognize", "convert", "rank"])
def test_each_row_comes_out_in_its_place(name, file):
    pairs = [("a\nb", "a b"), ("rain fell", ""), ("zorp blick", "quux"), ("x\u2028NULL", "None")]
    lines = (json.dumps({"source": a, "target": b}) + "\n" for a, b in pairs)
    out, warnings = run(name, file("in", "".join(lines)))
    assert [row["id"] for row in rows(out)] == ["1", "2", "3", "4"]
    assert name == "convert" or ["in, line 2" in warning for warning in warnings] == [True]


@pytest.mark.parametrize("name", ["table", "view", "pivot", "stats"])
def test_an_empty_side_is_named_and_the_rest_goes_on(name, file):
    out, warnings = run(name, file("in", CLEAN + "rain fell\t\n"))
    assert out and "NaN" not in out.split("<script")[0]
    assert ["in, line 6" in warning for warning in warnings] == [True]


@pytest.mark.parametrize("name", ["align", "table", "view", "recognize", "rank", "stats"])
def test_text_without_spaces_gets_a_warning(name, file):
    _, warnings = run(name, file("in", CLEAN + "猫が寝る\t猫が眠る\n"))
    assert ["line 6" in warning and "no spaces" in warning for warning in warnings] == [True]


@pytest.mark.parametrize("name", sorted({*FOR_PAIRS, "paraphrase"} - {"convert"}))
def test_a_sentence_past_the_limit(name, file):
    path = file("in", CLEAN + "word " * 2001 + "\tb\n")
    with fails("in, line 6.*limit of 2,000"):
        run(name, path)
    if name not in ("rank", "stats"):
        assert "skipped in all" in run(name, path, "--on-error", "skip")[1][-1]


@pytest.mark.parametrize("name", sorted({*FOR_PAIRS, *FOR_GOLD}))
def test_one_column_and_a_cut_gzip_file(name, file):
    if name not in ("train", "experiment"):
        file("out", "earlier")
    cause = "2 raw texts" if name == "table" else "one column, as in 'It rained'"
    with fails(rf"{cause}.*She gave up. \|\|\| She quit."):
        run(name, file("in", "It rained\nWe left\n"))
    with fails("in: the gzip data is cut short"):
        run(name, file("in", SAVED["gzip"][:-12]))
    assert not Path("out").exists() or Path("out").read_text() == "earlier"


@pytest.mark.parametrize("name", FOR_GOLD)
def test_gold_that_counts_from_one(name, file):
    path = file("in", "cats sleep\tfelines doze\t1-1 2-2\n")
    with fails("in, line 1.*index 2 is out of range.*--one-based"):
        run(name, path, commands=FOR_GOLD)


@pytest.mark.parametrize("name", sorted(FOR_GOLD.keys() - {"train", "experiment"}))
def test_only_ascii_spaces_split_gold(name, file):
    line = "it costs 5\u00a0000 euros\tthe price is 5000 dollars\t3-4\n"
    single, _ = run(name, file("in", line), commands=FOR_GOLD)
    assert run(name, file("in", line.replace(" ", "  ")), commands=FOR_GOLD)[0] == single
    given = {
        "source": line.split("\t")[0].split(" "),
        "target": line.split("\t")[1],
        "links": "3-4",
    }
    assert run(name, file("in", json.dumps(given)), commands=FOR_GOLD)[0] == single


@pytest.mark.parametrize("name", WITH_PLUGINS)
def test_a_plugin_that_raises_is_named_with_the_pair(name, file):
    code = """from aligncombo.sdk import Aligner, hookimpl
class Frail(Aligner):
    name = "frail"
    def propose(self, pair):
        return [] if 1 / (pair.id != "2") else []
aligncombo_aligners = hookimpl(lambda: [Frail])"""
    flags = ["--plugin", file("frail.py", code), "--aligners", "frail"]
    flags += [] if name in ("train", "experiment") else ["--no-validate"]
    with fails("frail.*pair 2.*ZeroDivisionError"):
        run(name, file("in", CLEAN.replace("\n", "\t0-0\n")), *flags)


@pytest.mark.parametrize("name", ["recognize", "convert", "stats"])
def test_a_group_gives_three_pairs(name, file):
    out, _ = run(name, file("in", "g\tprices rose\ng\tprices went up\ng\tcosts increased\n"))
    assert (json.loads(out)["pairs"] if name == "stats" else len(rows(out))) == 3


@pytest.mark.parametrize("name", ["recognize", "paraphrase", "pivot"])
def test_the_same_bytes_under_another_hash_seed_and_two_jobs(name, file):
    path = file("in", (CLEAN + "go go go\trun run run\n") * 35)
    here, _ = run(name, path)
    assert not program(*arguments(name, path, "--jobs", 2), env={"PYTHONHASHSEED": "7"}).returncode
    assert Path("out").read_text("utf-8") == here


@pytest.mark.parametrize("name", [*WITH_PLUGINS, "recognize"])
def test_offline_with_an_empty_cache(name, file, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    # English and French need no download: see test_offline.py.
    default = {name: (name,) if name == "recognize" else (name, "--preset", "best", "--lang", "de")}
    path = file("in", CLEAN.replace("\n", "\t0-0\n"))
    ended = program(*arguments(name, path, commands=default), env=offline)
    ways = ("--method init", "--encoder") if name == "recognize" else ("--preset fast", ".encoder=")
    assert ended.returncode == 2 and all(way in ended.stderr for way in ways)


@pytest.mark.parametrize("name", sorted({*FOR_PAIRS, *FOR_GOLD, "paraphrase"}))
def test_an_endless_line_is_refused_within_a_gigabyte(name, file):
    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    path = file("in", gzip.compress(b"word " * 2_000_000, 1) * 300)
    ended = program(*arguments(name, path), preexec_fn=capped)
    assert ended.returncode == 2 and "in, line 1: past the limit" in ended.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("name", ["recognize", "stats", "convert"])  # each writes its own way
def test_a_full_disk_and_a_closed_pipe(name, file):
    flags = ["-" if part == "out" else part for part in arguments(name, file("in", CLEAN))]
    with open("/dev/full", "w") as full:
        ended = subprocess.run(command(*flags), stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1) and "No space" in ended.stderr
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run(command(*flags), stdout=writer, stderr=subprocess.PIPE).stderr == b""
    os.close(writer)


def test_help_lists_every_command_once_under_its_job():
    jobs = [block.splitlines() for block in program("--help").stdout.split("\n\n")[3:]]
    listed = {own[0]: [line.split()[0] for line in own[1:] if line[2] != " "] for own in jobs}
    assert listed["Make paraphrase tables:"] == ["table", "pivot", "lookup", "convert"]
    assert sorted(sum(listed.values(), [])) == sorted(typer.main.get_command(app).commands)
