"""The weights of the likeness of two phrases, from people's judgements.

Each model predicts Multi-SimLex's ratings, and those of Swords with less weight. A second fit then
turns a rating into the chance that a person calls the two near synonyms.
`training/vocabulary.py` builds the vectors and senses that it reads.
"""

import gzip
import json
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from scipy.stats import rankdata, spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from aligncombo.core.arrays import Floats, Mask
from aligncombo.language.languages import NEUTRAL, language
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon import likeness
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.relations import Pairs, Relations, relations
from training.corpora import data

LANGUAGES = ("en", "fr")
SWORDS_PAIRS = 3000
OTHER_LANGUAGE, SWORDS = 0.3, 0.1
"""The weight of a pair of the other language, and of one of Swords."""
Weights = dict[str, float]


class Rated(NamedTuple):
    """Pairs with ratings from 0 to 1, and the evidence about them."""

    pairs: Pairs
    ratings: Floats
    cosine: Floats
    found: Relations

    def features(self, use_encoder: bool, use_lists: bool) -> dict[str, Floats]:
        plain = likeness.plain_features(self.pairs, self.cosine if use_encoder else None)
        return plain | (likeness.list_features(self.found) if use_lists else {})


def multi_simlex(lang: str) -> tuple[Pairs, Floats]:
    lines = data(f"similarity/multi-simlex.{lang}.tsv").read_text("utf-8").splitlines()[1:]
    rows = [line.split("\t") for line in lines]
    pairs = [(_tokens(a, lang), _tokens(b, lang)) for a, b, _ in rows]
    return pairs, np.array([float(rating) / 6 for *_, rating in rows])


def swords(excluded: Pairs) -> tuple[Pairs, Floats]:
    """A word and a substitute, with the share of people who accepted it, over all its contexts."""
    votes: dict[tuple[str, str], list[bool]] = defaultdict(list)
    taken = set(map(frozenset, excluded))
    for path in sorted(data("similarity").glob("swords-*.json.gz")):
        corpus = json.loads(gzip.decompress(path.read_bytes()))
        for key, substitute in corpus["substitutes"].items():
            lemma = corpus["targets"][substitute["target_id"]]["extra"]["coinco_lemma"]
            labels = (label for label in corpus["substitute_labels"][key] if label != "UNSURE")
            votes[lemma.lower(), substitute["substitute"].lower()] += map("TRUE".__eq__, labels)
    usable = [pair for pair, own in votes.items() if own and frozenset(pair) not in taken]
    chosen = random.Random(0).sample(usable, SWORDS_PAIRS)
    pairs = [(_tokens(a, "en"), _tokens(b, "en")) for a, b in chosen]
    return pairs, np.array([np.mean(votes[pair]) for pair in chosen])


def _tokens(phrase: str, lang: str) -> str:
    return " ".join(tokenize(phrase, language(lang)).words)


def rated_sets(folder: Path) -> dict[str, Rated]:
    """French raters were more generous, so their ratings are put on the English scale by rank."""
    (english, ratings), (french, generous) = map(multi_simlex, LANGUAGES)
    levelled = np.quantile(ratings, rankdata(generous) / len(generous))
    sets = {"en": (english, ratings), "fr": (french, levelled), "swords": swords(english)}
    return {
        name: Rated(
            pairs,
            own,
            likeness.cosines(pairs, NEUTRAL),
            relations(pairs, name.replace("swords", "en"), folder),
        )
        for name, (pairs, own) in sets.items()
    }


def _regression(x: Floats, shares: Floats, weights: Floats) -> Floats:
    """Logistic, on shares in place of labels: each row counts as a yes and as a no."""
    labels = np.repeat([1, 0], len(x))
    both = np.r_[weights * shares, weights * (1 - shares)]
    model = LogisticRegression(C=3, solver="newton-cholesky").fit(np.vstack([x, x]), labels, both)
    return np.r_[model.intercept_, model.coef_[0]]


def fitted(sets: dict[str, Rated], rows: Mask, use_encoder: bool, lang: str | None) -> Weights:
    """For a language's lists, or for none. `rows` picks the same pairs in both languages."""
    columns, ratings, weights = [], [], []
    for name, rated in sets.items():
        features = rated.features(use_encoder, use_lists=lang is not None)
        picked = rows if name in LANGUAGES else slice(None)
        # Swords asks another question, so it gets a bias of its own, which is then dropped.
        own_bias = features.pop("bias") * (name == "swords")
        columns.append(np.column_stack([*features.values(), own_bias])[picked])
        ratings.append(rated.ratings[picked])
        share = SWORDS if name == "swords" else 1 if lang in (name, None) else OTHER_LANGUAGE
        weights.append(np.full(len(ratings[-1]), share))
    x, y, weight = map(np.concatenate, (columns, ratings, weights))
    bias, *slopes, _ = _regression(x, y, weight)
    # About this share of raters puts a pair above the middle of the scale.
    near, own = expit((y - 0.55) / 0.13), weight == 1
    predicted = bias + x[own, :-1] @ slopes
    shift, scale = _regression(predicted[:, None], near[own], weight[own])
    values = np.r_[shift + scale * bias, scale * np.array(slopes)]
    return dict(zip(["bias", *features], values.round(3).tolist(), strict=True))


def models(sets: dict[str, Rated], rows: Mask, use_encoder: bool) -> dict[str, Weights]:
    return {
        lang or "no lists": fitted(sets, rows, use_encoder, lang) for lang in (None, *LANGUAGES)
    }


def cross_validated(sets: dict[str, Rated], use_encoder: bool) -> dict[tuple[str, bool], float]:
    """Spearman's correlation by language and use of lists, over ten folds."""
    size = len(sets["en"].pairs)
    logits: dict[tuple[str, bool], Floats] = defaultdict(lambda: np.zeros(size))
    for _, held in KFold(10, shuffle=True, random_state=0).split(range(size)):
        own = models(sets, ~np.isin(range(size), held), use_encoder)
        for lang in LANGUAGES:
            rated = sets[lang]
            unlisted = likeness.weighed(own["no lists"], rated.features(use_encoder, False))
            listed = likeness.weighed(own[lang], rated.features(use_encoder, True))
            logits[lang, False][held] = unlisted[held]
            logits[lang, True][held] = likeness.blended(listed, unlisted, rated.found)[held]
    return {key: spearmanr(own, sets[key[0]].ratings)[0] for key, own in logits.items()}


def main(out: Path = DATA) -> None:
    sets, stored = rated_sets(DATA), {}
    for lang in LANGUAGES:
        print(f"{lang}, bare cosine: {spearmanr(sets[lang].cosine, sets[lang].ratings)[0]:.3f}")
    for name, use_encoder in (("with encoder", True), ("without encoder", False)):
        stored[name] = models(sets, np.ones(len(sets["en"].pairs), bool), use_encoder)
        for (lang, use_lists), figure in cross_validated(sets, use_encoder).items():
            print(f"{lang}, {name}, {'with' if use_lists else 'without'} lists: {figure:.3f}")
    (out / likeness.WEIGHTS).write_text(json.dumps(stored, indent=2) + "\n")


if __name__ == "__main__":
    main()
