"""Scores and complementarity of unvalidated candidates."""

from functools import cache

from aligncombo.alignment.evaluating import Evaluation
from aligncombo.alignment.outcome import results_of
from aligncombo.alignment.proposing import Proposed
from aligncombo.alignment.union import unite
from aligncombo.core.results import as_record
from aligncombo.core.sentences import Pair
from aligncombo.evaluation.measures import Counts, scores
from aligncombo.experiment.findings import ALL_OTHERS


class Spans:
    """Scores unvalidated candidates as spans: pooling their links would fuse atoms."""

    def __init__(self, test: Evaluation, pairs: list[Pair], lang: str) -> None:
        self._test, self._pairs, self._lang = test, pairs, lang

    def counts(self, proposed: dict[str, Proposed]) -> Counts:
        results = results_of(unite(self._pairs, proposed), self._lang)
        return self._test.counts(list(map(as_record, results)), "spans")

    def complementarity(self, proposed: dict[str, Proposed]) -> dict[str, dict[str, float]]:
        """C(a, b) = recall(a ∪ b) - max(recall(a), recall(b)); section 5.1."""

        @cache
        def recall(names: frozenset[str]) -> float:
            own = {name: found for name, found in proposed.items() if name in names}
            return float(scores(self.counts(own).sum(0), "phrase")[1])

        def gain(name: str, others: frozenset[str]) -> float:
            return recall(others | {name}) - max(recall(frozenset([name])), recall(others))

        return {
            a: {b: gain(a, frozenset([b])) for b in proposed if b != a}
            | ({ALL_OTHERS: gain(a, frozenset(proposed) - {a})} if len(proposed) > 1 else {})
            for a in proposed
        }
