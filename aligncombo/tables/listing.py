"""What the lists of trade terms say of two phrases. A trade counts as far as the text fits it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from aligncombo.lexicon.relations import without_shared_words
from aligncombo.lexicon.trades import CLASS, RIVALS, SAME, Line, trades


class Listing:
    def __init__(self, sentences: Iterable[Sequence[str]], lang: str) -> None:
        self._trades = trades(lang)
        self._fits = self._trades.fits(sentences).tolist()
        self._terms = lru_cache(maxsize=1 << 16)(self._trades.terms_of)

    def __call__(self, first: str, second: str) -> dict[str, float]:
        ours, theirs = self._lines(first), self._lines(second)
        both = ours & theirs
        inner = set.intersection(*map(self._lines, without_shared_words(first, second)))
        together = self._fitting(both, SAME)
        facts = {
            "trade": max(together, default=0),
            "trades": sum(together),
            "trade_inside": max(self._fitting(inner - both, SAME), default=0),
            "trade_rivals": sum(self._fitting(both | inner, RIVALS)),
            "trade_partners": len(self._partners(first) & self._partners(second)),
        }
        for side, phrase, lines in (("first", first, ours), ("second", second, theirs)):
            as_class = (line for line in both if line.terms[0] in self._terms(phrase))
            facts[f"{side}_class"] = sum(self._fitting(as_class, CLASS))
            facts[f"{side}_senses"] = sum(self._fitting(lines, SAME))
        return facts

    def _lines(self, phrase: str) -> set[Line]:
        return {line for term in self._terms(phrase) for line in self._trades.lines[term]}

    def _partners(self, phrase: str) -> set[str]:
        return {other for term in self._terms(phrase) for other in self._trades.partners(term)}

    def _fitting(self, lines: Iterable[Line], sign: str) -> list[float]:
        """Sorted, so that a sum cannot depend on the order of a set."""
        return sorted(self._fits[line.trade] for line in lines if line.sign == sign)
