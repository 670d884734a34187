"""`cross`: a large encoder that reads both sentences at once, under the same head as `neural`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import aligncombo.sdk as sdk
from aligncombo.sdk import AligncomboError, Aligner, Candidates, Pair, hookimpl
from aligncombo_neural import RIVAL_THRESHOLDS

WEIGHTS = Path(__file__).parent / "data" / "cross.npz"
ENCODER = "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
CHECKSUM_ARRAY = "encoder.rel_embeddings.weight"
_ADVICE = "Pass it as --set cross.encoder=FOLDER; or use --preset best"


class Cross(Aligner):
    """The most accurate aligner, and the slowest.

    With `rivals`, it proposes every span pair that could be an atom.
    """

    name = "cross"
    offers = ("grid", "corners")
    takes_parts = True
    layers = ("stems",)
    pretrained = True
    options = {"encoder": ENCODER[0], "threshold": 0.5, "both_ways": True, "rivals": False}

    def prepare(self) -> None:
        from aligncombo_neural.cross_reading import CrossReader
        from aligncombo_neural.state import State

        if not 0 < self.options["threshold"] <= 1:
            raise AligncomboError("cross.threshold must be above 0, and at most 1")
        files = sdk.Encoder(self.options["encoder"], ENCODER[1], _ADVICE)
        state = State.load(WEIGHTS)
        if state.encoder != files.checksum(CHECKSUM_ARRAY):
            raise AligncomboError(f"{files.folder} holds another encoder than {ENCODER[0]}")
        self._seen = state.seen
        self._read = CrossReader(files, state, self.lang, self.options["both_ways"])

    def was_fitted_on(self, pair: Pair) -> bool:
        return sdk.fingerprint(pair.source.words, pair.target.words) in self._seen

    def propose_batch(self, pairs: Sequence[Pair]) -> Iterator[Candidates]:
        import numpy as np

        from aligncombo_neural.repeats import settle_repeats
        from aligncombo_neural.spans import with_span_pairs

        threshold = self.options["threshold"]
        for pair in pairs:
            logits = self._read(pair)
            ids = (np.array(list(map(hash, side.words))) for side in (pair.source, pair.target))
            settle_repeats(logits, *ids)
            pair.corners[self.name] = logits[..., 1:]
            probabilities = 1 / (1 + np.exp(-logits.clip(-30, 30)))
            pair.grids[self.name] = grid = probabilities[..., 0]
            pair.reliable.add(self.name)
            if self.options["rivals"]:
                atoms = sdk.candidates_from_grid(grid, (threshold, *RIVAL_THRESHOLDS))
                yield with_span_pairs(atoms, probabilities, threshold)
            else:
                yield sdk.candidates_from_grid(grid, (threshold,))


@hookimpl
def aligncombo_aligners() -> list[type[Aligner]]:
    return [Cross]
