"""`pivot`: phrases that share translations (Bouamor, Max & Vilnat 2012, 4.2)."""

from collections.abc import Iterator, Sequence

from aligncombo.sdk import Aligner, Candidates, OwnLexicons, Pair, hookimpl


class Pivot(OwnLexicons, Aligner):
    """Phrases that are each other's likeliest paraphrase among those in the two sentences."""

    name = "pivot"
    takes_parts = True
    options = {"table": "", "threshold": 1e-4, "rivals": False}

    def prepare(self) -> None:
        self._index = self.lexicon("paraphrases", "table")

    def propose_batch(self, pairs: Sequence[Pair]) -> Iterator[Candidates]:
        import numpy as np

        from aligncombo_pivot.kernels import best_partners

        how = self.options["threshold"], self.options["rivals"]
        for pair, matches in zip(pairs, self._index.matches_batch(pairs), strict=True):
            words = (np.fromiter(map(hash, s.words), np.int64) for s in (pair.source, pair.target))
            yield Candidates(*best_partners(*matches, *words, *how))


@hookimpl
def aligncombo_aligners() -> list[type[Aligner]]:
    return [Pivot]
