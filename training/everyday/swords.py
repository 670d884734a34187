"""Fits the judge of substitutes in context to Swords dev, and measures it on Swords test."""

import gzip
import json
from pathlib import Path

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from aligncombo.core.arrays import Floats
from aligncombo.generation.edits import Edit
from aligncombo.generation.substitutes import FEATURES, WEIGHTS, WINDOW, Substitution, features
from aligncombo.lexicon.likeness import Likeness
from training.corpora import data

TARGETS, LIKELIEST = 400, 10


def examples(split: str) -> tuple[Floats, Floats]:
    """The likeness out of context and then the features; and the share of judges who accepted.

    Swords' substitutes are lemmas, so only words that stand as their lemma serve. Rules are near
    synonyms, so only a word's likeliest substitutes do. Contexts are cut short at random.
    """
    corpus = json.loads(
        gzip.decompress(data(f"similarity/swords-v1.1_{split}.json.gz").read_bytes())
    )
    options: dict[str, list[tuple[str, float]]] = {}
    for key, own in corpus["substitutes"].items():
        votes = [vote == "TRUE" for vote in corpus["substitute_labels"][key] if vote != "UNSURE"]
        target = corpus["targets"][own["target_id"]]
        if votes and target["target"].lower() == target["extra"]["coinco_lemma"].lower():
            options.setdefault(own["target_id"], []).append((own["substitute"], np.mean(votes)))
    likeness, rng = Likeness("en", use_encoder=False), np.random.default_rng(0)
    made, priors, shares = [], [], []
    for key in sorted(options)[:TARGETS]:
        target, window = corpus["targets"][key], int(rng.integers(1, WINDOW + 1))
        text, word = corpus["contexts"][target["context_id"]]["context"], target["target"]
        text, start = text.translate(str.maketrans("\n\t", "  ")), target["offset"]
        alike = likeness([(word.lower(), new.lower()) for new, _ in options[key]]).likeness
        for k in np.argsort(-alike, kind="stable")[:LIKELIEST]:
            new, share = options[key][k]
            made.append(Substitution.of(text, Edit(start, start + len(word), new, 1), window))
            priors.append(logit(alike[k]))
            shares.append(share)
    return np.column_stack([priors, features(made, "en")]), np.array(shares)


def _fitted(x: Floats, shares: Floats) -> LogisticRegression:
    labels, weights = np.repeat([1, 0], len(x)), np.r_[shares, 1 - shares]
    return LogisticRegression(max_iter=1000).fit(np.vstack([x, x]), labels, weights)


def fit(out: Path) -> None:
    x, shares = examples("dev")
    model = _fitted(x, shares)
    parts = {"weights": model.coef_[0, 1:], "usual": x[shares > 0.5, 1:].mean(0)}
    stored = {
        part: dict(zip(FEATURES, own.round(3).tolist(), strict=True)) for part, own in parts.items()
    }
    (out / WEIGHTS).write_text(json.dumps({"version": 1, **stored}, indent=2) + "\n", "utf-8")
    x, shares = examples("test")
    alone, together = (
        roc_auc_score(shares > 0.5, s) for s in (x[:, 0], model.decision_function(x))
    )
    print(f"Swords test, {len(x):,} substitutes: AUC {alone:.3f} alone, {together:.3f} in context")
