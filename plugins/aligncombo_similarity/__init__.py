"""`similarity`: links read off any encoder, with no training, as SimAlign and awesome-align do."""

from collections.abc import Iterator, Sequence

import aligncombo.sdk as sdk
from aligncombo.sdk import AligncomboError, Aligner, Candidates, Pair, hookimpl

ENCODER = "sentence-transformers/LaBSE"
REVISION = "836121a0533e5664b21c7aacc5d22951f2b8b25b"
_ADVICE = "Pass it as --set similarity.encoder=FOLDER; or use --preset best"


class Similarity(Aligner):
    """Two words are linked if a piece of each picks a piece of the other."""

    name = "similarity"
    offers = ("grid", "cosines")
    takes_parts = True
    pretrained = True
    options = {"encoder": ENCODER, "revision": REVISION, "layer": 6, "threshold": 0.2}

    def prepare(self) -> None:
        from aligncombo_similarity.reading import Reader

        name, revision, layer = (self.options[key] for key in ("encoder", "revision", "layer"))
        if not 0 < self.options["threshold"] <= 1 or layer < 0:
            raise AligncomboError(
                "similarity.threshold must be above 0 and at most 1, and similarity.layer from 0 up"
            )
        is_borrowed = revision == REVISION and name != ENCODER  # a commit belongs to one encoder
        encoder = sdk.Encoder(name, "main" if is_borrowed else revision, _ADVICE, layers=layer)
        if encoder.commit:  # so that a saved model fetches the same files
            self.options = {**self.options, "revision": encoder.commit}
        self._read = Reader(encoder, layer)

    def propose_batch(self, pairs: Sequence[Pair]) -> Iterator[Candidates]:
        for pair, (grid, cosines) in zip(pairs, self._read(pairs), strict=True):
            pair.grids[self.name], pair.cosines[self.name] = grid, cosines
            yield sdk.candidates_from_grid(grid, (self.options["threshold"],))


@hookimpl
def aligncombo_aligners() -> list[type[Aligner]]:
    return [Similarity]
