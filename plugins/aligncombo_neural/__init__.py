"""`neural`: a fine-tuned multilingual encoder under small heads that read the grid of words."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import aligncombo.sdk as sdk
from aligncombo.sdk import AligncomboError, Aligner, Candidates, Pair, hookimpl

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
SHIPPED = Path(__file__).parent / "data" / "weights.npz"
STUDENT = SHIPPED.with_name("student.npz")
_ADVICE = "Pass it as --set neural.encoder=FOLDER; or use --preset fast, which needs no download"
_TAUGHT_LANGUAGES = "en", "fr"
"""In others, and in translations, its probabilities cannot be taken at their word."""
RIVAL_THRESHOLDS = (0.3, 0.6, 0.18, 0.75, 0.08, 0.9)


class Neural(Aligner):
    """Link probabilities from word vectors in context, and the atoms that they give."""

    name = "neural"
    offers = ("grid", "corners", "vectors")
    takes_parts = True
    layers = ("stems",)
    pretrained = True
    slow_to_fit = True
    options = {
        "encoder": ENCODER,
        "revision": REVISION,
        "student": False,
        "int8": True,
        "threshold": 0.45,
        "rivals": False,
        "cosines": False,
        "refit": "",
        "epochs": 4,
    }
    _path: Path | None = None
    _fitted = False

    @property
    def supervised(self) -> bool:
        return bool(self.options["refit"])

    def prepare(self) -> None:
        from aligncombo_neural.shape import CHECKSUM_ARRAY, Shape
        from aligncombo_neural.state import State

        if self.options["refit"] not in ("", "head", "encoder") or self.options["epochs"] < 1:
            raise AligncomboError("neural.refit must be head or encoder, and neural.epochs above 0")
        if not 0 < self.options["threshold"] <= 1:
            raise AligncomboError("neural.threshold must be above 0, and at most 1")
        name, revision = self.options["encoder"], self.options["revision"]
        is_borrowed = revision == REVISION and name != ENCODER  # a commit belongs to one encoder
        self._files = sdk.Encoder(name, "main" if is_borrowed else revision, _ADVICE)
        if self._files.commit:  # so that a saved model fetches the same files
            self.options = {**self.options, "revision": self._files.commit}
        self._state = State.load(self._path or (STUDENT if self.options["student"] else SHIPPED))
        if self._state.encoder != (checksum := self._files.checksum(CHECKSUM_ARRAY)):
            if not self.supervised:
                raise AligncomboError(
                    f"the heads were fitted on another encoder than {self.options['encoder']}; "
                    "fit new ones with `aligncombo train --set neural.refit=head`"
                )
            self._state = State(checksum, Shape.fitting(self._files.config))
        self._start()

    def _start(self) -> None:
        from aligncombo_neural.encoding import WordVectors
        from aligncombo_neural.heads import Heads

        self._encode = WordVectors(self._files, self._state, self.options["int8"])
        if self._state.heads:
            self._heads = Heads(self._state, self.options["int8"])

    def was_fitted_on(self, pair: Pair) -> bool:
        return sdk.fingerprint(pair.source.words, pair.target.words) in self._state.seen

    def fit(self, pairs: Iterable[Pair]) -> None:
        try:
            import torch
        except ImportError:
            raise AligncomboError("neural.refit needs torch: pip install '.[finetune]'") from None
        from aligncombo_neural.fitting import refitted

        epochs, whole = self.options["epochs"], self.options["refit"] == "encoder"
        with torch.random.fork_rng([]):
            torch.manual_seed(0)
            self._state = refitted(self._state, self._encode, list(pairs), self.lang, epochs, whole)
        self._fitted = True
        self._start()

    def save(self, folder: Path) -> None:
        if self._fitted or self._path:
            self._state.save(folder / SHIPPED.name)

    def load(self, folder: Path, state_version: int) -> None:
        self._path = folder / SHIPPED.name

    def propose_batch(self, pairs: Sequence[Pair]) -> Iterator[Candidates]:
        import numpy as np

        from aligncombo_neural.reading import read

        # A refit may learn a habit for identical sides too.
        skip_copies = self.options["student"] and not self.supervised
        cosines_as = self.name if self.options["cosines"] else ""
        found = read(pairs, self._encode, self._heads, self.lang, skip_copies, cosines_as)
        thresholds = (
            self.options["threshold"],
            *(RIVAL_THRESHOLDS if self.options["rivals"] else ()),
        )
        for pair, logits in zip(pairs, found, strict=True):
            pair.corners[self.name] = logits[..., 1:]
            pair.grids[self.name] = grid = 1 / (1 + np.exp(-logits[..., 0].clip(-30, 30)))
            if self.lang in _TAUGHT_LANGUAGES:
                pair.reliable.add(self.name)
            yield sdk.candidates_from_grid(grid, thresholds)


@hookimpl
def aligncombo_aligners() -> list[type[Aligner]]:
    return [Neural]
