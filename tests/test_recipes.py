"""Runs each recipe in training/ on a few rows of its corpora, and uses what it writes."""

import functools
import gzip
import importlib
import importlib.util
import json
import sys
from itertools import islice

import numpy as np
import pytest

import aligncombo
from aligncombo.core.records import Record
from aligncombo.lexicon.lexicons import DATA, index_key
from aligncombo.lexicon.phrase_index import PhraseIndex
from aligncombo.lexicon.vectors import WordVectors
from conftest import ROOT, need, texts

sys.path.append(str(ROOT))  # training/ is not installed
from training import corpora, labelled, overlap, splits, unlabelled  # noqa: E402

ROWS = 120


def recipe(name, *needs):
    for package in needs:
        need(importlib.util.find_spec(package), f"needs {package}")
    return importlib.import_module(f"training.{name}")


@pytest.fixture(autouse=True)
def shipped_files_stay():
    def stamps():
        folders = ("aligncombo/models", "aligncombo/lexicon/data", "plugins", "docs")
        paths = (path for folder in folders for path in (ROOT / folder).rglob("*"))
        return {
            p: p.stat().st_mtime_ns for p in paths if p.suffix in (".npz", ".gz", ".json", ".svg")
        }

    before = stamps()
    yield
    assert stamps() == before


@functools.cache
def first_rows(read, paths, reading):
    return list(islice(read(paths, reading), ROWS))


@pytest.fixture
def tiny(data, monkeypatch):
    """Cuts the corpora and the gold short. The test sets are read whole first."""
    overlap.has_test_text(Record("", "", ""))
    read, judged = corpora.read_records, corpora.parabank

    def cut(paths, reading):
        return first_rows(read, tuple(paths), reading)

    def few(whole, **keep):
        gold = whole(**keep)
        return {k: own[:4] for k, own in gold.items()} if isinstance(gold, dict) else gold[:8]

    monkeypatch.setattr(corpora, "read_records", cut)
    monkeypatch.setattr(corpora, "parabank", lambda: judged()[::100])
    sets = "french for_edit_costs for_validators for_neural for_cross held_out held_out_of_cross"
    for name in sets.split():
        monkeypatch.setattr(splits, name, functools.partial(few, getattr(splits, name)))


def test_test_text_is_known_however_it_is_written(data):
    row = (data / "recognition/msrp/msr_paraphrase_test.txt").read_text("utf-8").splitlines()[9]
    tokens = row.split("\t")[4].upper().replace(".", " . ").split()
    clean, punctuation = Record("", "A zorp sang.", "A blick sang."), Record("", "...", "")
    records = [Record("", "A zorp sang.", tokens), clean, punctuation]
    assert list(overlap.without_test_text(records)) == [clean, punctuation]


def test_no_gold_that_is_learned_from_has_a_sentence_of_mtref_test(data):
    def letters(text):
        return "".join(filter(str.isalnum, "".join(text).lower()))

    def shared(records):
        return taken & {letters(side) for r in records for side in (r.source, r.target)}

    rows = (data / "alignment/multimwa/mtref-test.tsv").read_text("utf-8").splitlines()
    taken = {letters(row.split("\t")[k]) for row in rows for k in (1, 3)}
    assert shared(splits.for_validators(keep=list))
    parts = *splits.for_neural().values(), *splits.held_out().values()
    for records in (*parts, splits.for_validators(), splits.for_edit_costs()):
        assert records and not shared(records)


def test_distilled_and_labelled_text_lose_their_test_sentences(tiny):
    assert any(map(overlap.has_test_text, unlabelled.drawn("en")))
    for records in (unlabelled.text("en"), labelled.paraphrases("en", for_encoder=True)):
        assert records and not any(map(overlap.has_test_text, records))


def test_rules(tmp_path):
    recipe("rules.__main__").main(tmp_path)
    for name in ("rules.en.gz", "rules.fr.gz"):
        built, shipped = (gzip.decompress((at / name).read_bytes()) for at in (tmp_path, DATA))
        assert built == shipped


def test_lexicons(tmp_path, monkeypatch):
    lexicons = recipe("lexicons")
    # A synset's name is its place in the file, so each line is padded to 100 bytes.
    verbs = [
        "00000000 40 v 02 buy 0 purchase 0 002 ! 00000100 v 0101 + 00000000 n 0101 | get",
        "00000100 40 v 01 sell 0 000 | give",
        "00000200 31 v 02 buy 0 believe 0 000 | accept",
    ]
    senses = {"believe": [200], "buy": [0, 200], "purchase": [0], "sell": [100]}
    files = {
        "data.verb": "".join(f"{line:99}\n" for line in verbs),
        "index.verb": "".join(
            f"{word} v {len(own)} 0 {len(own)} 0 {' '.join(map(str, own))}\n"
            for word, own in senses.items()
        ),
        "verb.exc": "bought buy\n",
        "data.noun": "00000000 18 n 01 buyer 0 000 | who buys\n",
        "index.noun": "buyer n 1 0 1 0 00000000\n",
        "thesaurus": "UTF-8\nvoiture|1\n(Nom)|auto|bagnole\n",
    }
    for part in ("noun", "verb", "adj", "adv"):
        files = dict.fromkeys([f"data.{part}", f"index.{part}", f"{part}.exc"], "") | files
    for name, content in files.items():
        (tmp_path / name).write_bytes(content.encode())
    (tmp_path / "morphynet").write_bytes(gzip.compress(b"laver\tlavoir\tV\tN\toir\tsuffix\n"))
    monkeypatch.setattr(lexicons, "WORDNET", tmp_path)
    monkeypatch.setattr(lexicons, "THESAURUS", tmp_path / "thesaurus")
    monkeypatch.setattr(lexicons, "data", lambda name: tmp_path / "morphynet")
    lexicons.main(tmp_path)
    expected = {
        "synonyms.en": "buy purchase 1, bought purchase 1, buy bought 1, purchase buy 1, "
        "purchase bought 1, bought buy 1, buy believe .5, bought believe .5, believe buy 1, "
        "believe bought 1",
        "derivations.en": "buy buyer 1, buyer buy 1, bought buyer 1, buyer bought 1",
        "inflections.en": "buy bought 1, bought buy 1",
        "synonyms.fr": "voiture auto 1, voiture bagnole .8",
        "derivations.fr": "laver lavoir 1, lavoir laver 1",
    }
    for name, listed in expected.items():
        kind, lang = name.split(".")
        entries = [
            (index_key(a, kind, lang), index_key(b, kind, lang), float(score))
            for a, b, score in map(str.split, listed.split(","))
        ]
        PhraseIndex.build(entries, "stems").save(tmp_path / "expected.npz")
        built, wanted = np.load(tmp_path / f"{name}.npz"), np.load(tmp_path / "expected.npz")
        assert all(np.array_equal(built[key], wanted[key]) for key in wanted), name


def test_em(tiny, tmp_path):
    from aligncombo_em.lexicon import Lexicon

    recipe("em").main(tmp_path)
    for lang in ("en", "fr"):
        assert Lexicon.load(tmp_path / f"{lang}.npz").tokens.min() > 0


def test_pivot(tiny, tmp_path):
    recipe("pivot").main(tmp_path)
    for lang in ("en", "fr"):
        assert len(PhraseIndex.load(tmp_path / f"paraphrases.{lang}.npz")) > 10


def test_contexts(tiny, tmp_path):
    recipe("contexts").main(tmp_path)
    for lang, word in (("en", "government"), ("fr", "gouvernement")):
        contexts = WordVectors.load(tmp_path / f"contexts.{lang}.npz")
        assert contexts.vectors[contexts.rows[word]].any()


def test_ngrams(tiny, tmp_path):
    recipe("ngrams").main(tmp_path)
    for name in ("ngrams.en.npz", "ngrams.fr.npz"):
        built = np.load(tmp_path / name)
        assert built.files == np.load(DATA / name).files and all(built[k].size for k in built)


def test_edit(tiny, tmp_path):
    recipe("edit").main(tmp_path)
    folders = tmp_path, ROOT / "plugins/aligncombo_edit"
    built, shipped = (json.loads((folder / "costs.json").read_text()) for folder in folders)
    assert built.keys() == shipped.keys() and built != shipped


@pytest.fixture
def uncached(tmp_path):
    """Stands in for `cached_file`."""

    def written(name, write):
        write(path := tmp_path / name.rpartition("/")[2])
        return path

    return written


@pytest.fixture
def few_lessons(tiny, uncached, monkeypatch):
    """`neural` labels a few pairs in both languages."""
    teachers = recipe("teachers")
    text, neural = teachers.text.__wrapped__, teachers._teacher("fr")
    monkeypatch.setattr(teachers, "text", functools.cache(lambda lang: text(lang)[:40]))
    monkeypatch.setattr(teachers, "WIDER_PAIRS", 16)
    monkeypatch.setattr(teachers, "_teacher", lambda lang: neural)
    monkeypatch.setattr(teachers, "cached_file", uncached)


@pytest.mark.parametrize("name", ["fast", "paper", "best"])
def test_presets(name, tiny, tmp_path, request):
    if name == "fast":
        request.getfixturevalue("few_lessons")
    getattr(recipe("presets"), name)(tmp_path)
    shipped = ROOT / "aligncombo/models" / name
    built = {p.name for p in (tmp_path / name).iterdir()}
    assert built == {p.name for p in shipped.iterdir()} - {"translations"}
    french = json.loads((tmp_path / name / "fr/manifest.json").read_text("utf-8"))
    assert french["training"]["adapted"] and french["training"]["scores"]["pairs"] == 8
    result = aligncombo.load(tmp_path / name / "en").align("we bought a car", "we purchased a car")
    assert texts(result) == {("bought", "purchased")}


def test_newcomers(tiny, tmp_path, monkeypatch):
    newcomers = recipe("newcomers")
    monkeypatch.setattr(newcomers, "_PLAIN", 6)
    monkeypatch.setattr(newcomers, "_GRAFTED", 6)
    newcomers.main(tmp_path / "weights.json")
    built, shipped = (
        json.loads(path.read_text()) for path in (tmp_path / "weights.json", newcomers.WEIGHTS)
    )
    assert built.keys() == shipped.keys() and built["to_copy"] < 0


@pytest.mark.filterwarnings("ignore::aligncombo.AligncomboWarning")
@pytest.mark.parametrize(("task", "lang"), [("entailment", "fr"), ("paraphrase", "en")])
def test_recognition(task, lang, tiny, tmp_path, monkeypatch):
    recognition = recipe("recognition")
    gold = recognition.gold
    monkeypatch.setattr(recognition, "gold", lambda *which: gold(*which)[:12])
    recognition.ship(task, lang, tmp_path)
    built, shipped = (
        recognition.Classifiers.read(folder / task / lang).items
        for folder in (tmp_path, recognition.SHIPPED)
    )
    assert built.keys() == shipped.keys()
    assert built["init", 2].features == shipped["init", 2].features
    assert 2 <= len(built["best", 2].seen) <= 12 and built["best", 2].model.slopes.any()


def test_rankers(tiny, tmp_path):
    recipe("rankers").main(tmp_path, tmp_path)
    paraphraser = aligncombo.load_paraphraser(model=tmp_path / "generation")
    ranked = paraphraser.rank("We bought a car.", ["Car a a of.", "We purchased a car."])
    assert ranked[0].text == "We purchased a car."
    assert "<svg" in (tmp_path / "rankers.svg").read_text("utf-8")


def test_interchange(tmp_path, monkeypatch):
    interchange, domains = recipe("interchange"), recipe("domains").DOMAINS
    for name in set(domains) - {"garage/fast"}:
        monkeypatch.delitem(domains, name)
    sample = interchange.Sample({"garage/fast": interchange.examples_of("garage/fast", tmp_path)})
    sample.save(tmp_path / "interchange.npz")
    built, shipped = np.load(tmp_path / "interchange.npz"), np.load(interchange.NETWORK)
    assert built["features"].tobytes() == shipped["features"].tobytes()
    logits, right = interchange.Network.from_arrays(built).logits(sample.table), sample.about["y"]
    assert logits[right == 1].mean() > logits[right == 0].mean() + 1
