"""`fusion`: paraphrases from fusing two syntax trees (Bouamor, Max & Vilnat 2012, 4.4)."""

from collections.abc import Iterator

from aligncombo.sdk import (
    AligncomboError,
    Aligner,
    Candidate,
    Pair,
    Sentence,
    Span,
    function_words,
    hookimpl,
    is_punctuation,
    tagged_languages,
)
from aligncombo_fusion.fusing import Fuser
from aligncombo_fusion.trees import Node, project, read_trees

MAX_PHRASE = 6


class Fusion(Aligner):
    """The parts that stand in the same place once the trees' common structure is merged."""

    name = "fusion"
    languages = tagged_languages()
    options = {"trees": "", "parses": 5}

    @property
    def layers(self) -> tuple[str, ...]:
        return ("stems",) if self.options["trees"] else ("stems", "tags", "parses")

    @property
    def takes_parts(self) -> bool:
        """A user's trees are those of whole sentences."""
        return not self.options["trees"]

    def prepare(self) -> None:
        if self.options["parses"] < 1:
            raise AligncomboError("fusion.parses must be at least 1")
        self._given = read_trees(self.options["trees"]) if self.options["trees"] else None

    def propose(self, pair: Pair) -> Iterator[Candidate]:
        sides = pair.source, pair.target
        fuser = Fuser([side.words for side in sides], [self._keywords(side) for side in sides])
        for a, b in fuser.most_compact(*map(self._trees, sides)):
            ours, theirs = pair.source.words[a.start : a.end], pair.target.words[b.start : b.end]
            if ours == theirs:  # word by word, as the gold's atoms are
                for i, j in zip(range(a.start, a.end), range(b.start, b.end), strict=True):
                    yield Candidate(Span(i, i + 1), Span(j, j + 1))
            elif max(len(ours), len(theirs)) <= MAX_PHRASE:
                score = 0.7 if a.label == b.label else 0.3
                yield Candidate(Span(a.start, a.end), Span(b.start, b.end), score)

    def _keywords(self, sentence: Sentence) -> list[str | None]:
        small = function_words(self.lang)
        return [
            None if word in small or is_punctuation(word) else stem
            for word, stem in zip(sentence.words, sentence.stems, strict=True)
        ]

    def _trees(self, sentence: Sentence) -> list[Node]:
        if self._given is None:
            trees = [project(parse, sentence.tags, sentence.words) for parse in sentence.parses]
        elif (trees := self._given.get(sentence.words, [])) == []:
            raise AligncomboError(
                f"{self.options['trees']} has no tree whose leaves are "
                f"{' '.join(sentence.tokens)[:80]!r}; "
                "add one, or pass --tokenized to keep the parser's tokens"
            )
        return list(dict.fromkeys(filter(None, trees[: self.options["parses"]])))


@hookimpl
def aligncombo_aligners() -> list[type[Aligner]]:
    return [Fusion]
