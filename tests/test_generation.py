import functools
import itertools
import json
import random
from pathlib import Path

import numpy as np
import pytest
import sacrebleu
from scipy.stats import pearsonr

import aligncombo
from aligncombo.generation import consensus, training, weights
from aligncombo.lexicon.ngrams import LanguageModel, language_model
from conftest import cli, fails

shipped = functools.cache(aligncombo.load_paraphraser)


@pytest.fixture
def reword(file):
    def run(rules, sentence, lang="en", top=50):
        paraphraser = aligncombo.load_paraphraser(lang, table=file("rules.txt", rules))
        return {found.text for found in paraphraser.paraphrase(sentence, top)}

    return run


@pytest.mark.parametrize(
    ("rule", "sentence", "wanted"),
    [
        ("a lot of NN1 = plenty of NN1", "We have a lot of time.", "We have plenty of time."),
        ("a lot of NN1 = plenty of NN1", "Plenty of people came.", "A lot of people came."),
        ("a lot of NN1 = plenty of NN1", "I think a lot of her.", None),
        ("NN1 of NNP1 -> NNP1 's NN1", "Photos of Mary sold.", "Mary's photos sold."),
        ("big = enormous", "It is a big  house , too", "It is an enormous  house , too"),
        ("big = enormous", "An enormous dog barked.", "A big dog barked."),
        ("truthful = honest", "She is a truthful woman.", "She is an honest woman."),
        ("odd = unique", "It was an odd case.", "It was a unique case."),
        ("buy = purchase", "BUY IT NOW", "PURCHASE IT NOW"),
        ("cars = vehicles", "Cheap Cars for Sale", "Cheap Vehicles for Sale"),
        ("brown = tan", "We met Mr Brown there.", None),
        ("wrote -> is the author of", "X wrote Y.", "X is the author of Y."),
        ("name = title", "Dear {name}, see name.txt or <name>.", None),
        ("do n't know = have no idea", "We don’t know.", "We have no idea."),
        ("do n't know = have no idea", "We have no idea.", "We don't know."),
        ("said : -> stated :", "She said: go.", "She stated: go."),
        ("plan/NN -> scheme", "We plan to follow the plan.", "We plan to follow the scheme."),
    ],
)
def test_a_rule_keeps_case_spacing_articles_and_slots(rule, sentence, wanted, reword):
    assert reword(rule, sentence) == ({wanted} if wanted else set())


def test_french_elision(reword):
    assert reword("voiture = automobile", "Il lave la voiture.", "fr") == {"Il lave l'automobile."}
    assert reword("usine = fabrique", "Il parle d'usine.", "fr") == {"Il parle de fabrique."}


def test_a_wide_beam_gives_every_combination_that_does_not_overlap(reword):
    rules = "bought -> got\nbig car -> limousine\ncar -> vehicle\nquickly -> fast"
    options = ("bought", "got"), ("big car", "limousine", "big vehicle"), ("quickly", "fast")
    every = [f"We {a} the {b} in town {c}." for a, b, c in itertools.product(*options)]
    assert reword(rules, every[0]) == set(every[1:])


def test_only_the_twenty_best_rules_apply(reword):
    rules = "".join(f"zorp -> blick{chr(97 + k)}\t{0.5 + k / 100}\n" for k in range(25))
    assert reword(rules, "the zorp") == {f"the blick{chr(97 + k)}" for k in range(5, 25)}


def test_no_paraphrase_is_an_empty_list(file):
    rows = cli("paraphrase", file("a.txt", "Zorp blick.\n\nHow can I repair a big house?\n")).rows
    assert [row["paraphrases"] for row in rows[:2]] == [[], []]
    scores = [found["score"] for found in rows[2]["paraphrases"]]
    assert len(scores) > 2 and scores == sorted(scores, reverse=True)


def test_the_end_of_a_long_sentence_is_reworded():
    text = "zorp blick , " * 299
    (best,) = shipped().paraphrase(f"{text}we purchased it", 1)
    assert best.text == f"{text}we bought it"


def test_the_weight_of_diversity_buys_more_changes():
    source = "The firm quickly bought a large house, although it was very expensive."
    few, many = (
        len({*shipped(weights=name).paraphrase(source)[0].text.split()} - {*source.split()})
        for name in ("low-div", "eq")
    )
    assert 0 < few < many


def test_slots_are_learned_from_alignments_and_then_applied(file, reword):
    nouns = "money", "water", "friends"
    links = "0-0 1-1 2-2 3-2 4-3 5-4"
    gold = "".join(f"we have a lot of {n}\twe have plenty of {n}\t{links}\n" for n in nouns)
    cli(
        "table",
        file("gold.tsv", gold),
        "--slots",
        "--keep",
        "slotted",
        "-o",
        "t",
        "--format",
        "rules",
    )
    assert "a lot of NN1 -> plenty of NN1" in (learned := Path("t").read_text())
    assert reword(learned, "They need a lot of rice.") == {"They need plenty of rice."}


def test_a_rule_with_a_stray_slot_is_named(reword):
    with fails("rules.txt.*each slot once"):
        reword("a lot of NN1 = plenty of NN2", "a lot of time")


def test_the_language_models_probabilities_add_up(tmp_path):
    rng = random.Random(0)
    text = [rng.choices("abcd", [4, 3, 2, 1], k=rng.randint(1, 3)) for _ in range(3000)]
    LanguageModel.build(text, 4, (2, 2)).save(tmp_path / "m.npz")
    model = LanguageModel.load(tmp_path / "m.npz")
    every = (words for n in range(7) for words in itertools.product("abcd", repeat=n))
    assert 0.9 < sum(np.exp(model.score(words)[0]) for words in every) <= 1
    good, bad = (s.split() for s in ("we have to go home", "home to have go we"))
    assert language_model("en").score(good) > language_model("en").score(bad)


def test_consensus_is_the_mean_of_sacrebleus_scores():
    source, *others = "the cat sat on the mat", "the cat sat on a mat", "a cat is on the mat", "no"
    found = consensus.consensus(tuple(source.split()), [tuple(s.split()) for s in others])
    for own in others:
        scores = [sacrebleu.sentence_bleu(own, [s]).score for s in (source, *others) if s != own]
        assert found[tuple(own.split())] == pytest.approx(np.mean(scores) / 100)


@pytest.mark.parametrize("method", ["svr-rec", "bleu"])
def test_round_trips_from_line_aligned_files(method, file):
    source = "The committee approved the new budget on Monday."
    good, bad = "The committee adopted the new budget on Monday.", "Monday cat budget the of."
    files = [file(f"{k}.txt", f"{text}\n") for k, text in enumerate((source, bad, source, good))]
    (row,) = cli("rank", *files, "--method", method).rows
    assert [found["text"] for found in row["paraphrases"]] == [good, bad]


def test_rho_squared_is_pearsons():
    predicted, wanted = np.random.default_rng(0).random((2, 30, 3))
    plain = [100 * pearsonr(predicted @ w, wanted @ w)[0] ** 2 for w in weights.GRID]
    assert training.rho_squared(predicted, wanted) == pytest.approx(plain, abs=0.01)


def test_svr_rec_beats_svr_base_on_held_out_sources(data, file):
    folder = data / "ranking/parabank"
    header, *lines = (folder / "candidates.tsv").read_text("utf-8").splitlines()
    column = header.split("\t").index("ref_id")
    some = sorted({line.split("\t")[column] for line in lines})[:80]
    file("ref.tsv", (folder / "ref.tsv").read_bytes())
    kept = file("c.tsv", "\n".join([header, *(x for x in lines if x.split("\t")[column] in some)]))
    cli("train", kept, "--task", "generation", "-o", "model", "--plot", "radar.svg")
    found = json.loads(Path("model/manifest.json").read_text())["training"]["rho_squared"]
    assert np.mean(found["svr-rec"]) > np.mean(found["svr-base"]) + 10
    assert "SVR-REC" in Path("radar.svg").read_text()
    flags = "paraphrase", file("a.txt", "We bought a large house."), "--model", "model"
    assert cli(*flags).rows[0]["paraphrases"]
