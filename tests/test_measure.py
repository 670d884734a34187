import itertools
import json
import random

import numpy as np
import pytest

import aligncombo
from aligncombo.core.alignments import Alignment
from aligncombo.core.atoms import atoms, with_composites
from aligncombo.core.records import Record
from aligncombo.evaluation.measures import Judge, f1
from aligncombo.evaluation.significance import p_values
from aligncombo.learning.folds import assign_folds
from aligncombo.sdk import phrase_counts
from conftest import cli, fails

# Phrase P, R and F, link F and link_macro F, from an independent implementation.
KNOWN = {
    "giza-grow-diag-final.json": (31.70, 35.32, 33.41, 74.67, 76.66),
    "giza-intersect.json": (50.25, 33.52, 40.22, 81.41, 82.75),
    "meteor.json": (55.26, 22.19, 31.66, 78.66, 80.95),
    "simalign.pharaoh": (56.05, 55.55, 55.80, 86.77, 88.01),
}


def test_known_scores_on_edinburgh(data):
    folder = data / "alignment/edinburgh"
    systems = [part for name in KNOWN for part in ("--system", folder / "systems" / name)]
    found = json.loads(cli("evaluate", folder / "gold.test.sure+poss.json", *systems, "--json").out)
    for s, expected in zip(found, KNOWN.values(), strict=True):
        phrase = [s["phrase"][key] for key in ("precision", "recall", "f1")]
        assert [*phrase, s["link"]["f1"], s["link_macro"]["f1"]] == pytest.approx(
            expected, abs=0.006
        )
        assert s["phrase"]["interval"][0] < s["phrase"]["f1"] < s["phrase"]["interval"][1]
    assert found[0]["p_values"][found[3]["name"]]["phrase"] < 0.001


def test_known_score_on_the_mtc_pairs(data):
    giza = data / "alignment/edinburgh/systems/giza-grow-diag-final.json"
    (found,) = json.loads(
        cli("evaluate", "edinburgh-test", "--system", giza, "--ids", "^mtc", "--json").out
    )
    assert (found["pairs"], round(found["phrase"]["f1"], 2)) == (105, 30.41)


def random_links(rng, n, m):
    near = {
        (i, min(m - 1, max(0, i + rng.choice((-1, 0, 0, 1)))))
        for i in range(n)
        if rng.random() < 0.8
    }
    return near | {(rng.randrange(n), rng.randrange(m)) for _ in range(rng.randrange(3))}


def slow_atoms(links, n, m):
    spans = lambda size: itertools.combinations(range(size + 1), 2)  # noqa: E731
    closed = [
        (a, b, c, d)
        for (a, b), (c, d) in itertools.product(spans(n), spans(m))
        if all((a <= i < b) == (c <= j < d) for i, j in links)
    ]
    return {
        min((x for x in closed if x[0] <= i < x[1]), key=lambda x: x[1] - x[0] + x[3] - x[2])
        for i, _ in links
    }


def slow_composites(boxes):
    joins = {
        (x[0], y[1], min(x[2], y[2]), max(x[3], y[3]))
        for x, y in itertools.product(boxes, repeat=2)
        if x[1] == y[0] and (x[3] == y[2] or y[3] == x[2])
    }
    new = {x for x in joins if x[1] - x[0] <= 6 and x[3] - x[2] <= 6} - boxes
    return slow_composites(boxes | new) if new else boxes


def test_the_measure_agrees_with_its_brute_force_twin():
    rng = random.Random(0)
    for _ in range(200):
        n, m = rng.randint(1, 9), rng.randint(1, 9)
        source, target = rng.choices("abc", k=n), rng.choices("abc", k=m)
        gold, system = random_links(rng, n, m), random_links(rng, n, m)
        g, s = slow_atoms(gold, n, m), slow_atoms(system, n, m)
        assert set(atoms(gold)) == g
        assert with_composites(g) == slow_composites(g)
        own_g, own_s = (
            {x for x in b if source[x[0] : x[1]] != target[x[2] : x[3]]} for b in (g, s)
        )
        right, found = len(own_s & slow_composites(g)), len(own_g & slow_composites(s))
        assert phrase_counts(source, target, gold, system) == (right, len(own_s), found, len(own_g))


def test_aer_and_sure_only(file):
    gold = file("gold.tsv", "a b c\tx y z\t0-0 1-1 2?2\n")
    system = file("system.txt", "0-0 2-2 1-0\n")
    assert aligncombo.evaluate(gold, system).aer == pytest.approx(100 * (1 - (1 + 2) / (3 + 2)))
    assert aligncombo.evaluate(gold, system).link.recall == pytest.approx(200 / 3)
    assert aligncombo.evaluate(gold, system, sure_only=True).link.recall == 50


def test_spans_keep_rivals_apart_where_links_fuse_them(file):
    gold = file("gold.tsv", "a b\tx y\t0-0 1-1\n")
    phrases = [{"source_span": [0, 1], "target_span": [j, j + 1]} for j in (0, 1)]
    row = {"source": "a b", "target": "x y", "links": [[0, 0], [0, 1]], "phrases": phrases}
    system = file("system.jsonl", json.dumps(row))
    assert aligncombo.evaluate(gold, system).phrase.f1 == 0
    assert aligncombo.evaluate(gold, system, unit="spans").phrase.f1 == 50


def test_the_paired_test_agrees_with_all_exchanges():
    rng = random.Random(1)

    def records():
        return [
            Record(
                "",
                tuple("abcde"),
                tuple("vwxyz"),
                alignment=Alignment(frozenset(random_links(rng, 5, 5))),
            )
            for _ in range(9)
        ]

    judge = Judge(records())
    a, b = judge.counts(records()), judge.counts(records())
    flips = [np.array(bits)[:, None] for bits in itertools.product((False, True), repeat=9)]
    gaps = np.array([abs(f1(np.where(f, b, a)) - f1(np.where(f, a, b))) for f in flips])
    assert p_values(a, b)["phrase"] == pytest.approx(np.mean(gaps >= gaps[0] - 1e-9), abs=0.02)
    assert p_values(a, a)["phrase"] == 1


def test_pairs_that_share_a_sentence_share_a_fold():
    chain = [Record("", "A b.", "c"), Record("", "d", "e"), Record("", "a b", "D")]
    folds = assign_folds(chain + [Record("", f"s{k}", f"t{k}") for k in range(9)], 4, 0)
    assert len(set(folds[:3])) == 1
    assert np.bincount(folds).tolist() == [3, 3, 3, 3]


def test_options_that_would_do_nothing_are_refused(file):
    gold = file("gold.tsv", "a b\tx y\t0-0\n")
    with fails("--threshold has no effect"):
        cli("evaluate", gold, "--system", gold, "--threshold", "0.2")
