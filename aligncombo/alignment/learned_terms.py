"""The terms of a user's gold, as an aligner. `train` adds it to the model that it adapts."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from aligncombo.core.atoms import atoms
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Candidate, Span
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.lexicon.phrases import Phrases
from aligncombo.plugin.base import Aligner

Words = tuple[str, ...]
Term = tuple[Words, Words]
"""Two wordings, in alphabetical order, since a term holds in both directions."""
_MOST_TOKENS = 6


class LearnedTerms(Aligner):
    """Proposes what the gold linked, scored by how often it did so where both wordings met."""

    name = "learned-terms"
    supervised = takes_parts = True

    def __init__(self) -> None:
        self._linked, self._met = Counter[Term](), Counter[Term]()

    def prepare(self) -> None:
        self._partners = defaultdict[Words, list[Words]](list)
        for first, second in self._linked:
            self._partners[first].append(second)
            self._partners[second].append(first)
        self._phrases = Phrases((words, words) for words in self._partners)

    def fit(self, pairs: Iterable[Pair]) -> None:
        """The counts add to those of an earlier training."""
        linked = [(pair, self._linked_in(pair)) for pair in pairs]
        self._linked.update(term for _, terms in linked for term in sorted(terms))
        self.prepare()
        for pair, terms in linked:
            self._met.update(terms | {term for _, _, term in self._meetings(pair)})

    def propose(self, pair: Pair) -> Iterator[Candidate]:
        for source, target, term in self._meetings(pair):
            yield Candidate(source, target, self._linked[term] / (self._met[term] + 0.5))

    def _linked_in(self, pair: Pair) -> set[Term]:
        terms = set()
        for s0, s1, t0, t1 in atoms(pair.gold or ()):
            ours, theirs = pair.source.words[s0:s1], pair.target.words[t0:t1]
            if ours != theirs and self._is_wording(ours) and self._is_wording(theirs):
                terms.add(_term(ours, theirs))
        return terms

    def _is_wording(self, words: Words) -> bool:
        """How small words are linked depends on the sentence, so they are not worth remembering."""
        small = function_words(self.lang)
        has_content = any(word not in small and not is_punctuation(word) for word in words)
        return has_content and len(words) <= _MOST_TOKENS

    def _meetings(self, pair: Pair) -> Iterator[tuple[Span, Span, Term]]:
        sources, targets = self._places(pair.source.words), self._places(pair.target.words)
        for ours, spans in sources.items():
            for theirs in self._partners[ours]:
                # Where each side has both wordings, neither was reworded.
                if theirs in targets and not (ours in targets and theirs in sources):
                    term = _term(ours, theirs)
                    yield from ((a, b, term) for a in spans for b in targets[theirs])

    def _places(self, words: Words) -> dict[Words, list[Span]]:
        places: dict[Words, list[Span]] = {}
        for span, wording in self._phrases.find(words):
            places.setdefault(wording, []).append(span)
        return places

    def save(self, folder: Path) -> None:
        rows = [[*term, count, self._met[term]] for term, count in self._linked.items()]
        (folder / "terms.json").write_text(json.dumps(rows, ensure_ascii=False), "utf-8")

    def load(self, folder: Path, state_version: int) -> None:
        for first, second, linked, met in json.loads((folder / "terms.json").read_text("utf-8")):
            term = tuple(first), tuple(second)
            self._linked[term], self._met[term] = linked, met


def _term(first: Words, second: Words) -> Term:
    return min(first, second), max(first, second)
