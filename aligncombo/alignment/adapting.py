"""Lets unsupervised plugins learn from sentence pairs that have no gold."""

from collections.abc import Iterable, Iterator, Sequence

from aligncombo.alignment.model import Model
from aligncombo.alignment.trusting import welcome
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.core.sentences import Pair
from aligncombo.language.annotator import Annotator
from aligncombo.plugin.base import Component
from aligncombo.plugin.building import blame, learns_from_text
from aligncombo.runtime.batches import batches


def adapt(model: Model, text: Iterable[Record], skip: bool) -> None:
    """`text` is walked more than once."""
    learners = [aligner for aligner in model.members if learns_from_text(aligner)]
    if not learners:
        raise AligncomboError(
            f"--adapt has no effect: none of {', '.join(a.name for a in model.members)} learns "
            "without gold; `em` does, as in --preset fast"
        )
    for aligner in learners:
        fit_on_text(model, aligner, [text], skip)
    newcomers, model.newcomers = model.newcomers, []
    given = {aligner.name: trust for aligner, trust in newcomers if trust.given}
    welcome(model, [aligner for aligner, _ in newcomers], given)


def fit_on_text(
    model: Model,
    part: Component,
    texts: Sequence[Iterable[Record]],
    skip: bool = False,
) -> None:
    annotator = Annotator(model.lang, part.layers, model.target_lang)

    class Pairs:
        def __iter__(self) -> Iterator[Pair]:
            for batch in (batch for text in texts for batch in batches(text)):
                pairs, _ = annotator.annotate(batch, skip)
                yield from (pair for pair in pairs if pair.source.tokens and pair.target.tokens)

    with blame(part, "to learn"):
        part.fit(Pairs())
    model.fitted.add(part.name)
