"""The two kinds of plugin: aligners and feature groups."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Candidate, Proposal

if TYPE_CHECKING:
    from aligncombo.plugin.batch import Batch, Column

OFFERS = ("grid", "corners", "cosines", "vectors", "abbreviations", "translations")


class Component:
    """What aligners and feature groups share. Only `name` is required.

    The host makes an instance with no arguments, sets `lang` and `options`, calls `load` if the
    model holds a state for it, and then calls `prepare`.
    """

    name: str
    version: str = "1"
    """Change it when the results change: a model trained with another version then warns."""
    languages: Sequence[str] | None = None
    """The language codes that it serves; None for any, and for translations."""
    options: Mapping[str, Any] = {}
    """Each option's default: a bool, int, float or str. Users write `--set name.option=value`."""
    state_version: int = 1
    """The version of what `save` writes. The host refuses a state that is newer."""
    pretrained: bool = False
    """Whether it is of use without `fit`. If so, `train` fits it only on `--text` or `--adapt`."""
    lang: str = "en"
    """The language of both sides. For translations it is `xx`, which has no lexicons."""

    if TYPE_CHECKING:
        # Read-only to the type checker, so that a plugin may give a value or a property.
        @property
        def layers(self) -> Sequence[str]: ...
        @property
        def supervised(self) -> bool: ...
    else:
        layers = ()
        """What it reads besides tokens and words: any of stems, tags, lemmas and parses."""
        supervised = False
        """Whether an aligner's `fit` needs `pair.gold`. It is then cross-validated.

        Make it a property if an option decides: `fit` is then called only while it is true.
        """

    def prepare(self) -> None:
        """Check the options and load resources. Import heavy libraries here."""

    def fit(self, pairs: Iterable[Pair]) -> None:
        """Learn from the pairs, which can be walked more than once."""

    def save(self, folder: Path) -> None:
        """Write what `fit` learned into an empty folder. Use no pickle."""

    def load(self, folder: Path, state_version: int) -> None:
        """Read what `save` wrote, in this or an earlier `state_version`."""


class Aligner(Component):
    """Proposes phrase pairs. Override `propose`, or `propose_batch` where batches are faster."""

    offers: Sequence[str] = ()
    """What it gives beside its candidates. The host knows an aligner by these, never by name.

    - `grid`: its link probabilities, in `pair.grids`.
    - `corners`: where it thinks that phrases start and end, in `pair.corners`.
    - `cosines`: how alike its encoder finds the words, in `pair.cosines`.
    - `vectors`: it reads words with an encoder, so edits and tables may take the time for one too.
    - `abbreviations`: its candidates are short and long forms, so `table` runs it beside any model.
    - `translations`: its `fit` learns from a bitext, so `pivot` may align with it.
    """

    if TYPE_CHECKING:

        @property
        def takes_parts(self) -> bool: ...
    else:
        takes_parts = False
        """Whether it may be given a long, repetitive pair sentence by sentence.

        If not, as when it looks its pairs up in a file, it gets the whole pair.
        """

    slow_to_fit: bool = False
    """If so, a supervised aligner is fitted once, and the validator on one held-out slice."""

    variants: Mapping[str, Mapping[str, Any]] = {}
    """Named sets of options, each of which `experiment` also scores."""

    def was_fitted_on(self, pair: Pair) -> bool:
        """Whether a pretrained aligner knows this pair's gold. The validator then skips it."""
        return False

    def propose(self, pair: Pair) -> Iterable[Candidate]:
        """Candidates for a pair; they may be rivals. Neither side is ever empty."""
        raise NotImplementedError("an aligner must define propose(self, pair)")

    def propose_batch(self, pairs: Sequence[Pair]) -> Iterable[Iterable[Candidate]]:
        """Candidates for each pair, in order. They must not depend on the other pairs."""
        return map(self.propose, pairs)


class FeatureGroup(Component):
    """Describes proposals to the validator. Override `features`, or `features_batch` for speed."""

    def features(self, pair: Pair, proposal: Proposal) -> Mapping[str, float | str]:
        """Named numbers or categories. A name that is left out counts as 0, or as no category."""
        raise NotImplementedError("a feature group must define features(self, pair, proposal)")

    def features_batch(self, batch: "Batch") -> "Mapping[str, Column]":
        """For each feature, an array of numbers or a list of categories: one value a proposal."""
        return batch.columns([self.features(pair, proposal) for pair, proposal in batch])
