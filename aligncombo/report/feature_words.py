"""The validator's features, in words."""

from collections.abc import Iterable

GROUPS = {
    "POS": "the parts of speech",
    "CAR": "the letters in common",
    "STEM": "the stems in common",
    "BOW": "the words in common",
    "CTXT": "how alike the contexts are in a corpus",
    "REL": "the places in the two sentences",
    "COOC": "whether a phrase recurs in the other sentence",
    "LEN": "the lengths of the phrases",
    "SRC": "which aligners proposed it",
    "LINK": "the aligners' word links",
    "NEAR": "the neighbouring and rival phrases",
    "LEX": "the lists of synonyms and paraphrases",
    "WORD": "the function words and punctuation",
    "CORNER": "where the encoder sees a phrase start and end",
    "TRUST": "the trust in an untrained aligner",
    "JOINED": "what the added aligners proposed",
}


def feature_words(feature: str) -> str:
    """What `GROUP.feature` looks at. A plugin's feature keeps its name."""
    group, _, rest = feature.partition(".")
    if group == "SRC" and rest != "combination":
        return f"the score from {rest}"
    if group == "JOINED":
        aligner, _, what = rest.partition(".")
        return f"a rival from {aligner}" if what == "rival" else f"the score from {aligner}"
    if group == "LINK":
        return f"the word links from {rest.partition('.')[0]}"
    return GROUPS.get(group, f"the feature {feature}")


def for_and_against(reasons: Iterable[tuple[str, float]]) -> tuple[list[str], list[str]]:
    """What raised a proposal's probability and what lowered it, the weightiest first."""
    weights: dict[str, float] = {}
    for feature, weight in reasons:
        words = feature_words(feature)
        weights[words] = weights.get(words, 0) + weight
    ordered = sorted(weights, key=lambda words: -abs(weights[words]))
    return [w for w in ordered if weights[w] > 0], [w for w in ordered if weights[w] < 0]
