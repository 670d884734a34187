"""Scores translators' candidates by how far the others agree (Zhao et al. 2010; section 4.6)."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

Words = tuple[str, ...]


def consensus(source: Words, candidates: Sequence[Words]) -> dict[Words, float]:
    """Each candidate's mean BLEU against each other one and the source. Repeats count as votes."""
    from sacrebleu.metrics.bleu import BLEU

    grams = {words: [_ngrams(words, n) for n in (1, 2, 3, 4)] for words in (source, *candidates)}

    def bleu(ours: Words, theirs: Words) -> float:
        right = [(a & b).total() for a, b in zip(grams[ours], grams[theirs], strict=True)]
        totals = [counts.total() for counts in grams[ours]]
        found = BLEU.compute_bleu(right, totals, len(ours), len(theirs), "exp", None, True)
        return float(found.score) / 100

    return {
        own: fmean(bleu(own, other) for other in (source, *candidates[:k], *candidates[k + 1 :]))
        for own, k in {words: k for k, words in enumerate(candidates)}.items()
    }


def _ngrams(words: Words, n: int) -> Counter[Words]:
    return Counter(words[k : k + n] for k in range(len(words) - n + 1))
