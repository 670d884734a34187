"""The generation method `context`, and what every method must leave as it is."""

import functools
import itertools
import json
import os
import pickle
import subprocess
import sys

import pytest

import aligncombo
from aligncombo.generation.edits import Edit
from aligncombo.generation.everyday import FOLDER, everyday, lines_of
from aligncombo.generation.grammar import SLOT
from aligncombo.generation.shapes import Pattern
from aligncombo.generation.substitutes import Judge
from conftest import ROOT, cli, fails

shipped = functools.cache(aligncombo.load_paraphraser)
METHODS = "context", "svr-rec"


def said(sentence, lang="en", top=20):
    return [found.text for found in shipped(lang).paraphrase(sentence, top)]


@pytest.fixture
def reword(file):
    def run(rules, sentence, method="context", lang="en", **how):
        table = file("rules.txt", "".join(f"{rule}\t0.99\n" for rule in rules.split("; ")))
        paraphraser = aligncombo.load_paraphraser(lang, table=table, method=method, **how)
        return {found.text for found in paraphraser.paraphrase(sentence, 20)}

    return run


@pytest.mark.parametrize(
    ("lang", "sentence", "wanted"),
    [
        ("en", "where is my package", "where can I find my package"),
        ("en", "Can I get a refund?", "I would like to get a refund."),
        ("en", "Why does he work here?", "How come he works here?"),
        ("en", "Hi, I'm unable to sign in. Thanks!", "Hi, I can't sign in. Thanks!"),
        (
            "en",
            "I need a taxi to [the airport](location)",
            "I am in need of a taxi to [the airport](location)",
        ),
        ("en", "Tom likes chess.", "Tom is fond of chess."),
        ("fr", "Où est mon colis ?", "Où se trouve mon colis ?"),
        ("fr", "Accepte-t-il les chèques ?", "Est-ce qu'il accepte les chèques ?"),
        ("fr", "Est-ce que vous avez une chambre ?", "Avez-vous une chambre ?"),
        ("fr", "Veuillez attendre ici.", "Merci d'attendre ici."),
    ],
)
def test_a_sentence_gets_another_shape(lang, sentence, wanted):
    assert wanted in said(sentence, lang)


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_every_pattern_keeps_its_phrases(lang):
    grammar = everyday(lang)._reader.grammar
    for line in (own for path in FOLDER.glob(f"*shapes.{lang}.txt") for own in lines_of(path)):
        pattern = Pattern(line, grammar)
        for target, _ in pattern.targets:
            used = {slot["slot"] for slot in map(SLOT.fullmatch, target) if slot}
            slots = {*pattern.expression.groupindex}
            single_words = {"WE1", "W1", "V1", "BE1"}
            assert target[-1] in ".?" and slots - single_words <= used <= slots, line


def test_a_contraction_is_no_paraphrase(reword):
    assert not reword("do n't -> do not; i am -> i 'm", "I am sure you don't know.")
    assert reword("do n't -> do not", "You don't know.", "svr-rec") == {"You do not know."}


def test_a_word_keeps_its_sense():
    assert not [text for text in said("status of my claim") if "claim" not in text]


@pytest.mark.parametrize(
    ("old", "new", "fitting", "unfitting"),
    [
        ("runs", "manages", "she runs a small company", "she runs to the station"),
        ("runs", "sprints", "she runs to the station", "she runs a small company"),
    ],
)
def test_a_substitute_scores_higher_where_it_fits(old, new, fitting, unfitting):
    def judged(text):
        edit = Edit(text.index(old), text.index(old) + len(old), new, 0.8)
        return Judge(FOLDER, "en")(text, [edit])[0].confidence

    assert judged(fitting) > judged(unfitting)


@pytest.mark.parametrize(
    ("lang", "rule", "whole", "free"),
    [
        ("en", "card -> pass", "I lost my credit card.", "I lost my card."),
        ("en", "hot -> warm", "He ate a hot dog.", "He ate a hot meal."),
        ("fr", "mot -> terme", "J'ai oublié mon mot de passe.", "J'ai oublié ce mot."),
    ],
)
def test_a_fixed_term_stays_whole(lang, rule, whole, free, reword):
    assert not reword(rule, whole, lang=lang) and reword(rule, free, lang=lang)


@pytest.mark.parametrize(
    "rule",
    ["two -> three", "never -> always", "monday -> tuesday", "ann -> anne", "cheap -> expensive"],
)
def test_no_fact_changes_even_by_a_rule_that_says_so(rule, reword):
    sentence = "On monday we never sold Ann two cheap cars."
    assert reword(f"{rule}; cars -> vehicles", sentence) == {sentence.replace("cars", "vehicles")}


@pytest.mark.parametrize("method", METHODS)
def test_code_and_labels_stay(method, reword):
    kept = "--help -help --mode=help help() /help :help <code>help</code> [the help](help) {help}"
    for code in kept.replace("the help", "the\0help").split():
        code = code.replace("\0", " ")
        found = reword("help -> aid", f"Pass {code} for some help.", method)
        assert found == {f"Pass {code} for some aid."}


@pytest.mark.parametrize("method", METHODS)
def test_articles_agree_across_quotes_and_markup(method, reword):
    for before, after in ('""', "“”", ("**", "**"), ("<b>", "</b>"), ('<i class="x">"', '"</i>')):
        easy, simple = (
            f"We found {a} {before}{b}{after} route." for a, b in (("an", "easy"), ("a", "simple"))
        )
        assert reword("easy -> simple", easy, method) == {simple}
        assert reword("simple -> easy", simple, method) == {easy}


@pytest.mark.parametrize("method", METHODS)
def test_a_users_terms_stay_in_any_case_and_number(method, reword):
    rules, sentence = "big -> large; buy -> purchase", "Big boxes are what we buy."
    assert len(reword(rules, sentence, method)) == 3
    assert reword(rules, sentence, method, keep_terms=["big box"]) == {
        "Big boxes are what we purchase."
    }


def test_terms_come_from_a_file_and_reach_the_workers(file):
    sentence, terms = "Can I buy a big car?", file("terms.txt", "buy\n\nBig car\n")
    assert any("large car" in text for text in said(sentence))
    (row,) = cli("paraphrase", file("a.txt", sentence), "--keep-terms", terms).rows
    texts = [found["text"] for found in row["paraphrases"]]
    assert texts and all("buy" in text and "big car" in text for text in texts)
    copy = pickle.loads(pickle.dumps(aligncombo.load_paraphraser(keep_terms=terms)))
    assert [found.text for found in copy.paraphrase(sentence)] == texts
    with fails("big car: no such file of terms"):
        aligncombo.load_paraphraser(keep_terms="big car")


def test_a_variant_of_the_first_choice_waits_for_other_shapes():
    texts = said("How can I repair a broken phone?")
    shapes = [" ".join(text.split()[:3]) for text in texts]
    assert len({*shapes[:3]}) == 3 and shapes[0] in shapes[3:]


def test_odd_text_gives_ordered_distinct_paraphrases():
    openings = "can I", "where is", "Please", "où est", "", "I want to", "{a}"
    endings = "", "?", "buy it ?!", "`x` . .", "'s", "- je", "get 1\u00a0000 €", "A"
    for lang, *parts in itertools.product(("en", "fr"), openings, endings):
        found = shipped(lang).paraphrase(sentence := " ".join(parts))
        texts, scores = [own.text for own in found], [own.score for own in found]
        assert len({sentence, *texts}) == len(texts) + 1 and scores == sorted(scores, reverse=True)


def test_it_needs_no_download():
    code = (
        "import aligncombo, sys; aligncombo.load_paraphraser('fr').paraphrase('Il est content.');"
        "assert 'spacy' not in sys.modules"
    )
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"HF_HUB_OFFLINE": "1"}, check=True
    )


def test_a_released_ranker_gives_the_released_answers():
    paraphraser = aligncombo.load_paraphraser(model=ROOT / "tests/stored/v1/generation")
    stored = json.loads((ROOT / "tests/stored/v1/generation-answers.json").read_text("utf-8"))
    for sentence, wanted in stored["paraphrase"].items():
        assert dict(paraphraser.paraphrase(sentence)) == pytest.approx(wanted, abs=2e-4)
    for sentence, wanted in stored["rank"].items():
        assert dict(paraphraser.rank(sentence, list(wanted))) == pytest.approx(wanted, abs=2e-4)
