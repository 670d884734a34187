"""Phrases that may stand for each other, from the aligned pairs and the pivot table."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from aligncombo.core.sentences import Pair
from aligncombo.core.slots import PENN, SLOT
from aligncombo.generation.reading import wording
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.language.tokens import tokenize
from aligncombo.meaning.finding import plainly_differ
from training.everyday import tables, tagged, text

Both = tuple[str, str]
_LONGEST = 4


def evidence(lang: str, work: Path) -> Counter[Both]:
    """About 1 for each independent sign, under the two phrases in their alphabetical order."""
    found: Counter[Both] = Counter()
    for entry in tables.aligned(lang, work):
        if entry.source < entry.target:
            found[entry.source, entry.target] += min(3, entry.groups or 0)
    for a, b, there, back, pivots, *_ in tables.pivoted(lang, work):
        if a < b and min(there, back) > 0.01 and max(there, back) > 0.1:
            found[a, b] += min(2, pivots) + (there * back > 0.02)
    return found


class Usage:
    """How often each phrase occurs in the tagged text, and with which labels."""

    def __init__(self, lang: str, work: Path) -> None:
        self._seen: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for words, labels, _ in tagged.sentences(lang, work):
            for start in range(len(words)):
                for end in range(start + 1, min(len(words), start + _LONGEST) + 1):
                    self._seen[" ".join(words[start:end])][tuple(labels[start:end])] += 1

    def count(self, phrase: str) -> int:
        return self._seen[phrase].total()

    def labels(self, phrase: str) -> tuple[str, ...]:
        return next((labels for labels, _ in self._seen[phrase].most_common(1)), ())

    def tagged(self, phrase: str, other: str) -> str:
        """A lone word gets the tag that it shares with the other, as in `call/VB`."""
        theirs = self.labels(other)[:1] if " " not in other else ()
        shared = [own for own in self._seen[phrase] if own == theirs]
        label = (shared[0] if shared else self.labels(phrase) or ("",))[0].partition(".")[0]
        is_open = " " not in phrase and label in ("NOUN", "VERB", "ADJ")
        return f"{phrase}/{PENN[label]}" if is_open else phrase


def proposals(lang: str, work: Path, usage: Usage) -> Iterator[Both]:
    """Those with two signs that change more than a form, and neither a fact nor a person."""
    found, stem, small = evidence(lang, work), stemmer(lang), language(lang).function_words
    for (a, b), signs in sorted(found.items()):
        has_slot = bool(SLOT.search(a))
        if signs < 2 or not (has_slot or usage.count(a) + usage.count(b) > 1):
            continue
        pair = Pair(tokenize(a.split(), language(lang)), tokenize(b.split(), language(lang)))
        ours, theirs = (wording(s.words, lang) for s in (pair.source, pair.target))
        if not ours or not theirs:
            continue
        stems = [{stem(word)[:5] for word in side if word not in small} for side in (ours, theirs)]
        is_minimal = ours[0] != theirs[0] and ours[-1] != theirs[-1]
        if (
            (has_slot or is_minimal and not stems[0] <= stems[1] and not stems[1] <= stems[0])
            and ours != theirs
            and text.persons(pair.source.words) == text.persons(pair.target.words)
            and _agree(usage.labels(a), usage.labels(b))
            and not plainly_differ(pair, lang)
        ):
            yield a, b


def _agree(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Whether both or neither have a verb, in the same form; and both or neither a determiner."""

    def outline(labels: tuple[str, ...]) -> tuple[str, bool]:
        verbs = (own.replace("AUX", "VERB") for own in labels if own.startswith(("VERB", "AUX")))
        return next(verbs, "").replace("part", "past").replace(".inf", ""), labels[0] == "DET"

    return not (ours and theirs) or outline(ours) == outline(theirs)
