"""The score of an entry that has no corpus behind it, from people's ratings.

It predicts the ratings of PPDB's phrases and Multi-SimLex's words. The prediction is then put on
the scale of the other scores, by the model-labelled entries of `interchange.py`.
"""

import random

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.learning.features import concatenate
from aligncombo.learning.linear import Linear, fit_linear
from aligncombo.lexicon.relations import Pairs
from aligncombo.tables.features import Evidence
from aligncombo.tables.interchange import Interchange
from training import ratings
from training.domains import DOMAINS
from training.interchange import LABELS, SHIFT, knowing, store
from training.likeness import multi_simlex

_FEATURES = """likeness phrase phrase_likeness phrase_cosine phrase_listed shared_letters uneven
    own_content one_negated other_digits opposite inflection derivation added_word
    function_word pronoun number""".split()
_WORDS_WORTH = 3.0
"""Multi-SimLex has more raters for a pair, and single words are most of a table."""


def columns(pairs: Pairs, lang: str, use_encoder: bool) -> dict[str, Floats]:
    entries = [Evidence(min(pair), max(pair), 1, {}) for pair in pairs]
    found, _ = Interchange(lang).columns(knowing(entries, lang, use_encoder, True))
    return {name: found[name] for name in _FEATURES}


def fitted(use_encoder: bool) -> dict[str, float]:
    phrases, (words, of_words) = ratings.ppdb(held_out=False), multi_simlex("en")
    x = [columns(own, "en", use_encoder) for own in ([row[:2] for row in phrases], words)]
    # The two sets of raters used their scales differently.
    of_ppdb = np.repeat([1.0, 0.0], [len(phrases), len(words)])
    rated = np.r_[[row[2] for row in phrases], of_words]
    importance = np.where(of_ppdb, 1, _WORDS_WORTH)
    model = fit_linear({**concatenate(x), "ppdb": of_ppdb}, rated, importance=importance)
    return _on_scale({name: model.weights[name] for name in _FEATURES}, use_encoder)


def _on_scale(weights: dict[str, float], use_encoder: bool) -> dict[str, float]:
    rows = [line.split("\t") for line in LABELS.read_text("utf-8").splitlines()[1:]]
    rows = random.Random(0).sample([row for row in rows if DOMAINS[row[0]].lang == "en"], 1000)
    predicted = Linear(weights).logits(columns([(a, b) for _, a, b, _ in rows], "en", use_encoder))
    same = np.array([relation == "same" for *_, relation in rows], float)
    scale = fit_linear({"rating": predicted}, same).weights
    scaled = {name: weight * scale["rating"] for name, weight in weights.items()}
    return Linear({"bias": scale["bias"] + SHIFT, **scaled}).rounded()


def main() -> None:
    store({"words alone": fitted(True), "words alone, no encoder": fitted(False)})


if __name__ == "__main__":
    main()
