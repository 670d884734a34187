"""From the proposals that were kept to a pair's links, phrases and score."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from aligncombo.core.candidates import span
from aligncombo.core.results import Phrase, Result
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Link, Proposal
from aligncombo.language.languages import is_punctuation, language


def result_of(
    pair: Pair, kept: Sequence[tuple[Proposal, float]], lang: str, validated: bool
) -> Result:
    """`kept` gives each proposal's probability or, where none was validated, its best score."""
    source, target = pair.source, pair.target
    links: set[Link] = set()
    phrases = []
    source_cover, target_cover = [0.0] * len(source.tokens), [0.0] * len(target.tokens)
    for proposal, confidence in kept:
        links.update(proposal.links)
        for i, j in proposal.links:
            if confidence > source_cover[i]:
                source_cover[i] = confidence
            if confidence > target_cover[j]:
                target_cover[j] = confidence
        s0, s1, t0, t1 = proposal.box
        if source.words[s0:s1] != target.words[t0:t1]:
            a = source.offsets[s0][0], source.offsets[s1 - 1][1]
            b = target.offsets[t0][0], target.offsets[t1 - 1][1]
            texts = source.text[a[0] : a[1]], target.text[b[0] : b[1]]
            probability = round(confidence, 4) if validated else None
            spans = span(s0, s1), span(t0, t1)
            phrases.append(Phrase(*spans, *texts, a, b, probability, tuple(proposal.scores)))
    phrases.sort()
    there, back = _covered(source, source_cover, lang), _covered(target, target_cover, lang)
    score = 2 * there * back / (there + back) if there and back else 0.0
    return Result(pair.id, source.tokens, target.tokens, sorted(links), round(score, 4), phrases)


def _covered(sentence: Sentence, cover: list[float], lang: str) -> float:
    """The share of the sentence's meaning that is linked, weighted by confidence."""
    weights = list(map(_weigher(lang), sentence.words))
    return sum(map(float.__mul__, weights, cover)) / sum(weights) if weights else 0.0


@cache
def _weigher(lang: str) -> Callable[[str], float]:
    function_words = language(lang).function_words

    @lru_cache(maxsize=1 << 16)
    def weight(word: str) -> float:
        return 0.02 if is_punctuation(word) else 0.3 if word in function_words else 1.0

    return weight
