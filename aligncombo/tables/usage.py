"""How alike two phrases are used in the whole corpus, and not only where they were exchanged.

A word with a second sense has places that its partner cannot match, so these facts have a side.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from aligncombo.tables.places import Place, places_of

_PLACES = 40
_FADING = 0.3
"""A word counts for less by this, for each step from the phrase."""


def usage_facts(
    pairs: Sequence[tuple[str, str]], sentences: Sequence[str]
) -> Iterator[dict[str, float]]:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.preprocessing import normalize

    places = places_of({phrase for pair in pairs for phrase in pair}, sentences, _PLACES)
    counts = Counter(word for sentence in sentences for word in set(sentence.split(" ")))
    rarities = {word: math.log(len(sentences) / count) for word, count in counts.items()}
    bags = [_bag(place, rarities) for own in places.values() for place in own]
    table = normalize(DictVectorizer().fit_transform([*bags, {"": 1}]))
    rows, start = {}, 0
    for phrase, own in places.items():
        rows[phrase] = table[start : (start := start + len(own))]
    for first, second in pairs:
        if not (places[first] and places[second]):
            yield {}
            continue
        cosines = (rows[first] @ rows[second].T).toarray()
        yield {
            "nearest_use": cosines.max(),
            "first_matched": cosines.max(1).mean(),
            "second_matched": cosines.max(0).mean(),
            "first_neighbours": _shared_neighbours(places[first], places[second]),
            "second_neighbours": _shared_neighbours(places[second], places[first]),
        }


def _bag(place: Place, rarities: Mapping[str, float]) -> dict[str, float]:
    near = [*enumerate(reversed(place.before), 1), *enumerate(place.after, 1)]
    return {word: rarities[word] / (1 + _FADING * steps) for steps, word in sorted(near)[::-1]}


def _shared_neighbours(ours: Sequence[Place], theirs: Sequence[Place]) -> float:
    """The share of the words next to our phrase that also stand next to theirs."""
    before, after = {own.before[-1:] for own in theirs}, {own.after[:1] for own in theirs}
    return fmean((own.before[-1:] in before) + (own.after[:1] in after) for own in ours) / 2
