"""`--lang en,fr`: a language for each side."""

import json
import pickle
from collections import Counter
from pathlib import Path

import pytest
import snowballstemmer

import aligncombo
from aligncombo.core.records import Record
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.reading import Reading, read_records
from aligncombo.language.annotator import Annotator
from aligncombo.sdk import Aligner, Candidate
from conftest import cli, fails, loaded, texts
from serving import annotate_here, own_state  # noqa: F401

ENGLISH, FRENCH = "She doesn't like the red car.", "Elle n'aime pas la voiture rouge."
GOLD = """\
The committee meets on Monday .\tLe comité se réunit lundi .\t0-0 1-1 2-2 2-3 4-4 5-5
My son has a red bicycle .\tMon fils a un vélo rouge .\t0-0 1-1 2-2 3-3 4-5 5-4 6-6
The price of bread rose .\tLe prix du pain a augmenté .\t0-0 1-1 2-2 3-3 4-4 4-5 5-6
The library is closed .\tLa bibliothèque est fermée .\t0-0 1-1 2-2 3-3 4-4
"""
ORIGINAL = (
    "The museum opens at nine in the morning, and it closes at six in the evening. "
    "Dogs must wait outside. Children pay half the price. The café is on the second floor."
)
TRANSLATED = {
    "ru": "Музей открывается в девять утра. Он закрывается в шесть вечера. "
    "Дети платят половину цены. Кафе находится на втором этаже.",
}


class Firsts(Aligner):
    name = "firsts"

    def propose(self, pair):
        yield Candidate((0, 1), (0, 1), 1.0)


def test_each_side_has_its_own_tokens_and_stems():
    text = "l'eau continuellement running"
    (pair,), _ = Annotator("en", ["stems"], "fr").annotate([Record("1", text, text)])
    assert pair.source.words == ("l'eau", "continuellement", "running")
    assert pair.target.words == ("l'", "eau", "continuellement", "running")
    for side, name in ((pair.source, "english"), (pair.target, "french")):
        assert list(side.stems) == snowballstemmer.stemmer(name).stemWords(side.words)


def test_each_side_has_its_own_function_words_in_the_score():
    pipeline = aligncombo.load(lang="en,fr", aligners=[Firsts], validate=False)
    assert pipeline.align("cat the", "chat le").score == pytest.approx(1 / 1.3, abs=1e-4)
    assert pipeline.align("cat le", "chat the").score == 0.5


def test_a_translation_is_aligned_both_ways_and_a_false_friend_is_not():
    there = loaded("best", "en,fr").align(ENGLISH, FRENCH)
    back = loaded("best", "fr,en").align(FRENCH, ENGLISH)
    assert texts(there) >= {("red", "rouge"), ("car", "voiture"), ("like", "aime")}
    assert texts(back) >= {("rouge", "red"), ("voiture", "car"), ("aime", "like")}
    found = loaded("best", "en,fr").align("I sold my car.", "J'ai vendu ma voiture, car je pars.")
    assert ("car", "voiture") in texts(found)


def test_a_verb_is_found_at_the_end_of_its_clause():
    found = loaded("best", "en,de").align(
        "She said that she had sold the old house to her brother last year.",
        "Sie sagte, dass sie letztes Jahr das alte Haus an ihren Bruder verkauft hatte.",
    )
    assert {("sold", "verkauft"), ("year", "Jahr"), ("house", "Haus")} <= texts(found)


def test_links_in_a_language_that_it_never_saw(data):
    gold = gold_records(data / "translations/xl-wa/bg.dev.tsv")[:40]
    assert aligncombo.evaluate(gold, loaded("best", "en,bg")).link.f1 > 85


@pytest.mark.parametrize("pair", [(".", "。"), ("a " * 300, "b " * 300), ("\x07", "猫")])
def test_an_odd_pair_gets_a_result(pair):
    result = loaded("best", "en,fr").align(*pair)
    assert all(0 <= chance <= 1 for chance in result.link_probabilities) and result.score <= 1


def test_large_combines_three_aligners_and_adapts(tmp_path):
    """The shipped encoder stands in for LaBSE."""
    pipeline = aligncombo.load("large", "en,fr", options={"similarity.encoder": "shipped"})
    assert pipeline.aligners == ("neural", "similarity", "em", "blend")
    before = pipeline.align(ENGLISH, FRENCH)
    assert texts(before) >= {("red", "rouge"), ("car", "voiture")}
    pipeline.adapt([("red car", "voiture rouge"), ("a car", "une voiture"), ("red", "rouge")] * 9)
    after = pipeline.align(ENGLISH, FRENCH)
    (car,) = (phrase for phrase in after.phrases if phrase.source_text == "car")
    assert "em" in car.aligners and after.link_probabilities != before.link_probabilities
    pipeline.save(tmp_path)
    assert aligncombo.load(tmp_path).align(ENGLISH, FRENCH) == after


def test_the_blend_names_the_aligners_that_it_lacks():
    with fails("needs neural before it"):
        aligncombo.load("best", "en,fr", aligners=["blend"], validate=False).align("a", "un")


def test_one_language_twice_is_that_language(fast, tmp_path):
    twice = aligncombo.load("fast", "en,English")
    assert (twice.target_lang, twice.signature) == (None, fast.signature)
    twice.save(tmp_path)
    assert "target_lang" not in twice.signature + (tmp_path / "manifest.json").read_text()


def test_a_trained_model_keeps_its_languages(file):
    trained = cli("train", file("gold.tsv", GOLD), "--lang", "en,fr", "--folds", 2, "-o", "model")
    assert "lang:en|target_lang:fr|" in trained.out
    manifest = json.loads(Path("model/manifest.json").read_text())
    assert (manifest["lang"], manifest["target_lang"]) == ("en", "fr")
    pipeline = aligncombo.load("model")
    copy = pickle.loads(pickle.dumps(pipeline))
    assert (copy.lang, copy.target_lang) == ("en", "fr")
    result = copy.align(ENGLISH, FRENCH)
    assert result.links == pipeline.align(ENGLISH, FRENCH).links and "n'" in result.target
    with pytest.warns(aligncombo.AligncomboWarning, match="'en,fr', and is used for 'en'"):
        assert aligncombo.load("model", "en").target_lang is None


def test_the_commands_take_two_languages(file):
    gold, lang = file("gold.tsv", GOLD), ("--lang", "en,fr")
    (score,) = json.loads(cli("evaluate", gold, *lang, "--json", "--report", "errors.html").out)
    assert "target_lang:fr" in score["signature"] and score["aer"] < 20
    cli("view", file("pairs.tsv", f"{ENGLISH}\t{FRENCH}\n"), *lang, "-o", "page.html")
    assert '"aime"' in Path("page.html").read_text("utf-8")
    counted = cli(
        "stats", file("it.tsv", "the pizza\tl'acqua pizza\n"), "--lang", "it,fr", "--json"
    )
    assert json.loads(counted.out)["tokens"] == 5
    assert json.loads(counted.out)["lemma_overlap"] == 50


def test_a_moses_table_has_the_phrases_that_nltk_extracts(file):
    from nltk.translate.phrase_based import phrase_extraction

    rows = [line.lower().split("\t") for line in GOLD.splitlines()[1:]]  # every word has a link
    cli("table", file("gold.tsv", GOLD.split("\n", 1)[1]), "--lang", "en,fr", "-o", "t.moses")
    wanted = Counter(
        (ours, theirs)
        for source, target, links in rows
        for _, _, ours, theirs in phrase_extraction(source, target, _links(links))
        if max(len(ours.split()), len(theirs.split())) <= 4
    )
    found = {(entry.source, entry.target): entry for entry in aligncombo.load_table("t.moses")}
    assert {key: entry.count for key, entry in found.items()} == wanted
    # `the` is `le` once and `la` once, and nothing else is `le`.
    assert found["the price", "le prix"][2:6] == (1, 1, 0.5, 1)
    assert found["the", "le"][2:6] == (0.5, 1, 0.5, 1)
    assert found["red bicycle", "vélo rouge"].links == "0-1 1-0"


def _links(text):
    return [tuple(map(int, link.split("-"))) for link in text.split()]


def test_a_sheet_is_a_glossary_that_the_aligner_takes_back(file):
    text = (
        "The central bank raised its rates.\tLa banque centrale a relevé ses taux.\n"
        "He works for the central bank.\tIl travaille pour la banque centrale.\n"
    )
    cli("table", file("pairs.tsv", text), "-o", "terms.csv", "--review", "marks.csv")
    entries = list(aligncombo.load_table("terms.csv"))
    terms = {(entry.source, entry.target) for entry in entries}
    assert {("central bank", "banque centrale"), ("rates", "taux")} <= terms
    assert not any(source.startswith(("the", "banque", "bank raised")) for source, _ in terms)
    assert {(entry.kind, entry.score) for entry in entries} == {("translation", None)}
    assert aligncombo.load(lang="en,fr", glossary="terms.csv")._model.glossary.has("rates", "taux")
    table = aligncombo.build_table("pairs.tsv", loaded("best", "en,fr"))
    assert [entry.target for entry in table.lookup("the central bank")] == ["la banque centrale"]


@pytest.mark.parametrize("lang", TRANSLATED)
def test_a_document_is_paired_with_its_translation(file, lang):
    run = cli("pair", file("a.txt", ORIGINAL), file("b.txt", TRANSLATED[lang]))
    places = [(row["source_places"], row["target_places"]) for row in run.rows]
    assert places == [([0], [0, 1]), ([2], [2]), ([3], [3])]
    assert f"--lang en,{lang} is taken" in run.warnings[0]


def test_the_editor_starts_from_a_translations_links(annotate, file):
    tab = annotate(file("pairs.tsv", f"{ENGLISH}\t{FRENCH}\n"), "--lang", "en,fr")
    assert "n'" in tab.pairs[0]["target"] and tab.edit(0, {}, reviewed=True).status_code == 200
    (saved,) = gold_records("gold.jsonl")
    assert set(saved.links) == set(loaded("best", "en,fr").align(ENGLISH, FRENCH).links)


def test_a_plugin_is_tried_on_translations(file):
    arguments = "try", "edit", file("gold.tsv", GOLD), "--lang", "en,fr", "--folds", 2, "--json"
    found = json.loads(cli("plugins", *arguments).out)
    assert found["untrained"]["pairs"] == 4 and found["including"]["link"]["f1"] > 70


def test_fast_says_that_it_must_adapt():
    with pytest.warns(aligncombo.AligncomboWarning, match="--adapt"):
        aligncombo.load("fast", "en,fr")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("table pairs.tsv --slots -o t.parquet", "--slots takes one language"),
        ("table pairs.tsv --min-score 0.5 -o t.parquet", "translations, which get no score"),
        ("recognize pairs.tsv", "`recognize` takes one language"),
        ("paraphrase pairs.tsv", "`paraphrase` takes one language"),
        ("diff pairs.tsv pairs.tsv", "`diff` takes one language"),
        ("pair pairs.tsv", "`pair` on a pile, takes one language.*align, project, combine, pair"),
        ("pair pairs.tsv pairs.tsv --preset fast", "leave out .*--preset fast"),
        ("train pairs.tsv --task paraphrase -o m", "--task paraphrase takes one language"),
        ("evaluate pairs.tsv --task generation", "--task generation takes one language"),
        ("align pairs.tsv --edits", "leave out --edits"),
        ("align pairs.tsv --preset paper", "use --preset best"),
        ("align pairs.tsv --aligners variant --no-validate", "'variant' works within one language"),
    ],
)
def test_what_needs_one_language_refuses_two(file, words, message):
    file("pairs.tsv", f"{ENGLISH}\t{FRENCH}\n")
    with fails(message):
        cli(*words.split(), "--lang", "en,fr")


@pytest.mark.parametrize("lang", ["en,", ",fr", "en,fr,de"])
def test_a_bad_pair_of_languages_is_refused(lang):
    with fails("as in en,fr"):
        aligncombo.load("fast", lang)


def test_the_error_rate_on_the_hansards_holds(data):
    folder = data / "alignment/hansards"
    sentences = list(read_records([folder / "enfr.src-tgt"], Reading()))
    gold = gold_records(folder / "enfr.gold", Reading(one_based=True, sentences=sentences))
    assert aligncombo.evaluate(gold, loaded("best", "en,fr")).aer < 5.7
