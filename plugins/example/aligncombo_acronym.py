from collections.abc import Iterator

from aligncombo.sdk import (
    Aligner,
    Candidate,
    FeatureGroup,
    Pair,
    Proposal,
    Sentence,
    Span,
    hookimpl,
)


class Acronym(Aligner):
    """Pairs `WHO` with `World Health Organization`."""

    name = "acronym"
    options = {"longest": 6}

    def propose(self, pair: Pair) -> Iterator[Candidate]:
        for short, long in self.find(pair.source, pair.target):
            yield Candidate(short, long)
        for short, long in self.find(pair.target, pair.source):
            yield Candidate(long, short)

    def find(self, one: Sentence, other: Sentence) -> Iterator[tuple[Span, Span]]:
        initials = [word[:1] for word in other.words]
        for i, word in enumerate(one.words):
            letters = list(word.replace(".", ""))
            if 2 <= len(letters) <= self.options["longest"] and word not in other.words:
                for j in range(len(initials)):
                    if initials[j : j + len(letters)] == letters:
                        yield Span(i, i + 1), Span(j, j + len(letters))


class Capitals(FeatureGroup):
    """Tells `US` from `us`."""

    name = "CAPS"

    def features(self, pair: Pair, proposal: Proposal) -> dict[str, float]:
        source = "".join(pair.source.tokens[slice(*proposal.source)])
        target = "".join(pair.target.tokens[slice(*proposal.target)])
        return {"upper": source.isupper() + target.isupper()}


@hookimpl
def aligncombo_aligners() -> list[type[Aligner]]:
    return [Acronym]


@hookimpl
def aligncombo_feature_groups() -> list[type[FeatureGroup]]:
    return [Capitals]
