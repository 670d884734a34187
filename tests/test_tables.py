import csv
import json
import random
import subprocess
import threading
import time
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

import aligncombo
from aligncombo.core.atoms import atoms
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.tables.reading import read_table
from aligncombo.language.tokens import normal_form
from aligncombo.meaning.phrase_kinds import Kinds
from conftest import cli, command, fails, need


def table(path):
    return {entry[:2]: entry for entry in read_table(path)}


def gold(*pairs):
    """Rows in which the two phrases, in a sentence of their own, are linked word to word."""
    return "".join(f"note n{k} {a}\tnote n{k} {b}\t0-0 1-1 2-2\n" for k, (a, b) in enumerate(pairs))


def test_counts_and_weights_agree_with_a_plain_count(data, file):
    records = [
        r
        for r in gold_records("mtref-dev")[:400]
        if all(t == normal_form(t) for t in r.source + r.target)
    ]
    cli(
        "convert",
        file(
            "a.jsonl",
            "".join(
                json.dumps({"source": r.source, "target": r.target, "links": sorted(r.links)})
                + "\n"
                for r in records
            ),
        ),
        "a.tsv",
    )
    cli("table", "a.tsv", "-o", "t.parquet", "--min-pair-score", 0)
    phrases, words = Counter(), Counter()
    for r in records + [r.swapped() for r in records]:
        phrases.update(
            (" ".join(r.source[a:b]), " ".join(r.target[c:d]))
            for a, b, c, d in atoms(r.links)
            if max(b - a, d - c) <= 6
        )
        words.update((r.source[i], r.target[j]) for i, j in r.links)
        for word in (w for i, w in enumerate(r.source) if i not in dict(r.links)):
            words.update([(word, ""), ("", word)])
    kept = {
        k: n
        for k, n in phrases.items()
        if k[0] != k[1] and all(any(map(str.isalnum, p)) for p in k)
    }
    plain = [k for k in kept if "".join(k).replace(" ", "").isalpha()]
    found, totals, word_totals = table("t.parquet"), Counter(), Counter()
    grown = {key: entry.count for key, entry in found.items() if "grown" in entry.evidence}
    plain, kept = [key for key in plain if key not in grown], kept | grown
    for counts, sums in ((kept, totals), (words, word_totals)):
        for (first, _), n in counts.items():
            sums[first] += n
    assert {key: entry.count for key, entry in found.items()} == kept
    assert len(plain) > 1000
    for source, target in plain:
        entry, weight = found[source, target], 1.0
        links = [tuple(map(int, link.split("-"))) for link in entry.links.split()]
        for j, word in enumerate(target.split()):
            given = [source.split()[i] for i, k in links if k == j] or [""]
            weight *= sum(words[g, word] / word_totals[g] or 1e-7 for g in given) / len(given)
        n = kept[source, target]
        assert (entry.count, entry.forward, entry.backward) == (
            n,
            n / totals[source],
            n / totals[target],
        )
        assert entry.lex_forward == pytest.approx(weight, rel=1e-3)
        assert entry.lex_forward == found[target, source].lex_backward
        assert all(source in a and target in b for a, b in entry.examples)


def test_raw_pairs_and_align_output_give_the_same_table(file):
    wordings = ["the shop closed early", "the store shut early", "the store closed soon"]
    rows = [f"g{k}\t{start} {w}\n" for k, start in enumerate(("today", "again")) for w in wordings]
    cli("table", file("raw.tsv", "".join(rows)), "-o", "a.parquet", "--preset", "fast")
    cli("align", "raw.tsv", "-o", "aligned.jsonl", "--preset", "fast")
    cli("table", "aligned.jsonl", "-o", "b.parquet")
    assert Path("a.parquet").read_bytes() == Path("b.parquet").read_bytes()
    entry = table("a.parquet")["store", "shop"]
    assert (entry.count, entry.groups) == (4, 2)
    assert entry.examples[1] == ["again the store shut early", "again the shop closed early"]


def test_one_sentence_paired_with_several_is_one_group(file):
    rows = "".join(f"my car {end}\tmy auto {other}\t0-0 1-1\n" for end, other in ("xa", "xb", "xc"))
    cli("table", file("a.tsv", rows), "-o", "t.parquet")
    assert table("t.parquet")["car", "auto"][6:10] == (3, 3, 3, 1)


def test_nothing_comes_from_unrelated_sentences(file, capsys):
    cli("table", file("a.tsv", "rain fell\tshe sold bread\n"), "-o", "t.parquet")
    assert not table("t.parquet") and "1  pairs with a score under 0.3" in capsys.readouterr().err


def test_merging_adds_counts_and_works_probabilities_out_again(file):
    cli("table", file("a.tsv", gold(*[("car", "auto")] * 2)), "-o", "a.parquet")
    cli(
        "table",
        file("b.tsv", gold(*[("auto", "car")] * 3, *[("car", "vehicle")] * 5)),
        "-o",
        "b.moses",
    )
    cli("convert", "a.parquet", "b.moses", "merged.parquet")
    entry = table("merged.parquet")["car", "auto"]
    assert (entry.count, entry.forward, entry.backward, entry.source_count) == (5, 0.5, 1, 10)


def test_lookup(file):
    cli(
        "table",
        file("a.tsv", gold(("car", "automobile"), ("car", "thing"), ("big", "large"))),
        "-o",
        "t[1].parquet",
    )
    first, second = (aligncombo.load_table("t[1].parquet").lookup(" Car") for _ in "12")
    assert first == second and [entry.target for entry in first] == ["automobile", "thing"]
    assert [row["target"] for row in cli("lookup", "t[1].parquet", "large").rows] == ["big"]
    text = aligncombo.load_table(file("t.txt", "0.5 <p>did n't</p> <p>failed to</p>\n"))
    assert [entry.target for entry in text.lookup("didn’t")] == ["failed to"] and not text.lookup(
        "x"
    )


@pytest.mark.parametrize(
    ("lang", "source", "target", "kind"),
    [
        ("en", "gave up", "quit", None),
        ("en", "holiday", "holidays", "inflection"),
        ("en", "made", "making", "inflection"),
        ("en", "decide", "decision", "derivation"),
        ("en", "colour", "color", "spelling"),
        ("en", "kilometres", "kilometers", "spelling"),
        ("en", "timbre", "timber", None),
        ("en", "e-mail", "email", "spelling"),
        ("en", "3", "three", "number"),
        ("en", "a", "the", "function word"),
        ("en", "the car", "car", "added word"),
        ("en", "it", "china", "pronoun"),
        ("en", "blk", "black", "abbreviation"),
        ("en", "in", "inch", "abbreviation"),
        ("en", "us", "united states", "abbreviation"),
        ("en", "hd", "hdd", None),
        ("en", "http", "https", None),
        ("en", "dvd", "dvds", "inflection"),
        ("en", "big", "bigger", "inflection"),
        ("en", "kx-ts600", "kxts600", "model number"),
        ("en", "1.5", "15", "number"),
        ("de", "kindern", "kinder", "inflection"),
        ("fr", "ami", "amie", "inflection"),
        ("fr", "mangeait", "mangé", "inflection"),
        ("fr", "voiture", "automobile", None),
    ],
)
def test_kinds(lang, source, target, kind):
    assert Kinds(lang).of(source, target, False) == kind


PAIRS = [
    ("buy", "purchase"),
    ("increase", "decrease"),
    ("Kyoto", "Tokyo"),
    ("a", "the"),
    ("cat", "cats"),
    ("=1+1", "sum"),
]


def test_synonyms_are_strict_and_moses_is_broad(file, capsys):
    corpus = file("a.tsv", gold(*PAIRS * 4))
    cli("table", corpus, "-o", "synonyms.txt")
    assert Path("synonyms.txt").read_text() == "buy, purchase\n"
    assert "2  entries of the kind name" in capsys.readouterr().err
    cli("table", corpus, "-o", "t.moses")
    assert len(table("t.moses")) == 12


@pytest.mark.parametrize(
    ("flags", "sources"),
    [
        (["--keep", "Inflections,function-word"], "a cat"),
        (
            ["--keep", "all", "--drop", "name,contextual,number", "--stopwords", "stop.txt"],
            "=1+1 buy cat",
        ),
        (["--min-count", 5], ""),
    ],
)
def test_filters(flags, sources, file):
    file("stop.txt", "# articles\nThe\n")
    cli("table", file("a.tsv", gold(*PAIRS * 4)), "-o", "t.tsv", *flags)
    assert " ".join(a for a, b in table("t.tsv") if a < b) == sources


def test_marks_survive_rebuilds_and_a_save_from_excel(file):
    build = "table", file("a.tsv", gold(*PAIRS * 4)), "-o", "synonyms.txt", "--review", "review.csv"
    cli(*build)
    header, *rows = csv.reader(Path("review.csv").read_text("utf-8-sig").splitlines())
    for row in rows:
        row[0] = {"buy": "No", "kyoto": " Accept"}.get(row[1], "")
        row[1], row[4] = "05-mai", row[4].replace(".", ",")
        row.append("à revoir" if row[2] == "cats" else "")
    with open("review.csv", "w", encoding="cp1252", newline="") as out:
        csv.writer(out, delimiter=";").writerows([[*header, "Note"], *rows[::-1]])
    cli("table", file("other.tsv", gold(("big", "large"))), *build[2:])
    for _ in range(2):
        cli(*build)
        assert Path("synonyms.txt").read_text() == "kyoto, tokyo\n"
    assert "à revoir" in Path("review.csv").read_text("utf-8")


def test_a_workbook_keeps_text_as_text_and_names_an_unclear_mark(file):
    build = (
        "table",
        file("a.tsv", gold(*PAIRS * 4)),
        "-o",
        "synonyms.txt",
        "--review",
        "review.xlsx",
    )
    cli(*build)
    book = openpyxl.load_workbook("review.xlsx")
    assert [cell.data_type for cell in book.active["B"] if cell.value == "=1+1"] == ["s"]
    (row,) = (cell.row for cell in book.active["B"] if cell.value == "buy")
    for mark in ("reject", "perhaps"):
        book.active[f"A{row}"] = mark
        book.save("review.xlsx")
        if mark == "reject":
            cli(*build)
    with fails(f"review.xlsx, row {row}: the mark 'perhaps'"):
        cli(*build)
    assert Path("synonyms.txt").read_text() == ""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Four shards of pairs, and the table that one job makes of them."""
    folder, rng = tmp_path_factory.mktemp("corpus"), random.Random(0)
    drawn = rng.choices(gold_records("sample-en"), k=4000)
    rows = (f"{k} {' '.join(r.source)}\t{k} {' '.join(r.target)}\n" for k, r in enumerate(drawn))
    (folder / "pairs.tsv").write_text("".join(rows))
    arguments = "table", folder / "pairs.tsv", "--preset", "fast", "-o"
    cli(*arguments, folder / "one.parquet")
    return arguments, (folder / "one.parquet").read_bytes()


def test_two_jobs_give_the_same_bytes(corpus, tmp_path):
    cli(*corpus[0], tmp_path / "t.parquet", "--jobs", 2)
    assert (tmp_path / "t.parquet").read_bytes() == corpus[1]
    assert [path.name for path in tmp_path.iterdir()] == ["t.parquet"]


def wait_for_a_shard(folder, running=lambda: True):
    while running() and not list(folder.glob("*.work/done/[0-9]*")):
        time.sleep(0.01)


def test_a_killed_run_goes_on_and_gives_the_same_bytes(corpus, tmp_path, capsys):
    (out := tmp_path / "t.parquet").write_text("earlier")
    process = subprocess.Popen(command(*corpus[0], out))
    wait_for_a_shard(tmp_path, lambda: process.poll() is None)
    process.kill()
    process.wait()
    assert out.read_text() == "earlier"
    cli(*corpus[0], out)
    assert "Going on from" in capsys.readouterr().err and out.read_bytes() == corpus[1]


def test_shards_of_other_settings_are_not_reused(file, monkeypatch):
    monkeypatch.setattr("aligncombo.tables.work.WorkFolder.remove", lambda *_, **__: None)
    cli("table", file("a.tsv", gold(("car", "auto"))), "-o", "t.parquet")
    cli("table", file("a.tsv", gold(("big", "large"))), "-o", "t.parquet")
    assert set(table("t.parquet")) == {("big", "large"), ("large", "big")}


def test_dask_with_a_worker_killed_gives_the_same_bytes(corpus, tmp_path):
    import importlib.util

    need(importlib.util.find_spec("distributed"), "needs the cluster extra")
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        victim = cluster.workers[0].process.process._process

        def kill():
            wait_for_a_shard(tmp_path)
            victim.kill()

        threading.Thread(target=kill, daemon=True).start()
        cli(*corpus[0], tmp_path / "t.parquet", "--scheduler", cluster.scheduler_address)
        assert victim.exitcode == -9
    assert (tmp_path / "t.parquet").read_bytes() == corpus[1]
