"""Kinds of fault that users of other aligners report, as `align` and `evaluate` meet them."""

import gzip
import json
import os
import signal
import subprocess
import time
import unicodedata
from pathlib import Path

import pytest

import aligncombo
from aligncombo.alignment.plan import PRESETS
from aligncombo.evaluation.gold import gold_records
from aligncombo.sdk import Aligner
from conftest import alone, cli, command, fails, loaded, program, texts

every_preset = pytest.mark.parametrize("preset", PRESETS)
quick_presets = pytest.mark.parametrize("preset", [p for p in PRESETS if p != "large"])


def align(*arguments):
    return cli("align", *arguments, "--preset", "fast")


@quick_presets
def test_an_empty_side_keeps_its_row(preset, file):
    run = cli(
        "align", file("a.tsv", "a cat\ta cat\nrain fell\t\na dog\ta dog\n"), "--preset", preset
    )
    assert [(row["id"], len(row["links"])) for row in run.rows] == [("1", 2), ("2", 0), ("3", 2)]
    assert len(run.warnings) == 1 and "a.tsv, line 2" in run.warnings[0]


@pytest.mark.parametrize("space", [" ", "  "])
@quick_presets
def test_only_ascii_spaces_split_tokens(space, preset, file):
    line = "it costs 5\u00a0000 euros\tthe price is 5000 euros".replace(" ", space)
    (gold,) = gold_records(file("gold.tsv", f"{line}\t3-4\n"))
    assert (gold.source[3], gold.target[4]) == ("euros", "euros")
    assert [3, 4] in cli("align", file("a.tsv", line), "--tokenized", "--preset", preset).rows[0][
        "links"
    ]


def test_as_many_records_come_out_as_went_in(file):
    assert len(align(file("a.jsonl", json.dumps({"source": "a\nb", "target": "a b"}))).rows) == 1
    assert len(align(file("a.tsv", "a\u2028b\x85c\x0cd\ta b\r\nc\tc\r\n"), "--tokenized").rows) == 2


@quick_presets
def test_nothing_is_cut_from_a_long_pair(preset):
    sentence = "the farmer sold {} sheep at the market , and".split()
    words = [word.format(k) for k in range(90) for word in sentence][:-3]
    result = loaded(preset).align(
        [*words, "bought", "a", "car"], [*words, "bought", "a", "vehicle"]
    )
    assert (899, 899) in result.links
    assert sum(i == j for i, j in result.links) > 880


@pytest.mark.parametrize("words", [2001, 2_000_000])
def test_a_sentence_past_the_limit(words, file):
    name = file("a.tsv", f"a\ta\n{'word ' * words}\tb\nc\tc\n")
    with fails("a.tsv, line 2.*limit of 2,000"):
        align(name)
    run = align(name, "--on-error", "skip")
    assert [len(row["links"]) for row in run.rows] == [1, 0, 1]
    assert run.warnings[-1] == "1 pair skipped in all"


def test_a_repetitive_pair_at_the_limit(fast):
    assert len(fast.align(["the", "car"] * 1000, ["a", "vehicle"] * 1000).source) == 2000


@every_preset
def test_unknown_words_give_a_row(preset):
    assert loaded(preset).align("zorp blick", "quux").target == ("quux",)


def test_null_and_nan_are_ordinary_words(file):
    (row,) = align(
        file("a.csv", "the field is NULL nan None NA,the field is empty nan None NA")
    ).rows
    assert row["source"][3:] == ["NULL", "nan", "None", "NA"] and [4, 4] in row["links"]


def test_one_column(file):
    with fails(r"one column, as in 'Well, it rained.'.*She gave up. \|\|\| She quit."):
        align(file("a.txt", "Well, it rained.\nSo, we left.\n"))


def test_one_based_gold(file):
    name = file("gold.tsv", "cats sleep\tfelines doze\t1-1 2-2\n")
    with fails("line 1.*index 2 is out of range.*--one-based"):
        cli("evaluate", name, "--preset", "fast")
    assert cli("convert", name, "-", "--format", "pharaoh", "--one-based").out == "0-0 1-1\n"


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("0-0\n", "1 lines of links for 2 pairs, so pair 2"),
        ("a b\tc\t0-0\n", "ends after 1 pairs"),
        ("a b\tc\t0-0\nd x\tf\t0-0\n", "line 2: the source differs.*token 1: 'x' against 'e'"),
        ("0-0 0-1\n0-1\n", "exchanged.*--swap-system"),
        ("c\ta b\t0-0\nf\td e\t0-1\n", "exchanged.*--swap-system"),
    ],
)
def test_a_system_for_other_sentences_gets_no_score(system, message, file):
    gold = file("gold.tsv", "a b\tc\t0-0 1-0\nd e\tf\t1-0\n")
    with fails(message):
        cli("evaluate", gold, "--system", file("system.txt", system))
    if "swap" in message:
        (found,) = json.loads(
            cli("evaluate", gold, "--system", "system.txt", "--swap-system", "--json").out
        )
        assert found["link"]["precision"] == 100


@every_preset
def test_a_phrase_is_one_record_with_the_source_first(preset):
    (phrase,) = loaded(preset).align("she gave up", "she quit").phrases
    assert phrase[:6] == ((1, 3), (1, 2), "gave up", "quit", (4, 11), (4, 8))


def test_an_aligner_that_proposes_nothing():
    class Mute(Aligner):
        name = "mute"

        def propose(self, pair):
            return []

    score = aligncombo.evaluate("sample-en", aligncombo.load(aligners=[Mute], validate=False))
    for measure in (score.phrase, score.link, score.link_macro):
        assert (measure.precision, measure.recall, measure.f1) == (0, 0, 0)


@quick_presets
def test_the_same_bytes_under_any_hash_seed_jobs_and_neighbours(preset, file):
    rows = [f"{' '.join(r.source)}\t{' '.join(r.target)}\n" for r in gold_records("sample-en")]
    name = file("a.tsv", "".join([*rows * 5, "go go go\trun run run\n"]))
    flags = "align", name, "--preset", preset
    two = program(*flags, "--jobs", 2, env={"PYTHONHASHSEED": "1"})
    here = cli(*flags)
    assert two.stdout == here.out
    alone_result = loaded(preset).align("go go go", "run run run").to_dict() | {"id": "121"}
    assert here.rows[-1] == json.loads(json.dumps(alone_result))


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_sentences_tagged_together_get_what_they_get_alone(lang):
    from aligncombo.language.annotator import LAYERS, Annotator

    tag = Annotator(lang, LAYERS).sentences
    texts = ["", "a", *(record.source for record in gold_records(f"sample-{lang}"))]
    assert [s.layers for s in tag(texts)] == [tag([text])[0].layers for text in texts]


@every_preset
def test_a_dropped_clause_stays_unaligned(preset):
    result = loaded(preset).align("the shop closed . it was raining", "the store shut .")
    assert texts(result) == {("shop", "store"), ("closed", "shut")}
    assert max(i for i, _ in result.links) == 3


def test_a_group_gives_all_its_pairs_in_one_fold(file):
    from aligncombo.formats.reading import Reading, read_records
    from aligncombo.learning.folds import assign_folds

    wordings = ["prices rose", "prices went up", "costs increased"]
    table = file("a.tsv", "".join(f"g\t{wording}\n" for wording in wordings))
    for name in (table, file("a.jsonl", json.dumps({"id": "g", "sentences": wordings}))):
        assert [row["id"] for row in align(name).rows] == ["g:1-2", "g:1-3", "g:2-3"]
        assert set(assign_folds(list(read_records([name], Reading())), 3, 0)) == {0}


def test_offsets_slice_the_original_text():
    source = unicodedata.normalize("NFD", "👩‍👩‍👧 “L’été”  est  très agréable")
    target = '👩‍👩‍👧 "L\'été" est fort plaisant'
    result = alone("edit", "fr").align(source, target)
    assert [unicodedata.normalize("NFC", p.source_text) for p in result.phrases] == [
        "très",
        "agréable",
    ]
    for phrase in result.phrases:
        assert source[slice(*phrase.source_chars)] == phrase.source_text
        assert target[slice(*phrase.target_chars)] == phrase.target_text


def test_text_without_spaces(file):
    (warning,) = align(file("a.tsv", "猫が寝る\t猫が眠る\n")).warnings
    assert "no spaces" in warning and "--tokenized" in warning


@every_preset
def test_unrelated_sentences_score_low(preset):
    assert loaded(preset).align("rain fell", "she sold bread").score < 0.3
    assert loaded(preset).align("the shop closed early", "the store shut early").score > 0.6


def test_repeated_calls_load_nothing_and_agree(fast, monkeypatch):
    first = fast.align("hi", "hello")
    monkeypatch.setattr("numpy.load", None)
    assert all(fast.align("hi", "hello") == first for _ in range(100))


def assert_clean_end(code, error, expected):
    assert code == expected and "Traceback" not in error and "Exception" not in error
    assert Path("out.jsonl").read_text() == "earlier"
    assert not list(Path().glob(".aligncombo-*"))


@pytest.fixture
def long_job(file):
    file("out.jsonl", "earlier")
    return "align", file("a.tsv", "the shop closed\tthe store shut\n" * 200_000), "--preset", "fast"


def test_a_gzip_file_cut_short(long_job, file):
    cut = file("a.gz", gzip.compress(Path("a.tsv").read_bytes()[:9000])[:-20])
    run = program("align", cut, "--preset", "fast", "-o", "out.jsonl")
    assert_clean_end(run.returncode, run.stderr, 2)
    assert "cut short" in run.stderr


def test_a_full_disk(long_job):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    run = program(*long_job, "-o", "out.jsonl", preexec_fn=limit)
    assert_clean_end(run.returncode, run.stderr, 2)
    assert "out.jsonl: cannot be written" in run.stderr
    if os.path.exists("/dev/full"):
        with open("/dev/full", "w") as full:
            run = subprocess.run(command(*long_job), stdout=full, stderr=subprocess.PIPE, text=True)
        assert_clean_end(run.returncode, run.stderr, 2)


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c(jobs, long_job):
    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    arguments = command(*long_job, "-o", "out.jsonl", "--jobs", jobs)
    process = subprocess.Popen(
        arguments, stderr=subprocess.PIPE, text=True, preexec_fn=interruptible
    )
    while process.poll() is None and not any(p.stat().st_size for p in Path().glob(".align*/*/*")):
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    error = process.communicate()[1]
    assert_clean_end(process.returncode, error, 130)


def test_a_closed_pipe(long_job):
    process = subprocess.Popen(command(*long_job), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read() == b""
    process.wait()
