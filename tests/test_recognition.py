import functools
import itertools
import json
import random
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from nltk.metrics.distance import edit_distance, jaccard_distance

import aligncombo
from aligncombo.encoders.entailment import LARGE, SMALL
from aligncombo.recognition import fitting, measures, selection
from aligncombo.recognition.entailment import ADAPTERS, EntailmentEncoder
from conftest import cli, fails, need, program

recognizer = functools.cache(aligncombo.load_recognizer)
RTE = """<?xml version="1.0"?>
<entailment-corpus>
<pair id="7" entailment="YES"><t>Tom &amp; Ann sold their old farm.</t><h>Ann had a farm.</h></pair>
<pair id="8" entailment="NO"><t>Tom sold the farm.</t>
<h>Ann lives in Rome.</h></pair>
</entailment-corpus>
"""


def toy_gold(size=60):
    """A pair holds where its sentences have the same words."""
    rng, words = random.Random(0), "cats dogs birds fish eat see like find red old".split()
    for k in range(size):
        first = rng.sample(words, 5)
        second = rng.sample(first, 5) if k % 2 else rng.sample(words, 3)
        yield " ".join(first), " ".join(second), k % 2


def test_the_measures_agree_with_plain_ones():
    rng = random.Random(0)
    for _ in range(200):
        a, b = (rng.choices(["a", "bb", "cat", "cart", "dd"], k=rng.randint(1, 7)) for _ in "ab")
        found = dict(zip(measures.MEASURES, measures.compare(a, b), strict=True))
        gaps, shared = [a.count(w) - b.count(w) for w in {*a, *b}], len({*a} & {*b})
        wanted = {
            "levenshtein": edit_distance(a, b),
            "manhattan": sum(map(abs, gaps)),
            "euclidean": np.linalg.norm(gaps),
            "cosine": shared / (len({*a}) * len({*b})) ** 0.5,
            "matching": shared,
            "dice": 2 * shared / (len({*a}) + len({*b})),
            "jaccard": 1 - jaccard_distance({*a}, {*b}),
        }
        assert {name: found[name] for name in wanted} == pytest.approx(wanted)


def test_the_best_window_finds_a_sentence_inside_another():
    assert measures.best_window("x y a b c z".split(), "a b c".split()) == pytest.approx([1] * 10)


@pytest.mark.parametrize("classes", [2, 3])
def test_base2_finds_the_thresholds_that_brute_force_finds(classes):
    rng = np.random.default_rng(classes)
    x, y = rng.integers(0, 6, (40, 3)).astype(float), rng.integers(0, classes, 40)
    most = max(
        (sum(sign * column < cut for cut in cuts) == y).sum()
        for column, sign in itertools.product(x.T, (1, -1))
        for cuts in itertools.product(np.arange(-5.5, 6), repeat=classes - 1)
    )
    assert (fitting.best_thresholds(x, y, classes).answers(x) == y).sum() == most


def test_a_beam_finds_what_hill_climbing_misses():
    merits = {(): 0, (0,): 3, (1,): 2, (2,): 1, (1, 2): 9, (0, 1, 2): 1}

    def merit(subset):
        return merits.get(tuple(sorted(subset)), 0)

    assert selection.select(3, merit, forward=True, beam=1) == [0]
    assert selection.select(3, merit, forward=True, beam=2) == [1, 2]
    assert selection.select(3, merit, forward=False, beam=1) == [1, 2]


@pytest.mark.parametrize(("adapted", "which"), [(False, SMALL), (True, SMALL), (True, LARGE)])
def test_the_encoder_gives_what_transformers_gives(adapted, which):
    need(find_spec("transformers"), "needs torch and transformers")
    import torch
    import transformers

    ours = EntailmentEncoder(None, adapted, which)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(ours._encoder.folder)
    arrays = np.load(ADAPTERS[which.revision]) if adapted else {}
    for name, module in model.named_modules():
        if (key := name.removeprefix("deberta.")) + ".up" in arrays:
            up, down = (torch.tensor(arrays[f"{key}.{part}"]).float() for part in ("up", "down"))
            module.weight.data += up @ down
    for pair in [("A man sleeps.", "A man runs."), ("It rained all day, and " * 30, "It rained.")]:
        logits = model(torch.tensor([ours._encoder.tokenizer.encode(*pair).ids])).logits[0]
        wanted = logits[[1, 2, 0]].softmax(0).tolist()
        assert torch.tensor(ours(*pair)).softmax(0).tolist() == pytest.approx(wanted, abs=0.1)


@pytest.mark.parametrize(
    ("source", "target", "change"),
    [
        ("The firm hired 40 people in May.", "The company took on 40 people in May.", None),
        ("The firm hired 40 people in May.", "The firm hired 90 people in May.", "number"),
        ("The plan was approved on Monday.", "The plan was not approved on Monday.", "negation"),
        ("They flew to Madrid last week.", "They flew to Oslo last week.", "name"),
        ("We flew from Paris to Rome.", "We flew from Rome to Paris.", "order"),
    ],
)
def test_one_change_spoils_a_paraphrase_and_is_named(source, target, change):
    verdict = recognizer().recognize(source, target)
    assert verdict.label == ("not_paraphrase" if change else "paraphrase")
    assert verdict.changes == ((change,) if change else ())
    assert recognizer().recognize(target, source).probability == verdict.probability


def test_entailment_has_a_direction_and_a_reason():
    more, less = "Ann sold her farm in Ohio last spring.", "Ann sold her farm."
    verdict = recognizer("entailment").recognize(more, less)
    assert verdict.label == "entailment"
    assert verdict.unaligned == {"source": ("in", "Ohio", "last", "spring"), "target": ()}
    assert recognizer("entailment").recognize(less, more).label == "not_entailment"
    three = recognizer("entailment", classes=3)
    assert three.recognize(more, "Ann never sold her farm.").label == "contradiction"


def test_french():
    french, source = recognizer(lang="fr"), "Le magasin a fermé hier soir."
    assert french.recognize(source, "La boutique a fermé hier soir.").label == "paraphrase"
    assert french.recognize(source, "Le magasin n'a pas fermé hier soir.").changes == ("negation",)
    assert french.recognize(source, "Elle vend du pain.").probability < 0.2


def test_the_end_of_a_long_pair_counts():
    text = " ".join(f"The farmer sold {k} sheep at the market." for k in range(99))
    same, other = (
        recognizer("entailment").recognize(f"{text} He bought a car.", f"{text} {end}")
        for end in ("He bought a car.", "He never bought a car.")
    )
    assert other.unaligned["target"] == ("never",) and other.probability < same.probability


@pytest.mark.parametrize(
    ("task", "path", "method", "floor"),
    [
        ("paraphrase", "msrp/msr_paraphrase_test.txt", "init+wn+dep", 74),
        ("entailment", "rte/rte3_test.xml", "init+wn+dep", 60),
    ],
)
def test_accuracy_on_the_corpora_as_they_come(task, path, method, floor, data):
    flags = "--task", task, "--method", f"base1,{method}", "--json"
    base, score = json.loads(cli("evaluate", data / "recognition" / path, *flags).out)
    # The thesis's figures for BASE1 show that every pair and label was read.
    assert round(base["accuracy"], 2) == {"paraphrase": 66.49, "entailment": 51.25}[task]
    assert score["accuracy"] >= floor


def test_train_select_save_and_load_in_a_new_process(file):
    gold = file("gold.csv", "".join(f"{a};{b};{label}\n" for a, b, label in toy_gold()))
    flags = "--task", "paraphrase", "--method", "init", "--select", "forward", "--plot", "curve.svg"
    cli("train", gold, "-o", "model", *flags)
    trained = aligncombo.load_recognizer(model="model")
    assert trained.training["accuracy"] == 100 and len(trained.training["features"]) == 1
    assert "training pairs" in Path("curve.svg").read_text()
    with pytest.warns(aligncombo.AligncomboWarning, match="trained on 60 of these"):
        assert trained.evaluate(list(toy_gold())).accuracy == 100
    here = cli("recognize", gold, "--model", "model")
    assert program("recognize", gold, "--model", "model").stdout == here.out
    with fails("a model for paraphrase, not for alignment"):
        aligncombo.load("model")


def test_pairs_that_all_share_sentences_train_with_a_warning():
    gold = [("a b c", f"a b c {k}" if k % 2 else f"x {k}", k % 2) for k in range(20)]
    with pytest.warns(aligncombo.AligncomboWarning, match="shared sentences link all"):
        assert aligncombo.train_recognizer(gold, method="base2").training["accuracy"] == 100


@pytest.mark.parametrize("root", ["", "corpus", "DATA"])
def test_rte_xml(root, file):
    xml = RTE.split("\n", 1)[1].replace("entailment-corpus", root) if root else RTE
    rows = cli("recognize", file("a.xml", xml), "--task", "entailment").rows
    assert [(r["id"], r["label"]) for r in rows] == [("7", "entailment"), ("8", "not_entailment")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (RTE.replace("&amp;", "&"), "line 3: broken XML at column 39"),
        (RTE[:-30], "line 5: broken XML"),
        (RTE.replace('"NO"', '"MAYBE"'), "line 4: unknown label 'MAYBE'"),
        (RTE.replace("<h>Ann had a farm.</h>", ""), "line 3: a <pair> needs a <t> and an <h>"),
        ("a b\tc d\t1\ne f\tg h\tperhaps\n", "line 2: unknown label 'perhaps'"),
        ("a b\tc d\n", "line 1: gold needs a label"),
    ],
)
def test_bad_gold_is_named_with_its_place(content, message, file):
    with fails(f"gold, {message}"):
        cli("evaluate", file("gold", content), "--task", "entailment", "--method", "base1")


def test_no_option_is_ignored(file):
    with fails("--preset has no effect with --task entailment"):
        cli("evaluate", file("a.xml", RTE), "--task", "entailment", "--preset", "fast")
    with fails("--method has no effect on alignment"):
        cli("evaluate", "sample-en", "--method", "init")
