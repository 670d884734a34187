"""Fits the judge of substitutes in context to Swords dev, and measures it on Swords test."""

import gzip
import json
from pathlib import Path

import numpy as np
from scipy.special import logit
from sklearn.metrics import roc_auc_score

from aligncombo.core.arrays import Floats
from aligncombo.generation.edits import Edit
from aligncombo.generation.substitutes import WEIGHTS, WINDOW, Substitution, features
from aligncombo.learning.linear import fit_linear
from aligncombo.lexicon.likeness import Likeness
from training.corpora import data

TARGETS, LIKELIEST = 400, 10


def examples(split: str) -> tuple[dict[str, Floats], Floats]:
    """The features, with the likeness out of context as `prior`; and the share who accepted.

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
    return {"prior": np.array(priors), **features(made, "en")}, np.array(shares)


def fit(out: Path) -> None:
    columns, shares = examples("dev")
    model = fit_linear(columns, shares)
    names = [name for name in columns if name != "prior"]
    stored = {
        "version": 1,
        "weights": {name: model.rounded()[name] for name in names},
        "usual": {name: round(float(columns[name][shares > 0.5].mean()), 3) for name in names},
    }
    (out / WEIGHTS).write_text(json.dumps(stored, indent=2) + "\n", "utf-8")
    columns, shares = examples("test")
    alone = roc_auc_score(shares > 0.5, columns["prior"])
    together = roc_auc_score(shares > 0.5, model.logits(columns))
    print(f"Swords test: AUC {alone:.3f} alone, {together:.3f} in context, of {len(shares):,}")
