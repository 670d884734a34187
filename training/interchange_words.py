"""The score of an entry that has no corpus behind it, from people's ratings.

It predicts the ratings of PPDB's phrases and Multi-SimLex's words. The prediction is then put on
the scale of the other scores, by the model-labelled entries of `interchange.py`.
An abbreviation has a floor, which its letters give.
"""

import json
import random

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.learning.features import concatenate
from aligncombo.learning.linear import Linear, fit_linear
from aligncombo.lexicon.relations import Pairs
from aligncombo.tables.features import Evidence
from aligncombo.tables.interchange import WORDS_ALONE, Interchange
from aligncombo.tables.scoring import add_word_facts
from training import ratings
from training.domains import DOMAINS
from training.interchange import labels
from training.likeness import multi_simlex

_FEATURES = """likeness phrase phrase_likeness phrase_cosine phrase_listed shared_letters uneven
    own_content one_negated other_digits opposite inflection derivation added_word
    function_word pronoun number""".split()
_SHIFT = 1.0
"""Added to each logit: such a pair comes from somebody's table, and not from a mere alignment."""
_WORDS_WORTH = 3.0
"""Multi-SimLex has more raters for a pair, and single words are most of a table."""


def columns(pairs: Pairs, lang: str, use_encoder: bool) -> dict[str, Floats]:
    entries = [Evidence(min(pair), max(pair), 1, {}) for pair in pairs]
    add_word_facts(entries, lang, use_encoder)
    found, _ = Interchange(lang).columns(entries)
    return {name: found[name] for name in (*_FEATURES, "letters")}


def fitted(use_encoder: bool) -> dict[str, float]:
    phrases, (words, of_words) = ratings.ppdb(held_out=False), multi_simlex("en")
    x = [columns(own, "en", use_encoder) for own in ([row[:2] for row in phrases], words)]
    # The two sets of raters used their scales differently.
    of_ppdb = np.repeat([1.0, 0.0], [len(phrases), len(words)])
    rated = np.r_[[row[2] for row in phrases], of_words]
    importance = np.where(of_ppdb, 1, _WORDS_WORTH)
    both = concatenate({name: own[name] for name in _FEATURES} for own in x)
    model = fit_linear({**both, "ppdb": of_ppdb}, rated, importance=importance)
    return _on_scale({name: model.weights[name] for name in _FEATURES}, use_encoder)


def _labelled(use_encoder: bool) -> tuple[dict[str, Floats], Floats]:
    """Entries of the English corpora of pairs, and whether each holds both ways."""
    texts = {name for name, own in DOMAINS.items() if own.lang == "en" and not own.is_raw}
    rows = random.Random(0).sample([row for row in labels() if row[0] in texts], 3000)
    same = np.array([all(labels()[row]) for row in rows], float)
    return columns([row[1:] for row in rows], "en", use_encoder), same


def _on_scale(weights: dict[str, float], use_encoder: bool) -> dict[str, float]:
    x, same = _labelled(use_encoder)
    scale = fit_linear({"rating": Linear(weights).logits(x)}, same).weights
    scaled = {name: weight * scale["rating"] for name, weight in weights.items()}
    return Linear({"bias": scale["bias"] + _SHIFT, **scaled}).rounded()


def _by_letters() -> dict[str, float]:
    x, same = _labelled(use_encoder=False)
    fits = x["letters"] > 0.3
    weights = fit_linear({"letters": x["letters"][fits]}, same[fits], penalty=0.1).weights
    return Linear({**weights, "bias": weights["bias"] + _SHIFT}).rounded()


def main() -> None:
    weights = {"encoder": fitted(True), "no encoder": fitted(False), "letters": _by_letters()}
    WORDS_ALONE.write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
