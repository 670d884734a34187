import itertools

import numpy as np
import pytest

import aligncombo
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.reading import Reading, read_records
from aligncombo.sdk import SYMMETRISATIONS
from aligncombo_em.hmm import BACK, BAND, hmm, model1
from aligncombo_em.table import entries, may_hold, sieve_of, table_of
from conftest import alone, fails


def every_path(weights, null, jumps):
    """Posteriors and jump counts by walking all alignments; 0 is the null word."""
    m, n = weights.shape

    def parts(start, end):
        shares = np.zeros(BAND + 1)
        shares[BAND] = jumps[BAND] / (n + 1)
        if 0 <= end - start + BACK < BAND:
            shares[end - start + BACK] = jumps[end - start + BACK]
        return shares

    totals = [sum(parts(start, end).sum() for end in range(1, n + 2)) for start in range(n + 1)]
    posterior, used, total = np.zeros((m, n + 1)), np.zeros(BAND + 1), 0.0
    for path in itertools.product(range(n + 1), repeat=m):
        p, at, uses = 1.0, 0, np.zeros(BAND + 1)
        for j, place in enumerate(path):
            if place:
                shares = parts(at, place)
                p *= shares.sum() / totals[at] * weights[j, place - 1]
                at, uses = place, uses + shares / shares.sum()
            else:
                p *= null[j]
        p *= parts(at, n + 1).sum() / totals[at]
        posterior[range(m), path] += p
        used, total = used + p * uses, total + p
    return posterior[:, 1:] / total, used / total


@pytest.mark.parametrize(("m", "n"), [(1, 1), (4, 3), (3, 12), (2, 25)])
def test_the_hmm_agrees_with_its_brute_force_twin(m, n):
    rng = np.random.default_rng(m * n)
    weights, null, jumps, used = (
        rng.random((m, n)),
        rng.random(m),
        rng.random(BAND + 1),
        np.zeros(BAND + 1),
    )
    posterior, expected_uses = every_path(weights, null, jumps)
    assert hmm(weights, null, jumps, used) == pytest.approx(posterior)
    assert used == pytest.approx(expected_uses)


def test_model_1_agrees_with_its_formula():
    weights, null = np.array([[1.0, 3.0]]), np.array([0.5])
    assert model1(weights, null) == pytest.approx(np.array([[0.5, 1.5]]) / (0.5 + 0.5 + 1.5))


def test_the_hash_table_agrees_with_bincount():
    keys = np.random.default_rng(0).integers(1, 300, 2000)
    found = dict(zip(*entries(table_of(keys << 32, np.ones(2000, "f4"))), strict=True))
    assert found == {k << 32: count for k, count in enumerate(np.bincount(keys)) if count}


@pytest.mark.parametrize("size", [0, 1, 7, 3000])
def test_the_sieve_passes_every_key_and_few_others(size):
    keys, others = np.split(np.random.default_rng(0).integers(1, 1 << 50, size + 1000), [size])
    sieve = sieve_of(table_of(keys, np.ones(size, "f4")))
    assert all(may_hold(sieve, key) for key in keys)
    assert sum(may_hold(sieve, key) for key in others) < 200


@pytest.mark.parametrize("method", ["posterior", *SYMMETRISATIONS])
def test_unknown_identical_words_link_across_a_move(method):
    result = alone("em", symmetrise=method).align("zorp blick quux frob", "quux frob zorp blick")
    assert result.links == [(0, 2), (1, 3), (2, 0), (3, 1)]


def test_adapting_learns_a_cipher_with_a_false_friend():
    rng = np.random.default_rng(0)
    words = [f"{a}{b}x" for a in "bcdfg" for b in "aeiou"]
    cipher = dict(zip(words, [words[1], *(f"q{word}" for word in words[1:])], strict=True))
    sources = [rng.choice(words, 6, replace=False).tolist() for _ in range(400)]
    pipeline = alone("em")
    pipeline.adapt((source, [cipher[word] for word in source[::-1]]) for source in sources)
    assert pipeline.align(words[:3], [cipher[w] for w in words[2::-1]]).links == [
        (0, 2),
        (1, 1),
        (2, 0),
    ]


def test_adapting_to_a_small_bitext(data):
    folder = data / "alignment/hansards"
    sentences = list(read_records([folder / "enfr.src-tgt"], Reading()))
    gold = gold_records(folder / "enfr.gold", Reading(one_based=True, sentences=sentences))
    pipeline = alone("em")
    before = aligncombo.evaluate(gold, pipeline).aer
    pipeline.adapt(gold)
    assert aligncombo.evaluate(gold, pipeline).aer < min(25, before - 10)


def test_bad_options_list_the_valid_ones():
    with fails("grow-diag-final-and"):
        alone("em", symmetrise="gdfa")
    with fails("choose from: symmetrise"):
        alone("em", symetrise="union")
    with fails("must be a number"):
        alone("em", threshold="high")
