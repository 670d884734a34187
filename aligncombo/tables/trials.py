"""Tries an entry out: puts each phrase in the other's place in real sentences, and asks the judge.

The judge is symmetric, but the sentences are not. Where `take` also stands in `it may take days`,
its sentences fail and those of `accept` pass, so the exchange holds one way only.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from aligncombo.meaning.judge import Judge
from aligncombo.runtime.batches import Progress, silently
from aligncombo.tables.places import Place, places_of

MOST_TRIALS = 1800
"""The sentences that one call judges, which take about a minute."""
_EACH_WAY = 2
_HOPELESS = 0.1
"""Where the first sentence of both ways is under this, the others are spared."""
_SHORTLIST = 12


class Trial(NamedTuple):
    """The probability of the same meaning in each sentence of the first phrase, and of the second.

    `worst` is the sentence that fared worst, with its rewording.
    """

    forward: tuple[float, ...] = ()
    backward: tuple[float, ...] = ()
    worst: tuple[str, str] | None = None


def try_out(
    pairs: Sequence[tuple[str, str]],
    sentences: Iterable[str],
    lang: str,
    progress: Progress = silently,
    most: int = MOST_TRIALS,
) -> list[Trial]:
    """Phrases and sentences are words in lower case, split by spaces.

    Give the pairs that matter first: once `most` sentences are judged, the rest get empty trials.
    """
    judge, trials = Judge(lang), []
    if judge.reads:
        wanted = pairs[: most // 2]
        places = places_of({phrase for pair in wanted for phrase in pair}, sentences, _SHORTLIST)
        for first, second in progress(wanted, "Trying out", len(wanted), "entries"):
            trials.append(_trial(first, second, places, judge) if most > 0 else Trial())
            most -= len(trials[-1].forward) + len(trials[-1].backward)
    return trials + [Trial()] * (len(pairs) - len(trials))


def _trial(first: str, second: str, places: dict[str, list[Place]], judge: Judge) -> Trial:
    ways = _rewordings(first, second, places[first]), _rewordings(second, first, places[second])
    found: tuple[list[float], list[float]] = [], []
    judged = []
    for both_ways in islice(zip_longest(*ways), _EACH_WAY):
        for own, texts in zip(found, both_ways, strict=True):
            if texts:
                own.append(float(judge.of_texts([texts])[0]))
                judged.append((own[-1], (" ".join(texts[0]), " ".join(texts[1]))))
        if max(judged)[0] < _HOPELESS:
            break
    return Trial(tuple(found[0]), tuple(found[1]), min(judged)[1] if judged else None)


def _rewordings(old: str, new: str, places: list[Place]) -> Iterator[tuple[list[str], list[str]]]:
    """Other neighbours may bring out another sense, so each sentence has its own."""
    used = set()
    for place in places:
        neighbours = place.before[-1:], place.after[:1]
        has_both = f" {new} " in f" {' '.join(place.holding('|'))} "
        if neighbours not in used and not has_both:
            used.add(neighbours)
            yield place.holding(old), place.holding(new)
