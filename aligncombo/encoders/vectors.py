"""Vectors of phrases and sentences, in any language. Only this file knows which encoder it is."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from aligncombo.core.arrays import Floats32
from aligncombo.core.errors import warn
from aligncombo.encoders import compact
from aligncombo.encoders.checkpoints import SHIPPED
from aligncombo.encoders.encoder import Encoder
from aligncombo.language.languages import DEFAULT, language

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_ADVICE = "Or use --preset fast, which needs no encoder"
_WINDOW = 126
"""With its two marks, the most pieces that the encoder was trained on."""


class TextVectors:
    """Gives each text a row of length 1, which does not depend on the other texts."""

    def __init__(self, name: str) -> None:
        self._encoder = Encoder(name, REVISION, _ADVICE)
        self.width = int(self._encoder.config["hidden_size"])
        self._first, self._last = self._encoder.tokenizer.encode("").ids
        self._has_warned = False

    def __call__(self, texts: Sequence[str]) -> Floats32:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        vectors = self._encoded(list(rows))
        shares = np.zeros(len(rows))
        for text, row in rows.items():
            # The encoder takes all that it cannot read for one and the same word.
            if runs := self._encoder.unreadable(text):
                letters = sum(map(len, runs))
                shares[row] = share = letters / (letters + _count_other_letters(text))
                mixed = (1 - share) * vectors[row] + share * _spelling(runs, self.width)
                vectors[row] = mixed / np.linalg.norm(mixed)
        if shares.sum() > len(rows) / 2 and not self._has_warned:
            self._has_warned = True
            warn("text in this script is compared by its spelling alone; give its --lang")
        return vectors[[rows[text] for text in texts]]

    def _encoded(self, texts: Sequence[str]) -> Floats32:
        windows = [(row, ids) for row, text in enumerate(texts) for ids in self._windows(text)]
        sums = np.zeros((len(texts), self.width), np.float32)
        for k, states in self._encoder.stream([ids for _, ids in windows]):
            row, _ = windows[k]
            sums[row] += states.sum(0)
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums

    def _windows(self, text: str) -> Iterator[list[int]]:
        """A long text goes through in even parts, whose vectors are added up."""
        ids = self._encoder.tokenizer.encode(text, add_special_tokens=False).ids
        parts = max(1, -(-len(ids) // _WINDOW))
        for k in range(parts):
            own = ids[k * len(ids) // parts : (k + 1) * len(ids) // parts]
            yield [self._first, *own, self._last]


def encoder(lang: str = DEFAULT) -> TextVectors:
    """The shipped one for the languages that it was cut down to, or else the download."""
    return _encoder(SHIPPED if language(lang).code in compact.LANGUAGES else MULTILINGUAL)


@cache
def _encoder(name: str) -> TextVectors:
    return TextVectors(name)


def _count_other_letters(text: str) -> int:
    return sum(map(str.isalnum, compact.FOREIGN.sub("", text)))


def _spelling(runs: Sequence[str], width: int) -> Floats32:
    """The sum of a random direction for each three letters, so that only shared ones count."""
    marked = [f" {run.casefold()} " for run in runs]
    trigrams = {run[k : k + 3] for run in marked for k in range(len(run) - 2)}
    hashes = b"".join(hashlib.shake_128(each.encode()).digest(width) for each in trigrams)
    total = (np.frombuffer(hashes, np.uint8).reshape(-1, width) - 127.5).sum(0)
    return np.asarray(total / np.linalg.norm(total), np.float32)
