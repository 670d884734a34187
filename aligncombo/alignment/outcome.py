"""From the proposals that were kept to each pair's links, phrases and score."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from aligncombo.core.arrays import Floats, Mask
from aligncombo.core.memo import memo
from aligncombo.core.results import Phrase, Result
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Box, Span
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.plugin.batch import Batch
from aligncombo.validation.linking import links_of

# Looking these up is several times faster than making them.
_span = lru_cache(maxsize=1 << 14)(Span)
_names = cache(lambda joined: tuple(joined.split("+")))


def results_of(
    batch: Batch,
    lang: str,
    kept: Mask | None = None,
    probabilities: Floats | None = None,
    target_lang: str | None = None,
    threshold: float | None = None,
) -> list[Result]:
    """Without `kept` and `probabilities`, the results hold the whole union."""
    kept = np.ones(len(batch), bool) if kept is None else kept
    confidence = batch.scores.max(1) if probabilities is None else probabilities
    linked = links_of(batch, kept, confidence, threshold)
    parts = (
        linked.links,
        linked.probabilities,
        _scores(batch, kept, confidence, lang, target_lang),
        _phrases(batch, kept, probabilities),
    )
    languages = target_lang and f"{lang},{target_lang}"
    return [
        Result(
            pair.id,
            pair.source.tokens,
            pair.target.tokens,
            links,
            score,
            phrases,
            languages=languages,
            link_probabilities=chances,
            source_offsets=pair.source.offsets,
            target_offsets=pair.target.offsets,
        )
        for pair, links, chances, score, phrases in zip(batch.pairs, *parts, strict=True)
    ]


def _phrases(batch: Batch, kept: Mask, probabilities: Floats | None) -> list[list[Phrase]]:
    rows = np.flatnonzero(kept & ~batch.identical)
    rows = rows[np.lexsort((batch.boxes[rows, 0], batch.owners[rows]))]  # a passage's rest is last
    chances = [None] * len(rows) if probabilities is None else probabilities[rows].round(4).tolist()
    found: list[list[Phrase]] = [[] for _ in batch.pairs]
    columns = (
        batch.owners[rows].tolist(),
        batch.boxes[rows].tolist(),
        chances,
        batch.proposers[rows],
    )
    for owner, box, chance, proposers in zip(*columns, strict=True):
        found[owner].append(phrase_at(batch.pairs[owner], box, chance, _names(proposers)))
    return found


def phrase_at(pair: Pair, box: Box, probability: float | None, aligners: tuple[str, ...]) -> Phrase:
    source, target, (s0, s1, t0, t1) = pair.source, pair.target, box
    a = source.offsets[s0][0], source.offsets[s1 - 1][1]
    b = target.offsets[t0][0], target.offsets[t1 - 1][1]
    texts = source.text[a[0] : a[1]], target.text[b[0] : b[1]]
    return Phrase(_span(s0, s1), _span(t0, t1), *texts, a, b, probability, aligners)


def _scores(
    batch: Batch, kept: Mask, confidence: Floats, lang: str, target_lang: str | None
) -> list[float]:
    """The harmonic mean of the two sides' linked shares, each word weighted by its confidence."""
    links = batch.links[kept[batch.links[:, 0]]]
    cover = np.zeros(len(batch.words))
    for side in (0, 1):
        np.maximum.at(
            cover, batch.origins[links[:, 0], side] + links[:, 1 + side], confidence[links[:, 0]]
        )
    weights = np.fromiter(map(_weigher(lang), batch.words), float, len(cover))
    sentences = np.repeat(np.arange(2 * len(batch.pairs)), np.diff(batch.starts))
    if target_lang:
        as_targets = np.fromiter(map(_weigher(target_lang), batch.words), float, len(cover))
        weights = np.where(sentences % 2, as_targets, weights)
    linked, whole = (
        np.bincount(sentences, w, 2 * len(batch.pairs)) for w in (weights * cover, weights)
    )
    there, back = (linked / np.maximum(whole, 1e-9)).reshape(-1, 2).T
    scores: list[float] = (2 * there * back / (there + back).clip(1e-9)).round(4).tolist()
    return scores


@cache
def _weigher(lang: str) -> Callable[[str], float]:
    small = function_words(lang)

    @memo
    def weight(word: str) -> float:
        return 0.02 if is_punctuation(word) else 0.3 if word in small else 1.0

    return weight
