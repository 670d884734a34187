import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from aligncombo.learning.features import as_table
from aligncombo.learning.folds import out_of_fold, random_folds
from aligncombo.learning.linear import fit_linear
from aligncombo.learning.network import Network, fit_network


@pytest.fixture
def sample():
    up, down, noise = np.random.default_rng(0).normal(size=(3, 600))
    return {"up": up, "down": 5 * down + 3}, up - down + noise > 0.5


def test_the_linear_model_is_that_of_scikit_learn(sample):
    columns, labels = sample
    importance = np.linspace(0.1, 2, len(labels))
    theirs = LogisticRegression(C=0.25, tol=1e-8).fit(as_table(columns), labels, importance)
    ours = fit_linear(columns, labels, importance=importance, penalty=4)
    wanted = theirs.predict_proba(as_table(columns))[:, 1]
    assert ours.probabilities(columns) == pytest.approx(wanted, abs=1e-3)


def test_a_weight_keeps_its_sign(sample):
    weights = fit_linear(*sample, signs={"up": 1, "down": 1}).weights
    assert weights["up"] > 0.5
    assert weights["down"] == 0


def test_a_prior_that_is_right_needs_no_correction(sample):
    columns, labels = sample
    prior = fit_linear(columns, labels, penalty=0).logits(columns)
    correction = fit_linear(columns, labels, prior=prior, free_bias=False)
    assert correction.weights == pytest.approx({"up": 0, "down": 0}, abs=1e-3)


def test_a_stored_network_knows_what_no_line_can(tmp_path):
    table = np.random.default_rng(0).normal(size=(3000, 2))
    labels, table = table[:, 0] * table[:, 1] > 0, table * [100, 1] + 7
    np.savez(tmp_path / "own.npz", **fit_network(table[500:], labels[500:]).arrays("xor."))
    network = Network.from_arrays(np.load(tmp_path / "own.npz"), "xor.")
    assert np.mean((network.probabilities(table[:500]) > 0.5) == labels[:500]) > 0.9


def test_each_example_is_predicted_without_its_fold():
    values, folds = np.arange(20.0), random_folds(20, 3)
    found = out_of_fold(folds, lambda train, held: values[held] + values[train].sum())
    assert found.tolist() == [k + values[folds != folds[k]].sum() for k in range(20)]


def test_predicting_needs_only_numpy():
    code = "import sys, aligncombo.learning.network, aligncombo.learning.folds; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "scipy"} & set(loaded)
