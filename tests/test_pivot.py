import gzip
import itertools
import random
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest

import aligncombo
from aligncombo.core.records import Record
from aligncombo.formats.database import database
from aligncombo.formats.tables.reading import read_table
from aligncombo.language.annotator import Annotator
from aligncombo.lexicon.phrase_index import PhraseIndex
from aligncombo.tables.pivoting import consistent_phrases, count_translations, longer_phrases
from conftest import alone, cli, fails, texts


def test_phrase_extraction_agrees_with_its_brute_force_twin():
    rng = random.Random(0)
    for _ in range(200):
        links = sorted({(i, min(6, i + rng.randrange(3))) for i in rng.choices(range(7), k=6)})
        spans = [(a, b) for a, b in itertools.combinations(range(8), 2) if b - a <= 3]
        expected = {
            (a, b, c, d)
            for (a, b), (c, d) in itertools.product(spans, repeat=2)
            if all((a <= i < b) == (c <= j < d) for i, j in links)
            and {a, b - 1} <= {i for i, _ in links}
            and {c, d - 1} <= {j for _, j in links}
        }
        assert set(consistent_phrases(links, 7, 7, 3)) == expected


def test_longer_phrases_agree_with_their_brute_force_twin():
    rng, words = random.Random(0), "abcdefgh"
    spans = list(itertools.combinations(range(9), 2))
    for start, end in spans * 5:
        free = set(rng.sample(range(8), 5))
        expected = [
            " ".join(words[a:b])
            for a, b in spans
            if a <= start and end <= b and end - start < b - a <= 4
            if {*range(a, start), *range(end, b)} <= free
        ]
        assert longer_phrases(words, free, start, end, 4) == expected


def test_a_phrase_takes_in_only_the_unlinked_words_that_it_often_has():
    before = ["take"] * 6 + ["now"] * 2 + [","] * 4
    results = [
        SimpleNamespace(source=(word, "part"), target=("participer",), links=[(1, 0)])
        for word in before
    ]
    with database() as db:
        count_translations(db, results)
        found = dict(db.sql("SELECT source, backward FROM translations").fetchall())
    assert found == pytest.approx({"part": 12 / 18, "take part": 6 / 18})


def test_a_real_bitext_gives_idioms(data, file):
    with gzip.open(data / "bitext/europarl/europarl-2008.en-fr.tsv.gz", "rt") as lines:
        short = [line for line in lines if len(line) < 300]
    rows = short[:1000] + [line for line in short if "particip" in line][:300]
    table = aligncombo.pivot_table(file("bitext.tsv", "".join(rows)))
    assert {("take part", "participate"), ("participate", "take part")} <= {e[:2] for e in table}


def test_the_index_agrees_with_a_dictionary(tmp_path):
    rng = random.Random(0)
    phrase = lambda: " ".join(rng.choices("abcd", k=rng.randint(1, 4)))  # noqa: E731
    table = {(phrase(), phrase()): rng.uniform(0.001, 1) for _ in range(300)}
    table = {key: score for key, score in table.items() if key[0] != key[1]}
    PhraseIndex.build([(*key, score) for key, score in table.items()], "words").save(
        tmp_path / "i.npz"
    )
    a, b = rng.choices("abcd", k=12), rng.choices("abcd", k=9)
    (pair,), _ = Annotator("en").annotate([Record("", tuple(a), tuple(b))])
    expected = {}
    for (s0, s1), (t0, t1) in itertools.product(
        *(itertools.combinations(range(len(x) + 1), 2) for x in (a, b))
    ):
        key = " ".join(a[s0:s1]), " ".join(b[t0:t1])
        if key in table or key[::-1] in table:
            expected[s0, s1, t0, t1] = pytest.approx(
                [table.get(key, 0), table.get(key[::-1], 0)], rel=0.04
            )
    boxes, scores = PhraseIndex.load(tmp_path / "i.npz").matches(pair)
    assert dict(zip(map(tuple, boxes.tolist()), scores.tolist(), strict=True)) == expected


def test_a_large_index_comes_from_the_cache_until_its_file_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNCOMBO_CACHE", str(tmp_path / "cache"))
    rng, path = random.Random(0), tmp_path / "i.npz"
    filler = [(f"{rng.random()}", f"{rng.random()} x", 0.5) for _ in range(10_000)]
    (pair,), _ = Annotator("en").annotate([Record("", "we gave up", "we quit or yield")])
    for count, (word, start) in enumerate([("quit", 1), ("yield", 3)], 1):
        PhraseIndex.build([("gave up", word, 1.0), *filler], "words").save(path)
        for index in (PhraseIndex.load(path), PhraseIndex.load(path)):
            assert index.matches(pair)[0].tolist() == [[1, 3, start, start + 1]]
            assert index.scores([("gave up", word)]).tolist() == [[1.0, 0.0]]
        assert len(list((tmp_path / "cache/lexicons").iterdir())) == count


def test_pivoting_a_real_moses_table_gives_the_formulas_sums(data, tmp_path):
    rows = gzip.decompress((data / "tables/moses-es-en.gz").read_bytes()).splitlines(True)
    (moses := tmp_path / "sample").write_bytes(b"".join(rows[::40]))
    by_pivot, expected = defaultdict(list), defaultdict(float)
    for entry in read_table(moses):
        by_pivot[entry.source].append(entry)
    for entries in by_pivot.values():
        for a, b in itertools.permutations(entries, 2):
            expected[a.target, b.target] += a.backward * b.forward
    cli("pivot", moses, "--side", 2, "-o", tmp_path / "t.parquet")
    found = {entry[:2]: entry.forward for entry in read_table(tmp_path / "t.parquet")}
    assert found == pytest.approx(
        {k: min(1, p) for k, p in expected.items() if p >= 1e-4}, abs=1e-9
    )


def test_a_table_from_a_bitext_serves_the_aligner_and_travels_with_the_model(file):
    nouns = {"zorp": "wug", "blick": "wug", "quux": "dax", "frob": "toma", "snark": "fep"}
    verbs = {"sings": "chante", "runs": "court", "eats": "mange", "falls": "tombe"}
    rows = [f"{a} {b}\t{nouns[a]} {verbs[b]}\n" for a in nouns for b in verbs]
    cli("pivot", file("bitext.tsv", "".join(rows * 10)), "-o", "table.terp")
    assert "0.5 <p>zorp</p> <p>blick</p>\n" in Path("table.terp").read_text()
    alone("pivot", table="table.terp").save("model")
    Path("table.terp").unlink()
    assert texts(aligncombo.load("model").align("a zorp and a quux", "one frob, one blick")) == {
        ("zorp", "blick")
    }


@pytest.mark.parametrize(
    "table",
    [
        "[NN] ||| zorp out ||| blick ||| p(e|f)=0.7 p(f|e)=1.4 ||| 0-0\n",
        "0.5\nzorp out\nblick\n",
        "0.0 1.0 <p>Zorp out </p> <p>blick</p>\n",
        "zorp out\tblick\n",
    ],
)
def test_a_users_own_table(table, file):
    assert texts(alone("pivot", table=file("table", table)).align("I zorp out", "I blick")) == {
        ("zorp out", "blick")
    }


def test_a_bad_table_row_is_named(file):
    with fails("table, line 2.*looks like 0.5 <p>"):
        alone("pivot", table=file("table", "0.5 <p>a</p> <p>b</p>\n0.5 <p>a</p> b\n"))


@pytest.mark.parametrize(
    ("lang", "source", "target", "phrase"),
    [
        (
            "en",
            "They turned down the plan.",
            "The plan, they rejected.",
            ("turned down", "rejected"),
        ),
        (
            "fr",
            "Il viendra tout de suite.",
            "Immédiatement, il viendra.",
            ("tout de suite", "Immédiatement"),
        ),
    ],
)
def test_the_shipped_tables_know_idioms(lang, source, target, phrase):
    assert phrase in texts(alone("pivot", lang, rivals=True).align(source, target))


def test_unrelated_words_in_the_same_place_are_left():
    assert not alone("pivot").align("the cat sleeps", "the budget sleeps").phrases
