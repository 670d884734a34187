"""Indicators of how comparable a corpus's pairs are (Bouamor, Max & Vilnat 2012, Table 1)."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial

from rapidfuzz.distance import Levenshtein

from aligncombo.core.records import Record
from aligncombo.core.sentences import Sentence
from aligncombo.evaluation.given import given_records
from aligncombo.evaluation.gold import Gold
from aligncombo.language.annotator import Annotator
from aligncombo.language.languages import function_words, is_punctuation, language
from aligncombo.language.sides import Sides, sides
from aligncombo.language.telling import language_of_pairs
from aligncombo.runtime.batches import Notes
from aligncombo.runtime.workers import Workers

LABELS = {
    "pairs": "pairs",
    "tokens": "tokens",
    "unique_tokens": "unique tokens",
    "aligned_tokens": "% aligned tokens, identities excluded",
    "token_overlap": "lexical overlap, % of tokens",
    "lemma_overlap": "lexical overlap, % of content lemmas",
    "ter": "translation edit rate (TER)",
    "bleu": "penalised n-gram precision (BLEU)",
}
_LONGEST_FOR_TER = 150
_ORDERS = range(4)
Counted = tuple[Counter[str], set[str]]
"""A batch's sums, and its vocabulary."""


def _layer(languages: Sides) -> str:
    return "lemmas" if all(language(code).spacy_model for code in languages if code) else "stems"


@cache
def _annotator(languages: Sides) -> Annotator:
    return Annotator(languages.lang, [_layer(languages)], languages.target_lang)


def _count(languages: Sides, batch: list[Record]) -> tuple[list[Counted], Notes]:
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.metrics.lib_ter import translation_edit_rate

    bleu = BLEU(tokenize="none", effective_order=True)
    sums, vocabulary = Counter[str](), set[str]()
    pairs, notes = _annotator(languages).annotate(batch)
    layer = _layer(languages)
    for record, pair in zip(batch, pairs, strict=True):
        a, b = pair.source.words, pair.target.words
        vocabulary.update(a, b)
        sums.update(pairs=1, source=len(a), target=len(b), shared=_shared(a, b))
        ours = _content_lemmas(pair.source, languages.lang, layer)
        theirs = _content_lemmas(pair.target, languages.target_lang or languages.lang, layer)
        sums.update(lemmas=len(ours) + len(theirs), shared_lemmas=_shared(ours, theirs))
        if record.alignment and a and b:
            same = [(i, j) for i, j in record.links if a[i] == b[j]]
            for side, size in enumerate((len(a), len(b))):
                identities = {link[side] for link in same}
                sums.update(linked=len({link[side] for link in record.links} - identities))
                sums.update(linkable=size - len(identities))
        # TER's search for shifts is too slow for very long pairs, which go without them.
        short = max(len(a), len(b)) <= _LONGEST_FOR_TER
        sums["edits"] += (
            translation_edit_rate([*a], [*b])[0] if short else Levenshtein.distance(a, b)
        )
        ngrams = bleu.sentence_score(_line(a), [_line(b)])
        for n in _ORDERS:
            sums.update({f"right {n}": ngrams.counts[n], f"total {n}": ngrams.totals[n]})
    return [(sums, vocabulary)], notes


def _content_lemmas(sentence: Sentence, lang: str, layer: str) -> list[str]:
    small = function_words(lang)
    both = zip(sentence.words, sentence.layers[layer], strict=True)
    return [lemma for word, lemma in both if word not in small and not is_punctuation(word)]


def stats(
    pairs: Gold,
    lang: str | None = None,
    *,
    tokenized: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> dict[str, float | None]:
    """How alike the pairs are. `aligned_tokens` needs links. The target is the reference."""
    from sacrebleu.metrics.bleu import BLEU

    checked = (r.checked() if r.alignment else r for r in given_records(pairs, tokenized))
    lang, records = language_of_pairs(checked, lang, translations=True)
    count = partial(_count, sides(lang))
    sums, vocabulary = Counter[str](), set[str]()
    for own_sums, words in Workers(jobs, scheduler).run(count, records):
        sums.update(own_sums)
        vocabulary |= words
    right = [sums[f"right {n}"] for n in _ORDERS]
    total = [sums[f"total {n}"] for n in _ORDERS]
    tokens = sums["source"] + sums["target"]
    return {
        "pairs": sums["pairs"],
        "tokens": tokens,
        "unique_tokens": len(vocabulary),
        "aligned_tokens": _ratio(100 * sums["linked"], sums["linkable"]),
        "token_overlap": _ratio(100 * sums["shared"], tokens),
        "lemma_overlap": _ratio(100 * sums["shared_lemmas"], sums["lemmas"]),
        "ter": _ratio(sums["edits"], sums["target"]),
        "bleu": BLEU.compute_bleu(right, total, sums["source"], sums["target"]).score / 100,
    }


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    return 2 * (Counter(first) & Counter(second)).total()


def _line(words: Sequence[str]) -> str:
    return " ".join("_".join(word.split()) for word in words)


def _ratio(above: int, below: int) -> float | None:
    return above / below if below else None
