"""A pair's logits from an entailment encoder, which our adapters turn to paraphrases."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats32
from aligncombo.core.labels import labels_of
from aligncombo.encoders.entailment import LARGE, SMALL, Download, fetched
from aligncombo.storage.models import SHIPPED

ADAPTERS = {
    SMALL.revision: SHIPPED / "paraphrase" / "corrections.npz",
    LARGE.revision: SHIPPED / "paraphrase-large" / "adapters.npz",
}
_WINDOW = 250


class EntailmentEncoder:
    """Gives a pair's logits of entailment, neutrality and contradiction.

    If `adapted`, LoRA adapters make the first of them stand for a paraphrase.
    """

    def __init__(self, folder: str | None, adapted: bool = False, which: Download = SMALL) -> None:
        files = fetched(which, folder)
        adapters = dict(np.load(ADAPTERS[which.revision])) if adapted else {}
        self.seen = frozenset(adapters.pop("seen", np.zeros(0)).tolist())
        self._encoder = files.using(classify=True, adapters=adapters)
        self._order = [files.config["label2id"][label] for label in labels_of("entailment", 3)]
        self._first, self._separator = files.tokenizer.encode("").ids

    def __call__(self, premise: str, hypothesis: str) -> Floats32:
        """A long hypothesis goes through in parts, and the least entailed part speaks for it."""
        encode = partial(self._encoder.tokenizer.encode, add_special_tokens=False)
        text, claim = (np.array(encode(side).ids, int) for side in (premise, hypothesis))
        if len(text) + len(claim) <= 2 * _WINDOW:
            return self._run(text, claim)
        parts = np.array_split(claim, 1 + len(claim) // _WINDOW)
        return min((self._run(_likest(text, p), p) for p in parts), key=lambda v: v[0])

    def _run(self, text: NDArray[np.int64], claim: NDArray[np.int64]) -> Floats32:
        ids = np.r_[self._first, text, self._separator, claim, self._separator]
        (logits,) = self._encoder([ids.tolist()])
        return logits[self._order]


def _likest(text: NDArray[np.int64], claim: NDArray[np.int64]) -> NDArray[np.int64]:
    """The window of the text that shares the most pieces with the claim."""
    size = 2 * _WINDOW - len(claim)
    if len(text) <= size:
        return text
    rarity = np.isin(text, claim) / np.bincount(text)[text]
    start = np.convolve(rarity, np.ones(size), "valid").argmax()
    return text[start : start + size]
