"""`em`: statistical word alignment in the manner of GIZA++ (Bouamor, Max & Vilnat 2012, 4.1)."""

from collections.abc import Iterable
from pathlib import Path

import aligncombo.sdk as sdk
from aligncombo.sdk import (
    AligncomboError,
    Aligner,
    Candidate,
    Pair,
    candidates_from_links,
    hookimpl,
)

DATA = Path(__file__).parent / "data"
RIVAL_THRESHOLDS = (0.12, 0.75)


class Em(Aligner):
    """Model 1, then an HMM with a null word, trained in both directions in agreement."""

    name = "em"
    offers = ("grid", "translations")
    takes_parts = True
    pretrained = True
    options = {
        "symmetrise": "posterior",
        "threshold": 0.45,
        "rivals": False,
        "identical": 2.0,
        "model1_passes": 2,
        "hmm_passes": 3,
    }

    _state: Path | None = None
    _fitted = False

    def prepare(self) -> None:
        import numpy as np

        from aligncombo_em.lexicon import Lexicon

        methods = ("posterior", *sdk.SYMMETRISATIONS)
        if self.options["symmetrise"] not in methods:
            raise AligncomboError(f"em.symmetrise must be one of: {', '.join(methods)}")
        if not 0 < self.options["threshold"] <= 1 or self.options["identical"] < 0:
            raise AligncomboError("em.threshold must be in (0, 1], and em.identical at least 0")
        # The other three: the weight of the prefix, of the unigram, and of the null word.
        self._settings = np.array([self.options["identical"], 20.0, 2.0, 1.0])
        path = self._state or DATA / f"{self.lang}.npz"
        self._lexicon = Lexicon.load(path) if self._state or path.exists() else Lexicon()

    def fit(self, pairs: Iterable[Pair]) -> None:
        from aligncombo_em.learning import learn

        passes = self.options["model1_passes"], self.options["hmm_passes"]
        self._lexicon = learn(pairs, self._lexicon, self._settings, *passes)
        self._fitted = True

    def save(self, folder: Path) -> None:
        if self._fitted or self._state:
            self._lexicon.save(folder / "lexicon.npz")

    def load(self, folder: Path, state_version: int) -> None:
        self._state = folder / "lexicon.npz"

    def propose(self, pair: Pair) -> Iterable[Candidate]:
        words = pair.source.words, pair.target.words
        forward, reverse = self._lexicon.posteriors(*words, self._settings)
        pair.grids[self.name] = grid = (forward + reverse).astype("f4") * 0.499999
        threshold, method = self.options["threshold"], self.options["symmetrise"]
        if method == "posterior":
            rivals = RIVAL_THRESHOLDS if self.options["rivals"] else ()
            return sdk.candidates_from_grid(grid, (threshold, *rivals))
        # Each word takes its likeliest partner, unless the null word is likelier.
        sources = (forward.max(0) > 1 - forward.sum(0)).nonzero()[0]
        targets = (reverse.max(1) > 1 - reverse.sum(1)).nonzero()[0]
        links = sdk.symmetrise(
            set(zip(forward.argmax(0)[sources].tolist(), sources.tolist(), strict=True)),
            set(zip(targets.tolist(), reverse.argmax(1)[targets].tolist(), strict=True)),
            method,
        )
        return candidates_from_links({link: float(grid[link]) for link in links})


@hookimpl
def aligncombo_aligners() -> list[type[Aligner]]:
    return [Em]
