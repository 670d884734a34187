"""Indicators of how comparable a corpus's pairs are (Bouamor, Max & Vilnat 2012, Table 1)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from aligncombo.core.records import Record
from aligncombo.core.sentences import Pair
from aligncombo.language.annotator import Annotator
from aligncombo.language.languages import function_words, is_punctuation, language
from aligncombo.runtime.batches import Notes, batches, reporting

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


def _annotated(records: Iterable[Record], lang: str) -> Iterator[tuple[Record, Pair]]:
    annotator = Annotator(lang, [_layer(lang)])

    def annotated(batch: list[Record]) -> tuple[list[tuple[Record, Pair]], Notes]:
        pairs, notes = annotator.annotate(batch)
        return list(zip(batch, pairs, strict=True)), notes

    checked = (record.checked() if record.alignment else record for record in records)
    return reporting(map(annotated, batches(checked)))


def _layer(lang: str) -> str:
    return "lemmas" if language(lang).spacy_model else "stems"


def indicators(records: Iterable[Record], lang: str) -> dict[str, float | None]:
    """`aligned_tokens` needs links. TER and BLEU take the target as the reference."""
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.metrics.lib_ter import translation_edit_rate

    bleu = BLEU(tokenize="none", effective_order=True)
    sums: Counter[str] = Counter()
    right, total, vocabulary, small = [0] * 4, [0] * 4, set[str](), function_words(lang)
    for record, pair in _annotated(records, lang):
        a, b = pair.source.words, pair.target.words
        vocabulary.update(a, b)
        sums.update(pairs=1, source=len(a), target=len(b), shared=_shared(a, b))
        lemmas = [
            [
                x
                for w, x in zip(s.words, s.layers[_layer(lang)], strict=True)
                if w not in small and not is_punctuation(w)
            ]
            for s in (pair.source, pair.target)
        ]
        sums.update(lemmas=sum(map(len, lemmas)), shared_lemmas=_shared(*lemmas))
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
        counted = bleu.sentence_score(_line(a), [_line(b)])
        right = [x + y for x, y in zip(right, counted.counts, strict=True)]
        total = [x + y for x, y in zip(total, counted.totals, strict=True)]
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
