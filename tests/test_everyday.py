"""What `paraphrase` makes with the shipped rules, and what it must leave as it is."""

import functools
import itertools
import pickle
import re

import pytest

import aligncombo
from aligncombo.generation.edits import Edit
from aligncombo.generation.grammar import SLOT
from aligncombo.generation.shapes import patterns
from aligncombo.generation.substitutes import judged
from conftest import ROOT, cli, fails

shipped = functools.cache(aligncombo.load_paraphraser)


def said(sentence, lang="en", top=20):
    return [found.text for found in shipped(lang).paraphrase(sentence, top)]


@pytest.fixture
def reword(file):
    def run(rules, sentence, lang="en", **how):
        table = file("rules.txt", "".join(f"{rule}\t0.99\n" for rule in rules.split("; ")))
        paraphraser = aligncombo.load_paraphraser(lang, table=table, **how)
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
        ("en", "The bridge reopened on Friday.", "On Friday, the bridge reopened."),
        ("en", "After the storm, the town was quiet.", "The town was quiet after the storm."),
        ("en", "set an alarm for 7 am", "could you set an alarm for 7 am"),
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
    for pattern in patterns(lang):
        for target, _ in pattern.targets:
            used = {slot["slot"] for slot in map(SLOT.fullmatch, target) if slot}
            slots = {*pattern.expression.groupindex}
            single_words = {"WE1", "W1", "V1", "BE1"}
            assert target[-1] in ".?" and slots - single_words <= used <= slots, target


def test_a_contraction_is_no_paraphrase(reword):
    assert not reword("do n't -> do not; i am -> i 'm", "I am sure you don't know.")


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
    def confidence(text):
        edit = Edit(text.index(old), text.index(old) + len(old), new, 0.8)
        return judged(text, [edit], "en")[0].confidence

    assert confidence(fitting) > confidence(unfitting)


@pytest.mark.parametrize(
    ("lang", "rule", "whole", "free"),
    [
        ("en", "card -> pass", "I lost my credit card.", "I lost my card."),
        ("en", "hot -> warm", "He ate a hot dog.", "He ate a hot meal."),
        ("en", "well -> nicely", "It works in French as well.", "She sings well."),
        ("fr", "mot -> terme", "J'ai oublié mon mot de passe.", "J'ai oublié ce mot."),
    ],
)
def test_a_fixed_term_stays_whole(lang, rule, whole, free, reword):
    assert not reword(rule, whole, lang=lang) and reword(rule, free, lang=lang)


def test_a_slot_takes_no_part_of_a_compound(reword):
    rule = "the NN1 of NNP1 -> NNP1 's NN1"
    assert reword(rule, "We saw the goal of Arsenal.") == {"We saw Arsenal's goal."}
    assert not reword(rule, "We saw the goal of Arsenal player Ann Lee.")


@pytest.mark.parametrize(
    "rule",
    ["two -> three", "never -> always", "monday -> tuesday", "ann -> anne", "cheap -> expensive"],
)
def test_no_fact_changes_even_by_a_rule_that_says_so(rule, reword):
    sentence = "On monday we never sold Ann two cheap cars."
    assert reword(f"{rule}; cars -> vehicles", sentence) == {sentence.replace("cars", "vehicles")}


def test_code_and_labels_stay(reword):
    kept = "--help -help --mode=help help() /help :help <code>help</code> [the help](help) {help}"
    for code in kept.replace("the help", "the\0help").split():
        code = code.replace("\0", " ")
        found = reword("help -> aid", f"Pass {code} for some help.")
        assert found == {f"Pass {code} for some aid."}


def test_articles_agree_across_quotes_and_markup(reword):
    for before, after in ('""', "“”", ("**", "**"), ("<b>", "</b>"), ('<i class="x">"', '"</i>')):
        easy, simple = (
            f"We found {a} {before}{b}{after} route." for a, b in (("an", "easy"), ("a", "simple"))
        )
        assert reword("easy -> simple", easy) == {simple}
        assert reword("simple -> easy", simple) == {easy}


def test_a_users_terms_stay_in_any_case_and_number(reword):
    rules, sentence = "big -> large; buy -> purchase", "Big boxes are what we buy."
    assert len(reword(rules, sentence)) == 3
    assert reword(rules, sentence, keep_terms=["big box"]) == {"Big boxes are what we purchase."}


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


@pytest.mark.parametrize(
    ("rule", "broken", "free"),
    [
        ("many people -> a lot of people", "How many people use it?", "Many people use it."),
        ("many -> a lot of", "Too many cars use it.", "We saw many cars."),
        ("many -> a lot of", "His many friends came.", "He has many friends."),
        ("much -> a lot of", "How much time is left?", "Did it take much time?"),
        ("often -> a lot", "How often do you go?", "We talk often."),
        ("long -> lengthy", "You can stay as long as you like.", "It was a long process."),
        ("course -> class", "Yes, of course we will.", "She took a course in art."),
    ],
)
def test_the_language_model_stops_words_that_cannot_stand_there(rule, broken, free, reword):
    assert not reword(rule, broken) and reword(rule, free)


def test_a_phrase_does_not_move_past_a_negation():
    assert not [t for t in said("He did not leave on Friday.") if t.startswith("On Friday")]


@pytest.mark.parametrize("method", ["svr-rec", "svr-base", "me-rec"])
def test_a_method_only_orders_the_paraphrases(method):
    sentence = "Can I buy a big car?"
    ranked = shipped(method=method).paraphrase(sentence, 100)
    assert {found.text for found in ranked} == {*said(sentence, top=100)}


def test_news_gets_paraphrases_that_a_second_translator_would_write(data):
    """A change is borne out if it brings in a word that the other translation has."""
    paths = sorted(data.glob("parallel/wmt-english-references/newstest2021.de-en.*"))
    ours, theirs = (path.read_text("utf-8").splitlines()[::7] for path in paths)
    covered, borne_out, with_new_words = 0, 0, 0
    for found, other in zip(shipped().paraphrase_all(ours, top=1), theirs, strict=True):
        for text, _ in found.paraphrases:
            new = words_of(text) - words_of(found.source)
            covered += 1
            with_new_words += bool(new)
            borne_out += bool(new & words_of(other))
    assert covered >= 0.74 * len(ours)
    assert borne_out >= 0.12 * with_new_words


def words_of(text):
    return set(re.findall(r"\w+", text.lower()))


def test_a_released_ranker_still_ranks():
    paraphraser = aligncombo.load_paraphraser(model=ROOT / "tests/stored/v1/generation")
    texts = [found.text for found in paraphraser.paraphrase("We bought a large house.")]
    assert "We bought a big house." in texts
