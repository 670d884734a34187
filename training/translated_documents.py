"""Fits the judge with which `pair` matches a document with its translation.

python -m training.translated_documents

All its text is English and French. So that it does not count on shared spellings, like lengths or
an encoder that knows the language well, each document also comes in disguise.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from aligncombo.alignment.sentence_matching.judging import TRANSLATION_WEIGHTS
from aligncombo.core.arrays import Floats32
from aligncombo.encoders.vectors import encoder
from aligncombo.language.languages import NEUTRAL
from training.corpora import europarl
from training.documents import ROMANS, Example, Measured, disturbed, fit, verses

_VERSIONS = [("ASV", "FreCrampon"), ("BBE", "FreStapfer1889"), ("Webster", "FreSynodale1921")]
_SIZES = (1, 2, 3, 6, 12, 24)
_UNUSED_LETTERS = 0x4E00


def documents(rng: random.Random) -> list[Example]:
    versions = [verses(*names) for names in _VERSIONS]
    debates = [(str(r.source), str(r.target)) for r in islice(europarl(), ROMANS)]
    found = []
    for start in range(20, ROMANS - 60, 80):
        for pairs in (rng.choice(versions), debates):
            found.append(disturbed(pairs[start : start + rng.choice(_SIZES)], 0, rng))
    return [own for own in found if own.source and own.target]


def disguised(
    example: Example, vectors: dict[str, Floats32], rng: random.Random
) -> tuple[Example, dict[str, Floats32]]:
    """The target in another script, perhaps with far fewer letters, and with blurred vectors."""
    share, noise = rng.choice([1, 1, 0.6, 0.3]), rng.choice([0, 0.3, 0.5, 0.7])
    letters = sorted({c for text in example.target for c in text.lower() if c.isalpha()})
    script = {ord(c): chr(_UNUSED_LETTERS + ord(c)) * (rng.random() < share) for c in letters}
    target = [text.lower().translate(script) for text in example.target]
    own = {text: vectors[text] for text in example.source}
    draw = np.random.default_rng(rng.randrange(1000))
    for text, plain in zip(target, example.target, strict=True):
        size = len(vectors[plain])
        vector = vectors[plain] + draw.normal(0, noise * rng.uniform(0.3, 2) / size**0.5, size)
        own[text] = (vector / np.linalg.norm(vector)).astype(np.float32)
    pairs = frozenset((a, b.translate(script)) for a, b in example.pairs)
    return replace(example, target=target, pairs=pairs), own


def measured(example: Example, vectors: dict[str, Floats32], rng: random.Random) -> Measured:
    def encode(texts: Sequence[str]) -> Floats32:
        return np.array([vectors[text] for text in texts])

    return Measured(example.swapped() if rng.random() < 0.5 else example, encode)


def main(out: Path = TRANSLATION_WEIGHTS) -> None:
    rng = random.Random(0)
    related = documents(rng)
    unrelated = [
        Example("unrelated", 0, one.source, other.target, frozenset())
        for one, other in zip(related[::2], related[-30:] + related, strict=False)
        if one is not other
    ]
    texts = list(dict.fromkeys(text for own in related for text in own.source + own.target))
    vectors = dict(zip(texts, encoder(NEUTRAL)(texts), strict=True))
    examples = []
    for example in related + unrelated:
        examples.append(measured(example, vectors, rng))
        examples += [measured(*disguised(example, vectors, rng), rng) for _ in range(3)]
    judge = fit(examples)
    arrays = judge.alone.arrays("translations.alone.")
    arrays |= judge.together.arrays("translations.together.")
    np.savez_compressed(out, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
